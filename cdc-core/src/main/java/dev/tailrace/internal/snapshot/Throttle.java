package dev.tailrace.internal.snapshot;

import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** Holds all readers of a pipeline to a number of rows a second. Time that passes unused is not saved up. */
public final class Throttle {
    private static final int TURNS_PER_SECOND = 4;

    private final long rowsPerSecond;
    private final LongSupplier clock;
    private long freeAtNanos;

    /** A rate of 0 is no limit. */
    public Throttle(long rowsPerSecond, LongSupplier nanoClock) {
        this.rowsPerSecond = rowsPerSecond;
        this.clock = nanoClock;
        this.freeAtNanos = nanoClock.getAsLong();
    }

    /** The most rows to read in one go, so that the load is even. */
    public int rowsPerTurn(int most) {
        return rowsPerSecond == 0 ? most : (int) Math.max(1, Math.min(most, rowsPerSecond / TURNS_PER_SECOND));
    }

    /** Fewer than none gives back what was charged and not read. */
    public synchronized void charge(long rows) {
        if (rowsPerSecond > 0) {
            freeAtNanos = clock.getAsLong() + nanosToWait() + TimeUnit.SECONDS.toNanos(rows) / rowsPerSecond;
        }
    }

    public synchronized long nanosToWait() {
        return Math.max(0, freeAtNanos - clock.getAsLong());
    }
}
