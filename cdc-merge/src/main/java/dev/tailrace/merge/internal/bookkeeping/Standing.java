package dev.tailrace.merge.internal.bookkeeping;

import dev.tailrace.Batch;
import dev.tailrace.Checkpoint;
import dev.tailrace.Operation;
import dev.tailrace.OrderKey;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.PipelineState;
import java.util.Comparator;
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
    private static final Comparator<Standing> BY_PROGRESS = Comparator.comparing(Standing::resume)
            .thenComparing(Standing::delivered, Comparator.nullsFirst(Comparator.naturalOrder()));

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
        if (!pipelineId.equals(writer.pipelineId())) {
            throw new TailraceException(
                    "The target belongs to another pipeline named " + writer.pipelineName() + " (id "
                            + pipelineId + ") than this one (id " + writer.pipelineId() + ")."
                            + "\nFix: check the target and the state, or give this pipeline another name (--name).");
        } else if (writer.fencingToken() < token) {
            throw new TailraceException("Another process has taken over pipeline " + writer.pipelineName()
                    + ": the target has seen fencing token " + token + ", and this one has " + writer.fencingToken()
                    + ".\nFix: run the pipeline in one process at a time.");
        }
    }

    /** Whether the batch's checkpoint is to replace this one, which a replayed batch's is not. */
    public boolean yieldsTo(Batch batch) {
        int comparison = BY_PROGRESS.compare(of(batch.checkpoint()), this);
        if (comparison != 0) {
            return comparison > 0;
        }
        // A table's state can change with no new order key: between batches, and at a sweep.
        return batch.changes().isEmpty()
                || batch.changes().stream().anyMatch(change -> change.operation() == Operation.SWEEP);
    }
}
