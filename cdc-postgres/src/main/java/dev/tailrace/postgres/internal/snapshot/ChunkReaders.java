package dev.tailrace.postgres.internal.snapshot;

import dev.tailrace.Position;
import dev.tailrace.RetryableException;
import dev.tailrace.TableId;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.jdbc.SnapshotPool;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.source.LogReader;
import dev.tailrace.internal.source.TableChangedException;
import dev.tailrace.postgres.internal.connection.Connections;
import dev.tailrace.postgres.internal.connection.PgText;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the chunked tables of one session share: the connections, and the wait for a view that is recent enough. */
public final class ChunkReaders implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ChunkReaders.class);
    private static final long LONGEST_POLL_MILLIS = 100;
    private static final long WARNING_NANOS = TimeUnit.SECONDS.toNanos(10);

    // Only the key's index gives a chunk in order without reading or sorting more than the chunk. A short lock wait
    // keeps
    // one reader from standing in line behind DDL that waits for another reader, with the table's writers behind both.
    private static final String SETTINGS = """
            SET enable_seqscan = off; SET enable_bitmapscan = off; SET enable_sort = off; SET enable_incremental_sort = off;
            SET enable_indexscan = on; SET enable_indexonlyscan = on; SET enable_nestloop = on; SET enable_partition_pruning = on;
            SET max_parallel_workers_per_gather = 0; SET lock_timeout = '1s'
            """;

    @FunctionalInterface
    private interface Condition {
        boolean holds() throws SQLException;
    }

    private final String pipeline;
    private final Connection control;
    private final Connections source;
    private final @Nullable Replica replica;
    private final LoggedCommits commits = new LoggedCommits();
    private final Set<TableId> unfinished = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean warned = new AtomicBoolean();
    private @Nullable SnapshotPool pool;
    private boolean closed;

    public ChunkReaders(String pipeline, Connection control, Connections source, @Nullable Replica replica) {
        this.pipeline = pipeline;
        this.control = control;
        this.source = source;
        this.replica = replica;
    }

    /** From here on, the chunks of these tables show all that the view does, and all that the log gives. */
    public void begin(Collection<TableId> tables, Connection view, boolean standby) throws SQLException {
        unfinished.addAll(tables);
        if (needsCommits() && !standby) {
            // An exported view is built from the log, so it shows hidden commits too.
            XidSnapshot.current(view).endedBeyond(XidSnapshot.current(control)).forEach(commits::add);
        }
    }

    /** Stops keeping track for the tables that are read to the end. */
    public void watch(Map<TableId, TableState> tables) throws SQLException {
        unfinished.removeIf(id -> tables.containsKey(id) && tables.get(id).snapshot() == TableState.Snapshotted.DONE);
        commits.forgetVisible(control);
    }

    public LogReader tap(LogReader log) {
        return new TappedLog(log, this);
    }

    /** What a replica has replayed is visible there. */
    boolean needsCommits() {
        return replica == null && !unfinished.isEmpty();
    }

    void logged(long xid) {
        try {
            if (commits.add(xid)) {
                commits.forgetVisible(control);
            }
        } catch (SQLException e) {
            throw Failures.ofSource(e);
        }
    }

    synchronized SnapshotPool pool(int size) {
        if (pool == null) {
            pool = new SnapshotPool(pipeline, size, this::connect, connections()::cancel);
            if (closed) {
                pool.close();
            }
        }
        return pool;
    }

    private Connections connections() {
        return replica == null ? source : replica.connections();
    }

    private Connection connect() throws SQLException {
        Connection connection = replica == null ? source.ordinary() : replica.connect();
        Sql.execute(connection, SETTINGS);
        return connection;
    }

    /** Waits, outside any transaction, until each new view on the connection shows all below the position. */
    void awaitShown(Connection connection, TableId table, Position shown) throws SQLException {
        Replica standby = replica;
        if (standby != null) {
            await(
                    () -> standby.hasReplayed(connection, shown),
                    () -> "the replica to replay up to " + PgText.lsn(shown.coordinate(0)) + ". Check its replication");
        } else if (!unfinished.contains(table)) {
            throw new TableChangedException(table);
        } else {
            Set<Long> hidden = commits.unseen();
            await(
                    () -> commits.areVisible(hidden, connection),
                    () -> "transaction " + Collections.min(hidden)
                            + ", which is in the log but not yet visible. Check the server's synchronous standbys");
        }
    }

    /** Releasing the pool cuts the connection, which ends the wait. */
    private void await(Condition condition, Supplier<String> what) throws SQLException {
        long start = System.nanoTime();
        for (long millis = 1; !condition.holds(); millis = Math.min(2 * millis, LONGEST_POLL_MILLIS)) {
            if (System.nanoTime() - start > WARNING_NANOS && !warned.getAndSet(true)) {
                LOG.warn("The snapshot waits for {}.", what.get());
            }
            try {
                Thread.sleep(millis);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new RetryableException("The snapshot was interrupted.", e);
            }
        }
    }

    public void release() {
        started().ifPresent(SnapshotPool::release);
        warned.set(false);
    }

    private synchronized Optional<SnapshotPool> started() {
        return Optional.ofNullable(pool);
    }

    /** From any thread. */
    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        started().ifPresent(SnapshotPool::close);
        if (replica != null) {
            replica.connections().abort();
        }
    }
}
