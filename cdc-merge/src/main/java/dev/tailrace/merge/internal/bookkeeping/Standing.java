package dev.tailrace.merge.internal.bookkeeping;

import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.Checkpoint;
import dev.tailrace.Operation;
import dev.tailrace.OrderKey;
import dev.tailrace.internal.checkpoint.Fencing;
import dev.tailrace.internal.checkpoint.PipelineState;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whose a checkpoint is, and how far it has come.
 *
 * @param resume the resume point's position as text; empty before there is one
 */
public record Standing(
        String pipelineId,
        long token,
        String resume,
        @Nullable OrderKey delivered) {
    public static Standing of(Checkpoint checkpoint) {
        return new Standing(
                checkpoint.pipelineId(),
                checkpoint.fencingToken(),
                checkpoint
                        .resumePoint()
                        .map(point -> point.position().toString())
                        .orElse(""),
                PipelineState.from(checkpoint).delivered());
    }

    /** Throws unless the holder of a checkpoint may write over this one. */
    public void admit(Checkpoint writer) {
        Fencing.admit(writer, pipelineId, token);
    }

    /** Whether the batch's checkpoint is to replace this one, which a replayed batch's is not. */
    public boolean yieldsTo(Batch batch) {
        Standing offered = of(batch.checkpoint());
        int comparison = PipelineState.compareProgress(offered.resume, offered.delivered, resume, delivered);
        if (comparison != 0) {
            return comparison > 0;
        }
        // A table's state can change with no new order key: between batches, and at a sweep.
        List<Change> changes = batch.changes();
        return changes.isEmpty() || changes.get(changes.size() - 1).operation() == Operation.SWEEP;
    }
}
