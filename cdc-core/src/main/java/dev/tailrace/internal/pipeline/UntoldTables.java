package dev.tailrace.internal.pipeline;

import dev.tailrace.Column;
import dev.tailrace.OrderKey;
import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.SnapshotMode;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.CapturedEvent;
import dev.tailrace.internal.change.Origin;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.checkpoint.TableState.Snapshotted;
import dev.tailrace.internal.source.Inspection;
import dev.tailrace.internal.source.SourceTable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Begins the tables that are followed with no snapshot. Nothing would make up for a later place in the log, so a batch of
 * its own stores theirs, with their shapes as of there, before the sink is told of them.
 */
final class UntoldTables {
    private UntoldTables() {}

    /** The log must have been delivered up to the position. {@code whenPlaced} need not wait for the sink to be told. */
    static void begin(Batcher batcher, Position position, List<SourceTable> tables, Runnable whenPlaced) {
        Origin origin = new SnapshotKeys(batcher, position).origin();
        tables.forEach(table -> batcher.put(new TableState(table.schema(), Snapshotted.UNTOLD, table.notes())));
        batcher.cutForPlace();
        whenPlaced.run();
        tell(batcher, origin);
    }

    /**
     * Fits them to this start. The sink may have refused a table's stored shape, so one that has lost a column to an
     * exclusion, or that the user has altered and asked for, is told of as it is now. Its notes are of the old shape, so
     * it is read too.
     */
    static PipelineState refit(PipelineState state, Inspection inspection, SnapshotMode mode) {
        Map<TableId, TableState> tables = new HashMap<>(state.tableStates());
        Set<TableId> requested = new HashSet<>(state.requested());
        for (SourceTable present : inspection.tables()) {
            TableSchema now = present.schema();
            TableId id = now.table();
            TableState table = tables.get(id);
            if (table == null || !table.isUntold()) {
                continue;
            }
            TableSchema was = table.schema();
            List<Column> left = was.columns().stream()
                    .filter(column -> !inspection.selection().excludes(id, column.name()))
                    .toList();
            if (mode != SnapshotMode.NEVER) {
                tables.remove(id); // to be read as a new one
            } else if (!now.equals(was) && (requested.contains(id) || !left.equals(was.columns()))) {
                requested.add(id);
                boolean fitsLog = left.equals(now.columns()) && was.key().equals(now.key());
                tables.compute(id, (same, untold) -> fitsLog ? table.withSchema(now) : null);
            }
        }
        return state.withTables(tables, requested);
    }

    /** Finishes what an earlier connection began. No log has been read since, so no change has the keys that this uses. */
    static void finish(Batcher batcher, PipelineState saved) {
        ResumePoint resume = saved.resume();
        if (resume != null) {
            Position below = SnapshotKeys.justBelow(resume.position());
            OrderKey delivered = saved.delivered();
            Position last = delivered == null ? below : delivered.position();
            tell(batcher, Origin.snapshot(last.compareTo(below) > 0 ? last : below));
        }
    }

    private static void tell(Batcher batcher, Origin origin) {
        List<TableState> untold = batcher.tables().values().stream()
                .filter(TableState::isUntold)
                .sorted(Comparator.comparing(table -> table.schema().table()))
                .toList();
        for (TableState table : untold) {
            boolean isOwed = batcher.scans().of(table.schema().table()) != null;
            batcher.put(table.withSnapshot(isOwed ? Snapshotted.PENDING : Snapshotted.DONE));
            batcher.add(CapturedEvent.schema(origin, batcher.deliveredAt(origin.position()) + 1, table.schema(), null));
        }
    }
}
