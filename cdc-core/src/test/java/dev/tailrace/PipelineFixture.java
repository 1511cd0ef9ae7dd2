package dev.tailrace;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;

/** What the tests of the pipeline share. */
abstract class PipelineFixture {
    static final Duration PATIENCE = Duration.ofSeconds(30);

    final FakeSource source = new FakeSource();
    final CheckpointStore store = CheckpointStore.inMemory();
    final List<Integer> ids = new CopyOnWriteArrayList<>();
    final Sink recorder = batch -> ids.addAll(idsOf(batch));

    PipelineBuilder pipeline() {
        return Pipeline.builder("p")
                .source(source)
                .checkpoints(store)
                .backoff(Duration.ofMillis(1), Duration.ofMillis(10));
    }

    static List<Integer> idsOf(Batch batch) {
        return batch.rows().stream().map(change -> change.key().getInt("id")).toList();
    }

    static void catchUp(PipelineBuilder builder) throws InterruptedException {
        try (Pipeline pipeline = builder.start()) {
            assertThat(pipeline.awaitCaughtUp(PATIENCE)).isTrue();
        }
    }

    /** Gets the snapshot of the empty table out of the way. */
    void attach() throws InterruptedException {
        catchUp(pipeline().sink(batch -> {}));
    }

    long checkpointed() {
        return store.read("p")
                .flatMap(Checkpoint::resumePoint)
                .map(point -> point.position().coordinate(0))
                .orElse(0L);
    }

    static void await(BooleanSupplier condition) throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            assertThat(deadline - System.nanoTime()).as("time left to wait").isPositive();
            Thread.sleep(1);
        }
    }

    /** Lets the reader go round a few times, so that whatever it was going to do is done. */
    void awaitRounds() throws InterruptedException {
        int seen = source.keepAlives.get();
        await(() -> source.keepAlives.get() > seen + 6);
    }
}
