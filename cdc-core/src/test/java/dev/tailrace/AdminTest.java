package dev.tailrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.internal.checkpoint.FileCheckpointStore;
import dev.tailrace.internal.checkpoint.Mailbox;
import dev.tailrace.internal.checkpoint.MemoryMailbox;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.Request;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdminTest extends PipelineFixture {
    @Test
    void aRunningPipelineIsAskedThroughItsStateFolder(@TempDir Path folder) throws InterruptedException {
        source.commit(1);
        FileCheckpointStore files = new FileCheckpointStore(folder);
        PipelineAdmin admin =
                pipeline().checkpoints(CheckpointStore.file(folder)).admin();
        try (Pipeline running = pipeline().checkpoints(files).sink(recorder).start()) {
            assertThat(running.awaitCaughtUp(PATIENCE)).isTrue();
            assertThat(admin.isRunning()).isTrue();
            assertThat(admin.resnapshot()).containsExactly(FakeSource.TABLE);
            await(() -> ids.equals(List.of(1, 1)) && files.requests("p").isEmpty());
        }
        assertThat(admin.isRunning()).isFalse();
    }

    @Test
    void aPauseOfAStoppedPipelineHoldsAtItsNextStartAndADropForgetsIt() throws InterruptedException {
        source.commit(1);
        pipeline().admin().pauseSnapshots();
        try (Pipeline running = pipeline().sink(recorder).start()) {
            await(() -> running.snapshotProgress().stream().anyMatch(SnapshotProgress::isPaused));
            assertThat(ids).isEmpty();
            pipeline().admin().resumeSnapshots();
            await(() -> ids.equals(List.of(1)));
        }
        pipeline().admin().pauseSnapshots();
        pipeline().admin().drop();
        assertThat(((Mailbox) store).requests("p")).isEmpty();
    }

    @Test
    void aStoreOfTheUsersOwnTakesRequestsOnlyWhileThePipelineIsStopped() throws InterruptedException {
        CheckpointStore own = new CheckpointStore() {
            @Override
            public Optional<Checkpoint> read(String pipeline) {
                return store.read(pipeline);
            }

            @Override
            public Lease acquire(String pipeline) {
                return store.acquire(pipeline);
            }
        };
        source.commit(1);
        PipelineBuilder builder = pipeline().checkpoints(own).sink(recorder);
        try (Pipeline running = builder.start()) {
            assertThat(running.awaitCaughtUp(PATIENCE)).isTrue();
            assertThatThrownBy(builder.admin()::resnapshot)
                    .hasMessageContainingAll("already running", "of your own", "Fix:");
        }
        builder.admin().pauseSnapshots();
        assertThat(PipelineState.from(own.read("p").orElseThrow()).snapshots().paused())
                .isTrue();
        builder.admin().resumeSnapshots();
        builder.admin().resnapshot();
        catchUp(builder);
        assertThat(ids).containsExactly(1, 1);
    }

    @Test
    void aStoppedPipelinesResnapshotIsInItsCheckpoint() throws InterruptedException {
        attach();
        pipeline().admin().resnapshot();
        assertThat(PipelineState.from(store.read("p").orElseThrow()).requested())
                .containsExactly(FakeSource.TABLE);
    }

    @Test
    void aRequestThatCannotBeRemovedIsCarriedOutOnceAndHidesNoOther() throws InterruptedException {
        class Unremovable extends MemoryMailbox implements CheckpointStore {
            final AtomicInteger refusals = new AtomicInteger();

            @Override
            public Optional<Checkpoint> read(String pipeline) {
                return store.read(pipeline);
            }

            @Override
            public Lease acquire(String pipeline) {
                return store.acquire(pipeline);
            }

            @Override
            public void remove(String pipeline, Request request) {
                refusals.incrementAndGet();
                throw new TailraceException("Permission is denied.");
            }
        }
        Unremovable sticky = new Unremovable();
        source.commit(1);
        try (Pipeline running = pipeline().checkpoints(sticky).sink(recorder).start()) {
            for (int asked = 0; asked < 2; asked++) {
                assertThat(running.awaitCaughtUp(PATIENCE)).isTrue();
                running.resnapshot();
                int removals = asked + 1;
                await(() -> sticky.refusals.get() == removals);
            }
            assertThat(running.awaitCaughtUp(PATIENCE)).isTrue();
        }
        assertThat(ids).containsExactly(1, 1, 1);
    }

    @Test
    void anotherSourceWithOtherTablesIsAStopThatForgetsNothingUntilAResnapshotIsAsked() throws Exception {
        attach();
        String before = store.read("p").orElseThrow().format();
        FakeSource other = new FakeSource("another", new TableId("app", "others"));
        other.commit(7);
        PipelineBuilder astray = pipeline().source(other).sink(recorder);

        assertThatThrownBy(() -> catchUp(astray))
                .hasMessageContainingAll("read the fake, but the URL now leads to another", "app.items", "\nFix: ");
        assertThat(other.starts).hasValue(0);
        assertThat(store.read("p").orElseThrow().format()).isEqualTo(before);

        astray.admin().resnapshot();
        catchUp(astray);
        assertThat(ids).containsExactly(7);
    }
}
