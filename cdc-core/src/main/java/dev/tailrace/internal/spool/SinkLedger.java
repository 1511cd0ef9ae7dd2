package dev.tailrace.internal.spool;

import dev.tailrace.Acknowledgement;
import dev.tailrace.Batch;
import dev.tailrace.internal.checkpoint.PipelineState;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one opening of the real sink was given, and the end of the unbroken run of it that is durable. */
final class SinkLedger {
    private final Deque<Given> open = new ArrayDeque<>();
    private PipelineState held;
    private SpoolQueue.@Nullable Place heldUpTo;
    private @Nullable Exception failure;
    private boolean tookAny;
    private boolean tookChanges;

    SinkLedger(PipelineState held) {
        this.held = held;
    }

    /** @param place where the batch ends in the queue; null if it is not there */
    synchronized Given issue(PipelineState checkpoint, SpoolQueue.@Nullable Place place, boolean hasChanges) {
        Given given = new Given(checkpoint, place, hasChanges);
        open.add(given);
        return given;
    }

    synchronized PipelineState held() {
        return held;
    }

    synchronized SpoolQueue.@Nullable Place heldUpTo() {
        return heldUpTo;
    }

    synchronized boolean tookAny() {
        return tookAny;
    }

    synchronized boolean tookChanges() {
        return tookChanges;
    }

    synchronized @Nullable Exception failure() {
        return failure;
    }

    /** Places mean nothing in the next queue. */
    synchronized void forgetQueue() {
        heldUpTo = null;
    }

    /** Takes no more acknowledgements. Returns whether the pipeline waits for a batch that the queue lacks. */
    synchronized boolean end(Exception cause) {
        failure = cause;
        return open.stream().anyMatch(given -> given.upstream != null);
    }

    /** One batch's acknowledgement, which outlives its rows. */
    final class Given implements Acknowledgement {
        private final PipelineState checkpoint;
        private final SpoolQueue.@Nullable Place place;
        private final boolean hasChanges;
        private @Nullable Acknowledgement upstream;
        private boolean durable;
        private boolean settled;

        private Given(PipelineState checkpoint, SpoolQueue.@Nullable Place place, boolean hasChanges) {
            this.checkpoint = checkpoint;
            this.place = place;
            this.hasChanges = hasChanges;
        }

        /** Has the pipeline wait for this batch and all before it, unless they are durable already. */
        void reportTo(Batch batch) throws Exception {
            synchronized (SinkLedger.this) {
                if (failure != null && !settled) {
                    throw failure;
                } else if (!settled) {
                    upstream = batch.acknowledgeLater();
                }
            }
        }

        @Override
        public void durable() {
            synchronized (SinkLedger.this) {
                durable = true;
                while (failure == null && !open.isEmpty() && open.getFirst().durable) {
                    open.removeFirst().settle();
                }
            }
        }

        private void settle() {
            settled = true;
            held = checkpoint;
            heldUpTo = place == null ? heldUpTo : place;
            tookAny = true;
            tookChanges |= hasChanges;
            if (upstream != null) {
                upstream.durable();
            }
        }

        @Override
        public void failed(Exception cause) {
            synchronized (SinkLedger.this) {
                if (failure == null) {
                    failure = Objects.requireNonNull(cause, "cause");
                    open.stream()
                            .map(given -> given.upstream)
                            .filter(Objects::nonNull)
                            .findFirst()
                            .ifPresent(waiting -> waiting.failed(cause));
                }
            }
        }
    }
}
