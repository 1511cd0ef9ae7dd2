package dev.tailrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class CheckpointingSinkTest extends PipelineFixture {
    /** Commits rows and checkpoint together, and can lose the answer to a commit. */
    private final class Target implements CheckpointingSink {
        final List<Long> tokens = new ArrayList<>();
        volatile String checkpoint;
        int startsAtFirstWrite = -1;
        boolean loseAnswers;

        @Override
        public Optional<Checkpoint> loadCheckpoint(String pipeline) {
            return Optional.ofNullable(checkpoint).map(Checkpoint::parse);
        }

        @Override
        public void open(SinkContext context) {
            tokens.add(context.checkpoint().fencingToken());
        }

        @Override
        public void write(Batch batch) throws IOException {
            startsAtFirstWrite = startsAtFirstWrite < 0 ? source.starts.get() : startsAtFirstWrite;
            ids.addAll(idsOf(batch));
            checkpoint = batch.checkpoint().format();
            if (loseAnswers && !batch.changes().isEmpty()) {
                throw new IOException("the answer was lost");
            }
        }
    }

    private final Target target = new Target();

    @Test
    void seesEachChangeOnceEvenIfEveryCommitsAnswerIsLost() throws Exception {
        catchUp(pipeline().sink(target));
        source.commit(1, 2, 3);
        target.loseAnswers = true;
        catchUp(pipeline().batchSize(1).sink(target));
        assertThat(ids).containsExactly(1, 2, 3);
        assertThat(target.tokens).containsExactly(1L, 2L, 3L, 4L, 5L);
    }

    @Test
    void lostAnswersAreProgressAndDoNotPark() throws Exception {
        catchUp(pipeline().sink(target));
        source.commit(1, 2, 3, 4, 5, 6);
        target.loseAnswers = true;
        catchUp(pipeline().batchSize(1).parkAfter(3, PATIENCE).sink(target));
        assertThat(ids).hasSize(6);
    }

    @Test
    void holdsThePipelinesIdBeforeTheSourceIsTouchedAndNeedsNoStore() throws Exception {
        catchUp(pipeline().sink(target));
        assertThat(target.startsAtFirstWrite).isZero();
        source.commit(1);
        catchUp(Pipeline.builder("p").source(source).sink(target));
        assertThat(ids).containsExactly(1);
        assertThat(source.starts).hasValue(1);
        assertThat(target.tokens).containsExactly(1L, 2L);
    }

    @Test
    void getsTheIdleBeatWhichAPlainSinkDoesNotSee() throws Exception {
        try (Pipeline pipeline =
                pipeline().idleBeat(Duration.ofMillis(5)).sink(target).start()) {
            pipeline.awaitCaughtUp(PATIENCE);
            long end = source.commit();
            await(() -> source.released == end);
            assertThat(Checkpoint.parse(target.checkpoint)
                            .resumePoint()
                            .orElseThrow()
                            .position())
                    .isEqualTo(Position.of(1, end));
        }
        List<Integer> sizes = new CopyOnWriteArrayList<>();
        try (Pipeline pipeline = pipeline()
                .checkpoints(CheckpointStore.inMemory())
                .idleBeat(Duration.ofMillis(5))
                .sink(batch -> sizes.add(batch.changes().size()))
                .start()) {
            pipeline.awaitCaughtUp(PATIENCE);
            long end = source.commit();
            await(() -> source.released == end);
        }
        assertThat(sizes).containsExactly(3);
    }

    @Test
    void aTargetRestoredFromABackupIsAStop() throws Exception {
        catchUp(pipeline().sink(target));
        String backup = target.checkpoint;
        source.commit(1);
        catchUp(pipeline().sink(target));
        target.checkpoint = backup;
        assertThatThrownBy(() -> catchUp(pipeline().sink(target)))
                .hasMessageContainingAll("let that go", "app.items", "resnapshot");
    }

    @Test
    void anEmptyTargetIsAStopUntilTheUserAsksToFillIt() throws Exception {
        source.commit(1);
        catchUp(pipeline().sink(target));
        Target empty = new Target();
        assertThatThrownBy(pipeline().sink(empty)::start)
                .hasMessageContainingAll("holds no checkpoint", "app.items", "resnapshot");
        assertThat(empty.checkpoint).isNull();

        pipeline().admin().resnapshot();
        catchUp(pipeline().sink(empty));
        assertThat(ids).containsExactly(1, 1);
    }

    @Test
    void refusesANamesakesTargetAndAPlainSinkOnItsState() throws Exception {
        catchUp(pipeline().sink(target));
        Target namesakes = new Target();
        catchUp(Pipeline.builder("p").source(source).sink(namesakes));
        assertThatThrownBy(pipeline().sink(namesakes)::start).hasMessageContaining("belongs to another pipeline");
        assertThatThrownBy(pipeline().sink(recorder)::start).hasMessageContaining("keeps a target");

        PipelineBuilder plain = pipeline().checkpoints(CheckpointStore.inMemory());
        catchUp(plain.sink(recorder));
        assertThatThrownBy(plain.sink(new Target())::start).hasMessageContaining("feeds a stream");
    }
}
