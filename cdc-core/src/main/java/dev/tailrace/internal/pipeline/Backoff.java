package dev.tailrace.internal.pipeline;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** Decides, from the failures since the last progress, how long to wait and when to park. */
public final class Backoff {
    private final Duration first;
    private final Duration longest;
    private final int parkAfter;
    private final long windowNanos;
    private final Deque<Long> failureNanos = new ArrayDeque<>();

    public Backoff(Duration first, Duration longest, int parkAfter, Duration window) {
        this.first = first;
        this.longest = longest;
        this.parkAfter = parkAfter;
        this.windowNanos = window.toNanos();
    }

    /** Records a failure, and returns the wait before the next try; empty if it is time to park. */
    Optional<Duration> afterFailure(long nowNanos) {
        failureNanos.removeIf(then -> nowNanos - then > windowNanos);
        failureNanos.add(nowNanos);
        if (failureNanos.size() >= parkAfter) {
            return Optional.empty();
        }
        Duration doubled = first.multipliedBy(1L << Math.min(failureNanos.size() - 1, 30));
        return Optional.of(doubled.compareTo(longest) < 0 ? doubled : longest);
    }

    void reset() {
        failureNanos.clear();
    }
}
