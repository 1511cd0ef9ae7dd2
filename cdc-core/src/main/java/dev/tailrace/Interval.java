package dev.tailrace;

import java.time.Duration;
import java.time.temporal.ChronoUnit;

/** A span of months, days and microseconds. Each part has its own sign, and none converts into another. */
public record Interval(int months, int days, long micros) {
    /** Prints ISO 8601 with a sign on each field, such as {@code P1M-2DT3H4M5.5S}. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("P");
        if (months != 0) {
            text.append(months).append('M');
        }
        if (days != 0) {
            text.append(days).append('D');
        }
        if (micros != 0 || text.length() == 1) {
            String time = Duration.of(micros, ChronoUnit.MICROS).toString();
            text.append(time, 1, time.length());
        }
        return text.toString();
    }
}
