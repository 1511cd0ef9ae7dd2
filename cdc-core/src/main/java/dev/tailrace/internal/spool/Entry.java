package dev.tailrace.internal.spool;

import dev.tailrace.Change;
import dev.tailrace.RowChange;
import dev.tailrace.TableId;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.sink.Selections;
import java.util.List;
import java.util.Set;

/** A batch as the queue keeps it. */
record Entry(List<Change> changes, PipelineState checkpoint, boolean followsGap) {
    static Entry empty(PipelineState checkpoint) {
        return new Entry(List.of(), checkpoint, false);
    }

    /** Whether it is whole transactions of row changes and no more, which may share a batch with others. */
    boolean isJoinable() {
        return !followsGap
                && changes.stream().allMatch(change -> change instanceof RowChange && change.transactionId() != null)
                && (changes.isEmpty() || changes.get(changes.size() - 1).endsTransaction());
    }

    Entry without(Set<TableId> tables) {
        return tables.isEmpty()
                ? this
                : new Entry(
                        Selections.keep(changes, change -> !tables.contains(change.table())),
                        Replay.without(tables, checkpoint),
                        followsGap);
    }

    @Override
    public String toString() {
        return "Entry of " + changes.size() + " changes";
    }
}
