package dev.tailrace.internal.snapshot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Batch;
import dev.tailrace.CheckpointStore;
import dev.tailrace.Pipeline;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.TailraceException;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** A pipeline from a model of 100 rows, in chunks of 10, to a sink that checks it. */
abstract class ModelFixture {
    static final Duration PATIENCE = Duration.ofSeconds(30);

    final CheckpointStore store = CheckpointStore.inMemory();
    ModelSource source;
    ModelTable table;
    ModelSink sink;

    ModelFixture() {
        withRows(100);
    }

    final void withRows(int rows) {
        source = new ModelSource(rows);
        table = source.table;
        sink = new ModelSink(table);
    }

    PipelineBuilder pipeline() {
        return Pipeline.builder("model")
                .source(source)
                .sink(sink)
                .checkpoints(store)
                .snapshotChunkRows(10)
                .snapshotParallelism(2)
                .idleBeat(Duration.ofMillis(20))
                .parkAfter(1_000, Duration.ofMinutes(1))
                .backoff(Duration.ofMillis(1), Duration.ofMillis(1));
    }

    static void catchUp(Pipeline pipeline) {
        try {
            assertThat(pipeline.awaitCaughtUp(PATIENCE)).as("caught up").isTrue();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static void run(PipelineBuilder builder) {
        try (Pipeline pipeline = builder.start()) {
            catchUp(pipeline);
        }
    }

    void runToEqual(PipelineBuilder builder) {
        run(builder);
        assertThat(sink.rows()).isEqualTo(table.now());
    }

    /** Acts on the first call that covers the id. */
    static Consumer<ModelSource.Call> onceAt(int id, Runnable action) {
        AtomicBoolean done = new AtomicBoolean();
        return call -> {
            if (call.covers(id) && !done.getAndSet(true)) {
                action.run();
            }
        };
    }

    /** Stops the pipeline for good at the first batch that meets the condition, once that batch is durable. */
    void runUntil(PipelineBuilder builder, Predicate<Batch> condition) {
        sink.after = batch -> {
            if (condition.test(batch)) {
                throw new TailraceException("Stopped by the test.");
            }
        };
        assertThatThrownBy(() -> run(builder)).hasMessage("Stopped by the test.");
        sink.after = batch -> {};
    }

    static void await(BooleanSupplier condition) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            assertThat(deadline - System.nanoTime()).as("time left to wait").isPositive();
            LockSupport.parkNanos(500_000);
        }
    }

    /** Commits a change, and waits until the source is told that it may let it go. */
    void assertTheLogFlows() {
        table.commit(transaction -> transaction.put(-1));
        int committed = table.transactions();
        await(() -> source.released >= committed);
    }
}
