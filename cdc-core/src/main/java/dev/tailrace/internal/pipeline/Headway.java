package dev.tailrace.internal.pipeline;

import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.ScanState;
import java.util.Objects;

/** Whether a connection got anywhere. A snapshot that keeps starting over moves the position too, and has not. */
final class Headway {
    private Headway() {}

    static boolean isMade(PipelineState before, PipelineState after) {
        long done = tablesDone(after);
        return done > tablesDone(before)
                || resumableRows(after) > resumableRows(before)
                || (done == after.tables().size() && !Objects.equals(before.delivered(), after.delivered()));
    }

    private static long tablesDone(PipelineState state) {
        return state.tables().stream()
                .filter(table -> !state.isSnapshotPending(table))
                .count();
    }

    private static long resumableRows(PipelineState state) {
        return state.snapshots().scans().values().stream()
                .filter(scan -> scan.order() != null)
                .mapToLong(ScanState::rows)
                .sum();
    }
}
