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
import dev.tailrace.CheckpointingSink;
import dev.tailrace.Finding;
import dev.tailrace.Pipeline;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.PipelineListener;
import dev.tailrace.Sink;
import dev.tailrace.Sinks;
import dev.tailrace.SnapshotMode;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.pipeline.RunningPipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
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
    void theWaitForAPlaceEndsOnceItIsStoredAndBeforeTheSinkHasIt() throws InterruptedException {
        CompletableFuture<Boolean> mayDeliver = new CompletableFuture<>();
        CompletableFuture<Boolean> mayWrite = new CompletableFuture<>();
        sink.before = batch -> {
            if (hasPlace(batch)) {
                mayWrite.join();
            }
        };
        PipelineListener slow = new PipelineListener() {
            @Override
            public void onConnected() {
                mayDeliver.join();
            }
        };
        try (RunningPipeline pipeline = (RunningPipeline) never().listener(slow).start()) {
            try {
                assertThat(pipeline.awaitPlaceInLog(Duration.ofMillis(100))).isFalse();
                mayDeliver.complete(true);
                assertThat(pipeline.awaitPlaceInLog(PATIENCE)).isTrue();
                assertThat(store.read("model").orElseThrow().resumePoint()).isPresent();
            } finally {
                mayDeliver.complete(true);
                mayWrite.complete(true);
            }
        }
        goOn(never(), sink.changes);
    }

    @Test
    void theStoreHasThePlaceThatAKeepingSinkRefused() {
        stopAt(StoredPlaceTest::hasPlace, never());
        goOn(never(), sink.changes);
    }

    @Test
    void theStoreHasThePlaceThatAKeepingSinkRefusedUnderASpool(@TempDir Path folder) {
        stopAt(StoredPlaceTest::hasPlace, spooling(folder));
        goOn(spooling(folder), sink.changes);
    }

    @Test
    void aSpoolTakesThePlaceThatAKeepingSinkFailedOn(@TempDir Path folder) {
        AtomicBoolean down = new AtomicBoolean(true);
        sink.before = batch -> {
            if (hasPlace(batch) && down.getAndSet(false)) {
                insert();
                throw new IllegalStateException("down");
            }
        };
        try (Pipeline unused = spooling(folder).start()) {
            await(() -> sink.count(INSERT) > 0);
        }
        assertMissedNothing(sink.changes);
    }

    @Test
    void aSpoolThatTellsOfATableAgainKeepsItsChanges(@TempDir Path folder) {
        runUntil(spooling(folder), StoredPlaceTest::hasChanges); // the sink is told, and the store does not know it
        insert();
        AtomicBoolean down = new AtomicBoolean(true);
        CheckpointingSink flaky = new CheckpointingSink() {
            @Override
            public Optional<Checkpoint> loadCheckpoint(String pipeline) throws IOException {
                if (down.get()) {
                    throw new IOException("down");
                }
                return sink.loadCheckpoint(pipeline);
            }

            @Override
            public void write(Batch batch) {
                sink.write(batch);
            }
        };
        try (Pipeline pipeline = spooling(folder).sink(flaky).start()) {
            await(() -> source.released == 1);
            down.set(false);
            catchUp(pipeline);
        }
        assertMissedNothing(sink.changes);
    }

    @Test
    void aStatusGoesByThePlaceThatOnlyTheStoreHas() {
        stopAt(StoredPlaceTest::hasPlace, never());
        assertThat(never().admin().status().warnings())
                .map(Finding::problem)
                .containsExactly("The lag cannot be told: this source cannot be read beside its pipeline.");
    }

    /** Users have such state, so the file may not change. */
    @Test
    void aStoredCheckpointWithAnUntoldTableGoesOn(@TempDir Path folder) throws IOException {
        Files.copy(Path.of("src/test/resources/stored/untold-table.checkpoint"), folder.resolve("model.checkpoint"));
        CheckpointStore files = CheckpointStore.file(folder);
        assertThat(files.read("model").orElseThrow().tables()).isEmpty();
        goOn(never().checkpoints(files).sink(plain), seen);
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
    void oneSinkOfAFanOutHasThePlaceThatNoStoreHas() {
        ModelSink other = new ModelSink(table);
        stopAt(StoredPlaceTest::hasPlace, never().sink(Sinks.fanOut(other, sink)));
        goOn(never().sink(Sinks.fanOut(other, sink)).checkpoints(CheckpointStore.inMemory()), sink.changes);
        assertMissedNothing(other.changes);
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

    private PipelineBuilder spooling(Path folder) {
        return never().checkpoints(CheckpointStore.file(folder)).spoolWhileSinkIsDown(true);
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
