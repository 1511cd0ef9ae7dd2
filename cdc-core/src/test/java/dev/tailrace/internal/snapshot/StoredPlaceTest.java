package dev.tailrace.internal.snapshot;

import static dev.tailrace.Operation.INSERT;
import static dev.tailrace.Operation.READ;
import static dev.tailrace.Operation.SCHEMA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.ChangeStream;
import dev.tailrace.Checkpoint;
import dev.tailrace.CheckpointStore;
import dev.tailrace.Pipeline;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.Sink;
import dev.tailrace.Sinks;
import dev.tailrace.SnapshotMode;
import dev.tailrace.TailraceException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A table that is not read keeps its first place in the log, whatever becomes of the batch that tells of it. */
class StoredPlaceTest extends ModelFixture {
    private final List<Change> seen = new CopyOnWriteArrayList<>();
    private final Sink plain = batch -> seen.addAll(batch.changes());
    private final Sink broken = batch -> {
        throw new TailraceException("Stopped by the test.");
    };

    @Test
    void aPlainSinkThatFailsItsFirstBatchMissesNothing() {
        AtomicBoolean down = new AtomicBoolean(true);
        run(never().sink(batch -> {
            if (down.getAndSet(false)) {
                insert();
                throw new IOException("down");
            }
            plain.write(batch);
        }));
        assertMissedNothing(seen);
    }

    @Test
    void aBufferingSinkThatLosesItsFirstBatchMissesNothing() {
        AtomicBoolean down = new AtomicBoolean(true);
        run(never().sink(batch -> {
            if (down.getAndSet(false)) {
                insert();
                batch.acknowledgeLater().failed(new IOException("down"));
            } else if (source.connects.get() > 1) {
                plain.write(batch);
            }
        }));
        assertMissedNothing(seen);
    }

    @Test
    void aKillInsideTheFirstWriteMissesNothing() {
        CheckpointStore leftByKill = CheckpointStore.inMemory();
        run(never().sink(batch -> copy(store, leftByKill)));
        goOn(never().sink(plain).checkpoints(leftByKill), seen);
    }

    @Test
    void aKillInsideTheFirstWriteMissesNothingUnderASpool(@TempDir Path folder) {
        CheckpointStore files = CheckpointStore.file(folder);
        run(never().checkpoints(files).spoolWhileSinkIsDown(true).sink(batch -> copy(files, store)));
        goOn(never().sink(plain), seen);
    }

    @Test
    void aCallerThatPullsNeedAcknowledgeNothing() throws InterruptedException {
        try (ChangeStream stream = Pipeline.builder("model")
                .source(source)
                .checkpoints(store)
                .snapshot(SnapshotMode.NEVER)
                .open()) {
            assertThat(stream.poll(PATIENCE)).isPresent();
        }
        goOn(never().sink(plain), seen);
    }

    @Test
    void theStoreHasThePlaceThatAKeepingSinkRefused() {
        stopAt(StoredPlaceTest::hasPlace, never());
        goOn(never(), sink.changes);
    }

    @Test
    void aKeepingSinkHasThePlaceThatNoStoreHas() {
        stopAt(StoredPlaceTest::hasChanges, never());
        Checkpoint held = sink.loadCheckpoint("model").orElseThrow();
        assertThat(held.tables()).as("the tables that the sink was told of").isEmpty();
        goOn(never().checkpoints(CheckpointStore.inMemory()), sink.changes);
    }

    @Test
    void anotherTargetMayTakeOverFromOneThatGotNothing() {
        stopAt(StoredPlaceTest::hasChanges, never());
        sink = new ModelSink(table);
        goOn(never(), sink.changes);
    }

    @Test
    void eachSinkOfAFanOutIsToldOfTheTable() {
        ModelSink other = new ModelSink(table);
        stopAt(StoredPlaceTest::hasPlace, never().sink(Sinks.fanOut(other, sink, plain)));
        goOn(never().sink(Sinks.fanOut(other, sink, plain)), sink.changes);
        assertMissedNothing(other.changes);
        assertMissedNothing(seen);
    }

    @Test
    void aLogThatIsLostBeforeTheFirstBatchIsAStop() {
        assertThatThrownBy(() -> run(never().sink(broken))).hasMessage("Stopped by the test.");
        insert();
        source.oldestKept = 1;
        assertThatThrownBy(() -> run(never().sink(broken))).hasMessage("Stopped by the test.");
        assertThatThrownBy(() -> run(never().sink(plain))).hasMessageContaining("cdc resnapshot");

        never().sink(plain).admin().resnapshot();
        run(never().sink(plain));
        assertThat(seen).filteredOn(change -> change.operation() == READ).hasSize(101);
    }

    @Test
    void aFailedFirstStartCanBeDropped() {
        stopAt(StoredPlaceTest::hasChanges, never());
        never().admin().drop();
        assertThat(source.drops).hasValue(1);
        assertThat(store.read("model")).isEmpty();
    }

    @Test
    void turningSnapshotsOnAfterAFailedFirstStartReadsTheTable() {
        stopAt(StoredPlaceTest::hasChanges, never());
        runToEqual(pipeline());
    }

    @Test
    void aStartWithASnapshotNeedsNoBatchForItsPlace() {
        sink.before = batch -> assertThat(
                        hasPlace(batch) && batch.checkpoint().tables().isEmpty())
                .isFalse();
        runToEqual(pipeline().idleBeat(PATIENCE));
    }

    private PipelineBuilder never() {
        return pipeline().snapshot(SnapshotMode.NEVER);
    }

    private void insert() {
        table.commit(transaction -> transaction.put(5));
    }

    private static boolean hasChanges(Batch batch) {
        return !batch.changes().isEmpty();
    }

    private static boolean hasPlace(Batch batch) {
        return batch.checkpoint().resumePoint().isPresent();
    }

    private void stopAt(Predicate<Batch> refused, PipelineBuilder builder) {
        sink.before = batch -> {
            if (refused.test(batch)) {
                throw new TailraceException("Stopped by the test.");
            }
        };
        assertThatThrownBy(() -> run(builder)).hasMessage("Stopped by the test.");
        sink.before = batch -> {};
    }

    private void goOn(PipelineBuilder builder, List<Change> received) {
        insert();
        run(builder);
        assertMissedNothing(received);
    }

    private static void assertMissedNothing(List<Change> received) {
        assertThat(received).extracting(Change::operation).containsExactly(SCHEMA, INSERT);
    }

    private static void copy(CheckpointStore from, CheckpointStore to) {
        try (CheckpointStore.Lease lease = to.acquire("model")) {
            lease.save(Checkpoint.parse(from.read("model").orElseThrow().format()));
        }
    }
}
