package dev.tailrace.debezium.internal.value;

import dev.tailrace.Interval;
import dev.tailrace.debezium.DebeziumFormat.TimeMode;
import dev.tailrace.debezium.internal.data.Shape;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.concurrent.TimeUnit;

/** Dates and times with no zone, in each {@code time.precision.mode}. */
final class LocalTimes {
    private static final String DEBEZIUM = "io.debezium.time.";
    private static final String CONNECT = "org.apache.kafka.connect.data.";
    private static final long NANOS_A_DAY = TimeUnit.DAYS.toNanos(1);

    // What Debezium sends for PostgreSQL's infinities. No finite value has these.
    private static final int LAST_DAY = 2146033979;
    private static final int FIRST_DAY = -2147472691;
    private static final long LAST_MILLI = 9223372036825200000L;
    private static final long FIRST_MILLI = -9223372036832400000L;

    private LocalTimes() {}

    static Encoding date(TimeMode mode) {
        if (mode == TimeMode.ISOSTRING) {
            return iso("IsoDate")
                    .after(value -> value instanceof LocalDate date
                            ? date + "Z"
                            : isAbove(value) ? "+5877611-06-21Z" : "-5877611-06-22Z");
        }
        return Encoding.of(
                Shape.logical(Shape.Type.INT32, (mode == TimeMode.CONNECT ? CONNECT : DEBEZIUM) + "Date"),
                value -> value instanceof LocalDate date
                        ? Math.toIntExact(date.toEpochDay())
                        : isAbove(value) ? LAST_DAY : FIRST_DAY);
    }

    /** Also takes MySQL's {@code TIME}, which is an interval. */
    static Encoding time(int digits, TimeMode mode) {
        if (mode == TimeMode.ISOSTRING) {
            return iso("IsoTime")
                    .after(value -> DateTimeFormatter.ISO_LOCAL_TIME.format(
                                    LocalTime.ofNanoOfDay(nanosUpTo(NANOS_A_DAY - 1, value)))
                            + "Z");
        } else if (mode == TimeMode.CONNECT) {
            return Encoding.of(Shape.logical(Shape.Type.INT32, CONNECT + "Time"), value ->
                    (int) (nanosUpTo(NANOS_A_DAY, value) / 1_000_000));
        }
        TimeUnit unit = unit(mode == TimeMode.ADAPTIVE_TIME_MICROSECONDS ? 6 : digits, mode);
        return unit == TimeUnit.MILLISECONDS
                ? Encoding.of(
                        Shape.logical(Shape.Type.INT32, DEBEZIUM + "Time"), value -> (int) (nanos(value) / 1_000_000))
                : Encoding.of(
                        Shape.logical(Shape.Type.INT64, DEBEZIUM + prefix(unit) + "Time"),
                        value -> unit.convert(nanos(value), TimeUnit.NANOSECONDS));
    }

    static Encoding timestamp(int digits, TimeMode mode) {
        if (mode == TimeMode.ISOSTRING) {
            return iso("IsoTimestamp")
                    .after(value -> value instanceof LocalDateTime time
                            ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time) + "Z"
                            : isAbove(value) ? "+292278994-08-16T23:00:00Z" : "-292275055-05-16T23:00:00Z");
        }
        TimeUnit unit = unit(digits, mode);
        boolean millis = unit == TimeUnit.MILLISECONDS;
        long last = millis ? LAST_MILLI : Long.MAX_VALUE;
        long first = millis ? FIRST_MILLI : Long.MIN_VALUE;
        return Encoding.of(
                Shape.logical(
                        Shape.Type.INT64, (mode == TimeMode.CONNECT ? CONNECT : DEBEZIUM + prefix(unit)) + "Timestamp"),
                value -> value instanceof LocalDateTime time ? sinceEpoch(time, unit) : isAbove(value) ? last : first);
    }

    private static Encoding iso(String name) {
        return Encoding.of(Shape.logical(Shape.Type.STRING, DEBEZIUM + name), value -> value);
    }

    private static TimeUnit unit(int digits, TimeMode mode) {
        return switch (mode) {
            case CONNECT -> TimeUnit.MILLISECONDS;
            case MICROSECONDS -> TimeUnit.MICROSECONDS;
            case NANOSECONDS -> TimeUnit.NANOSECONDS;
            default -> digits <= 3 ? TimeUnit.MILLISECONDS : digits <= 6 ? TimeUnit.MICROSECONDS : TimeUnit.NANOSECONDS;
        };
    }

    private static String prefix(TimeUnit unit) {
        return unit == TimeUnit.MILLISECONDS ? "" : unit == TimeUnit.MICROSECONDS ? "Micro" : "Nano";
    }

    private static long sinceEpoch(LocalDateTime time, TimeUnit unit) {
        try {
            return Math.addExact(
                    Math.multiplyExact(time.toEpochSecond(ZoneOffset.UTC), unit.convert(1, TimeUnit.SECONDS)),
                    unit.convert(time.getLong(ChronoField.NANO_OF_SECOND), TimeUnit.NANOSECONDS));
        } catch (ArithmeticException e) {
            throw new UnfitValueException(
                    "is too far from 1970 for a " + prefix(unit) + "Timestamp", "set time.precision.mode=isostring");
        }
    }

    private static long nanos(Object value) {
        if (value instanceof LocalTime time) {
            return time.toNanoOfDay();
        } else if (value instanceof Interval span) {
            return span.micros() * 1000;
        } else if (value.toString().equals("24:00:00")) {
            return NANOS_A_DAY;
        }
        throw new UnfitValueException("is no time of day", "exclude the column");
    }

    private static long nanosUpTo(long last, Object value) {
        long nanos = nanos(value);
        if (nanos < 0 || nanos > last) {
            throw new UnfitValueException("is not within a day", "set time.precision.mode=adaptive");
        }
        return nanos;
    }

    private static boolean isAbove(Object special) {
        return infinity(special).equals("infinity");
    }

    /** The only special dates that have an encoding. */
    static String infinity(Object special) {
        String text = special.toString();
        if (!text.equals("infinity") && !text.equals("-infinity")) {
            throw new UnfitValueException(
                    "is a zero date, or another that the calendar does not have", "exclude the column");
        }
        return text;
    }
}
