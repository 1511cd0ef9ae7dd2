package dev.tailrace.internal.spool;

import dev.tailrace.Acknowledgement;
import dev.tailrace.Sink;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.sink.WholeBatch;

/** A batch as the real sink gets it, from the queue or straight from the pipeline. */
final class PassedBatch extends WholeBatch {
    private final Acknowledgement receipt;

    PassedBatch(Entry entry, PipelineState checkpoint, boolean catchesUp, Acknowledgement receipt) {
        super(entry.changes(), checkpoint, catchesUp, entry.followsGap());
        this.receipt = receipt;
    }

    void deliverTo(Sink sink) throws Exception {
        writeTo(sink);
        if (!isDeferred()) {
            receipt.durable();
        }
    }

    @Override
    protected Acknowledgement receipt() {
        return receipt;
    }
}
