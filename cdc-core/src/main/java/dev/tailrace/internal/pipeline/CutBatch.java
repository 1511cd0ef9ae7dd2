package dev.tailrace.internal.pipeline;

import dev.tailrace.Change;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.sink.WholeBatch;
import java.util.List;

/** A batch as the reading thread cuts it. */
public final class CutBatch extends WholeBatch {
    private final boolean mayHoldSnapshot;
    private final Receipt receipt;

    /** Takes over the list. */
    public CutBatch(List<Change> changes, PipelineState checkpoint, boolean catchesUp, boolean followsGap) {
        this(changes, checkpoint, catchesUp, followsGap, true);
    }

    CutBatch(
            List<Change> changes,
            PipelineState checkpoint,
            boolean catchesUp,
            boolean followsGap,
            boolean mayHoldSnapshot) {
        super(changes, checkpoint, catchesUp, followsGap);
        this.mayHoldSnapshot = mayHoldSnapshot;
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

    @Override
    protected Receipt receipt() {
        return receipt;
    }
}
