package dev.tailrace.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Change;
import dev.tailrace.CheckpointStore;
import dev.tailrace.Pipeline;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.PipelineListener;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.TailraceException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** Drains the backlog through a pipeline with a file checkpoint store and default settings. */
public final class TailraceDrain {
    private TailraceDrain() {}

    public static void main(String[] args) throws IOException {
        Job job = Job.load(Path.of(args[0]));
        Tally tally = new Tally(job.changes());
        PipelineBuilder pipeline = pipeline(job.settings().getProperty(Job.URL), job.state())
                .sink(batch -> batch.forEach(change -> consume(change, tally)))
                .listener(new PipelineListener() {
                    @Override
                    public void onRetrying(TailraceException cause, Duration delay) {
                        tally.fail(cause);
                    }

                    @Override
                    public void onFailed(TailraceException cause) {
                        tally.fail(cause);
                    }
                });
        try (Pipeline unused = pipeline.start()) {
            job.finish(tally.await());
        }
    }

    /** Leaves a checkpoint from which the pipeline reads only the log. */
    static void takeEmptySnapshot(String url, Path state) throws InterruptedException {
        try (Pipeline pipeline = pipeline(url, state).sink(batch -> {}).start()) {
            if (!pipeline.awaitCaughtUp(Duration.ofMinutes(2))) {
                throw new IllegalStateException("The snapshot of the empty table did not end.");
            }
        }
    }

    private static PipelineBuilder pipeline(String url, Path state) {
        return Pipeline.builder("bench")
                .source(url.startsWith("jdbc:mysql:") ? MySqlBacklog.source(url) : PostgresBacklog.source(url))
                .batchSize(2048) // as Debezium's, since the first batch is read before the clock starts
                .checkpoints(CheckpointStore.file(state));
    }

    private static void consume(Change change, Tally tally) {
        if (change instanceof RowChange rowChange) {
            Row row = rowChange.after();
            if (row == null) {
                tally.add(rowChange.key().getLong("id"));
            } else {
                tally.add(row.getLong("id"));
                tally.add(row.getLong("customer_id"));
                tally.add(row.getInt("quantity"));
                tally.add(row.getDecimal("amount"));
                tally.add(row.getString("status"));
                tally.add(row.getString("currency"));
                tally.add(row.getString("sku"));
                tally.add(row.getString("note"));
                tally.add(row.getBoolean("gift") ? 1 : 0);
                tally.add(requireNonNull(row.getDate("ship_date")).toEpochDay());
                tally.touch(row.get("updated_at"));
                tally.touch(row.get("token"));
            }
        }
        tally.count(change.operation());
    }
}
