package dev.tailrace.postgres.internal.types;

import dev.tailrace.Interval;
import dev.tailrace.internal.change.Values;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Locale;

/** Prints a value as text that the server reads back exactly, under our pinned settings. It undoes a {@link ValueParser}. */
public final class ValueText {
    private static final long MICROS_PER_SECOND = 1_000_000;

    private ValueText() {}

    public static String of(Object value) {
        if (value instanceof LocalDate date) {
            return dated(date, "");
        } else if (value instanceof LocalDateTime time) {
            return dated(time.toLocalDate(), " " + Values.text(time.toLocalTime()));
        } else if (value instanceof Instant instant) {
            LocalDateTime time = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
            return dated(time.toLocalDate(), " " + Values.text(time.toLocalTime()) + "+00");
        } else if (value instanceof Interval span) {
            // Before PostgreSQL 15, each field must fit 32 bits.
            long seconds = span.micros() / MICROS_PER_SECOND;
            return span.months() + " mons " + span.days() + " days " + seconds / 3600 + " hours " + seconds % 3600
                    + " seconds " + span.micros() % MICROS_PER_SECOND + " microseconds";
        }
        return Values.text(value);
    }

    /** The year 0 is 1 BC. */
    private static String dated(LocalDate date, String time) {
        int year = date.getYear();
        return String.format(
                Locale.ROOT,
                "%04d-%02d-%02d%s%s",
                year > 0 ? year : 1 - year,
                date.getMonthValue(),
                date.getDayOfMonth(),
                time,
                year > 0 ? "" : " BC");
    }
}
