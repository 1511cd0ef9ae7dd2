package dev.tailrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.internal.checkpoint.Fencing;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.pipeline.CutBatch;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpoolWhileSinkIsDownTest extends PipelineFixture {
    /** Like a merge sink: whole transactions commit with their checkpoint, and it checks how it is called. */
    private static final class Target implements CheckpointingSink {
        final List<Integer> rows = new CopyOnWriteArrayList<>();
        final List<Integer> batchSizes = new CopyOnWriteArrayList<>();
        final List<Operation> events = new CopyOnWriteArrayList<>();
        final List<Change> uncommitted = new ArrayList<>();
        final List<Acknowledgement> waiting = new ArrayList<>();
        final AtomicInteger callsUntilDown = new AtomicInteger(-1);
        volatile String checkpoint;
        volatile boolean down;
        volatile BooleanSupplier failsBeforeCommit = () -> false;
        volatile BooleanSupplier losesAnswer = () -> false;
        boolean open;

        @Override
        public Optional<Checkpoint> loadCheckpoint(String pipeline) throws IOException {
            if (callsUntilDown.getAndDecrement() == 0) {
                down = true;
            }
            failIf(down);
            return Optional.ofNullable(checkpoint).map(Checkpoint::parse);
        }

        @Override
        public void open(SinkContext context) throws IOException {
            assertThat(open).as("open before open()").isFalse();
            assertThat(context.checkpoint().fencingToken())
                    .isGreaterThan(
                            loadCheckpoint("p").map(Checkpoint::fencingToken).orElse(0L));
            open = true;
        }

        @Override
        public void write(Batch batch) throws IOException {
            assertThat(open).as("open in write()").isTrue();
            loadCheckpoint("p")
                    .ifPresent(held -> Fencing.admit(batch.checkpoint(), held.pipelineId(), held.fencingToken()));
            failIf(failsBeforeCommit.getAsBoolean());
            uncommitted.addAll(batch.changes());
            if (CutBatch.endsInsideTransaction(uncommitted)) {
                waiting.add(batch.acknowledgeLater());
                return;
            }
            for (Change change : uncommitted) {
                if (change instanceof RowChange row) {
                    rows.add(row.key().getInt("id"));
                } else {
                    events.add(change.operation());
                }
            }
            batchSizes.add(batch.changes().size());
            checkpoint = batch.checkpoint().format();
            uncommitted.clear();
            failIf(!batch.changes().isEmpty() && losesAnswer.getAsBoolean());
            waiting.forEach(Acknowledgement::durable);
            waiting.clear();
        }

        @Override
        public void close() {
            open = false;
            uncommitted.clear();
            waiting.clear();
        }
    }

    private final Target target = new Target();
    private final List<String> news = new CopyOnWriteArrayList<>();

    @TempDir
    Path folder;

    private static void failIf(boolean failing) throws IOException {
        if (failing) {
            throw new IOException("down");
        }
    }

    private PipelineBuilder spooling(Sink sink) {
        return pipeline()
                .checkpoints(CheckpointStore.file(folder))
                .sink(sink)
                .spoolWhileSinkIsDown(true)
                .listener(new PipelineListener() {
                    @Override
                    public void onSpooling(long spooledBytes, boolean full) {
                        news.add(full ? "full" : "spooling");
                    }

                    @Override
                    public void onSpoolDelivered() {
                        news.add("delivered");
                    }
                });
    }

    private Path spool() {
        return folder.resolve("p.spool");
    }

    private void commitAndAwaitRelease(int... rows) throws InterruptedException {
        long end = source.commit(rows);
        await(() -> source.released >= end);
    }

    /** Leaves the rows in the spool of a stopped pipeline, and in no log. */
    private void spoolAndStop(int... rows) throws InterruptedException {
        target.down = true;
        try (Pipeline pipeline = spooling(target).batchSize(2).start()) {
            commitAndAwaitRelease(rows);
            assertThat(pipeline.awaitCaughtUp(Duration.ZERO)).isFalse();
        }
        target.down = false;
    }

    private static List<Integer> upTo(int last) {
        return IntStream.rangeClosed(1, last).boxed().toList();
    }

    @Test
    void aPlainSinksOutageReleasesTheLogAndEndsInOrder() throws Exception {
        AtomicBoolean down = new AtomicBoolean();
        Sink sink = batch -> {
            failIf(down.get());
            recorder.write(batch);
        };
        try (Pipeline pipeline = spooling(sink).parkAfter(1, PATIENCE).start()) {
            assertThat(pipeline.awaitCaughtUp(PATIENCE)).isTrue();
            commitAndAwaitRelease(1);
            assertThat(spool()).doesNotExist();

            down.set(true);
            commitAndAwaitRelease(2, 3);
            commitAndAwaitRelease(4);
            assertThat(pipeline.isHealthy()).isFalse();
            assertThat(CheckpointStore.file(folder)
                            .read("p")
                            .flatMap(Checkpoint::resumePoint)
                            .orElseThrow()
                            .position())
                    .as("the store has only what the sink has")
                    .isEqualTo(Position.of(1, 20));

            down.set(false);
            await(() -> news.contains("delivered"));
            assertThat(pipeline.isHealthy()).isTrue();
            commitAndAwaitRelease(5);
        }
        assertThat(ids).isEqualTo(upTo(5));
        assertThat(news).startsWith("spooling").endsWith("delivered");
        assertThat(source.connects).hasValue(1);
        assertThat(spool()).doesNotExist();
    }

    @Test
    void aTargetThatIsDownAtTheStartGetsSmallBatchesJoinedAndOnlyThenIsItCaughtUp() throws Exception {
        catchUp(spooling(target));
        for (int id = 1; id < 20; id++) {
            source.commit(id);
        }
        spoolAndStop(20);
        target.batchSizes.clear();

        try (Pipeline pipeline = spooling(target).batchSize(10).start()) {
            assertThat(pipeline.awaitCaughtUp(PATIENCE)).isTrue();
            assertThat(target.rows).isEqualTo(upTo(20));
            assertThat(spool()).doesNotExist();
        }
        assertThat(Collections.max(target.batchSizes)).isBetween(9, 10);
    }

    @Test
    void caughtUpWaitsForTheRealSink() throws Exception {
        catchUp(spooling(target));
        target.down = true;
        try (Pipeline pipeline = spooling(target).start()) {
            commitAndAwaitRelease(1);
            commitAndAwaitRelease(2);
            assertThat(pipeline.awaitCaughtUp(Duration.ZERO)).isFalse();
            target.down = false;
            assertThat(pipeline.awaitCaughtUp(PATIENCE)).isTrue();
            assertThat(target.rows).containsExactly(1, 2);
        }
    }

    @Test
    void aFirstRunDoesNotSpoolForATargetThatWasNeverReached() throws Exception {
        target.down = true;
        try (Pipeline pipeline = spooling(target).start()) {
            await(() -> pipeline.state() == Pipeline.State.PARKED);
        }
        assertThat(source.starts).hasValue(0);
        assertThat(spool()).doesNotExist();
    }

    @Test
    void atTheCapTheSourceKeepsItsLogAndATransactionLargerThanTheCapStillPasses() throws Exception {
        catchUp(spooling(target));
        long before = source.released;
        target.down = true;
        source.commit(IntStream.rangeClosed(1, 3_000).toArray());
        PipelineBuilder capped = spooling(target).batchSize(100).spoolLimit(20_000);
        try (Pipeline unused = capped.start()) {
            await(() -> news.contains("full"));
            awaitRounds();
            assertThat(source.released).isLessThanOrEqualTo(Math.max(before, 10));
            assertThat(Stream.of(spool().toFile().listFiles())
                            .mapToLong(File::length)
                            .sum())
                    .isBetween(10_000L, 20_000L);
        }
        try (Pipeline pipeline = capped.spoolLimit(10_000).start()) {
            target.down = false;
            assertThat(pipeline.awaitCaughtUp(PATIENCE)).isTrue();
        }
        assertThat(target.rows).isEqualTo(upTo(3_000));
        assertThat(spool()).doesNotExist();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void eachChangeCommitsOnceWhateverFailsAndWhenever(long seed) throws Exception {
        catchUp(spooling(target));
        Random faults = new Random(seed);
        target.failsBeforeCommit = () -> faults.nextInt(12) == 0;
        target.losesAnswer = () -> faults.nextInt(6) == 0;
        Random random = new Random(seed);
        int last = 0;
        for (int run = 0; run < 6; run++) {
            target.down = random.nextBoolean();
            try (Pipeline pipeline = spooling(target)
                    .batchSize(1 + random.nextInt(3))
                    .spoolLimit(30_000)
                    .parkAfter(1_000, PATIENCE)
                    .start()) {
                for (int transaction = 0; transaction < 6; transaction++) {
                    int first = last + 1;
                    last += 1 + random.nextInt(5);
                    source.commit(IntStream.rangeClosed(first, last).toArray());
                    int read = source.rowsRead.get();
                    target.down = random.nextInt(3) == 0 && !news.contains("full");
                    int rounds = source.keepAlives.get();
                    await(() -> source.rowsRead.get() > read
                            || source.keepAlives.get() > rounds
                            || pipeline.state() == Pipeline.State.FAILED);
                }
                assertThat(pipeline.state()).isNotEqualTo(Pipeline.State.FAILED);
            }
        }
        target.down = false;
        catchUp(spooling(target).parkAfter(1_000, PATIENCE));

        assertThat(target.rows).isEqualTo(upTo(last));
        assertThat(news).contains("spooling");
        assertThat(spool()).doesNotExist();
    }

    @Test
    void aSinkThatFailsItsAcknowledgementsIsSpooledFor() throws Exception {
        AtomicBoolean down = new AtomicBoolean(true);
        List<Acknowledgement> unanswered = new CopyOnWriteArrayList<>();
        Sink sink = batch -> {
            if (down.get() && !batch.rows().isEmpty()) {
                unanswered.add(batch.acknowledgeLater());
            } else {
                recorder.write(batch);
            }
        };
        try (Pipeline pipeline = spooling(sink).start()) {
            assertThat(pipeline.awaitCaughtUp(PATIENCE)).isTrue();
            long end = source.commit(1, 2);
            await(() -> !unanswered.isEmpty());
            awaitRounds();
            assertThat(source.released).isLessThan(end);

            unanswered.remove(0).failed(new IOException("down"));
            await(() -> source.released >= end && !unanswered.isEmpty());
            assertThat(spool()).exists();
            down.set(false);
            unanswered.remove(0).failed(new IOException("down"));
            assertThat(pipeline.awaitCaughtUp(PATIENCE)).isTrue();
        }
        assertThat(ids).containsExactly(1, 2);
    }

    @Test
    void aTargetThatWasAheadOfTheStoreGetsNothingTwice() throws Exception {
        catchUp(spooling(target));
        source.commit(1, 2, 3);
        runAndForgetInTheStore();

        spoolAndStop(4, 5);
        catchUp(spooling(target));

        assertThat(target.rows).isEqualTo(upTo(5));
    }

    @Test
    void aSnapshotThatBothTheTargetAndTheSpoolTookUnderTheSameKeysIsTakenAgain() throws Exception {
        source.commit(1, 2, 3);
        catchUp(spooling(target));
        requestResnapshotInTheCheckpoint();
        runAndForgetInTheStore();
        target.down = true;
        CountDownLatch spooled = new CountDownLatch(1);
        try (Pipeline unused = spooling(target)
                .listener(new PipelineListener() {
                    @Override
                    public void onProgress(SnapshotProgress progress) {
                        spooled.countDown();
                    }
                })
                .batchSize(1)
                .start()) {
            assertThat(spooled.await(PATIENCE.toSeconds(), TimeUnit.SECONDS)).isTrue();
            commitAndAwaitRelease(4);
        }
        target.down = false;
        target.rows.clear();
        target.events.clear();

        catchUp(spooling(target));

        assertThat(target.events).containsExactly(Operation.SCHEMA, Operation.SNAPSHOT_BEGUN, Operation.SWEEP);
        assertThat(target.rows).isEqualTo(upTo(4));
    }

    /** As if the process were killed after the target's commit and before the store's. */
    private void runAndForgetInTheStore() throws Exception {
        Path file = folder.resolve("p.checkpoint");
        String stored = Files.readString(file);
        long released = source.released;
        catchUp(spooling(target));
        Files.writeString(file, stored);
        source.released = released;
    }

    private void requestResnapshotInTheCheckpoint() {
        CheckpointStore files = CheckpointStore.file(folder);
        try (CheckpointStore.Lease lease = files.acquire("p")) {
            lease.save(PipelineState.from(files.read("p").orElseThrow()).withRequested(List.of(FakeSource.TABLE)));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aResnapshotAskedForDuringTheOutageHappensOnce(boolean posted) throws Exception {
        source.commit(1);
        catchUp(spooling(target));
        if (posted) {
            spooling(target).admin().resnapshot();
        } else {
            requestResnapshotInTheCheckpoint();
        }
        target.events.clear();
        spoolAndStop(2);
        spoolAndStop(3);

        catchUp(spooling(target));

        assertThat(target.events).containsExactly(Operation.SNAPSHOT_BEGUN, Operation.SWEEP);
    }

    @Test
    void aTableThatTheTargetLostMeanwhileIsReadAgain() throws Exception {
        source.commit(1);
        catchUp(spooling(target));
        spoolAndStop(2, 3, 4);
        target.checkpoint = Checkpoint.parse(target.checkpoint)
                .withoutTable(FakeSource.TABLE)
                .format();
        target.rows.clear();
        target.events.clear();

        catchUp(spooling(target));

        assertThat(target.events).containsExactly(Operation.SCHEMA, Operation.SNAPSHOT_BEGUN, Operation.SWEEP);
        assertThat(target.rows).isEqualTo(upTo(4));
    }

    @Test
    void aTargetRestoredToBeforeTheSpoolIsAStopUntilAllIsReadAgain() throws Exception {
        catchUp(spooling(target));
        String backup = target.checkpoint;
        source.commit(1);
        catchUp(spooling(target));
        spoolAndStop(2);
        target.checkpoint = backup;
        target.rows.clear();

        assertThatThrownBy(spooling(target)::start)
                .hasMessageContainingAll("restored from a backup", spool().toString());
        assertThat(target.rows).isEmpty();
        assertThat(spool()).isNotEmptyDirectory();

        spooling(target).admin().resnapshot();
        catchUp(spooling(target));
        assertThat(target.rows).isEqualTo(upTo(2));
        assertThat(spool()).doesNotExist();
    }

    @Test
    void aFinalFailureStopsThePipelineAndKeepsTheSpool() throws Exception {
        catchUp(spooling(target));
        spoolAndStop(1, 2, 3);
        target.failsBeforeCommit = () -> {
            if (!target.uncommitted.isEmpty()) {
                throw new TailraceException("The value does not fit.");
            }
            return false;
        };
        assertThatThrownBy(() -> catchUp(spooling(target))).hasMessage("The value does not fit.");

        target.failsBeforeCommit = () -> false;
        catchUp(spooling(target));
        assertThat(target.rows).isEqualTo(upTo(3));
    }

    @Test
    void aStopOnTheSourcesSideComesAfterAllThatIsSpooled() throws Exception {
        catchUp(spooling(recorder));
        try (Pipeline unused = spooling(batch -> failIf(true)).batchSize(1).start()) {
            commitAndAwaitRelease(1, 2, 3, 4, 5, 6, 7, 8);
        }
        source.readFailure = new TailraceException("The row is too large.");
        Sink slow = batch -> {
            recorder.write(batch);
            Thread.sleep(batch.changes().isEmpty() ? 0 : 150); // so that it takes more than one turn between batches
        };

        assertThatThrownBy(() -> catchUp(spooling(slow))).hasMessage("The row is too large.");

        assertThat(ids).isEqualTo(upTo(8));
        assertThat(spool()).doesNotExist();
    }

    @Test
    void aSpoolThatIsIgnoredOrMislaidIsAStopAndNeverAGap() throws Exception {
        catchUp(spooling(recorder));
        try (Pipeline unused = spooling(batch -> failIf(true)).start()) {
            commitAndAwaitRelease(1);
        }

        assertThatThrownBy(spooling(recorder).spoolWhileSinkIsDown(false)::start)
                .hasMessageContainingAll(spool().toString(), "--spool-when-down");
        assertThatThrownBy(() -> catchUp(spooling(recorder).spoolFolder(folder.resolve("elsewhere"))))
                .hasMessageContaining("resnapshot");

        catchUp(spooling(recorder));
        assertThat(ids).containsExactly(1);
    }

    @Test
    void dropRemovesTheSpool() throws Exception {
        catchUp(spooling(target));
        spoolAndStop(1);

        assertThat(spooling(target).spoolWhileSinkIsDown(false).admin().drop()).contains("the spool " + spool());
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void refusesWhatCannotBeSound() {
        assertThatThrownBy(spooling(recorder).checkpoints(store)::start).hasMessageContaining("outlasts the process");
        assertThatThrownBy(spooling(recorder).checkpoints(CheckpointStore.jdbc((DataSource) Proxy.newProxyInstance(
                        getClass().getClassLoader(),
                        new Class<?>[] {DataSource.class},
                        (proxy, method, arguments) -> null)))::start)
                .hasMessageContaining("standby");
        assertThatThrownBy(spooling(recorder).snapshot(SnapshotMode.ONLY)::start)
                .hasMessageContaining("no log to release");
        assertThatThrownBy(pipeline().spoolWhileSinkIsDown(true)::open).hasMessageContaining("no sink");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void aTargetThatGoesDownAtAnyStepOfConnectingIsSpooledFor(int callsThatPass) throws Exception {
        catchUp(spooling(target));
        target.callsUntilDown.set(callsThatPass);
        try (Pipeline pipeline = spooling(target).parkAfter(1, PATIENCE).start()) {
            assertThat(pipeline.state()).isEqualTo(Pipeline.State.RUNNING);
            commitAndAwaitRelease(1);
            target.down = false;
            assertThat(pipeline.awaitCaughtUp(PATIENCE)).isTrue();
            await(() -> news.contains("delivered"));
        }
        assertThat(target.rows).containsExactly(1);
    }
}
