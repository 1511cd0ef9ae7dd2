package dev.tailrace.connect.internal.record;

import static java.util.Objects.requireNonNull;

import dev.tailrace.ArrayValue;
import dev.tailrace.ColumnType;
import dev.tailrace.Interval;
import dev.tailrace.internal.change.Values;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Decimal;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/**
 * A column's type in Connect's terms.
 *
 * @param converter gives null for a value that the schema cannot hold exactly
 */
record ColumnField(Schema schema, Function<Object, @Nullable Object> converter) {
    private static final Schema INTERVAL = SchemaBuilder.struct()
            .name("dev.tailrace.Interval")
            .field("months", Schema.INT32_SCHEMA)
            .field("days", Schema.INT32_SCHEMA)
            .field("micros", Schema.INT64_SCHEMA)
            .optional()
            .build();

    static ColumnField of(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN -> typed(SchemaBuilder.bool(), Boolean.class, value -> value);
            case SMALLINT -> typed(SchemaBuilder.int16(), Short.class, value -> value);
            case INTEGER -> typed(SchemaBuilder.int32(), Integer.class, value -> value);
            case BIGINT -> typed(SchemaBuilder.int64(), Long.class, value -> value);
            // The JSON converter reads NaN and the infinities back as zero.
            case REAL -> typed(SchemaBuilder.float32(), Float.class, value -> Float.isFinite(value) ? value : null);
            case DOUBLE -> typed(SchemaBuilder.float64(), Double.class, value -> Double.isFinite(value) ? value : null);
            case DECIMAL -> type.precision() == 0 ? text("Decimal") : decimal(type.precision(), type.scale());
            case BYTES -> typed(SchemaBuilder.bytes(), byte[].class, value -> value);
            case DATE -> typed(Date.builder(), LocalDate.class, ColumnField::date);
            // Connect's own times end at milliseconds, and a count of nanoseconds at the year 2262.
            case TIME -> text("Time");
            case OFFSET_TIME -> text("OffsetTime");
            case TIMESTAMP -> text("Timestamp");
            case INSTANT -> text("Instant");
            case UUID -> text("Uuid");
            case JSON -> text("Json");
            case TEXT, OTHER -> new ColumnField(Schema.OPTIONAL_STRING_SCHEMA, Values::text);
            case INTERVAL -> new ColumnField(INTERVAL, value -> value instanceof Interval span ? interval(span) : null);
            case ARRAY -> array(of(requireNonNull(type.element())));
        };
    }

    private static <T> ColumnField typed(SchemaBuilder schema, Class<T> type, Function<T, @Nullable Object> converter) {
        return new ColumnField(
                schema.optional().build(), value -> type.isInstance(value) ? converter.apply(type.cast(value)) : null);
    }

    private static ColumnField text(String name) {
        return new ColumnField(
                SchemaBuilder.string().name("dev.tailrace." + name).optional().build(), Values::text);
    }

    /** Avro wants a scale from zero to the precision. */
    private static ColumnField decimal(int precision, int declaredScale) {
        int scale = Math.max(0, declaredScale);
        int digits = Math.max(scale, precision + scale - declaredScale);
        return typed(
                Decimal.builder(scale).parameter("connect.decimal.precision", Integer.toString(digits)),
                BigDecimal.class,
                value -> value.scale() <= scale ? value.setScale(scale) : null);
    }

    private static @Nullable Object date(LocalDate date) {
        long days = date.toEpochDay();
        return days == (int) days ? Date.toLogical(Date.SCHEMA, (int) days) : null;
    }

    private static Struct interval(Interval span) {
        return new Struct(INTERVAL)
                .put("months", span.months())
                .put("days", span.days())
                .put("micros", span.micros());
    }

    private static ColumnField array(ColumnField element) {
        return typed(SchemaBuilder.array(element.schema()), ArrayValue.class, array -> {
            if (!array.lowerBounds().isEmpty() && !array.lowerBounds().equals(List.of(1))) {
                return null;
            }
            List<@Nullable Object> converted = new ArrayList<>();
            for (Object value : array.elements()) {
                Object one = value == null ? null : element.converter().apply(value);
                if (value != null && one == null) {
                    return null;
                }
                converted.add(one);
            }
            return converted;
        });
    }
}
