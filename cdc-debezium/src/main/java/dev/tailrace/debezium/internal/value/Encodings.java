package dev.tailrace.debezium.internal.value;

import dev.tailrace.ColumnType;
import dev.tailrace.debezium.internal.data.Shape;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/** Chooses a column's encoding: its engine's own, or else the one that all of Debezium's connectors share. */
public final class Encodings {
    private Encodings() {}

    public static Encoding of(String engine, ColumnType type, Modes modes) {
        return switch (engine) {
            case "postgresql" -> PostgresEncodings.of(type, modes);
            case "mysql", "mariadb" -> MySqlEncodings.of(type, modes);
            case "sqlserver" -> sqlServer(type, modes);
            case "oracle" -> oracle(type, modes);
            default -> byKind(type, modes);
        };
    }

    static Encoding byKind(ColumnType type, Modes modes) {
        return switch (type.kind()) {
            case BOOLEAN -> Encoding.asIs(Shape.Type.BOOLEAN);
            case SMALLINT -> Encoding.asIs(Shape.Type.INT16);
            case INTEGER -> Encoding.asIs(Shape.Type.INT32);
            case BIGINT -> Encoding.asIs(Shape.Type.INT64);
            case REAL -> Encoding.asIs(Shape.Type.FLOAT32);
            case DOUBLE -> Encoding.asIs(Shape.Type.FLOAT64);
            case DECIMAL -> Decimals.of(type.precision(), type.scale(), modes);
            case BYTES -> Binaries.bytes(modes);
            case DATE -> LocalTimes.date(modes.times());
            case TIME -> LocalTimes.time(type.scale(), modes.times());
            case TIMESTAMP -> LocalTimes.timestamp(type.scale(), modes.times());
            case OFFSET_TIME -> ZonedTimes.time();
            case INSTANT -> ZonedTimes.instant(type.scale());
            case INTERVAL -> Intervals.of(modes);
            case UUID -> Encoding.of(Shape.logical(Shape.Type.STRING, "io.debezium.data.Uuid"), Object::toString);
            case JSON -> Encoding.text("io.debezium.data.Json", modes);
            case TEXT, OTHER, ARRAY -> Encoding.text(modes);
        };
    }

    /** Makes text, or an array's, an enum. It stays as it is if there are no labels. */
    public static Shape withLabels(Shape shape, List<String> labels) {
        if (labels.isEmpty()) {
            return shape;
        }
        Shape labelled =
                Shape.logical(Shape.Type.STRING, "io.debezium.data.Enum").with("allowed", String.join(",", labels));
        return shape.element() == null ? labelled : Shape.array(labelled.orNull());
    }

    /** A type's name up to its size or its next word, in lower case. */
    static String firstWord(String name) {
        return name.split("[( ]", 2)[0].toLowerCase(Locale.ROOT);
    }

    private static Encoding sqlServer(ColumnType type, Modes modes) {
        return switch (firstWord(type.name())) {
            case "uniqueidentifier" ->
                Encoding.of(
                        Shape.of(Shape.Type.STRING), value -> value.toString().toUpperCase(Locale.ROOT));
            case "datetimeoffset" -> Encoding.of(ZonedTimes.TIMESTAMP, Object::toString);
            case "xml" -> Encoding.text("io.debezium.data.Xml", modes);
            default -> byKind(type, modes);
        };
    }

    private static Encoding oracle(ColumnType type, Modes modes) {
        if (type.name().endsWith("WITH TIME ZONE")) {
            return Encoding.of(ZonedTimes.TIMESTAMP, Object::toString);
        } else if (type.name().equals("XMLTYPE")) {
            return Encoding.text("io.debezium.data.Xml", modes);
        } else if (type.name().matches("NUMBER\\([12]\\)")) {
            return whole(2);
        }
        int digits = type.precision() - type.scale();
        return type.kind() == ColumnType.Kind.DECIMAL && type.scale() < 0 && digits < 19
                ? whole(digits).after(value -> ((BigDecimal) value).longValueExact())
                : byKind(type, modes);
    }

    /** The smallest integer type that holds so many digits. */
    static Encoding whole(int digits) {
        if (digits < 3) {
            return Encoding.of(Shape.of(Shape.Type.INT8), value -> ((Number) value).byteValue());
        } else if (digits < 5) {
            return Encoding.of(Shape.of(Shape.Type.INT16), value -> ((Number) value).shortValue());
        } else if (digits < 10) {
            return Encoding.of(Shape.of(Shape.Type.INT32), value -> ((Number) value).intValue());
        }
        return Encoding.of(Shape.of(Shape.Type.INT64), value -> ((Number) value).longValue());
    }
}
