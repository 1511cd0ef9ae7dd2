package dev.tailrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LifecycleTest extends PipelineFixture {
    private final List<String> heard = new CopyOnWriteArrayList<>();
    private final PipelineListener listener = new PipelineListener() {
        @Override
        public void onConnected() {
            heard.add("connected");
        }

        @Override
        public void onSnapshotProgress(TableId table, long rows, long estimatedRows) {
            heard.add(rows + " of " + estimatedRows);
        }

        @Override
        public void onSnapshotDone(TableId table, long rows) {
            heard.add(table + " has " + rows
                    + (store.read("p").orElseThrow().isSnapshotPending(table) ? ", unsaved" : ""));
        }

        @Override
        public void onCaughtUp() {
            heard.add("caught up");
        }

        @Override
        public void onRetrying(TailraceException cause, Duration delay) {
            heard.add("retry in " + delay.toMillis());
        }

        @Override
        public void onParked(TailraceException cause) {
            heard.add("parked");
        }

        @Override
        public void onFailed(TailraceException cause) {
            heard.add("failed");
        }
    };

    @AfterEach
    void leavesNoThreadSessionOrLease() {
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("tailrace-"));
        assertThat(source.openSessions).hasValue(0);
        store.acquire("p").close();
    }

    @Test
    void theListenerHearsOfTheSnapshotAndOfCatchingUp() throws Exception {
        source.commit(1, 2, 3, 4, 5);
        catchUp(pipeline().batchSize(3).listener(listener).sink(recorder));
        assertThat(heard).containsExactly("connected", "1 of 1000", "4 of 1000", "app.items has 5", "caught up");
    }

    @Test
    void backsOffParksAfterFiveFailuresAndGoesOnAtResume() throws Exception {
        source.connectFailure = new RetryableException("down");
        try (Pipeline pipeline = pipeline().listener(listener).sink(recorder).start()) {
            assertThatThrownBy(() -> pipeline.awaitCaughtUp(PATIENCE)).hasMessage("down");
            assertThat(pipeline.state()).isEqualTo(Pipeline.State.PARKED);
            assertThat(source.connects).hasValue(5);

            source.connectFailure = null;
            pipeline.resume();
            assertThat(pipeline.awaitCaughtUp(PATIENCE)).isTrue();
        }
        assertThat(heard).startsWith("retry in 1", "retry in 5", "retry in 10", "retry in 10", "parked", "connected");
    }

    @Test
    void aSnapshotThatKeepsStartingOverIsNoProgress() {
        source.commit(1, 2, 3, 4);
        assertThatThrownBy(() -> catchUp(pipeline().batchSize(1).sink(batch -> {
                    if (idsOf(batch).contains(4)) {
                        source.commit(5);
                        throw new IOException("always at row 4");
                    }
                })))
                .hasMessageContaining("always at row 4");
        assertThat(source.connects).hasValue(5);
    }

    @Test
    void aFinalFailureAtTheStartIsThrownFromStart() {
        source.connectFailure = new TailraceException("wrong password");
        assertThatThrownBy(pipeline().listener(listener).sink(recorder)::start).hasMessage("wrong password");
        assertThat(heard).containsExactly("failed");
    }

    @Test
    void aFinalFailureOfTheSinkStopsBeforeTheCheckpointPassesIt() throws Exception {
        attach();
        long before = checkpointed();
        source.commit(1);
        try (Pipeline pipeline = pipeline()
                .sink(batch -> {
                    throw new SQLException("value too long", "22001");
                })
                .start()) {
            assertThatThrownBy(pipeline::await).hasMessageContaining("value too long");
            assertThat(pipeline.state()).isEqualTo(Pipeline.State.FAILED);
        }
        assertThat(checkpointed()).isEqualTo(before);
    }

    @Test
    void closeInterruptsAHungSinkAndLosesNothing() throws Exception {
        attach();
        source.commit(1);
        CountDownLatch entered = new CountDownLatch(1);
        Pipeline pipeline = pipeline()
                .closeTimeout(Duration.ofMillis(10))
                .sink(batch -> {
                    entered.countDown();
                    new CountDownLatch(1).await();
                })
                .start();
        entered.await();
        pipeline.close();
        assertThat(pipeline.state()).isEqualTo(Pipeline.State.CLOSED);
        catchUp(pipeline().sink(recorder));
        assertThat(ids).containsExactly(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aSinkThatReturnsWhenInterruptedGetsItsBatchAgain(boolean spooling, @TempDir Path state) throws Exception {
        Supplier<PipelineBuilder> builder =
                () -> pipeline().checkpoints(CheckpointStore.file(state)).spoolWhileSinkIsDown(spooling);
        catchUp(builder.get().sink(batch -> {}));
        source.commit(1);
        CountDownLatch entered = new CountDownLatch(1);
        Pipeline pipeline = builder.get()
                .closeTimeout(Duration.ofMillis(10))
                .sink(batch -> {
                    entered.countDown();
                    while (!Thread.currentThread().isInterrupted()) {
                        LockSupport.park();
                    }
                })
                .start();
        entered.await();
        pipeline.close();
        catchUp(builder.get().sink(recorder));
        assertThat(ids).containsExactly(1);
    }

    @Test
    void closesFromTheSinkAndWhileWaitingToRetry() throws Exception {
        CompletableFuture<Pipeline> self = new CompletableFuture<>();
        self.complete(pipeline().sink(batch -> self.get().close()).start());
        self.get().await();
        assertThat(self.get().state()).isEqualTo(Pipeline.State.CLOSED);

        source.connectFailure = new RetryableException("down");
        Pipeline waiting = pipeline()
                .backoff(Duration.ofHours(1), Duration.ofHours(1))
                .sink(recorder)
                .start();
        assertThat(waiting.state()).isEqualTo(Pipeline.State.RETRYING);
        waiting.close();
        assertThat(waiting.state()).isEqualTo(Pipeline.State.CLOSED);
    }

    @Test
    void refusesASecondInstanceAndOptionsThatCannotWork() throws Exception {
        try (Pipeline first = pipeline().sink(recorder).start()) {
            assertThatThrownBy(pipeline().sink(recorder)::start).hasMessageContaining("already running");
            assertThat(first.awaitCaughtUp(PATIENCE)).isTrue();
        }
        assertThatThrownBy(Pipeline.builder("p").source(source).sink(recorder)::start)
                .hasMessageContaining("checkpoints(");
        assertThatThrownBy(() -> Pipeline.builder("../p")).hasMessageContaining("cannot name a pipeline");
        assertThatThrownBy(() -> pipeline().batchSize(0)).hasMessageContaining("batchSize");
    }
}
