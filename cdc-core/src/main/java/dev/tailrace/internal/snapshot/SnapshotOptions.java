package dev.tailrace.internal.snapshot;

import dev.tailrace.SnapshotMode;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the user chose for snapshots.
 *
 * @param startAt where a new pipeline begins in the log; null for the present
 * @param rowsPerSecond 0 for no limit
 */
public record SnapshotOptions(
        SnapshotMode mode,
        @Nullable Supplier<String> startAt,
        int parallelism,
        long rowsPerSecond,
        int chunkRows,
        boolean afterLostLog) {
    /** One for each worker, one to find the ends of chunks, and one to fetch rows by key. */
    public int connections() {
        return parallelism + 2;
    }
}
