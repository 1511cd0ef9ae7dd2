package dev.tailrace.mysql.internal.snapshot;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Finding;
import dev.tailrace.Position;
import dev.tailrace.PreflightException;
import dev.tailrace.RetryableException;
import dev.tailrace.TableId;
import dev.tailrace.internal.jdbc.Abort;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.jdbc.SnapshotPool;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.mysql.internal.binlog.Coordinates;
import dev.tailrace.mysql.internal.connection.Connections;
import dev.tailrace.mysql.internal.gtid.GtidSet;
import dev.tailrace.mysql.internal.log.LogContext;
import dev.tailrace.mysql.internal.log.LogStatus;
import dev.tailrace.mysql.internal.log.Patience;
import dev.tailrace.mysql.internal.log.Settling;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** The connections on which one session reads chunks, from the source or its replica. Any thread may use them. */
public final class ChunkReaders {
    private final LogContext context;
    private final String pipeline;
    private final @Nullable Replica replica;

    /** All below this is known to show where chunks are read. */
    private final AtomicReference<Position> settled = new AtomicReference<>(Position.of(0, 0, 0));

    private final AtomicLong releases = new AtomicLong();
    private final Set<TableId> replicated = ConcurrentHashMap.newKeySet();
    private int size = 1;
    private @Nullable Pools pools;

    /** Without a replica, both are one. */
    private record Pools(SnapshotPool source, SnapshotPool rows) {}

    public ChunkReaders(LogContext context, String pipeline, @Nullable Replica replica) {
        this.context = context;
        this.pipeline = pipeline;
        this.replica = replica;
    }

    /** Called as a snapshot opens. The pools keep the size that they have at their first use. */
    synchronized void allow(int connections) {
        size = Math.max(size, connections);
        replicated.clear();
    }

    boolean usesReplica() {
        return replica != null;
    }

    /** The preflight only warns of an unfit replica while no table is due, and the replica may have changed since. */
    void requireReplicated(TableId table) throws SQLException {
        if (replica != null && !replicated.contains(table)) {
            List<Finding> findings = pools().rows()
                    .use(connection -> replica.check(
                            connection,
                            List.of(table),
                            () -> onSource(source -> new LogStatus(source, context.server()).head())));
            if (!findings.isEmpty()) {
                throw new PreflightException(findings);
            }
            replicated.add(table);
        }
    }

    /** Runs the work on a connection whose next view shows every transaction below the position. */
    <T> T showing(Position shown, SnapshotPool.Work<T> work) throws SQLException {
        Pools used = pools();
        long begun = releases.get();
        if (shown.compareTo(requireNonNull(settled.get())) > 0) {
            Coordinates head = use(used.source(), begun, this::settledHead);
            if (replica != null) {
                GtidSet executed = use(used.source(), begun, this::executed);
                use(used.rows(), begun, connection -> replica.await(connection, head, executed));
            }
            // On MariaDB the head may lie past an XA COMMIT that was not awaited, since the log had yet to report it.
            Position known = context.server().mariaDb() ? shown : head.position(shown.epoch());
            settled.accumulateAndGet(known, BinaryOperator.maxBy(Comparator.naturalOrder()));
        }
        return use(used.rows(), begun, work);
    }

    /** A call that a release met between two of its steps must not start the pool again. */
    private <T> T use(SnapshotPool pool, long releasesBefore, SnapshotPool.Work<T> work) throws SQLException {
        if (releases.get() != releasesBefore) {
            throw new RetryableException("The snapshot's connections were released.");
        }
        return pool.use(work);
    }

    <T> T onSource(SnapshotPool.Work<T> work) throws SQLException {
        return pools().source().use(work);
    }

    /** As {@link #release}, and later calls fail too. */
    public void close() {
        Pools ended = pools();
        ended.source().close();
        if (replica != null) {
            replica.abort();
            ended.rows().close();
        }
    }

    /** Makes the calls that are under way fail. Later ones connect anew. */
    public void release() {
        releases.incrementAndGet();
        Pools ended;
        synchronized (this) {
            ended = pools;
        }
        if (ended != null) {
            ended.source().release();
            ended.rows().release();
        }
    }

    private synchronized Pools pools() {
        if (pools == null) {
            Connections connections = context.connections();
            SnapshotPool source = new SnapshotPool(pipeline, size, () -> prepared(connections), connections::cut);
            pools = new Pools(
                    source,
                    replica == null
                            ? source
                            : new SnapshotPool(pipeline, size, () -> prepared(replica.connections()), Abort::now));
        }
        return pools;
    }

    /**
     * A key may be a date that no calendar has, or a long text that the server must sort. A short lock wait keeps one reader from standing in line behind DDL that waits for another reader, with the table's writers behind both.
     */
    private static Connection prepared(Connections connections) throws SQLException {
        Connection connection = connections.open();
        try {
            Sql.execute(connection, "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ");
            Sql.execute(
                    connection,
                    "SET SESSION sql_mode = 'ALLOW_INVALID_DATES', lock_wait_timeout = 1, max_sort_length = "
                            + KeyOrder.SORTED_BYTES + ", sort_buffer_size = GREATEST(@@sort_buffer_size, 4 << 20)");
            return connection;
        } catch (SQLException e) {
            connections.release(connection);
            throw e;
        }
    }

    private Coordinates settledHead(Connection connection) throws SQLException {
        try {
            return new Settling(context, connection, Patience.endless()).head();
        } catch (IOException e) {
            throw Failures.ofSource(e);
        }
    }

    private GtidSet executed(Connection connection) throws SQLException {
        LogStatus status = new LogStatus(connection, context.server());
        return status.usesGtids() ? status.executed() : new GtidSet();
    }
}
