package dev.tailrace.examples;

import dev.tailrace.Pipeline;
import dev.tailrace.merge.MergeSink;
import dev.tailrace.postgres.PostgresSource;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import javax.sql.DataSource;

/** A job that brings a warehouse's copy of the {@code sales} schema up to date, and ends. Run it as often as needed. */
public final class WarehouseSync {
    private WarehouseSync() {}

    /** The warehouse keeps the checkpoint with its rows, so the job has no state of its own. */
    public static void run(String sourceUrl, DataSource warehouse) throws InterruptedException, TimeoutException {
        var source = PostgresSource.builder(sourceUrl)
                .tables("sales.*")
                .excludeColumns("sales.customers.email")
                .build();
        try (var pipeline = Pipeline.builder("warehouse")
                .source(source)
                .sink(MergeSink.into(warehouse))
                .start()) {
            if (!pipeline.awaitCaughtUp(Duration.ofHours(1))) {
                throw new TimeoutException("The warehouse is still behind. The next run goes on from here.");
            }
        }
    }
}
