package dev.tailrace.sqlserver.internal.capture;

import dev.tailrace.Finding;
import dev.tailrace.RetryableException;
import dev.tailrace.internal.source.Pause;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds out, with no write, when all that was committed before its creation has reached the change tables.
 *
 * <p>Either of two things proves it: a scan that began later and found nothing, or a captured transaction that
 * committed later. An idle database gives the first, and a busy one the second.
 */
public final class Fence {
    private static final Logger LOG = LoggerFactory.getLogger(Fence.class);
    private static final long SHORTEST_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final long LONGEST_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    /** Polling adds at most this part of the wait. */
    private static final int POLL_SHARE = 8;

    private final CaptureJob job;
    private final Connection connection;
    private final Duration timeout;
    private final Runnable onPassed;
    private final LocalDateTime began;
    private final long beganNanos = System.nanoTime();
    private final EmptyScans emptyScans;
    private long dueNanos = beganNanos;
    private boolean warned;
    private @Nullable Lsn passed;

    /** {@code idle} says that the log has not grown since an earlier fence. */
    Fence(CaptureJob job, Connection connection, Duration timeout, boolean idle, Runnable onPassed)
            throws SQLException {
        this.job = job;
        this.connection = connection;
        this.timeout = timeout;
        this.onPassed = onPassed;
        this.began = ServerTime.now(connection).local();
        this.emptyScans = new EmptyScans(began, idle ? List.of() : job.look());
        this.passed = idle ? Commit.newestLsn(connection) : null;
    }

    /** Whether it is sure to cover what happened at this time of the server's. */
    public boolean covers(LocalDateTime time) {
        return time.plus(ServerTime.BLUR).isBefore(began);
    }

    /**
     * An LSN that the change tables have reached and that no earlier commit is above, or null if that is not yet so.
     * It returns at once, and may be asked at any rate.
     *
     * @throws RetryableException if the capture job has stopped
     */
    public @Nullable Lsn poll() throws SQLException {
        long now = System.nanoTime();
        if (passed != null || now - dueNanos < 0) {
            return passed;
        }
        long waited = now - beganNanos;
        dueNanos = now + Math.max(SHORTEST_POLL_NANOS, Math.min(LONGEST_POLL_NANOS, waited / POLL_SHARE));

        boolean drained = emptyScans.oneIsLater(job.look());
        Optional<Commit> newest = Commit.newest(connection);
        if (drained || (newest.isPresent() && isLater(newest.get()))) {
            passed = newest.map(Commit::lsn).orElse(Lsn.ZERO);
            onPassed.run();
        } else if (waited > timeout.toNanos()) {
            Optional<Finding> trouble = job.check();
            if (trouble.isPresent()) {
                throw new RetryableException(trouble.get().toString());
            } else if (!warned) {
                warned = true;
                LOG.warn(
                        "The capture job runs, but is more than {} s behind the log. Snapshots and catching up wait for it.",
                        timeout.toSeconds());
            }
        }
        return passed;
    }

    public Lsn await() throws SQLException {
        Lsn lsn = poll();
        while (lsn == null) {
            Pause.millis(Math.max(1, TimeUnit.NANOSECONDS.toMillis(dueNanos - System.nanoTime())));
            lsn = poll();
        }
        return lsn;
    }

    /** A time in the future is from before the clock was put back. */
    private boolean isLater(Commit commit) throws SQLException {
        LocalDateTime time = commit.time().local();
        return commit.isTransaction()
                && time.isAfter(began.plus(ServerTime.BLUR))
                && !time.isAfter(ServerTime.now(connection).local().plus(ServerTime.BLUR));
    }
}
