package dev.tailrace.internal.pipeline;

import dev.tailrace.Change;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.sink.WholeBatch;
import java.util.List;

/** A batch as the reading thread cuts it. */
public final class CutBatch extends WholeBatch {
    private final boolean mayHoldSnapshot;
    private final boolean takesPlace;
    private final Receipt receipt;

    /** Takes over the list. */
    public CutBatch(List<Change> changes, PipelineState checkpoint, boolean catchesUp, boolean followsGap) {
        this(changes, checkpoint, catchesUp, followsGap, true, false);
    }

    CutBatch(
            List<Change> changes,
            PipelineState checkpoint,
            boolean catchesUp,
            boolean followsGap,
            boolean mayHoldSnapshot,
            boolean takesPlace) {
        super(changes, checkpoint, catchesUp, followsGap);
        this.mayHoldSnapshot = mayHoldSnapshot;
        this.takesPlace = takesPlace;
        this.receipt = new Receipt(checkpoint);
    }

    /** Whether more of the last change's transaction is to come. */
    public static boolean endsInsideTransaction(List<Change> changes) {
        Change last = changes.isEmpty() ? null : changes.get(changes.size() - 1);
        return last != null && last.transactionId() != null && !last.endsTransaction();
    }

    /** False if it has no read and no sweep. */
    boolean mayHoldSnapshot() {
        return mayHoldSnapshot;
    }

    /** Whether it is empty, and only there to store a place in the log that no snapshot could make up for. */
    public boolean takesPlace() {
        return takesPlace;
    }

    /** Whether its place comes before any change, so that the store can have it before the sink. */
    boolean takesFirstPlace() {
        return takesPlace && checkpoint().delivered() == null;
    }

    @Override
    protected Receipt receipt() {
        return receipt;
    }
}
