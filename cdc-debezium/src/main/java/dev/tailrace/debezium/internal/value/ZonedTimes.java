package dev.tailrace.debezium.internal.value;

import dev.tailrace.debezium.internal.data.Shape;
import java.time.Instant;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoField;
import java.util.Locale;

/** Times with a zone, which are text in UTC in every mode. */
final class ZonedTimes {
    static final Shape TIMESTAMP = Shape.logical(Shape.Type.STRING, "io.debezium.time.ZonedTimestamp");

    private static final String END_OF_DAY = "24:00:00";

    private ZonedTimes() {}

    /** The fraction has at least the column's digits. */
    static Encoding instant(int digits) {
        DateTimeFormatter form = new DateTimeFormatterBuilder()
                .append(DateTimeFormatter.ISO_LOCAL_DATE)
                .appendPattern("'T'HH:mm:ss")
                .appendFraction(ChronoField.NANO_OF_SECOND, digits, 9, true)
                .appendLiteral('Z')
                .toFormatter(Locale.ROOT)
                .withZone(ZoneOffset.UTC);
        return Encoding.of(
                TIMESTAMP, value -> value instanceof Instant time ? form.format(time) : LocalTimes.infinity(value));
    }

    static Encoding time() {
        return Encoding.of(Shape.logical(Shape.Type.STRING, "io.debezium.time.ZonedTime"), ZonedTimes::inUtc);
    }

    private static Object inUtc(Object value) {
        if (value instanceof OffsetTime time) {
            return DateTimeFormatter.ISO_OFFSET_TIME.format(time.withOffsetSameInstant(ZoneOffset.UTC));
        }
        ZoneOffset offset = ZoneOffset.of(value.toString().substring(END_OF_DAY.length()));
        return offset.equals(ZoneOffset.UTC) ? END_OF_DAY + "Z" : inUtc(OffsetTime.of(0, 0, 0, 0, offset));
    }
}
