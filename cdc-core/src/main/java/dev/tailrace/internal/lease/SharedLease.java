package dev.tailrace.internal.lease;

import dev.tailrace.Checkpoint;
import dev.tailrace.CheckpointStore;
import dev.tailrace.RetryableException;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.Journal;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.pipeline.Threads;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One instance's term as a pipeline's leader. A thread renews it, and the database refuses it once it is taken. */
public final class SharedLease implements CheckpointStore.Lease {
    private static final Logger LOG = LoggerFactory.getLogger(SharedLease.class);
    private static final int RENEWALS_PER_LEASE = 5;
    private static final long RENEWER_EXIT_MILLIS = 5_000;

    private final StoreLink link;
    private final String owner;
    private final long leaseNanos;
    private final Thread renewer;
    private final Journal journal = new Journal();
    private final CountDownLatch ended = new CountDownLatch(1);
    private volatile long renewedNanos;
    private volatile boolean lost;
    private long token;

    private SharedLease(StoreLink link, String owner, Duration leaseTime, long sinceNanos, long token) {
        this.link = link;
        this.owner = owner;
        this.leaseNanos = leaseTime.toNanos();
        this.renewedNanos = sinceNanos;
        this.token = token;
        this.renewer = new Thread(this::renewUntilEnded, "tailrace-" + link.pipeline() + "-lease");
        renewer.setDaemon(true);
    }

    static SharedLease begin(StoreLink link, String owner, Duration leaseTime, long sinceNanos, long token) {
        SharedLease lease = new SharedLease(link, owner, leaseTime, sinceNanos, token);
        lease.renewer.start();
        return lease;
    }

    private void renewUntilEnded() {
        try {
            while (!ended.await(leaseNanos / RENEWALS_PER_LEASE, TimeUnit.NANOSECONDS) && !lost) {
                try {
                    write(table -> table.beat(owner));
                } catch (RuntimeException e) {
                    LOG.debug(
                            "Renewing the lease of pipeline {} failed with {}",
                            link.pipeline(),
                            e.getClass().getName());
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt(); // requireHeld renews from here on
        }
    }

    /** Throws unless no other instance can have taken over yet. It asks the database only if renewing is overdue. */
    public void requireHeld() {
        if (lost) {
            throw loss();
        }
        for (int tries = 0; isOverdue(); tries++) {
            if (tries == 2) {
                throw new RetryableException("The checkpoint store takes longer than the lease time to answer."
                        + "\nFix: give the store a longer lease time.");
            }
            write(table -> table.beat(owner));
        }
    }

    /** Whether the store has not confirmed the lease for so long that another instance may have it. */
    public boolean isOverdue() {
        return System.nanoTime() - renewedNanos >= leaseNanos;
    }

    /** A fencing token above that of every earlier term and below that of every later one. */
    public long reserveToken(long atLeast) {
        long next = Math.max(token + 1, atLeast);
        write(table -> table.setToken(owner, next));
        token = next;
        return next;
    }

    @Override
    public void save(Checkpoint checkpoint) {
        write(table -> table.save(owner, checkpoint, journal));
    }

    @Override
    public void delete() {
        endRenewing();
        write(table -> table.beat(owner)); // the requests of a new leader are not this one's to clear
        link.onRequests(table -> {
            table.requests().clear();
            return true;
        });
        write(table -> table.delete(owner));
        try {
            link.run(table -> {
                table.dropIfUnused();
                table.requests().dropIfUnused();
                return true;
            });
        } catch (TailraceException e) {
            LOG.warn("The checkpoint store's table stays, even if it is empty. {}", Failures.headline(e));
        }
    }

    /** Lends the lease's connection for a short read of requests. Empty once the term is over, and the connection with it. */
    <T> Optional<T> lend(StoreLink.Step<T> step) {
        synchronized (link) {
            return ended.getCount() == 0 ? Optional.empty() : Optional.of(link.onRequests(step));
        }
    }

    private void write(StoreLink.Step<Boolean> step) {
        long start = System.nanoTime();
        if (lost || !link.run(step)) {
            lost = true;
            throw loss();
        }
        renewedNanos = start;
    }

    private RetryableException loss() {
        return new RetryableException("Another instance has taken over pipeline " + link.pipeline() + ".");
    }

    /** Whether another instance took the lease. It is known for sure after {@link #close}, if the store answered. */
    public boolean wasTaken() {
        return lost;
    }

    /** Hands the lease back, so that a standby need not wait for it to run out. */
    @Override
    public void close() {
        if (ended.getCount() > 0) {
            endRenewing();
            Failures.closeQuietly(() -> write(table -> table.release(owner)
                    || table.entry()
                            .filter(entry -> entry.owner().isEmpty() && entry.token() == token)
                            .isPresent()));
        }
        link.close();
    }

    private void endRenewing() {
        ended.countDown();
        if (Threads.join(renewer, RENEWER_EXIT_MILLIS)) {
            Thread.currentThread().interrupt();
        }
    }
}
