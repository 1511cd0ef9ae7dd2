package dev.tailrace.jdbc.internal.session;

import dev.tailrace.jdbc.JdbcSource;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;

/** When the source is looked at, and how. */
public record Schedule(JdbcSource.Capture capture, Duration interval, Duration reconcileEvery, Clock clock) {
    /** What a resume point holds under {@code CaptureMark.KEY}. */
    public String word() {
        return capture.name().toLowerCase(Locale.ROOT);
    }

    boolean polls() {
        return capture == JdbcSource.Capture.POLL;
    }

    boolean reloads() {
        return capture == JdbcSource.Capture.RELOAD;
    }

    /** Also when the clock has gone back behind the last one. */
    boolean isReconcileDue(Instant last) {
        Instant now = clock.instant();
        return now.isBefore(last) || !now.isBefore(last.plus(reconcileEvery));
    }
}
