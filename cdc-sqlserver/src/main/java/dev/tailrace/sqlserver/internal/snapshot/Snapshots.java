package dev.tailrace.sqlserver.internal.snapshot;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.tailrace.Position;
import dev.tailrace.RetryableException;
import dev.tailrace.TableId;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.keyset.KeysetReaders;
import dev.tailrace.internal.keyset.TableRows;
import dev.tailrace.internal.source.Advice;
import dev.tailrace.internal.source.ChunkedTable;
import dev.tailrace.internal.source.Pause;
import dev.tailrace.internal.source.Snapshot;
import dev.tailrace.internal.source.SourceTable;
import dev.tailrace.internal.source.TableChangedException;
import dev.tailrace.internal.source.TableLockedException;
import dev.tailrace.internal.source.UnseenStep;
import dev.tailrace.sqlserver.internal.capture.Commit;
import dev.tailrace.sqlserver.internal.capture.Fence;
import dev.tailrace.sqlserver.internal.capture.Lsn;
import dev.tailrace.sqlserver.internal.catalog.CatalogEntry;
import dev.tailrace.sqlserver.internal.catalog.Partitions;
import dev.tailrace.sqlserver.internal.catalog.Table;
import dev.tailrace.sqlserver.internal.catalog.TableNotes;
import dev.tailrace.sqlserver.internal.connection.Connections;
import dev.tailrace.sqlserver.internal.log.LogContext;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Opens one session's snapshots, and owns the connections of its chunks. */
public final class Snapshots implements AutoCloseable {
    private static final long FIT_POLL_MILLIS = 100;

    private final LogContext context;
    private final Connections connections;
    private final KeysetReaders readers;
    private final Duration networkTimeout;
    private final @Nullable Duration lockTimeout;

    /** Chunks are read through {@code chunkConnections}, which may lead to a replica. */
    public Snapshots(
            String pipeline,
            LogContext context,
            Connections connections,
            Connections chunkConnections,
            Duration networkTimeout,
            @Nullable Duration lockTimeout) {
        this.context = context;
        this.connections = connections;
        this.readers = new KeysetReaders(pipeline, chunkConnections::open, context.rowLimit());
        this.networkTimeout = networkTimeout;
        this.lockTimeout = lockTimeout;
    }

    /**
     * Opens a view at a place that the capture job has reached.
     *
     * @param knownKeys gives the key that a table has had so far, or null for a new table
     * @param passed a fence that has just passed, which may spare another
     */
    public Snapshot open(
            int epoch, List<TableId> ids, Function<TableId, @Nullable List<String>> knownKeys, @Nullable Fence passed)
            throws SQLException {
        List<Table> tables = awaitFit(ids, knownKeys);
        Lsn newest = Commit.newestLsn(context.control());
        boolean settled = passed != null && isCaptured(tables, passed, newest);
        while (!settled) {
            newest = context.job().fence().await();
            List<Table> before = tables;
            List<Table> after = awaitFit(ids, knownKeys);
            settled = IntStream.range(0, ids.size()).allMatch(i -> before.get(i).readsLike(after.get(i)));
            tables = after;
        }

        View view = new View(tables, context.catalog().partitions(tables));
        try {
            List<Table> whole =
                    tables.stream().filter(table -> !table.canBeChunked()).toList();
            view.position = (whole.isEmpty()
                            ? newest
                            : new ViewFinder(context, connections, view.connection(), whole, lockTimeout).open())
                    .positionAfter(epoch);
            return view;
        } catch (SQLException | RuntimeException e) {
            view.close();
            throw e;
        }
    }

    /** Whether the capture job has met all DDL that made the tables and their instances what they are. */
    private static boolean isCaptured(List<Table> tables, Fence passed, Lsn newest) {
        return tables.stream()
                .allMatch(table -> passed.covers(table.entry().modified())
                        && table.covering().stream().anyMatch(instance -> instance.reachesBackTo(newest)));
    }

    private List<Table> awaitFit(List<TableId> ids, Function<TableId, @Nullable List<String>> knownKeys)
            throws SQLException {
        while (true) {
            Map<TableId, CatalogEntry> entries = context.catalog().entries();
            List<CatalogEntry> wanted = new ArrayList<>();
            for (TableId id : ids) {
                wanted.add(Optional.ofNullable(entries.get(id)).orElseThrow(() -> Advice.tableGone(id)));
            }
            List<Table> tables = context.catalog().tables(wanted, knownKeys);
            if (tables.size() == ids.size() && tables.stream().allMatch(context.fitness()::isFit)) {
                return tables;
            }
            Pause.millis(FIT_POLL_MILLIS);
        }
    }

    public void releaseChunkReaders() {
        readers.release();
    }

    @Override
    public void close() {
        readers.close();
    }

    private final class View implements Snapshot {
        private final Map<TableId, Table> tables;
        private final Map<Integer, Partitions> partitions;
        private @Nullable Position position;
        private @Nullable Connection connection;

        View(List<Table> tables, Map<Integer, Partitions> partitions) {
            this.tables = tables.stream().collect(toMap(Table::id, table -> table));
            this.partitions = partitions;
        }

        Connection connection() throws SQLException {
            if (connection == null) {
                connection = connections.open();
                connection.setAutoCommit(false);
            }
            return connection;
        }

        @Override
        public Position position() {
            return requireNonNull(position);
        }

        @Override
        public SourceTable table(TableId id) {
            Table table = described(id);
            return TableNotes.describe(table, requireNonNull(partitions.get(table.objectId())), table.lastDdl());
        }

        @Override
        public List<UnseenStep> replacedSince(TableState known) {
            Table table = described(known.schema().table());
            TableNotes notes = TableNotes.of(known);
            notes.requireNoneUnveiled(table, known.schema(), context.selection());
            return notes.replacedIn(table, known.schema());
        }

        @Override
        public Optional<ChunkedTable> chunked(TableId id, int most) {
            return described(id).canBeChunked()
                    ? Optional.of(
                            readers.chunked(reading(id), context.selection().rules(), position(), most))
                    : Optional.empty();
        }

        @Override
        public boolean letsLogFlow(TableId id) {
            return true;
        }

        @Override
        public void read(TableId id, Rows rows) {
            TableReading reading = reading(id);
            try {
                try {
                    reading.requireUnchanged(connection());
                    new TableRows(reading, context.selection().rules(), context.rowLimit())
                            .readAll(connection(), reading.from(), rows);
                    reading.requireUnchanged(connection()); // a swap of names could have come before the read's lock
                } catch (SQLException e) {
                    throw reading.explain(e);
                }
            } catch (TableChangedException | TableLockedException e) {
                throw new RetryableException(e.getMessage(), e);
            }
        }

        private Table described(TableId id) {
            return requireNonNull(tables.get(id));
        }

        private TableReading reading(TableId id) {
            return new TableReading(described(id), context.database(), context.selection(), networkTimeout);
        }

        @Override
        public void close() {
            if (connection != null) {
                connections.cut(connection); // logging off would first read the rest of an unfinished table
            }
        }
    }
}
