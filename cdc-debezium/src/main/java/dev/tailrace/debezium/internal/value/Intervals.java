package dev.tailrace.debezium.internal.value;

import dev.tailrace.Interval;
import dev.tailrace.debezium.internal.data.Shape;
import java.math.BigDecimal;

/** Intervals in each {@code interval.handling.mode}. */
final class Intervals {
    private static final long MINUTE = 60_000_000;
    private static final long HOUR = 60 * MINUTE;
    private static final long DAY = 24 * HOUR;

    /** A twelfth of 365.25 days. */
    private static final long MONTH = DAY * 1461 / 48;

    private Intervals() {}

    static Encoding of(Modes modes) {
        return modes.intervalsAsText()
                ? Encoding.of(Shape.logical(Shape.Type.STRING, "io.debezium.time.Interval"), Intervals::text)
                : Encoding.of(Shape.logical(Shape.Type.INT64, "io.debezium.time.MicroDuration"), Intervals::micros);
    }

    private static Object text(Object value) {
        if (!(value instanceof Interval span)) {
            return value.toString();
        }
        BigDecimal seconds = BigDecimal.valueOf(span.micros() % MINUTE, 6).stripTrailingZeros();
        return "P" + span.months() / 12 + "Y" + span.months() % 12 + "M" + span.days() + "DT" + span.micros() / HOUR
                + "H" + span.micros() % HOUR / MINUTE + "M" + seconds.toPlainString() + "S";
    }

    private static Object micros(Object value) {
        if (value instanceof Interval span) {
            try {
                return Math.addExact(
                        Math.addExact(Math.multiplyExact(MONTH, span.months()), Math.multiplyExact(DAY, span.days())),
                        span.micros());
            } catch (ArithmeticException e) {
                throw tooLong();
            }
        }
        throw tooLong();
    }

    private static UnfitValueException tooLong() {
        return new UnfitValueException("is too long to count in microseconds", "set interval.handling.mode=string");
    }
}
