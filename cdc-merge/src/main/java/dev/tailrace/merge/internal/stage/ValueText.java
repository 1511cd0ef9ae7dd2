package dev.tailrace.merge.internal.stage;

import dev.tailrace.Interval;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.Values;
import dev.tailrace.internal.selection.SqlNames;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Values as exact text, in the spelling of PostgreSQL under UTC. Floats and doubles keep Java's. */
public final class ValueText {
    private static final long MICROS_PER_SECOND = 1_000_000;

    private ValueText() {}

    public static String of(Object value) {
        if (value instanceof String text) {
            return text;
        } else if (value instanceof LocalDate date) {
            return era(date(date), date);
        } else if (value instanceof LocalDateTime dateTime) {
            return dateTime(dateTime, "");
        } else if (value instanceof Instant instant) {
            return dateTime(LocalDateTime.ofInstant(instant, ZoneOffset.UTC), "+00");
        } else if (value instanceof LocalTime time) {
            return time(new StringBuilder(), time).toString();
        } else if (value instanceof OffsetTime time) {
            return time(new StringBuilder(), time.toLocalTime()) + offset(time.getOffset());
        } else if (value instanceof Interval interval) {
            return interval(interval);
        }
        return Values.text(value);
    }

    /** A line that tells a person which row is meant. The row begins with the table's columns. */
    public static String describeKey(TableSchema schema, @Nullable Object[] row) {
        if (schema.key().isEmpty()) {
            return "The table has no key.";
        }
        StringJoiner key = new StringJoiner(", ", "Key: ", "");
        for (String column : schema.key()) {
            Object value = row[schema.indexOf(column)];
            key.add(SqlNames.quoteIfNeeded(column) + "=" + (value == null ? "NULL" : of(value)));
        }
        return key.toString();
    }

    private static String dateTime(LocalDateTime value, String zone) {
        LocalDate date = value.toLocalDate();
        return era(time(date(date).append(' '), value.toLocalTime()).append(zone), date);
    }

    private static StringBuilder date(LocalDate date) {
        StringBuilder text = new StringBuilder(36);
        pad(text, date.getYear() > 0 ? date.getYear() : 1L - date.getYear(), 4).append('-');
        pad(text, date.getMonthValue(), 2).append('-');
        return pad(text, date.getDayOfMonth(), 2);
    }

    private static String era(StringBuilder text, LocalDate date) {
        return (date.getYear() > 0 ? text : text.append(" BC")).toString();
    }

    private static StringBuilder time(StringBuilder text, LocalTime time) {
        return clock(text, time.toSecondOfDay(), time.toNanoOfDay() % 1_000_000_000);
    }

    private static StringBuilder clock(StringBuilder text, long seconds, long nanos) {
        pad(text, seconds / 3600, 2).append(':');
        pad(text, seconds / 60 % 60, 2).append(':');
        pad(text, seconds % 60, 2);
        if (nanos != 0) {
            int digits = 9;
            long fraction = nanos;
            for (; fraction % 10 == 0; digits--) {
                fraction /= 10;
            }
            pad(text.append('.'), fraction, digits);
        }
        return text;
    }

    private static String offset(ZoneOffset offset) {
        if (offset.getTotalSeconds() == 0) {
            return "+00";
        }
        return offset.getTotalSeconds() % 3600 == 0 ? offset.getId().substring(0, 3) : offset.getId();
    }

    private static String interval(Interval interval) {
        StringJoiner text = new StringJoiner(" ");
        int[] amounts = {interval.months() / 12, interval.months() % 12, interval.days()};
        String[] units = {" year", " mon", " day"};
        String plus = ""; // a positive part that follows a negative one shows its sign
        for (int i = 0; i < amounts.length; i++) {
            if (amounts[i] != 0) {
                text.add((amounts[i] > 0 ? plus : "") + amounts[i] + units[i] + (amounts[i] == 1 ? "" : "s"));
                plus = amounts[i] < 0 ? "+" : "";
            }
        }
        long micros = interval.micros();
        if (micros != 0 || text.length() == 0) {
            text.add(clock(
                    new StringBuilder(micros < 0 ? "-" : plus),
                    Math.abs(micros / MICROS_PER_SECOND),
                    Math.abs(micros % MICROS_PER_SECOND) * 1000));
        }
        return text.toString();
    }

    private static StringBuilder pad(StringBuilder text, long number, int width) {
        long bound = 10;
        for (int digits = 1; digits < width; digits++, bound *= 10) {
            if (number < bound) {
                text.append('0');
            }
        }
        return text.append(number);
    }
}
