package dev.tailrace.internal.pipeline;

import dev.tailrace.Change;
import dev.tailrace.CheckpointingSink;
import dev.tailrace.Operation;
import dev.tailrace.PipelineListener;
import dev.tailrace.RetryableException;
import dev.tailrace.Sink;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.change.CapturedEvent;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.spool.SpoolingSink;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries one connection's batches to the sink, and tells the listener what has become durable. */
final class Delivery {
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long RESTING_POLL_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long SETTLE_PAUSE_MILLIS = 2;
    private static final int MOST_UNACKNOWLEDGED = 100_000;

    private final PullStream stream;
    private final Ledger ledger;
    private final Sink sink;
    private final @Nullable SpoolingSink spooling;
    private final List<PipelineListener> listeners;
    private final Deque<Milestone> milestones = new ArrayDeque<>();

    /** How many of the latest batches end inside a transaction. */
    private int insideTransaction;

    /** News that waits until the checkpoint covers so many batches. */
    private record Milestone(long batches, Consumer<PipelineListener> news) {}

    Delivery(PullStream stream, Sink sink, List<PipelineListener> listeners) {
        this.stream = stream;
        this.ledger = stream.ledger();
        this.sink = sink;
        this.spooling = sink instanceof SpoolingSink itself ? itself : null;
        this.listeners = listeners;
    }

    /** Delivers until told to stop, and then lets the sink settle what it holds. */
    void run(BooleanSupplier stopping) throws Exception {
        tell(PipelineListener::onConnected);
        while (!stopping.getAsBoolean()) {
            CutBatch batch = next();
            if (batch != null) {
                deliver(batch);
            }
            if (ledger.unacknowledged() >= MOST_UNACKNOWLEDGED) {
                settle(0);
            }
            if (spooling != null) {
                spooling.tend();
                if (spooling.isBehind()) {
                    continue; // milestones speak of the real sink
                }
            }
            reportMilestones();
        }
        settle(insideTransaction); // the sink may hold those open, to roll them back and never acknowledge them
    }

    private @Nullable CutBatch next() throws Exception {
        boolean rests = spooling == null && ledger.isAtRest() && milestones.isEmpty();
        try {
            return stream.next(rests ? RESTING_POLL_NANOS : POLL_NANOS);
        } catch (TailraceException failure) {
            if (spooling != null && !(failure instanceof RetryableException)) {
                Failures.closeQuietly(spooling::drain); // each restart would meet the same stop at once
            }
            Failures.closeQuietly(this::flush); // what it holds need not be delivered again
            throw failure;
        }
    }

    private void deliver(CutBatch batch) throws Exception {
        if (batch.followsGap()) {
            tell(PipelineListener::onGap);
        }
        batch.writeTo(sink);
        stream.ack(batch);
        stream.steering().changes().addAndGet(batch.changes().size());
        boolean inside = CutBatch.endsInsideTransaction(batch.changes())
                || batch.checkpoint().isInsideSwap();
        insideTransaction = inside ? insideTransaction + 1 : 0;
        if (batch.mayHoldSnapshot()) {
            noteSnapshots(batch);
        } else {
            stream.steering().showProgress(batch.checkpoint(), 0, null);
        }
        if (batch.takesFirstPlace()) {
            if (sink instanceof CheckpointingSink) {
                flush();
            }
            ledger.save();
        } else if (batch.takesPlace()) {
            settle(insideTransaction); // any sink may still hold batches that lie before it
        }
        if (batch.catchesUp()) {
            milestones.add(new Milestone(ledger.issued(), PipelineListener::onCaughtUp));
            flush();
            ledger.save();
        }
    }

    private void noteSnapshots(CutBatch batch) {
        long reads = 0;
        Change lastRead = null;
        for (Change change : batch.changes()) {
            if (change.operation() == Operation.READ) {
                reads++;
                lastRead = change;
            } else if (change.operation() == Operation.SWEEP
                    && change instanceof CapturedEvent sweep
                    && !sweep.dropsTable()) {
                milestones.add(new Milestone(ledger.issued(), to -> to.onSnapshotDone(sweep.table(), sweep.rows())));
            }
        }
        stream.steering().showProgress(batch.checkpoint(), reads, lastRead == null ? null : lastRead.table());
        if (lastRead != null) {
            stream.steering()
                    .progress()
                    .of(lastRead.table())
                    .ifPresent(progress -> tell(to -> {
                        to.onSnapshotProgress(progress.table(), progress.rows(), progress.estimatedRows());
                        to.onProgress(progress);
                    }));
        }
    }

    private void flush() throws Exception {
        ledger.requireLease();
        sink.flush();
    }

    private void settle(int mayStayOpen) throws Exception {
        flush();
        for (ledger.save(); ledger.unacknowledged() > mayStayOpen; ledger.save()) {
            ledger.throwIfFailed();
            Thread.sleep(SETTLE_PAUSE_MILLIS);
        }
    }

    private void reportMilestones() {
        while (!milestones.isEmpty() && milestones.getFirst().batches() <= ledger.savedCount()) {
            tell(milestones.removeFirst().news());
        }
    }

    private void tell(Consumer<PipelineListener> news) {
        listeners.forEach(news);
    }
}
