package dev.tailrace.internal.pipeline;

import dev.tailrace.Change;
import dev.tailrace.Checkpoint;
import dev.tailrace.CheckpointStore;
import dev.tailrace.CheckpointingSink;
import dev.tailrace.RowChange;
import dev.tailrace.Sink;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.change.HeapWeight;
import dev.tailrace.internal.checkpoint.OtherPipelineException;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.replay.Archive;
import dev.tailrace.internal.replay.ReplayCourse;
import dev.tailrace.internal.replay.UnfinishedReplay;
import dev.tailrace.internal.sink.Selections;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The reading thread's work when the source is an {@link Archive}: it cuts the archive's changes into batches. */
final class ReplayCapture implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(ReplayCapture.class);
    private static final long OFFER_MILLIS = 1_000;
    private static final long IDLE_LOOK_NANOS = 2_000_000;

    static final CheckpointStore.Lease NO_STORE = new CheckpointStore.Lease() {
        @Override
        public void save(Checkpoint checkpoint) {}

        @Override
        public void delete() {}

        @Override
        public void close() {}
    };

    private final Settings settings;
    private final Archive.Reading reading;
    private final ReplayCourse course;
    private final Handoff handoff;
    private final HeapWeight weights = new HeapWeight();
    private List<Change> changes = new ArrayList<>();
    private long weight;

    /** Where in the batch its last transaction begins, and the weight before that. */
    private int boundary;

    private long weightAtBoundary;

    ReplayCapture(Settings settings, Archive.Reading reading, ReplayCourse course, Handoff handoff) {
        this.settings = settings;
        this.reading = reading;
        this.course = course;
        this.handoff = handoff;
    }

    /** A sink that keeps the checkpoint is written as the archived pipeline, which can then go on in it. */
    static ReplayCourse plan(Archive.Reading reading, String name, CheckpointStore store, @Nullable Sink sink) {
        PipelineState archived = reading.checkpoint();
        if (!(sink instanceof CheckpointingSink)) {
            PipelineState own = Startup.loadForReplay(name, store);
            if (own.source() != null && !own.source().equals(archived.source())) {
                throw new OtherPipelineException(
                        "Pipeline " + name + " in " + store + " has read another source than the"
                                + " one that is replayed.\nFix: give this replay another name.");
            }
            return new ReplayCourse(reading, own, own);
        }
        PipelineState held = Startup.heldBy(sink, archived.pipelineName()).orElse(null);
        if (held != null && !held.pipelineId().equals(archived.pipelineId())) {
            throw new OtherPipelineException(
                    "The target belongs to another pipeline named " + held.pipelineName() + " (id "
                            + held.pipelineId() + ") than the one that is replayed (id " + archived.pipelineId() + ")."
                            + "\nFix: replay into an empty target.");
        }
        // A pipeline that wrote to a table while it is filled would have the rest of it taken for repeats.
        long token = held == null
                ? archived.fencingToken()
                : hasAll(held, reading)
                        ? held.fencingToken()
                        : Math.max(archived.fencingToken(), held.fencingToken() + 1);
        PipelineState owner = PipelineState.unborn(archived.pipelineName(), archived.pipelineId());
        return new ReplayCourse(reading, owner.withOwner(token, true), held);
    }

    private static boolean hasAll(PipelineState held, Archive.Reading reading) {
        return PipelineState.compareProgress(held, reading.checkpoint()) >= 0
                && !UnfinishedReplay.marks(held)
                && reading.tables().stream().allMatch(table -> held.tables().contains(table.table()));
    }

    @Override
    public void run() {
        try (reading) {
            Consumer<Change> add = this::add;
            for (Change change = reading.next(); change != null; change = reading.next()) {
                handoff.throwIfClosed();
                course.sift(change, add);
                if (reading.lastBytes() > settings.batchBytes()) {
                    awaitIdleSink();
                }
            }
            finish();
        } catch (Handoff.Closed closed) {
            LOG.debug("Pipeline {} stopped replaying.", settings.name());
        } catch (RuntimeException | Error e) {
            handoff.fail(Failures.ofSource(e));
        }
    }

    /** The heap has no room to decode one row near the limit while the sink copies another. */
    private void awaitIdleSink() {
        while (!handoff.isTakerWaiting()) {
            handoff.throwIfClosed();
            LockSupport.parkNanos(IDLE_LOOK_NANOS);
        }
    }

    private void add(Change change) {
        Change last = changes.isEmpty() ? null : changes.get(changes.size() - 1);
        if (last == null || last.transactionId() == null) {
            markBoundary();
        } else if (change.transactionId() == null || !change.position().equals(last.position())) {
            endTransaction();
            markBoundary();
        }
        if (changes.size() >= settings.batchSize() || weight >= settings.batchBytes()) {
            cutBefore(change);
        }
        changes.add(change);
        weight += weights.of(change.schema(), reading.lastBytes());
    }

    private void markBoundary() {
        boundary = changes.size();
        weightAtBoundary = weight;
    }

    private void endTransaction() {
        int last = changes.size() - 1;
        changes.set(last, Selections.asLast(changes.get(last)));
    }

    /** Between transactions if it can, and never between the halves of a key change. */
    private void cutBefore(Change next) {
        boolean movesKey = next instanceof RowChange row && row.oldKey() != null;
        int end = boundary > 0 ? boundary : changes.size() - (movesKey ? 1 : 0);
        if (end > 0) {
            List<Change> full = changes;
            changes = new ArrayList<>(full.subList(end, full.size()));
            full.subList(end, full.size()).clear();
            weight = boundary > 0 ? weight - weightAtBoundary : 0;
            boundary = 0;
            offer(new CutBatch(full, course.after(full), false, false));
        }
    }

    private void finish() {
        if (!changes.isEmpty()) {
            Change last = changes.get(changes.size() - 1);
            if (last.transactionId() != null && course.endsInside(last)) {
                LOG.warn("The replay ends inside the transaction at {}. The source has the rest.", last.position());
            }
            if (last.transactionId() != null) {
                endTransaction(); // or a sink would wait for more, and never commit
            }
            offer(new CutBatch(changes, course.after(changes), false, false));
        }
        List<TableId> unfinished = course.unfinished();
        offer(new CutBatch(List.of(), course.end(), unfinished.isEmpty(), false));
        if (!unfinished.isEmpty()) {
            throw new TailraceException("All that was landed is replayed, but the snapshot of "
                    + Startup.names(unfinished) + " was still under way, so rows may be missing."
                    + "\nFix: run the pipeline on this target (`cdc sync`). It goes on with the snapshot.");
        }
    }

    private void offer(CutBatch batch) {
        while (!handoff.offer(batch, OFFER_MILLIS)) {
            handoff.throwIfClosed();
        }
    }
}
