package dev.tailrace.debezium.internal.value;

import dev.tailrace.ColumnType;
import dev.tailrace.Interval;
import dev.tailrace.debezium.internal.data.Shape;
import dev.tailrace.debezium.internal.data.StructValue;
import dev.tailrace.internal.source.Declarations.Declared;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What Debezium has for a column's default, and for a required field that an old row lacks. */
public final class Defaults {
    private Defaults() {}

    /** The default for a field's schema, if Debezium gives it one. A function's is its type's zero. */
    public static @Nullable Object of(String engine, Declared declared, ColumnType type, Encoding encoding) {
        if (engine.equals("postgresql") && declared.labels().isEmpty() && !hasDefaultsOnPostgres(type)) {
            return null;
        }
        Object value = declared.computed() ? zero(type) : declared.constant();
        if (value instanceof BigDecimal decimal && decimal.scale() < type.scale()) {
            value = decimal.setScale(type.scale());
        }
        return switch (encoding.shape().type()) {
            case ARRAY, MAP, STRUCT -> null;
            default -> encodedIfFit(value, encoding);
        };
    }

    /** A domain or an extension's type has another name than its declaration. */
    private static boolean hasDefaultsOnPostgres(ColumnType type) {
        return type.name().equals(type.declaration())
                && switch (type.kind()) {
                    case BYTES, OFFSET_TIME -> false;
                    case OTHER -> type.name().matches("xml|bit.*");
                    default -> !type.name().matches("money|oid|name");
                };
    }

    public static Object filler(ColumnType type, Encoding encoding) {
        Object zero =
                switch (type.kind()) {
                    case JSON, UUID -> null;
                    case INSTANT -> Instant.EPOCH.toString();
                    default -> encodedIfFit(zero(type), encoding);
                };
        return zero != null ? zero : empty(encoding.shape());
    }

    private static @Nullable Object encodedIfFit(@Nullable Object value, Encoding encoding) {
        try {
            return value == null ? null : encoding.encode(value);
        } catch (UnfitValueException unfit) {
            return null;
        }
    }

    private static @Nullable Object zero(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> false;
            case SMALLINT -> (short) 0;
            case INTEGER -> 0;
            case BIGINT -> 0L;
            case REAL -> 0f;
            case DOUBLE -> 0d;
            case DECIMAL -> BigDecimal.ZERO.setScale(Math.max(0, type.scale()));
            case TEXT -> "";
            case JSON -> "{}";
            case UUID -> new UUID(0, 0);
            case DATE -> LocalDate.EPOCH;
            case TIME -> LocalTime.MIDNIGHT;
            case OFFSET_TIME -> LocalTime.MIDNIGHT.atOffset(ZoneOffset.UTC);
            case TIMESTAMP -> LocalDate.EPOCH.atStartOfDay();
            case INSTANT -> Instant.EPOCH;
            case INTERVAL -> new Interval(0, 0, 0);
            case BYTES, ARRAY, OTHER -> null;
        };
    }

    private static Object empty(Shape shape) {
        return switch (shape.type()) {
            case BOOLEAN -> false;
            case INT8 -> (byte) 0;
            case INT16 -> (short) 0;
            case INT32 -> 0;
            case INT64 -> 0L;
            case FLOAT32 -> 0f;
            case FLOAT64 -> 0d;
            case STRING -> "";
            case BYTES -> new byte[0];
            case ARRAY -> List.of();
            case MAP -> Map.of();
            case STRUCT ->
                StructValue.of(shape.fields().stream()
                        .<@Nullable Object>map(field -> field.shape().optional() ? null : empty(field.shape()))
                        .toArray());
        };
    }
}
