package dev.tailrace.debezium.internal.value;

import dev.tailrace.SpecialValue;
import dev.tailrace.debezium.internal.data.Shape;
import dev.tailrace.debezium.internal.data.StructValue;
import java.math.BigDecimal;
import java.util.List;

/** Decimals in each {@code decimal.handling.mode}. */
final class Decimals {
    private static final String AS_TEXT = "set decimal.handling.mode=string";
    private static final Shape VARIABLE = Shape.struct(
                    "io.debezium.data.VariableScaleDecimal",
                    List.of(
                            Shape.of(Shape.Type.INT32).as("scale"),
                            Shape.of(Shape.Type.BYTES).as("value")))
            .withVersion(1)
            .withDoc("Variable scaled decimal");

    private Decimals() {}

    /** With a precision of 0, each value has its own scale. */
    static Encoding of(int precision, int scale, Modes modes) {
        return or(precision == 0 ? Encoding.of(VARIABLE, Decimals::variable) : fixed(precision, scale), modes);
    }

    /** The given encoding, unless the mode asks for another. */
    static Encoding or(Encoding precise, Modes modes) {
        return switch (modes.decimals()) {
            case PRECISE -> precise;
            case STRING -> Encoding.text(modes).after(Decimals::text);
            case DOUBLE -> Encoding.of(Shape.of(Shape.Type.FLOAT64), Decimals::nearest);
        };
    }

    static Encoding fixed(int precision, int scale) {
        Encoding fixed = fixed(scale);
        return fixed.withShape(fixed.shape().with("connect.decimal.precision", precision));
    }

    static Encoding fixed(int scale) {
        return Encoding.of(Shape.logical(Shape.Type.BYTES, Shape.DECIMAL).with("scale", scale), value -> {
            try {
                return finite(value).setScale(scale);
            } catch (ArithmeticException e) {
                throw new UnfitValueException("has more digits after the point than its column declares", AS_TEXT);
            }
        });
    }

    /** Debezium drops zeros after the point, and a key must have the bytes that it had there. */
    private static Object variable(Object value) {
        BigDecimal bare = finite(value).stripTrailingZeros();
        BigDecimal sent = bare.setScale(Math.max(0, bare.scale()));
        return StructValue.of(sent.scale(), sent.unscaledValue().toByteArray());
    }

    private static BigDecimal finite(Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal;
        }
        throw new UnfitValueException("is not a finite number", AS_TEXT);
    }

    private static Object text(Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        }
        return switch (value.toString()) {
            case "NaN" -> "NAN";
            case "Infinity" -> "POSITIVE_INFINITY";
            case "-Infinity" -> "NEGATIVE_INFINITY";
            default -> value;
        };
    }

    private static Object nearest(Object value) {
        if (value instanceof SpecialValue special && special.text().matches("NaN|-?Infinity")) {
            return Double.valueOf(special.text());
        }
        double nearest = finite(value).doubleValue();
        if (Double.isInfinite(nearest)) {
            throw new UnfitValueException("is beyond the range of a double", AS_TEXT);
        }
        return nearest;
    }
}
