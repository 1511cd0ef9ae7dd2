package dev.tailrace.connect.internal.task;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.RetryableException;
import dev.tailrace.SnapshotMode;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.connect.internal.config.Keys;
import dev.tailrace.connect.internal.offset.HeadWriter;
import dev.tailrace.connect.internal.offset.Plan;
import dev.tailrace.connect.internal.offset.StoredShare;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.pipeline.CutBatch;
import dev.tailrace.internal.pipeline.PullStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The life of one share within a task: it connects, pulls, connects again, or rests. The polling thread drives it. */
final class Share implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Share.class);

    private final TaskSetup setup;
    private final Plan plan;
    private final int index;
    private final Retries retries;
    private @Nullable ShareRecords records;
    private @Nullable PullStream stream;
    private boolean evicted;
    private boolean dropped;
    private boolean awaitsFirstPlace;
    private boolean insideTransaction;

    Share(TaskSetup setup, Plan plan, int index) {
        this.setup = setup;
        this.plan = plan;
        this.index = index;
        this.retries = new Retries(setup.settings());
    }

    /** Takes one step, and adds its records. If it has none, that takes about as long as the wait. */
    void poll(Duration wait, List<SourceRecord> out) throws InterruptedException {
        try {
            if (!step(wait, out) && out.isEmpty()) {
                TimeUnit.NANOSECONDS.sleep(wait.toNanos());
            }
        } catch (RetryableException passing) {
            disconnect();
            retries.failed(passing);
        } catch (TailraceException stop) {
            close();
            if (!goOnFromZombie(out)) {
                throw stop;
            }
        }
    }

    /** Returns false if there is nothing to do for now. */
    private boolean step(Duration wait, List<SourceRecord> out) throws InterruptedException {
        if (records == null) {
            if (retries.isDue()) {
                records = begin(out);
            }
            return false;
        }
        records.settle(false, out);
        awaitsFirstPlace &= !records.isStored();
        if (!records.takesMore() || awaitsFirstPlace) {
            return false;
        } else if (isFinished(records.state())) {
            leaveSource();
            return false;
        } else if (stream != null) {
            pull(stream, wait, out);
            return true;
        } else if (!records.isStored() || !retries.isDue()) {
            return false; // a new stream lets go of all log before its start
        }
        records.settle(true, out);
        connect(out);
        return true;
    }

    private ShareRecords begin(List<SourceRecord> out) {
        StoredShare stored = StoredShare.read(setup.offsets(), plan, index);
        String asked = setup.settings().optional(Keys.RESNAPSHOT_ID).orElse(stored.resnapshot());
        return new ShareRecords(setup, new HeadWriter(plan, index, stored, asked), withRequest(stored), out);
    }

    private PipelineState withRequest(StoredShare stored) {
        PipelineState state = stored.state();
        if (setup.settings()
                .optional(Keys.RESNAPSHOT_ID)
                .filter(id -> !id.equals(stored.resnapshot()))
                .isEmpty()) {
            return state;
        }
        return isFinished(state)
                ? withoutTables(state)
                : state.withRequested(setup.pipelines().toReadAgain(state.placedTables()));
    }

    private boolean isFinished(PipelineState state) {
        return state.isReleased() && setup.pipelines().snapshotMode() == SnapshotMode.ONLY;
    }

    /** It keeps its resume point, so that later order keys lie above the earlier ones. */
    private static PipelineState withoutTables(PipelineState state) {
        return state.withTables(Map.of(), Set.of())
                .withSnapshots(state.snapshots().withScans(Map.of()));
    }

    private void connect(List<SourceRecord> out) {
        PipelineState state = records().state();
        if (!evicted) {
            // Connect has just given this task the share. On later connects, this one may be the zombie.
            Sessions.evictZombie(setup.pipelines().source(), state);
            evicted = true;
        }
        Optional<ShareTables> tables = ShareTables.find(setup, plan, index, state);
        if (tables.isPresent()) {
            dropped = false;
            stream = (PullStream) setup.pipelines()
                    .pipeline(tables.get().source(), tables.get().state())
                    .open();
            stream.watchForNewTables();
        } else if (!state.placedTables().isEmpty()) {
            records().send(withoutTables(state), out);
        } else if (!state.isBorn() && skipsSnapshots()) {
            records().send(state.withOwner(1, false), out); // its first start is over, though it had no table
        } else {
            leaveSource();
            retries.progressed();
            retries.postpone(setup.settings().millis(Keys.HEARTBEAT_INTERVAL).multipliedBy(3));
        }
    }

    /** A slot that nobody reads would fill the source's disk. */
    private void leaveSource() {
        if (!dropped && records().isStored() && retries.isDue()) {
            close();
            Sessions.drop(setup.pipelines().source(), records().state());
            dropped = true;
        }
    }

    private void pull(PullStream from, Duration wait, List<SourceRecord> out) throws InterruptedException {
        if (from.hasFoundNewTables() && !insideTransaction) {
            disconnect();
            return;
        }
        Batch batch = from.poll(wait).orElse(null);
        if (batch == null) {
            return;
        } else if (tablesBegunBy(batch).anyMatch(table -> plan.shareOf(table) != index)) {
            throw new RetryableException("A table of another share was created just as this one connected.");
        } else if (batch.followsGap()) {
            LOG.warn("The source's log was lost. Its tables are read again, and the changes in the gap are not sent.");
        }
        // Unlike a store, Connect saves later.
        awaitsFirstPlace = (takesPlace(batch) && skipsSnapshots())
                || (records().state().resume() == null && setup.pipelines().needsFirstPlaceStored());
        if (awaitsFirstPlace) {
            LOG.info("Records follow once Connect has stored the first place in the log, {}.", Offsets.WHEN_STORED);
        }
        boolean moved = PipelineState.compareProgress(
                        PipelineState.from(batch.checkpoint()), records().state())
                != 0;
        records().send(batch, out);
        insideTransaction = CutBatch.endsInsideTransaction(batch.changes());
        if (moved || batch.catchesUp()) {
            retries.progressed();
        }
    }

    private boolean skipsSnapshots() {
        return setup.pipelines().snapshotMode() == SnapshotMode.NEVER;
    }

    private static boolean takesPlace(Batch batch) {
        return batch instanceof CutBatch cut && cut.takesPlace();
    }

    private static Stream<TableId> tablesBegunBy(Batch batch) {
        return takesPlace(batch)
                ? PipelineState.from(batch.checkpoint()).placedTables().stream()
                : batch.changes().stream()
                        .filter(change -> change.operation() == Operation.SCHEMA)
                        .map(Change::table);
    }

    /** Just as this run began, a zombie may have stored a later offset and let go of the log before that. */
    private boolean goOnFromZombie(List<SourceRecord> out) {
        if (records == null || !records.takesMore()) {
            return false;
        }
        StoredShare stored = StoredShare.read(setup.offsets(), plan, index);
        if (PipelineState.compareProgress(stored.state(), records.state()) <= 0) {
            return false;
        }
        records.settle(true, out); // throws if this run is the zombie
        records.send(withRequest(stored), out);
        return true;
    }

    /** Whether more of a source transaction is sure to come with the next polls. */
    boolean isInsideTransaction() {
        return insideTransaction && stream != null && records().takesMore() && !awaitsFirstPlace;
    }

    ShareRecords records() {
        return requireNonNull(records);
    }

    private void disconnect() {
        if (stream != null && !records().isStored()) {
            LOG.info("The task connects again once Connect has stored its offsets, {}.", Offsets.WHEN_STORED);
        }
        close();
    }

    /** Disconnects. The next poll would connect again. */
    @Override
    public void close() {
        Failures.closeQuietly(stream);
        stream = null;
        insideTransaction = false;
    }
}
