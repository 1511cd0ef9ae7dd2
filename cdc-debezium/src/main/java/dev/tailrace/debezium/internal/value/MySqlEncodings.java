package dev.tailrace.debezium.internal.value;

import dev.tailrace.ColumnType;
import dev.tailrace.debezium.internal.data.Shape;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Where Debezium's connectors for MySQL and MariaDB have encodings of their own. */
final class MySqlEncodings {
    private MySqlEncodings() {}

    static Encoding of(ColumnType type, Modes modes) {
        boolean unsigned = type.name().contains(" unsigned");
        return switch (Encodings.firstWord(type.name())) {
            case "tinyint" -> Encodings.whole(unsigned ? 3 : 2);
            case "bigint" -> unsigned ? unsignedLong(modes) : Encodings.byKind(type, modes);
            case "float" ->
                type.name().contains("(")
                        ? Encoding.asIs(Shape.Type.FLOAT64).after(value -> ((Float) value).doubleValue())
                        : Encodings.byKind(type, modes);
            case "year" -> Encodings.whole(5).withShape(Shape.logical(Shape.Type.INT32, "io.debezium.time.Year"));
            case "time" -> LocalTimes.time(6, modes.times());
            case "bit" -> bits(Integer.parseInt(type.name().replaceAll("\\D", "")));
            case "enum" -> labelled("io.debezium.data.Enum", type, modes);
            case "set" -> labelled("io.debezium.data.EnumSet", type, modes);
            case "vector" -> Encoding.of(PostgresEncodings.vector(Shape.Type.FLOAT32), MySqlEncodings::floats);
            case "point" -> Geometries.mySql(true);
            case "geometry",
                    "linestring",
                    "polygon",
                    "multipoint",
                    "multilinestring",
                    "multipolygon",
                    "geomcollection",
                    "geometrycollection" -> Geometries.mySql(false);
            default -> Encodings.byKind(type, modes);
        };
    }

    private static Encoding unsignedLong(Modes modes) {
        return modes.preciseUnsigned()
                ? Decimals.fixed(20, 0)
                : Encoding.asIs(Shape.Type.INT64).after(value -> {
                    try {
                        return ((BigDecimal) value).longValueExact();
                    } catch (ArithmeticException e) {
                        throw new UnfitValueException(
                                "is beyond the range of a long", "set bigint.unsigned.handling.mode=precise");
                    }
                });
    }

    private static Encoding bits(int length) {
        return length == 1
                ? Encoding.asIs(Shape.Type.BOOLEAN).after(value -> ((byte[]) value)[0] != 0)
                : Encoding.of(Binaries.bits(length), value -> reversed((byte[]) value));
    }

    private static byte[] reversed(byte[] bytes) {
        byte[] reversed = new byte[bytes.length];
        for (int i = 0; i < bytes.length; i++) {
            reversed[i] = bytes[bytes.length - 1 - i];
        }
        return reversed;
    }

    private static Object floats(Object value) {
        FloatBuffer floats =
                ByteBuffer.wrap((byte[]) value).order(ByteOrder.LITTLE_ENDIAN).asFloatBuffer();
        return IntStream.range(0, floats.limit()).mapToObj(floats::get).toList();
    }

    private static Encoding labelled(String name, ColumnType type, Modes modes) {
        Encoding text = Encoding.text(name, modes);
        return text.withShape(text.shape().with("allowed", String.join(",", labels(type.declaration()))));
    }

    /** The string literals of a declaration, with a backslash before each comma in one. */
    private static List<String> labels(String declaration) {
        List<String> labels = new ArrayList<>();
        for (int at = declaration.indexOf('\''); at >= 0; at = declaration.indexOf('\'', at + 1)) {
            StringBuilder label = new StringBuilder();
            for (at++; declaration.charAt(at) != '\'' || declaration.startsWith("''", at); at++) {
                char c = declaration.charAt(at);
                if (c == '\\' || c == '\'') {
                    c = "\0\n\r\\'".charAt("0nr\\'".indexOf(declaration.charAt(++at)));
                }
                label.append(c == ',' ? "\\," : c);
            }
            labels.add(label.toString());
        }
        return labels;
    }
}
