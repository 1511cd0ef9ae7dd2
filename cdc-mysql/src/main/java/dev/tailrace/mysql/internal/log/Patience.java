package dev.tailrace.mysql.internal.log;

import dev.tailrace.RetryableException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The pauses of one wait for the server, which grow as it goes on. */
public final class Patience {
    static final Duration USUAL = Duration.ofSeconds(15);

    private static final Logger LOG = LoggerFactory.getLogger(Patience.class);
    private static final long SHORTEST_NANOS = TimeUnit.MICROSECONDS.toNanos(500);
    private static final long LONGEST_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final long begun = System.nanoTime();
    private final long limitNanos;
    private final boolean givesUp;
    private boolean warned;

    private Patience(Duration limit, boolean givesUp) {
        this.limitNanos = limit.toNanos();
        this.givesUp = givesUp;
    }

    public static Patience upTo(Duration limit) {
        return new Patience(limit, true);
    }

    /** For a wait that holds nothing up but a chunk. A long one is logged. */
    public static Patience endless() {
        return new Patience(USUAL, false);
    }

    /** {@code reason} is a sentence. */
    public void pause(String reason) {
        long waited = System.nanoTime() - begun;
        boolean overdue = waited > limitNanos;
        if ((overdue && givesUp) || Thread.currentThread().isInterrupted()) {
            throw new RetryableException(reason);
        } else if (overdue && !warned) {
            warned = true;
            LOG.warn("The snapshot is waiting. {}", reason);
        }
        LockSupport.parkNanos(Math.min(LONGEST_NANOS, Math.max(SHORTEST_NANOS, waited / 8)));
    }
}
