package dev.tailrace.merge.internal.sink;

import dev.tailrace.Checkpoint;
import dev.tailrace.OrderKey;
import dev.tailrace.Position;
import dev.tailrace.internal.sink.CapturedSource;
import dev.tailrace.merge.internal.bookkeeping.Bookkeeping;
import dev.tailrace.merge.internal.options.MergeOptions;
import java.time.Instant;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What the writers of one batch share.
 *
 * @param delivered the last order key under the checkpoint that the target had before this batch
 * @param cut the order key of the batch's last change, if its transaction goes on
 * @param snapshotTime when the snapshot at a position counts as taken
 */
record BatchScope(
        Target target,
        Bookkeeping books,
        Definitions definitions,
        MergeOptions options,
        Checkpoint checkpoint,
        CapturedSource source,
        @Nullable OrderKey delivered,
        @Nullable OrderKey cut,
        Instant now,
        Function<Position, Instant> snapshotTime) {}
