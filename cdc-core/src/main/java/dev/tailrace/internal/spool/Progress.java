package dev.tailrace.internal.spool;

import dev.tailrace.OrderKey;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.PipelineState;
import java.util.Comparator;

/** Where a sink's checkpoint stands to the queue's. */
final class Progress {
    static final Comparator<PipelineState> BY_DELIVERED =
            Comparator.comparing(PipelineState::delivered, Comparator.nullsFirst(Comparator.<OrderKey>naturalOrder()));

    private Progress() {}

    static boolean isPastQueue(PipelineState had, SpoolQueue queue) {
        return PipelineState.compareProgress(had, queue.tail()) > 0;
    }

    /** Throws if the sink lacks changes from before the queue, and depends on them. */
    static boolean needsNoQueue(PipelineState had, SpoolQueue queue) {
        if (BY_DELIVERED.compare(had, queue.base()) >= 0 || PipelineState.compareProgress(had, queue.base()) > 0) {
            return isPastQueue(had, queue);
        } else if (had.mayStartOver()) {
            return true;
        }
        throw new TailraceException("The target's checkpoint lies before the start of the spool " + queue.folder()
                + ". It was restored from a backup, or is another target.\nFix: check the target's URL. To go on with"
                + " this target, delete that folder. " + QueueFolder.WITHOUT_IT);
    }
}
