package dev.tailrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.internal.change.CapturedEvent;
import dev.tailrace.internal.change.MessageTable;
import dev.tailrace.internal.change.Origin;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.pipeline.CutBatch;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class FanOutTest extends PipelineFixture {
    /** Commits each batch with its checkpoint, until it is told to fail. */
    private static final class Keeper implements CheckpointingSink {
        final List<Integer> ids = new CopyOnWriteArrayList<>();
        final List<Change> changes = new CopyOnWriteArrayList<>();
        volatile int failAt = -1;
        private volatile @Nullable Checkpoint checkpoint;

        @Override
        public Optional<Checkpoint> loadCheckpoint(String pipeline) {
            return Optional.ofNullable(checkpoint);
        }

        @Override
        public void write(Batch batch) throws IOException {
            if (idsOf(batch).contains(failAt)) {
                failAt = -1;
                throw new IOException("planned");
            }
            ids.addAll(idsOf(batch));
            changes.addAll(batch.changes());
            checkpoint = batch.checkpoint();
        }
    }

    @Test
    void theCheckpointWaitsForTheSlowerSink() throws InterruptedException {
        attach();
        long before = checkpointed();
        List<Acknowledgement> held = new CopyOnWriteArrayList<>();
        source.commit(1);

        try (Pipeline unused = pipeline()
                .sink(Sinks.fanOut(recorder, batch -> held.add(batch.acknowledgeLater())))
                .start()) {
            await(() -> !held.isEmpty());
            awaitRounds();
            assertThat(ids).containsExactly(1);
            assertThat(checkpointed()).isEqualTo(before);

            held.forEach(Acknowledgement::durable);
            await(() -> checkpointed() > before);
        }
    }

    @Test
    void eachKeeperSeesEachChangeOnceThoughTheOtherFellBehind() throws InterruptedException {
        Keeper first = new Keeper();
        Keeper second = new Keeper();
        Sink both = Sinks.fanOut(first, second);
        catchUp(pipeline().sink(both));
        source.commit(1, 2, 3);
        source.commit(4);
        second.failAt = 2;
        first.failAt = 4;

        catchUp(pipeline().batchSize(1).sink(both));

        assertThat(first.ids).containsExactly(1, 2, 3, 4);
        assertThat(second.ids).containsExactly(1, 2, 3, 4);
    }

    @Test
    void aKeeperThatIsAheadIsToldOfMessagesThatBeginBehindIt() throws Exception {
        Keeper behind = new Keeper();
        Keeper ahead = new Keeper();
        behind.checkpoint = deliveredUpTo(1);
        ahead.checkpoint = deliveredUpTo(3);
        CheckpointingSink both = (CheckpointingSink) Sinks.fanOut(behind, ahead);
        both.loadCheckpoint("p");
        Change beginning =
                CapturedEvent.schema(new Origin(Position.of(1, 2), "7", Instant.EPOCH), 1, MessageTable.SCHEMA, null);

        both.write(new CutBatch(List.of(beginning), deliveredUpTo(2), false, false));

        assertThat(ahead.changes).containsExactly(beginning);
    }

    private static PipelineState deliveredUpTo(long position) {
        return PipelineState.unborn("p", "id")
                .withProgress(
                        "source",
                        new ResumePoint(Position.of(1, position + 1), Map.of()),
                        new OrderKey(Position.of(1, position), 3));
    }

    @Test
    void aKeeperNeverGetsAheadOfAPlainSink() throws InterruptedException {
        Keeper keeper = new Keeper();
        AtomicBoolean failed = new AtomicBoolean();
        Sink losesItsFirstBuffer = new Sink() {
            private Runnable buffered = () -> {};

            @Override
            public void write(Batch batch) {
                Acknowledgement later = batch.acknowledgeLater();
                buffered = () -> {
                    if (!batch.rows().isEmpty() && !failed.getAndSet(true)) {
                        later.failed(new IOException("planned"));
                    } else {
                        ids.addAll(idsOf(batch));
                        later.durable();
                    }
                };
            }

            @Override
            public void flush() {
                buffered.run();
                buffered = () -> {};
            }
        };
        catchUp(pipeline().sink(Sinks.fanOut(keeper, losesItsFirstBuffer)));
        source.commit(1);

        catchUp(pipeline().sink(Sinks.fanOut(keeper, losesItsFirstBuffer)));

        assertThat(failed).isTrue();
        assertThat(ids).containsExactly(1);
        assertThat(keeper.ids).containsExactly(1);
    }

    @Test
    void anAcknowledgementThatIsOwedDoesNotKeepItsRowsOnTheHeap() throws Exception {
        List<Acknowledgement> held = new ArrayList<>();
        Sink both = Sinks.fanOut(recorder, batch -> held.add(batch.acknowledgeLater()));
        List<Change> changes = new ArrayList<>();
        WeakReference<List<Change>> rows = new WeakReference<>(changes);
        both.write(new CutBatch(changes, PipelineState.unborn("p"), false, false));
        changes = null;

        await(() -> {
            System.gc();
            return rows.get() == null;
        });
        assertThat(held).hasSize(1);
    }

    /** The first keeper gets the transaction of 1 and 2, and the second does not. */
    private Sink oneAhead(Keeper first, Keeper second) throws InterruptedException {
        Sink both = Sinks.fanOut(first, second);
        catchUp(pipeline().sink(both));
        Checkpoint behind = second.checkpoint;
        source.commit(1, 2);
        catchUp(pipeline().sink(both));
        second.checkpoint = behind;
        source.released = 0;
        return both;
    }

    @Test
    void aSourceThatLostWhatOneKeeperHasStopsThePipeline() throws InterruptedException {
        Sink both = oneAhead(new Keeper(), new Keeper());
        source.loseLastTransaction();

        assertThatThrownBy(() -> catchUp(pipeline().sink(Sinks.filter(change -> true, both))))
                .hasMessageContainingAll("never had that", "resnapshot");
    }

    @Test
    void aNewStartLiesAboveTheEpochOfEveryKeeper() throws InterruptedException {
        Keeper first = new Keeper();
        Sink both = oneAhead(first, new Keeper());
        PipelineState ahead = PipelineState.from(first.checkpoint);
        first.checkpoint =
                ahead.withProgress(ahead.source(), new ResumePoint(Position.of(5, 99), Map.of()), ahead.delivered());
        pipeline().sink(both).admin().resnapshot();

        catchUp(pipeline().sink(both));
        assertThat(source.lastEpoch).isEqualTo(6);
    }

    @Test
    void aSecondFailoverBeforeEveryKeeperHasPassedTheFirstStopsThePipeline() throws InterruptedException {
        Keeper first = new Keeper();
        Sink both = oneAhead(first, new Keeper());
        PipelineState ahead = PipelineState.from(first.checkpoint);
        first.checkpoint =
                ahead.withProgress(ahead.source(), new ResumePoint(Position.of(2, 10), Map.of()), ahead.delivered());
        source.hasFailedOver = true;

        assertThatThrownBy(() -> catchUp(pipeline().sink(both)))
                .hasMessageContainingAll("failed over again", "resnapshot");
    }
}
