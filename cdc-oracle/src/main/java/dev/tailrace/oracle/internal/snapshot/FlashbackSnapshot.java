package dev.tailrace.oracle.internal.snapshot;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Finding;
import dev.tailrace.Position;
import dev.tailrace.PreflightException;
import dev.tailrace.RetryableException;
import dev.tailrace.TableId;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.keyset.KeysetReaders;
import dev.tailrace.internal.keyset.TableRows;
import dev.tailrace.internal.source.Advice;
import dev.tailrace.internal.source.ChunkedTable;
import dev.tailrace.internal.source.Snapshot;
import dev.tailrace.internal.source.SourceTable;
import dev.tailrace.internal.source.TableChangedException;
import dev.tailrace.internal.source.UnseenStep;
import dev.tailrace.oracle.internal.catalog.CatalogTable;
import dev.tailrace.oracle.internal.catalog.TableChecks;
import dev.tailrace.oracle.internal.connection.Ora;
import dev.tailrace.oracle.internal.mining.JoiningNotes;
import dev.tailrace.oracle.internal.mining.LiveTransactions;
import dev.tailrace.oracle.internal.mining.MiningContext;
import dev.tailrace.oracle.internal.transaction.Coordinates;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Some tables as of one SCN. It holds nothing on the server but the query that is running. */
public final class FlashbackSnapshot implements Snapshot {
    private static final int MOST_TRIES = 50;

    private final MiningContext context;
    private final KeysetReaders readers;
    private final int epoch;
    private final Map<TableId, FlashbackTable> tables = new HashMap<>();
    private final Map<TableId, Long> rowCounts;
    private final long openAbove;
    private final long scn;
    private @Nullable Connection connection;

    public FlashbackSnapshot(
            MiningContext context,
            KeysetReaders readers,
            ChunkViews views,
            int epoch,
            List<TableId> ids,
            Function<TableId, List<String>> knownKeys)
            throws SQLException {
        this.context = context;
        this.readers = readers;
        this.epoch = epoch;
        this.rowCounts = context.catalog().rowCounts(ids);
        // Before the SCN is taken, or one that commits in between would be in neither the list nor the view.
        this.openAbove = LiveTransactions.read(context).openAbove(context.logFiles());
        this.scn = findScn(ids, knownKeys, views);
    }

    /** One at which the catalog is known, since it is the same before and after. */
    private long findScn(List<TableId> ids, Function<TableId, List<String>> knownKeys, ChunkViews views)
            throws SQLException {
        Flashback flashback = new Flashback();
        Map<TableId, CatalogTable> before = context.catalog().read(ids, knownKeys);
        for (int tries = 0; tries < MOST_TRIES; tries++) {
            long found = context.currentScn();
            Map<TableId, CatalogTable> after = context.catalog().read(ids, knownKeys);
            boolean steady = true;
            for (TableId id : ids) {
                CatalogTable table = after.get(id);
                CatalogTable earlier = before.get(id);
                if (table == null || earlier == null) {
                    throw Advice.tableGone(id);
                }
                FlashbackTable reader =
                        new FlashbackTable(table.after(earlier), context.selection(), context.rowLimit(), views);
                tables.put(id, reader);
                steady = steady
                        && table.object() == earlier.object()
                        && table.definition().equals(earlier.definition())
                        && (reader.hasChunks() || shows(flashback, id, found));
            }
            if (steady) {
                return found;
            }
            before = after;
        }
        throw new RetryableException("The tables of the snapshot are altered without a pause.");
    }

    private boolean shows(Flashback flashback, TableId id, long at) throws SQLException {
        try {
            return flashback.shows(context.connections().control(), id, at);
        } catch (SQLException e) {
            throw Ora.RESHAPED.is(e) ? Advice.tableGone(id) : Failures.reading(id, e);
        }
    }

    public long scn() {
        return scn;
    }

    @Override
    public Position position() {
        return Coordinates.after(epoch, scn);
    }

    @Override
    public SourceTable table(TableId id) {
        FlashbackTable reader = reader(id);
        List<Finding> findings = TableChecks.ofShape(reader.table(), context.selection());
        if (!findings.isEmpty()) {
            throw new PreflightException(findings);
        }
        return new SourceTable(
                reader.schema(),
                JoiningNotes.add(reader.table().notes(), scn, openAbove),
                rowCounts.getOrDefault(id, 0L));
    }

    @Override
    public List<UnseenStep> replacedSince(TableState known) {
        CatalogTable was = CatalogTable.of(known);
        CatalogTable now = reader(was.id()).table();
        TableChecks.unveiled(was, now, context.selection()).ifPresent(finding -> {
            throw new PreflightException(List.of(finding));
        });
        return now.object() == was.object()
                ? List.of()
                : List.of(new UnseenStep.TableReplaced("another table has taken its name"));
    }

    @Override
    public Optional<ChunkedTable> chunked(TableId id, int connections) {
        return reader(id).hasChunks()
                ? Optional.of(readers.chunked(reader(id), context.selection().rules(), position(), connections))
                : Optional.empty();
    }

    @Override
    public boolean letsLogFlow(TableId id) {
        return reader(id).schema().key().isEmpty();
    }

    @Override
    public void read(TableId id, Rows rows) throws SQLException {
        FlashbackTable reader = reader(id);
        Connection own = connection != null ? connection : context.connections().open();
        connection = null;
        try {
            reader.requireUnchanged(own);
            new TableRows(reader, context.selection().rules(), context.rowLimit()).readAll(own, reader.asOf(scn), rows);
            connection = own;
        } catch (TableChangedException e) {
            throw new RetryableException(e.getMessage(), e);
        } finally {
            if (connection == null) {
                context.connections().cut(own);
            }
        }
    }

    @Override
    public void close() {
        if (connection != null) {
            context.connections().release(connection);
            connection = null;
        }
    }

    private FlashbackTable reader(TableId id) {
        return requireNonNull(tables.get(id));
    }
}
