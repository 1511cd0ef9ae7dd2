package com.example.shop;

import com.zaxxer.hikari.HikariDataSource;
import dev.tailrace.Pipeline;
import dev.tailrace.merge.MergeSink;
import dev.tailrace.postgres.PostgresSource;
import java.time.Duration;

/** Brings a warehouse's orders up to date. The arguments are the URLs of the source and the warehouse. */
public final class WarehouseJob {
    private WarehouseJob() {}

    public static void main(String... args) throws InterruptedException {
        var source = PostgresSource.builder(args[0]).tables("public.orders").build();
        try (var warehouse = new HikariDataSource()) {
            warehouse.setJdbcUrl(args[1]);
            try (var pipeline = Pipeline.builder("orders")
                    .source(source)
                    .sink(MergeSink.into(warehouse))
                    .start()) {
                if (!pipeline.awaitCaughtUp(Duration.ofMinutes(2))) {
                    throw new IllegalStateException("The warehouse is still behind.");
                }
            }
        }
    }
}
