package dev.tailrace.debezium.internal.value;

import dev.tailrace.ArrayValue;
import dev.tailrace.ColumnType;
import dev.tailrace.debezium.internal.data.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.function.DoubleFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Where Debezium's connector for PostgreSQL has encodings of its own. */
final class PostgresEncodings {
    private PostgresEncodings() {}

    static Encoding of(ColumnType type, Modes modes) {
        ColumnType element = type.element();
        if (element != null) {
            return array(of(element, modes), modes.placeholder());
        } else if (type.declaration().equals("money")) {
            return Decimals.or(Decimals.fixed(type.scale()), modes);
        }
        return type.kind() == ColumnType.Kind.OTHER ? fromText(type, modes) : Encodings.byKind(type, modes);
    }

    private static Encoding fromText(ColumnType type, Modes modes) {
        // An extension's type is declared as text, and named with its schema.
        boolean builtIn = !type.declaration().equals("text");
        String word = Encodings.firstWord(builtIn ? type.declaration() : type.name());
        if (builtIn) {
            Encoding geometric = Geometries.postgres(word);
            return switch (word) {
                case "xml" -> Encoding.text("io.debezium.data.Xml", modes);
                case "tsvector" -> Encoding.text("io.debezium.data.Tsvector", modes);
                case "bit" -> bits(type.declaration());
                default -> geometric != null ? geometric : Encoding.text(modes);
            };
        }
        return switch (word.substring(word.lastIndexOf('.') + 1)) {
            case "ltree" -> Encoding.text("io.debezium.data.Ltree", modes);
            case "hstore" -> Hstore.asJson(modes);
            case "geometry" -> Geometries.postGis(false);
            case "geography" -> Geometries.postGis(true);
            case "vector" -> vector(Shape.Type.FLOAT64, number -> number, modes);
            case "halfvec" -> vector(Shape.Type.FLOAT32, number -> (float) number, modes);
            default -> Encoding.text(modes);
        };
    }

    private static Encoding bits(String declaration) {
        String length = declaration.replaceAll("\\D", "");
        if (length.equals("1")) {
            return Encoding.asIs(Shape.Type.BOOLEAN).after(value -> value.equals("1"));
        }
        return Encoding.of(Binaries.bits(length.isEmpty() ? Integer.MAX_VALUE : Integer.parseInt(length)), value -> {
            String digits = value.toString();
            BitSet bits = new BitSet();
            for (int i = 0; i < digits.length(); i++) {
                bits.set(i, digits.charAt(digits.length() - 1 - i) == '1');
            }
            return bits.toByteArray();
        });
    }

    static Shape vector(Shape.Type element) {
        return Shape.array(Shape.of(element))
                .withName(
                        element == Shape.Type.FLOAT32
                                ? "io.debezium.data.FloatVector"
                                : "io.debezium.data.DoubleVector")
                .withVersion(1);
    }

    private static Encoding vector(Shape.Type element, DoubleFunction<Object> number, Modes modes) {
        return new Encoding(
                vector(element),
                value -> Arrays.stream(Geometries.coordinates(value))
                        .mapToObj(number)
                        .toList(),
                codes(modes.placeholder(), number::apply));
    }

    private static Encoding array(Encoding element, Placeholder placeholder) {
        return new Encoding(
                Shape.array(element.shape().orNull()),
                value -> {
                    ArrayValue array = (ArrayValue) value;
                    if (array.lowerBounds().size() > 1) {
                        throw new UnfitValueException("has more than one dimension", "exclude the column");
                    }
                    List<@Nullable Object> encoded = new ArrayList<>();
                    for (Object item : array.elements()) {
                        encoded.add(item == null ? null : element.encode(item));
                    }
                    return encoded;
                },
                arrayPlaceholder(element, placeholder));
    }

    private static @Nullable Object arrayPlaceholder(Encoding element, Placeholder placeholder) {
        if (element.placeholder() != null) {
            return Collections.singletonList(element.placeholder());
        } else if ("io.debezium.data.Uuid".equals(element.shape().name())) {
            return List.of(UUID.nameUUIDFromBytes(placeholder.bytes()).toString());
        }
        return switch (element.shape().type()) {
            case INT16 -> codes(placeholder, code -> (short) code);
            case INT32 -> codes(placeholder, code -> code);
            case INT64 -> codes(placeholder, code -> (long) code);
            case FLOAT32 -> codes(placeholder, code -> (float) code);
            case FLOAT64 -> codes(placeholder, code -> (double) code);
            default -> null;
        };
    }

    /** In an array of numbers, the placeholder is its bytes. */
    private static List<Object> codes(Placeholder placeholder, IntFunction<Object> number) {
        byte[] bytes = placeholder.bytes();
        return IntStream.range(0, bytes.length)
                .map(i -> bytes[i])
                .mapToObj(number)
                .toList();
    }
}
