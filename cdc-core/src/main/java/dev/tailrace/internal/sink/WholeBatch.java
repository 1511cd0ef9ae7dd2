package dev.tailrace.internal.sink;

import dev.tailrace.Acknowledgement;
import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.CheckpointingSink;
import dev.tailrace.Sink;
import dev.tailrace.internal.checkpoint.PipelineState;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** A batch with a checkpoint of its own. It is durable once written, unless the sink takes its acknowledgement. */
public abstract class WholeBatch implements Batch {
    private final List<Change> changes;
    private final PipelineState checkpoint;
    private final boolean catchesUp;
    private final boolean followsGap;
    private volatile boolean deferred;

    /** Takes over the list. */
    protected WholeBatch(List<Change> changes, PipelineState checkpoint, boolean catchesUp, boolean followsGap) {
        this.changes = Collections.unmodifiableList(changes);
        this.checkpoint = checkpoint;
        this.catchesUp = catchesUp;
        this.followsGap = followsGap;
    }

    protected abstract Acknowledgement receipt();

    /** An empty batch goes only to a sink that keeps the checkpoint. */
    public final void writeTo(Sink sink) throws Exception {
        if (!changes.isEmpty() || sink instanceof CheckpointingSink) {
            sink.write(this);
            Interrupts.requireNone();
        }
    }

    @Override
    public final List<Change> changes() {
        return changes;
    }

    @Override
    public final void forEach(Consumer<? super Change> action) {
        changes.forEach(action);
    }

    @Override
    public final PipelineState checkpoint() {
        return checkpoint;
    }

    @Override
    public final boolean catchesUp() {
        return catchesUp;
    }

    @Override
    public final boolean followsGap() {
        return followsGap;
    }

    @Override
    public final Acknowledgement acknowledgeLater() {
        deferred = true;
        return receipt();
    }

    public final boolean isDeferred() {
        return deferred;
    }

    @Override
    public final String toString() {
        return "Batch of " + changes.size() + " changes";
    }
}
