package dev.tailrace.internal.pipeline;

import dev.tailrace.CheckpointStore;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.lease.SharedLease;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Moves the checkpoint to the end of the unbroken run of durable batches. The polling thread drives it. */
final class Ledger {
    private static final long SAVE_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final CheckpointStore.Lease lease;
    private final Deque<Receipt> open = new ArrayDeque<>();
    private final AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
    private volatile PipelineState saved;
    private @Nullable PipelineState unsaved;
    private long savedNanos = System.nanoTime();
    private long issued;
    private volatile long savedCount;

    Ledger(CheckpointStore.Lease lease, PipelineState saved) {
        this.lease = lease;
        this.saved = saved;
    }

    void issue(Receipt receipt) {
        receipt.onFailure(cause -> failure.compareAndSet(null, cause));
        open.add(receipt);
        issued++;
    }

    /** Saves what has become durable; unless forced, only a few times a second. */
    void save(boolean force) {
        while (!open.isEmpty() && open.getFirst().isDurable()) {
            unsaved = open.removeFirst().checkpoint();
        }
        PipelineState next = unsaved;
        if (next != null && (force || System.nanoTime() - savedNanos >= SAVE_INTERVAL_NANOS)) {
            lease.save(next);
            saved = next;
            unsaved = null;
            savedCount = issued - open.size();
            savedNanos = System.nanoTime();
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

    int unacknowledged() {
        return open.size();
    }
}
