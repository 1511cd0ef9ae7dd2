package dev.tailrace.internal.pipeline;

import dev.tailrace.TableId;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.source.Inspection;
import dev.tailrace.internal.source.SourceSession;
import java.util.List;

/**
 * What the parts of one connection's reading thread share.
 *
 * @param initial the checkpoint that the connection began with
 */
record Link(
        Settings settings,
        SourceSession session,
        Inspection inspection,
        PipelineState initial,
        Batcher batcher,
        Handoff handoff,
        Ledger ledger,
        Steering steering,
        PushDownWatch pushDown) {
    /** False if a name or pattern is left with no table, which no policy can follow: the next preflight would fail. */
    boolean selectionStands() {
        return inspection.findings().isEmpty();
    }

    /** Says that each table has its place in the log. A first one that no snapshot makes up for counts once it is stored. */
    void placed() {
        if (batcher.tookFirstPlace()) {
            ledger.afterStoringAhead(steering::placed);
        } else {
            steering.placed();
        }
    }

    /** The known tables that the source no longer has, and that are not yet swept. */
    List<TableId> goneTables() {
        return Startup.gone(initial, inspection).stream()
                .filter(batcher.tables()::containsKey)
                .toList();
    }
}
