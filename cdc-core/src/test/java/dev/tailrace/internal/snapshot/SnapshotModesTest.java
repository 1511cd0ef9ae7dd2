package dev.tailrace.internal.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.Pipeline;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.PipelineListener;
import dev.tailrace.Sink;
import dev.tailrace.SnapshotMode;
import dev.tailrace.internal.pipeline.RunningPipeline;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** When tables are read: the modes, requests, and a lost log. */
class SnapshotModesTest extends ModelFixture {
    private final List<Change> seen = new CopyOnWriteArrayList<>();
    private final Sink plain = batch -> seen.addAll(batch.changes());

    @Test
    void streamOnlyReadsNothingUntilAsked() {
        PipelineBuilder never = pipeline().sink(plain).snapshot(SnapshotMode.NEVER);
        run(never);
        table.commit(transaction -> transaction.put(5));
        table.commit(ModelTable.Transaction::rewriteUnlogged);
        run(never);
        assertThat(seen).extracting(Change::operation).containsExactly(Operation.SCHEMA, Operation.INSERT);

        never.admin().resnapshot();
        run(never);
        assertThat(seen)
                .filteredOn(change -> change.operation() == Operation.READ)
                .hasSize(101);
    }

    @Test
    void streamOnlyStillKeepsACopyFromDrifting() {
        run(pipeline().snapshot(SnapshotMode.NEVER));
        assertThat(sink.rows()).isEmpty();
        table.commit(ModelTable.Transaction::rewriteUnlogged);
        runToEqual(pipeline().snapshot(SnapshotMode.NEVER));
    }

    @Test
    void theWaitForAPlaceInTheLogEndsWithTheViewOrWithThePipeline() throws InterruptedException {
        source.obstructed = true;
        RunningPipeline closed = (RunningPipeline) pipeline().start();
        closed.close();
        assertThat(closed.awaitPlaceInLog(PATIENCE)).isTrue();

        try (RunningPipeline pipeline = (RunningPipeline) pipeline().start()) {
            assertThat(pipeline.awaitPlaceInLog(Duration.ofMillis(1))).isFalse();
            source.obstructed = false;
            assertThat(pipeline.awaitPlaceInLog(PATIENCE)).isTrue();
        }
    }

    @Test
    void aGivenPositionCountsOnlyForTheFirstStart() {
        IntStream.of(1, 2, 3).forEach(id -> table.commit(transaction -> transaction.put(id)));
        PipelineBuilder from = pipeline().startAt(ModelTable.positionOf(1, 1).toString());
        run(from);
        run(from);
        assertThat(sink.ids(Operation.INSERT)).containsExactly(2, 3);
        assertThat(source.calls).isEmpty();
    }

    @Test
    void aSuppliedPositionThatIsMissingIsAStopAndOneWithALineEndIsTaken() {
        IntStream.of(1, 2, 3).forEach(id -> table.commit(transaction -> transaction.put(id)));
        for (String none : new String[] {null, " "}) {
            assertThatThrownBy(() -> run(pipeline().startAt(() -> none)))
                    .hasMessageContainingAll("startAt(...) has no position", "Fix:");
        }
        run(pipeline().startAt(() -> ModelTable.positionOf(1, 1) + "\r\n"));
        assertThat(sink.ids(Operation.INSERT)).containsExactly(2, 3);
    }

    @Test
    void aGivenPositionDoesNotTurnLaterSnapshotsOff() {
        table.commit(transaction -> transaction.put(1));
        PipelineBuilder from =
                pipeline().sink(plain).startAt(ModelTable.positionOf(1, 1).toString());
        run(from);
        assertThat(seen).extracting(Change::operation).doesNotContain(Operation.READ);

        table.commit(ModelTable.Transaction::rewriteUnlogged);
        run(from);
        assertThat(seen).extracting(Change::operation).contains(Operation.READ, Operation.SWEEP);
    }

    @Test
    void snapshotOnlyGoesOnAfterAnInterruptionThenEndsAndLeavesTheSource() throws InterruptedException {
        runUntil(
                pipeline().snapshot(SnapshotMode.ONLY).batchSize(5),
                batch -> sink.rows().size() > 40);
        assertThat(source.drops).hasValue(0);
        table.commit(transaction -> transaction.delete(0));

        Pipeline pipeline = pipeline().snapshot(SnapshotMode.ONLY).start();
        pipeline.await();
        assertThat(pipeline.state()).isEqualTo(Pipeline.State.CLOSED);
        assertThat(pipeline.snapshotProgress()).isEmpty();
        assertThat(sink.rows()).isEqualTo(table.now());
        assertThat(sink.ids(Operation.READ)).hasSize(100);
        assertThat(source.drops).hasValue(1);

        table.commit(transaction -> transaction.delete(10));
        runToEqual(pipeline().snapshot(SnapshotMode.ONLY));
        assertThat(sink.ids(Operation.DELETE)).containsExactly(0);
    }

    @Test
    void snapshotOnlyDoesNotGiveUpTheLogOfAStreamingPipeline() {
        run(pipeline());
        assertThatThrownBy(() -> run(pipeline().snapshot(SnapshotMode.ONLY))).hasMessageContaining("another name");
        assertThat(source.drops).hasValue(0);
    }

    @Test
    void aLostLogIsMendedAloneOnlyIfTheUserAsks() {
        run(pipeline());
        table.commit(transaction -> transaction.delete(0));
        source.oldestKept = 1;
        assertThatThrownBy(() -> run(pipeline())).hasMessageContaining("cdc resnapshot");

        AtomicInteger gaps = new AtomicInteger();
        runToEqual(pipeline().resnapshotOnLostLog(true).listener(new PipelineListener() {
            @Override
            public void onGap() {
                gaps.incrementAndGet();
            }
        }));
        assertThat(gaps).hasValue(1);
    }

    @Test
    void aRunningPipelineReadsATableAgainOnceForEachRequest() {
        try (Pipeline pipeline = pipeline().start()) {
            catchUp(pipeline);
            sink.after = batch -> assertThat(sink.rows()).hasSize(100);
            assertThat(pipeline.resnapshot(" ITEMS ")).containsExactly(ModelTable.ID);
            catchUp(pipeline);
            assertThat(sink.count(Operation.SWEEP)).isEqualTo(2);
            assertThatThrownBy(() -> pipeline.resnapshot("item")).hasMessageContaining("The pipeline has app.items");
        }
        run(pipeline());
        assertThat(sink.count(Operation.SWEEP)).isEqualTo(2);
        assertThat(source.connects).hasValue(2);
    }
}
