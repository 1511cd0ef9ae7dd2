package dev.tailrace.internal.pipeline;

import dev.tailrace.OrderKey;
import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.internal.change.CapturedEvent;
import dev.tailrace.internal.change.Origin;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.checkpoint.TableState.Snapshotted;
import dev.tailrace.internal.source.SourceTable;
import java.util.Comparator;
import java.util.List;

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
