package dev.tailrace.internal.spool;

import dev.tailrace.Acknowledgement;
import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.Checkpoint;
import dev.tailrace.CheckpointingSink;
import dev.tailrace.Sink;
import java.util.Collections;
import java.util.List;

/** A batch as the real sink gets it, from the queue or straight from the pipeline. */
final class PassedBatch implements Batch {
    private final List<Change> changes;
    private final Checkpoint checkpoint;
    private final boolean catchesUp;
    private final boolean followsGap;
    private final Acknowledgement acknowledgement;
    private volatile boolean deferred;

    PassedBatch(Entry entry, Checkpoint checkpoint, boolean catchesUp, Acknowledgement acknowledgement) {
        this.changes = Collections.unmodifiableList(entry.changes());
        this.followsGap = entry.followsGap();
        this.checkpoint = checkpoint;
        this.catchesUp = catchesUp;
        this.acknowledgement = acknowledgement;
    }

    void writeTo(Sink sink) throws Exception {
        if (!changes.isEmpty() || sink instanceof CheckpointingSink) {
            sink.write(this);
        }
        if (!deferred) {
            acknowledgement.durable();
        }
    }

    @Override
    public List<Change> changes() {
        return changes;
    }

    @Override
    public Checkpoint checkpoint() {
        return checkpoint;
    }

    @Override
    public boolean catchesUp() {
        return catchesUp;
    }

    @Override
    public boolean followsGap() {
        return followsGap;
    }

    @Override
    public Acknowledgement acknowledgeLater() {
        deferred = true;
        return acknowledgement;
    }

    @Override
    public String toString() {
        return "Batch of " + changes.size() + " changes";
    }
}
