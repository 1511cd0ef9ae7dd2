package dev.tailrace.internal.spool;

import dev.tailrace.OrderKey;
import dev.tailrace.ResumePoint;
import dev.tailrace.internal.checkpoint.PipelineState;
import java.util.Comparator;

/** Orders the checkpoints of one pipeline. */
final class Progress {
    static final Comparator<PipelineState> BY_DELIVERED =
            Comparator.comparing(PipelineState::delivered, Comparator.nullsFirst(Comparator.<OrderKey>naturalOrder()));
    private static final Comparator<PipelineState> BY_RESUME =
            Comparator.comparing(PipelineState::resume, Comparator.nullsFirst(Comparator.<ResumePoint>naturalOrder()));

    private Progress() {}

    static int compare(PipelineState one, PipelineState other) {
        int byResume = BY_RESUME.compare(one, other);
        return byResume != 0 ? byResume : BY_DELIVERED.compare(one, other);
    }
}
