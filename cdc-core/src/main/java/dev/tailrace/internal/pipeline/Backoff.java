package dev.tailrace.internal.pipeline;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** Decides, from the failures since the last progress, how long to wait and when to park. */
public final class Backoff {
    /** Steep, so that the few tries before parking outlast a restart or failover. */
    private static final int GROWTH = 5;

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
    public Optional<Duration> afterFailure(long nowNanos) {
        failureNanos.removeIf(then -> nowNanos - then > windowNanos);
        failureNanos.add(nowNanos);
        if (failureNanos.size() >= parkAfter) {
            return Optional.empty();
        }
        Duration wait = first;
        for (int i = 1; i < failureNanos.size() && wait.compareTo(longest) < 0; i++) {
            wait = wait.multipliedBy(GROWTH);
        }
        return Optional.of(wait.compareTo(longest) < 0 ? wait : longest);
    }

    void reset() {
        failureNanos.clear();
    }
}
