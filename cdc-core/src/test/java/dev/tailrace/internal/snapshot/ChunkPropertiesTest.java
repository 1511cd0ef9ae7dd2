package dev.tailrace.internal.snapshot;

import dev.tailrace.Batch;
import dev.tailrace.Pipeline;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.RetryableException;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** {@link ModelSink} checks every read and sweep on the way. */
class ChunkPropertiesTest {
    private static final int ROWS = 30;

    @Property(tries = 100, seed = "6", shrinking = ShrinkingMode.OFF)
    void anyWritesViewsAndFailuresEndEqual(@ForAll long seed) {
        Random dice = new Random(seed);
        ModelFixture model = new ModelFixture() {};
        model.withRows(ROWS);
        AtomicInteger writesLeft = new AtomicInteger(60);
        AtomicInteger failuresLeft = new AtomicInteger(4);
        Consumer<ModelSource.Call> write = call -> {
            while (dice.nextInt(3) > 0 && writesLeft.decrementAndGet() > 0) {
                model.table.commit(transaction ->
                        IntStream.range(0, 1 + dice.nextInt(4)).forEach(unused -> statement(transaction, dice)));
            }
        };
        Consumer<Batch> fail = batch -> {
            if (!batch.changes().isEmpty() && dice.nextInt(20) == 0 && failuresLeft.decrementAndGet() > 0) {
                throw new RetryableException("The sink fails.");
            }
        };
        model.source.beforeView = write;
        model.source.afterView = write;
        model.source.viewAt = (least, most) -> least + dice.nextInt(most - least + 1);
        model.sink.before = fail;
        model.sink.after = fail;
        PipelineBuilder pipeline = model.pipeline()
                .batchSize(1 + dice.nextInt(8))
                .snapshotChunkRows(1 + dice.nextInt(12))
                .snapshotParallelism(1 + dice.nextInt(4));

        try (Pipeline running = pipeline.start()) {
            ModelFixture.catchUp(running);
            if (dice.nextBoolean()) {
                writesLeft.set(60);
                running.resnapshot();
                ModelFixture.catchUp(running);
            }
        }
        writesLeft.set(0);
        model.runToEqual(pipeline);
    }

    private static void statement(ModelTable.Transaction transaction, Random dice) {
        int id = 10 * dice.nextInt(ROWS);
        int roll = dice.nextInt(300);
        if (roll < 1) {
            transaction.truncate();
        } else if (roll < 3) {
            transaction.rewriteUnlogged();
        } else if (roll < 40) {
            transaction.put(id);
        } else if (roll < 90) {
            transaction.delete(id);
        } else if (roll < 160) {
            transaction.count(id);
        } else {
            transaction.move(id, 10 * dice.nextInt(ROWS));
        }
    }
}
