package dev.tailrace.internal.change;

import dev.tailrace.ArrayValue;
import dev.tailrace.Interval;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Exact conversions between the Java types of column values. */
public final class Values {
    private static final long MICROS_PER_DAY = 86_400_000_000L;

    private Values() {}

    /** The value as text that loses nothing. */
    public static String text(Object value) {
        if (value instanceof BigDecimal decimal) {
            return decimal.toPlainString();
        } else if (value instanceof byte[] bytes) {
            return "\\x" + HexFormat.of().formatHex(bytes);
        } else if (value instanceof LocalDateTime dateTime) {
            return DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(dateTime);
        } else if (value instanceof LocalTime time) {
            return DateTimeFormatter.ISO_LOCAL_TIME.format(time);
        } else if (value instanceof OffsetTime time) {
            return DateTimeFormatter.ISO_OFFSET_TIME.format(time);
        }
        return value.toString();
    }

    @SuppressWarnings("unchecked") // int.class is a Class<Integer>
    static <T> Class<T> boxed(Class<T> type) {
        return type.isPrimitive()
                ? (Class<T>) MethodType.methodType(type).wrap().returnType()
                : type;
    }

    /** Whether {@link #convert} succeeds for any value of a column's Java type. */
    static boolean mayConvert(Class<?> from, Class<?> to) {
        Class<?> type = boxed(to);
        if (type == String.class || type.isAssignableFrom(from)) {
            return true;
        } else if (from == String.class) {
            return type.isEnum() || type == OffsetDateTime.class;
        } else if (from == ArrayValue.class) {
            return type == List.class;
        }
        return Stream.of((short) 0, 0, 0L, 0f, 0d, BigDecimal.ZERO, Instant.EPOCH, new Interval(0, 0, 0))
                .anyMatch(zero -> from.isInstance(zero) && convert(zero, type) != null);
    }

    /** Returns null if the type cannot hold the value exactly. */
    static @Nullable Object convert(Object value, Class<?> type) {
        if (type.isInstance(value)) {
            return value;
        } else if (type == String.class) {
            return text(value);
        } else if (value instanceof Number number) {
            try {
                return convertNumber(number, type);
            } catch (ArithmeticException inexact) {
                return null;
            }
        } else if (value instanceof Instant instant && type == OffsetDateTime.class) {
            return instant.atOffset(ZoneOffset.UTC);
        } else if (value instanceof ArrayValue array && type == List.class) {
            return array.elements();
        } else if (value instanceof Interval span && span.months() == 0 && span.days() == 0) {
            return convertSpan(span.micros(), type);
        } else if (value instanceof String text && type == OffsetDateTime.class) {
            return timeWithOffset(text);
        } else if (value instanceof String label && type.isEnum()) {
            return constant(label, type);
        }
        return null;
    }

    /** A time that keeps its offset has no kind of its own, and comes as text. */
    private static @Nullable Object timeWithOffset(String text) {
        try {
            return OffsetDateTime.parse(text);
        } catch (DateTimeParseException other) {
            return null;
        }
    }

    private static @Nullable Object convertNumber(Number number, Class<?> type) {
        if (number instanceof Float || number instanceof Double) {
            return type == Double.class ? (Object) number.doubleValue() : null;
        }
        if (type == Long.class && !(number instanceof BigDecimal)) {
            return number.longValue();
        }
        BigDecimal exact = number instanceof BigDecimal decimal ? decimal : BigDecimal.valueOf(number.longValue());
        if (type == BigDecimal.class) {
            return exact;
        } else if (type == BigInteger.class) {
            return exact.toBigIntegerExact();
        } else if (type == Long.class) {
            return exact.longValueExact();
        } else if (type == Integer.class) {
            return exact.intValueExact();
        } else if (type == Short.class) {
            return exact.shortValueExact();
        } else if (type == Byte.class) {
            return exact.byteValueExact();
        } else if (type == Boolean.class) {
            int bit = exact.intValueExact();
            return bit == 0 || bit == 1 ? (Object) (bit == 1) : null;
        } else if (type == Double.class) {
            double near = exact.doubleValue();
            return Double.isFinite(near) && new BigDecimal(near).compareTo(exact) == 0 ? (Object) near : null;
        }
        return null;
    }

    private static @Nullable Object convertSpan(long micros, Class<?> type) {
        if (type == Duration.class) {
            return Duration.of(micros, ChronoUnit.MICROS);
        }
        boolean withinDay = micros >= 0 && micros < MICROS_PER_DAY;
        return type == LocalTime.class && withinDay ? LocalTime.ofNanoOfDay(micros * 1000) : null;
    }

    private static @Nullable Object constant(String label, Class<?> type) {
        Object ignoringCase = null;
        for (Object constant : type.getEnumConstants()) {
            String name = ((Enum<?>) constant).name();
            if (name.equals(label)) {
                return constant;
            } else if (name.equalsIgnoreCase(label)) {
                ignoringCase = constant;
            }
        }
        return ignoringCase;
    }
}
