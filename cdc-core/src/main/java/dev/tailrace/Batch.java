package dev.tailrace;

import java.util.Iterator;
import java.util.List;

/** Changes in commit order. A batch may hold many transactions or part of one. Tailrace implements this. */
public interface Batch extends Iterable<Change> {
    /** The row changes and table events, in order. Empty if the batch only moves the checkpoint. */
    List<Change> changes();

    /** The row changes alone. A sink that keeps rows must also heed truncates and sweeps. */
    default List<RowChange> rows() {
        return changes().stream()
                .filter(RowChange.class::isInstance)
                .map(RowChange.class::cast)
                .toList();
    }

    @Override
    default Iterator<Change> iterator() {
        return changes().iterator();
    }

    /** Where the pipeline stands once this batch and all before it are durable. */
    Checkpoint checkpoint();

    /** Whether this batch completes the snapshots and all that was committed before the stream was opened. */
    boolean catchesUp();

    /** Whether changes just before this batch may have been missed, by an ephemeral source or with a lost log. */
    boolean followsGap();

    /**
     * Called inside {@link Sink#write}, says that returning does not make this batch durable. The checkpoint then stays
     * behind the batch until the acknowledgement is given.
     */
    Acknowledgement acknowledgeLater();
}
