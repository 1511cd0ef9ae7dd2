package dev.tailrace.parquet.internal.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.ColumnType;
import dev.tailrace.ColumnType.Kind;
import dev.tailrace.Interval;
import dev.tailrace.internal.change.Surrogates;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.UUID;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;

/** How the values of one type lie in a Parquet column. The choices are stored, so none may change. */
final class Codec {
    private static final int MOST_DIGITS = 38;
    private static final int INT_DIGITS = 9;
    private static final int LONG_DIGITS = 18;
    private static final int WIDE_BYTES = 16;
    private static final int NANOS = 1_000_000_000;

    /** Readers take the ends of the range for infinity. */
    private static final long LAST_DAY = Integer.MAX_VALUE - 1;

    private final Kind kind;
    private final int precision;
    private final int scale;

    /** Whether a decimal has no size that every reader takes, and so is text. */
    private final boolean unsized;

    private final int nanosATick;
    private final long ticksASecond;

    Codec(ColumnType type) {
        kind = type.kind();
        precision = type.precision();
        scale = type.scale();
        unsized = precision < 1 || precision > MOST_DIGITS || scale < 0 || scale > precision;
        nanosATick = scale > 6 ? 1 : 1_000;
        ticksASecond = NANOS / nanosATick;
    }

    PrimitiveType type(String name) {
        TimeUnit unit = nanosATick == 1 ? TimeUnit.NANOS : TimeUnit.MICROS;
        Types.PrimitiveBuilder<PrimitiveType> type =
                switch (kind) {
                    case BOOLEAN -> Types.optional(PrimitiveTypeName.BOOLEAN);
                    case SMALLINT ->
                        Types.optional(PrimitiveTypeName.INT32).as(LogicalTypeAnnotation.intType(16, true));
                    case INTEGER -> Types.optional(PrimitiveTypeName.INT32);
                    case BIGINT -> Types.optional(PrimitiveTypeName.INT64);
                    case REAL -> Types.optional(PrimitiveTypeName.FLOAT);
                    case DOUBLE -> Types.optional(PrimitiveTypeName.DOUBLE);
                    case DECIMAL ->
                        unsized ? text() : decimal().as(LogicalTypeAnnotation.decimalType(scale, precision));
                    case BYTES -> Types.optional(PrimitiveTypeName.BINARY);
                    case DATE -> Types.optional(PrimitiveTypeName.INT32).as(LogicalTypeAnnotation.dateType());
                    case TIME ->
                        Types.optional(PrimitiveTypeName.INT64).as(LogicalTypeAnnotation.timeType(false, unit));
                    case TIMESTAMP, INSTANT ->
                        Types.optional(PrimitiveTypeName.INT64)
                                .as(LogicalTypeAnnotation.timestampType(kind == Kind.INSTANT, unit));
                    case UUID -> wide().as(LogicalTypeAnnotation.uuidType());
                    case JSON -> Types.optional(PrimitiveTypeName.BINARY).as(LogicalTypeAnnotation.jsonType());
                    case TEXT, OTHER, OFFSET_TIME, INTERVAL, ARRAY -> text();
                };
        return type.named(name);
    }

    static Types.PrimitiveBuilder<PrimitiveType> text() {
        return Types.optional(PrimitiveTypeName.BINARY).as(LogicalTypeAnnotation.stringType());
    }

    private Types.PrimitiveBuilder<PrimitiveType> decimal() {
        return precision > LONG_DIGITS
                ? wide()
                : Types.optional(precision > INT_DIGITS ? PrimitiveTypeName.INT64 : PrimitiveTypeName.INT32);
    }

    private static Types.PrimitiveBuilder<PrimitiveType> wide() {
        return Types.optional(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY).length(WIDE_BYTES);
    }

    /** What {@link #write} did with a value. */
    enum Fit {
        EXACT,
        /** An equal number is written, with other trailing zeros. */
        EQUAL,
        /** Nothing is written. */
        NONE
    }

    Fit write(Object value, ColumnWriter out, int repetition, int definition) {
        if (!kind.javaType().isInstance(value)) {
            return Fit.NONE;
        }
        switch (kind) {
            case BOOLEAN -> out.write((Boolean) value, repetition, definition);
            case SMALLINT -> out.write(((Short) value).intValue(), repetition, definition);
            case INTEGER -> out.write(((Integer) value).intValue(), repetition, definition);
            case BIGINT -> out.write(((Long) value).longValue(), repetition, definition);
            case REAL -> out.write(((Float) value).floatValue(), repetition, definition);
            case DOUBLE -> out.write(((Double) value).doubleValue(), repetition, definition);
            case BYTES -> out.write(Binary.fromConstantByteArray((byte[]) value), repetition, definition);
            case TEXT, JSON, OTHER -> {
                return writeText((String) value, out, repetition, definition);
            }
            case OFFSET_TIME, INTERVAL -> {
                return writeText(value.toString(), out, repetition, definition);
            }
            case DECIMAL -> {
                return writeDecimal((BigDecimal) value, out, repetition, definition);
            }
            case DATE -> {
                long day = ((LocalDate) value).toEpochDay();
                if (Math.abs(day) > LAST_DAY) {
                    return Fit.NONE;
                }
                out.write((int) day, repetition, definition);
            }
            case TIME -> {
                LocalTime time = (LocalTime) value;
                return writeTicks(
                        time.toSecondOfDay(), (int) (time.toNanoOfDay() % NANOS), out, repetition, definition);
            }
            case TIMESTAMP -> {
                Instant time = ((LocalDateTime) value).toInstant(ZoneOffset.UTC);
                return writeTicks(time.getEpochSecond(), time.getNano(), out, repetition, definition);
            }
            case INSTANT -> {
                Instant time = (Instant) value;
                return writeTicks(time.getEpochSecond(), time.getNano(), out, repetition, definition);
            }
            case UUID -> {
                UUID id = (UUID) value;
                ByteBuffer bytes = ByteBuffer.allocate(WIDE_BYTES)
                        .putLong(id.getMostSignificantBits())
                        .putLong(id.getLeastSignificantBits());
                out.write(Binary.fromConstantByteArray(bytes.array()), repetition, definition);
            }
            case ARRAY -> {
                return Fit.NONE;
            }
        }
        return Fit.EXACT;
    }

    private Fit writeTicks(long seconds, int nanos, ColumnWriter out, int repetition, int definition) {
        if (nanos % nanosATick != 0 || Math.abs(seconds) >= Long.MAX_VALUE / ticksASecond - 1) {
            return Fit.NONE;
        }
        out.write(seconds * ticksASecond + nanos / nanosATick, repetition, definition);
        return Fit.EXACT;
    }

    static Fit writeText(String text, ColumnWriter out, int repetition, int definition) {
        if (Surrogates.hasLoneOne(text)) {
            return Fit.NONE;
        }
        out.write(Binary.fromConstantByteArray(text.getBytes(UTF_8)), repetition, definition);
        return Fit.EXACT;
    }

    private Fit writeDecimal(BigDecimal value, ColumnWriter out, int repetition, int definition) {
        if (unsized) {
            return writeText(value.scale() < 0 ? value.toString() : value.toPlainString(), out, repetition, definition);
        } else if ((value.signum() != 0 && (long) value.precision() - value.scale() > precision - scale)
                || (value.scale() > scale && value.stripTrailingZeros().scale() > scale)) {
            return Fit.NONE;
        }
        BigDecimal scaled = value.setScale(scale, RoundingMode.UNNECESSARY);
        if (precision > LONG_DIGITS) {
            byte[] digits = scaled.unscaledValue().toByteArray();
            byte[] bytes = new byte[WIDE_BYTES];
            Arrays.fill(bytes, (byte) (value.signum() < 0 ? -1 : 0));
            System.arraycopy(digits, 0, bytes, WIDE_BYTES - digits.length, digits.length);
            out.write(Binary.fromConstantByteArray(bytes), repetition, definition);
        } else if (precision > INT_DIGITS) {
            out.write(scaled.scaleByPowerOfTen(scale).longValue(), repetition, definition);
        } else {
            out.write(scaled.scaleByPowerOfTen(scale).intValue(), repetition, definition);
        }
        return value.scale() == scale ? Fit.EXACT : Fit.EQUAL;
    }

    /** The reader's current value, which must not be null. */
    Object read(Leaf in) {
        return switch (kind) {
            case BOOLEAN -> in.getBoolean();
            case SMALLINT -> (short) in.getInteger();
            case INTEGER -> in.getInteger();
            case BIGINT -> in.getLong();
            case REAL -> in.getFloat();
            case DOUBLE -> in.getDouble();
            case DECIMAL -> readDecimal(in);
            case BYTES -> in.getBytes();
            case TEXT, JSON, OTHER, ARRAY -> in.getText();
            case DATE -> LocalDate.ofEpochDay(in.getInteger());
            case TIME -> LocalTime.ofNanoOfDay(in.getLong() * nanosATick);
            case OFFSET_TIME -> OffsetTime.parse(in.getText());
            case TIMESTAMP -> LocalDateTime.ofEpochSecond(seconds(in.getLong()), nanos(in.getLong()), ZoneOffset.UTC);
            case INSTANT -> Instant.ofEpochSecond(seconds(in.getLong()), nanos(in.getLong()));
            case INTERVAL -> interval(in.getText());
            case UUID -> {
                ByteBuffer bytes = ByteBuffer.wrap(in.getBytes());
                yield new UUID(bytes.getLong(), bytes.getLong());
            }
        };
    }

    private long seconds(long ticks) {
        return Math.floorDiv(ticks, ticksASecond);
    }

    private int nanos(long ticks) {
        return (int) Math.floorMod(ticks, ticksASecond) * nanosATick;
    }

    private BigDecimal readDecimal(Leaf in) {
        if (unsized) {
            return new BigDecimal(in.getText());
        } else if (precision > LONG_DIGITS) {
            return new BigDecimal(new BigInteger(in.getBytes()), scale);
        }
        return BigDecimal.valueOf(precision > INT_DIGITS ? in.getLong() : in.getInteger(), scale);
    }

    private static Interval interval(String text) {
        int time = text.indexOf('T');
        String date = time < 0 ? text : text.substring(0, time);
        Period period = date.length() == 1 ? Period.ZERO : Period.parse(date);
        Duration rest = time < 0 ? Duration.ZERO : Duration.parse("P" + text.substring(time));
        return new Interval(
                period.getMonths(), period.getDays(), rest.getSeconds() * 1_000_000 + rest.getNano() / 1_000);
    }
}
