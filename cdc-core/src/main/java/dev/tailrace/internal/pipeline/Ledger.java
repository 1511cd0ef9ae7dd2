package dev.tailrace.internal.pipeline;

import dev.tailrace.CheckpointStore;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.UnconfinedLease;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.lease.SharedLease;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Moves the checkpoint to the end of the unbroken run of durable batches. The polling thread drives it. */
final class Ledger {
    private static final long SAVE_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final CheckpointStore.Lease lease;
    private final Saver saver;
    private final Deque<Receipt> open = new ArrayDeque<>();
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    private final CompletableFuture<Boolean> firstPlace = new CompletableFuture<>();
    private volatile PipelineState saved;
    private PipelineState durable;
    private long durableCount;
    private volatile long savedNanos = System.nanoTime();
    private long issued;
    private volatile long savedCount;

    /** The number of a batch whose checkpoint the store has ahead of its turn, and which no earlier one may replace. */
    private volatile long storedAhead;

    Ledger(CheckpointStore.Lease lease, PipelineState saved) {
        this.lease = lease;
        this.saver = new Saver(saved.pipelineName());
        this.saved = saved;
        this.durable = saved;
    }

    void issue(Receipt receipt) {
        receipt.onFailure(cause -> failure.compareAndSet(null, cause));
        open.add(receipt);
        issued++;
    }

    /**
     * Stores the checkpoint of the batch that is issued next, which must claim no change. It does not count as saved, so
     * the source keeps its log until the sink has it too.
     */
    void storeAhead(PipelineState checkpoint) {
        save();
        lease.save(checkpoint);
        storedAhead = issued + 1;
        firstPlace.complete(true);
    }

    /** Any thread may ask. The action runs at once if {@link #storeAhead} has returned, and else as it does. */
    void afterStoringAhead(Runnable action) {
        var unused = firstPlace.thenRun(action);
    }

    /** Saves what has become durable, and returns once it is saved. */
    void save() {
        saver.finish(); // if that failed, this one covers it
        collect();
        if (durableCount > savedCount) {
            write(durable, durableCount);
        }
    }

    /** Saves a few times a second, beside the sink if the store allows it. A later call throws if that fails. */
    void saveIfDue() {
        collect();
        if (saver.isBusy()) {
            return;
        }
        Throwable failed = saver.finish();
        if (failed instanceof Error error) {
            throw error;
        } else if (failed instanceof RuntimeException exception) {
            throw exception;
        } else if (durableCount == savedCount || System.nanoTime() - savedNanos < SAVE_INTERVAL_NANOS) {
            return;
        }
        PipelineState state = durable;
        long count = durableCount;
        if (lease instanceof UnconfinedLease) {
            saver.start(() -> write(state, count));
        } else {
            write(state, count);
        }
    }

    private void collect() {
        while (!open.isEmpty() && open.getFirst().isDurable()) {
            durable = open.removeFirst().checkpoint();
            durableCount++;
        }
    }

    private void write(PipelineState state, long count) {
        if (count >= storedAhead) {
            lease.save(state);
        }
        saved = state;
        savedCount = count;
        savedNanos = System.nanoTime();
    }

    /** Saves for the last time. The lease stays open. */
    void close() {
        try (saver) {
            save();
        }
    }

    /** Throws if another instance may have taken over, so that nothing more goes to the sink. */
    void requireLease() {
        if (lease instanceof SharedLease shared) {
            shared.requireHeld();
        }
    }

    void throwIfFailed() {
        Exception cause = failure.get();
        if (cause != null) {
            throw Failures.ofSink(cause);
        }
    }

    /** Durable in both the sink and the store. Any thread may ask. */
    PipelineState saved() {
        return saved;
    }

    /** How many batches were given out. */
    long issued() {
        return issued;
    }

    /** How many batches the saved checkpoint covers. */
    long savedCount() {
        return savedCount;
    }

    /** Whether there is nothing to save, no acknowledgement to wait for and no lease to lose. */
    boolean isAtRest() {
        return savedCount == issued && !(lease instanceof SharedLease);
    }

    int unacknowledged() {
        return open.size();
    }
}
