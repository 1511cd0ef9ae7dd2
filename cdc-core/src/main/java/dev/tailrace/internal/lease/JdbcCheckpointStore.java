package dev.tailrace.internal.lease;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Checkpoint;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.CheckpointTable;
import dev.tailrace.internal.checkpoint.IgnoredRequests;
import dev.tailrace.internal.checkpoint.LastError;
import dev.tailrace.internal.checkpoint.ReachableStore;
import dev.tailrace.internal.checkpoint.Request;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;

/** Checkpoints in a table that several instances share. One at a time has a pipeline's row, under a lease. */
public final class JdbcCheckpointStore implements ReachableStore {
    public static final Duration DEFAULT_LEASE_TIME = Duration.ofSeconds(10);
    private static final Duration SHORTEST_LEASE = Duration.ofSeconds(1);
    private static final Duration LONGEST_LEASE = Duration.ofHours(1);
    private static final Duration SHORTEST_TIMEOUT = Duration.ofSeconds(5);

    private static final Duration LONGEST_WATCH = Duration.ofSeconds(5);
    private static final Duration WATCH_PAUSE = Duration.ofMillis(100);
    private static final Duration LONGEST_LOCK_WAIT = Duration.ofSeconds(1);

    private final DataSource dataSource;
    private final Duration leaseTime;
    private final Map<String, SharedLease> latestTerms = new ConcurrentHashMap<>();
    private final IgnoredRequests ignored = new IgnoredRequests();

    public JdbcCheckpointStore(DataSource dataSource, Duration leaseTime) {
        if (leaseTime.compareTo(SHORTEST_LEASE) < 0 || leaseTime.compareTo(LONGEST_LEASE) > 0) {
            throw new IllegalArgumentException("The lease time must be from a second to an hour, not " + leaseTime);
        }
        this.dataSource = requireNonNull(dataSource, "dataSource");
        this.leaseTime = leaseTime;
    }

    @Override
    public Optional<Checkpoint> read(String pipeline) {
        try (StoreLink link = link(pipeline)) {
            return link.run(CheckpointTable::checkpoint);
        }
    }

    /** Waits until the owner shows that it is alive, or its lease runs out. */
    @Override
    public Lease acquire(String pipeline) {
        Candidate candidate = candidate(pipeline);
        try {
            do {
                Optional<SharedLease> lease = candidate.tryAcquire();
                if (lease.isPresent()) {
                    return lease.get();
                }
                TimeUnit.NANOSECONDS.sleep(candidate.pollInterval().toNanos());
            } while (!candidate.hasSeenABeat());
        } catch (InterruptedException e) {
            candidate.close();
            Thread.currentThread().interrupt();
            throw new TailraceException("Interrupted while waiting for the lease of pipeline " + pipeline + ".", e);
        } catch (RuntimeException e) {
            candidate.close();
            throw e;
        }
        candidate.close();
        throw new TailraceException(
                "Pipeline " + pipeline + " is already running: an instance has its lease in " + this
                        + ".\nFix: stop all its instances, the standbys first, or use another name if you mean a second pipeline.");
    }

    public Candidate candidate(String pipeline) {
        return new Candidate(link(pipeline), leaseTime, lease -> latestTerms.put(pipeline, lease));
    }

    /** A killed owner's name stays in the row, so this watches for a beat. One that is not due so soon is presumed. */
    @Override
    public boolean isLeased(String pipeline) {
        try (StoreLink link = link(pipeline)) {
            Optional<CheckpointTable.Entry> first = owned(link);
            if (first.isEmpty()) {
                return false;
            }
            long watchNanos = TimeUnit.MILLISECONDS.toNanos(first.get().leaseMillis()) / 2;
            if (watchNanos > LONGEST_WATCH.toNanos()) {
                return true;
            }
            for (long start = System.nanoTime(); System.nanoTime() - start < watchNanos; ) {
                TimeUnit.NANOSECONDS.sleep(WATCH_PAUSE.toNanos());
                Optional<CheckpointTable.Entry> now = owned(link);
                if (!now.equals(first)) {
                    return now.isPresent();
                }
            }
            return false;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new TailraceException("Interrupted while watching the lease of pipeline " + pipeline + ".", e);
        }
    }

    private static Optional<CheckpointTable.Entry> owned(StoreLink link) {
        return link.run(CheckpointTable::entry).filter(entry -> !entry.owner().isEmpty());
    }

    @Override
    public void noteError(String pipeline, LastError error) {
        try (StoreLink link = link(pipeline)) {
            link.run(table -> {
                if (table.entry().isPresent()) {
                    table.error().write(error);
                }
                return true;
            });
        }
    }

    @Override
    public Optional<LastError> lastError(String pipeline) {
        try (StoreLink link = link(pipeline)) {
            return link.run(table ->
                    table.entry().isEmpty() ? Optional.empty() : table.error().read());
        }
    }

    @Override
    public void post(String pipeline, Request request) {
        onRequests(pipeline, table -> {
            table.requests().post(request);
            return true;
        });
    }

    /** The leader asks on its lease's connection, so that it neither connects each second nor holds a second one. */
    @Override
    public List<Request> requests(String pipeline) {
        Duration patience = Collections.min(List.of(leaseTime.dividedBy(10), LONGEST_LOCK_WAIT));
        StoreLink.Step<List<Request>> list = table -> table.requests().waiting(patience, ignored);
        return Optional.ofNullable(latestTerms.get(pipeline))
                .flatMap(lease -> lease.lend(list))
                .orElseGet(() -> onRequests(pipeline, list));
    }

    @Override
    public void remove(String pipeline, Request request) {
        onRequests(pipeline, table -> {
            table.requests().remove(request);
            return true;
        });
    }

    private <T> T onRequests(String pipeline, StoreLink.Step<T> step) {
        try (StoreLink link = link(pipeline)) {
            return link.onRequests(step);
        }
    }

    /** Half the lease, so that a silent connection can be replaced before the lease is lost. */
    private StoreLink link(String pipeline) {
        return new StoreLink(dataSource, pipeline, Collections.max(List.of(leaseTime.dividedBy(2), SHORTEST_TIMEOUT)));
    }

    @Override
    public String toString() {
        return "the checkpoint store's database";
    }
}
