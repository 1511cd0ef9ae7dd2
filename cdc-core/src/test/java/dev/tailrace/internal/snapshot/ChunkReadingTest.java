package dev.tailrace.internal.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Operation;
import dev.tailrace.Pipeline;
import dev.tailrace.RetryableException;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.ScanState;
import dev.tailrace.internal.checkpoint.SnapshotState;
import dev.tailrace.internal.source.TableChangedException;
import dev.tailrace.internal.source.TableLockedException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** How chunks are read: resumed, paused, in parallel, in bounded memory, and through failures. */
class ChunkReadingTest extends ModelFixture {
    private void runToTheMiddleOfAChunk() {
        runUntil(pipeline().batchSize(5), batch -> sink.rows().size() >= 43);
    }

    @Test
    void aRestartGoesOnAtTheNextRow() {
        runToTheMiddleOfAChunk();
        int delivered = sink.rows().size();
        source.rowsRead.set(0);
        runToEqual(pipeline());
        assertThat(source.rowsRead).hasValue(100 - delivered);
        assertThat(sink.ids(Operation.READ)).hasSize(100);
        assertThat(sink.count(Operation.SNAPSHOT_BEGUN)).isOne();
    }

    @Test
    void aRestartUnderAnotherKeyOrderStartsOver() {
        runToTheMiddleOfAChunk();
        source.order = "by another collation";
        source.rowsRead.set(0);
        runToEqual(pipeline());
        assertThat(source.rowsRead).hasValue(100);
    }

    @Test
    void aResnapshotOfAnUnfinishedTableStartsOver() {
        runToTheMiddleOfAChunk();
        pipeline().admin().resnapshot();
        runToEqual(pipeline());
        assertThat(sink.count(Operation.SNAPSHOT_BEGUN)).isEqualTo(2);
    }

    @Test
    void aPauseLetsTheLogFlowAndOutlastsARestart() {
        AtomicBoolean held = new AtomicBoolean();
        source.beforeView = onceAt(500, () -> {
            held.set(true);
            await(Thread.currentThread()::isInterrupted);
        });
        try (Pipeline pipeline = pipeline().start()) {
            await(() -> held.get() && sink.rows().size() == 50);
            pipeline.pauseSnapshots();
            await(() -> pipeline.snapshotProgress().get(0).isPaused());
            assertTheLogFlows();
            assertThat(source.openViews).hasValue(0);
        }
        try (Pipeline pipeline = pipeline().start()) {
            assertTheLogFlows();
            assertThat(pipeline.snapshotProgress()).singleElement().satisfies(progress -> {
                assertThat(progress.rows()).isEqualTo(50);
                assertThat(progress.estimatedRows()).isEqualTo(100);
            });
            pipeline.resumeSnapshots();
            catchUp(pipeline);
            assertThat(pipeline.snapshotProgress()).isEmpty();
        }
        assertThat(sink.ids(Operation.READ)).hasSize(100);
    }

    @Test
    void aPauseGivesUpATableThatIsReadInOneView() {
        source.chunked = false;
        try (Pipeline pipeline = pipeline().snapshotRate(20).batchSize(1).start()) {
            await(() -> !sink.rows().isEmpty());
            pipeline.pauseSnapshots();
            await(() -> pipeline.snapshotProgress().get(0).isPaused());
            table.commit(transaction -> transaction.delete(0));
            assertTheLogFlows();
            assertThat(sink.count(Operation.SWEEP)).isZero();
        }
        pipeline().admin().resumeSnapshots();
        runToEqual(pipeline());
    }

    @Test
    void theLogIsReleasedWhileAChunkIsStuckOrAViewIsObstructed() {
        AtomicBoolean free = new AtomicBoolean();
        source.beforeView = onceAt(500, () -> await(free::get));
        source.obstructed = true;
        try (Pipeline pipeline = pipeline().start()) {
            await(() -> store.read("model").isPresent());
            await(() -> {
                table.commit(transaction -> transaction.count(0));
                return source.released > 0;
            });
            assertThat(sink.changes).isEmpty();
            source.obstructed = false;
            await(() -> sink.rows().size() == 50);
            assertTheLogFlows();
            free.set(true);
            catchUp(pipeline);
        }
        assertThat(sink.rows()).isEqualTo(table.now());
    }

    @Test
    void asManyChunksAreReadAtOnceAsWereAskedFor() {
        source.beforeView = call -> await(() -> source.mostOpenViews.get() >= 5);
        runToEqual(pipeline().snapshotParallelism(5));
        assertThat(source.mostOpenViews).hasValue(5);
    }

    @Test
    void readersStayWithinTheBudgetAheadOfTheSink() {
        assertReadersStayWithinTheBudget(50_000);
    }

    @Test
    void rowsThatWaitAsBytesCountTowardsTheBudget() {
        assertReadersStayWithinTheBudget(20_000);
    }

    private void assertReadersStayWithinTheBudget(int rowBytes) {
        withRows(3_000);
        source.rowBytes = rowBytes;
        AtomicInteger mostAhead = new AtomicInteger();
        AtomicInteger delivered = new AtomicInteger();
        sink.before = batch -> {
            LockSupport.parkNanos(1_000_000);
            mostAhead.accumulateAndGet(
                    source.rowsRead.get() - delivered.getAndAdd(batch.rows().size()), Math::max);
        };
        runToEqual(pipeline().batchBytes(1 << 20).snapshotChunkRows(100_000).snapshotParallelism(4));
        assertThat(mostAhead.get() * source.rowBytes).isLessThan(8 << 20);
    }

    @Test
    void hugeRowsAreTakenOneAtATimeWhateverTheParallelism() {
        source.rowBytes = 100_000_000;
        AtomicInteger mostAhead = new AtomicInteger();
        sink.before = batch ->
                mostAhead.accumulateAndGet(source.rowsRead.get() - sink.rows().size(), Math::max);
        runToEqual(pipeline().snapshotParallelism(16));
        assertThat(mostAhead.get()).as("three batches and one chunk").isLessThanOrEqualTo(4);
    }

    @Test
    void aChunkThatFailsIsTriedAgainWithoutReconnecting() {
        source.beforeView = onceAt(300, () -> {
                    throw new RetryableException("The replica is away.");
                })
                .andThen(onceAt(700, () -> {
                    throw new TableChangedException(ModelTable.ID);
                }));
        runToEqual(pipeline());
        assertThat(source.connects).hasValue(1);
        assertThat(sink.ids(Operation.READ)).hasSize(100);
    }

    @Test
    void aFinalFailureComesAfterTheRowsBeforeItAndLeavesNoThread() {
        source.beforeView = onceAt(500, () -> {
            throw new TailraceException("The row is too large.");
        });
        assertThatThrownBy(() -> run(pipeline())).hasMessage("The row is too large.");
        assertThat(sink.rows()).hasSize(50);
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("tailrace-model-"));
    }

    @Test
    void aRowThatCannotBeDecodedStopsAfterTheRowsBeforeItAndIsNotPassed() {
        source.beforeDecoding = id -> {
            if (id == 550) {
                throw new TailraceException("The row is damaged.");
            }
        };
        assertThatThrownBy(() -> run(pipeline())).hasMessage("The row is damaged.");
        assertThat(sink.rows()).hasSize(55);
        source.beforeDecoding = id -> {};
        runToEqual(pipeline());
        assertThat(sink.ids(Operation.READ)).hasSize(100);
    }

    @Test
    void aRateLimitMakesChunksSmall() {
        runToEqual(pipeline().snapshotChunkRows(100_000).snapshotRate(200));
        assertThat(source.calls).extracting(ModelSource.Call::upTo).containsExactly(490, 990, null);
    }

    @Test
    void aRateLimitCountsTheRowsThatAChunkHadAndNotThoseThatItMightHave() {
        withRows(1);
        source.emptyChunksFrom = -200;
        runToEqual(pipeline().snapshotRate(4));
        assertThat(source.calls).hasSizeGreaterThan(200);
    }

    @Test
    void theThrottleSpacesRowsOutAndSavesNoTimeUp() {
        AtomicLong nanos = new AtomicLong();
        Throttle throttle = new Throttle(1_000, nanos::get);
        nanos.set(Duration.ofHours(1).toNanos());
        throttle.charge(500);
        throttle.charge(250);
        assertThat(Duration.ofNanos(throttle.nanosToWait())).isEqualTo(Duration.ofMillis(750));
    }

    @Test
    void progressHasTheRecentRateAndTheTimeLeft() {
        AtomicLong nanos = new AtomicLong();
        ProgressBoard board = new ProgressBoard(nanos::get);
        long rows = 0;
        for (int second = 0; second < 100; second++) {
            int rate = second < 50 ? 1_000 : 100;
            rows += rate;
            nanos.set(Duration.ofSeconds(second).toNanos());
            board.update(
                    SnapshotState.NONE.withScan(
                            ModelTable.ID, new ScanState(null, null, null, false, Set.of(), rows, 61_000)),
                    rate,
                    ModelTable.ID);
        }
        assertThat(board.all()).singleElement().satisfies(progress -> {
            assertThat(progress.rowsPerSecond()).isEqualTo(100);
            assertThat(progress.timeLeft()).hasValue(Duration.ofMinutes(1));
        });
    }

    @Test
    void aLockedTableIsTriedForAsLongAsItTakesWithoutReconnecting() {
        AtomicInteger tries = new AtomicInteger();
        source.beforeView = call -> {
            if (tries.incrementAndGet() <= 6) {
                throw new TableLockedException(ModelTable.ID);
            }
        };
        runToEqual(pipeline().snapshotParallelism(1).snapshotChunkRows(1_000));
        assertThat(source.connects).hasValue(1);
    }
}
