package com.example.shop;

import dev.tailrace.Pipeline;
import dev.tailrace.internal.source.SourceKind;
import dev.tailrace.jdbc.JdbcSource;
import dev.tailrace.parquet.Landing;
import dev.tailrace.parquet.ParquetSink;
import dev.tailrace.postgres.PostgresSource;
import dev.tailrace.testkit.internal.postgres.PostgresBinaries;
import dev.tailrace.testkit.internal.process.Sandbox;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/**
 * Does what crosses jars by a service or a resource, where the module path differs from the class path. It reaches into
 * internal packages for what a user would meet only through an integration, or on a machine with no PostgreSQL.
 */
public final class AcrossModules {
    private AcrossModules() {}

    /** The arguments are the source's URL and a folder to land in. */
    public static void main(String[] args) throws Exception {
        System.out.println("module: " + Pipeline.class.getModule().getName());
        System.out.println("kinds: " + SourceKind.installed().size());

        // This source refuses PostgreSQL unless it finds the service of cdc-postgres.
        var source = JdbcSource.builder(args[0], JdbcSource.Capture.RELOAD)
                .tables("public.orders")
                .build();
        try (var pipeline = Pipeline.builder("landing")
                .source(source)
                .sink(ParquetSink.into(Landing.at(Path.of(args[1]))))
                .start()) {
            System.out.println("landed: " + pipeline.awaitCaughtUp(Duration.ofMinutes(2)));
        }

        System.out.println(
                "start-up list: " + (PostgresSource.class.getResource("internal/startup-classes.txt") != null));
        try (var sandbox = new Sandbox("release-checks-", "QUIT")) {
            Method embedded = PostgresBinaries.class.getDeclaredMethod("embedded", Sandbox.class);
            embedded.setAccessible(true);
            System.out.println("embedded server: " + ((Optional<?>) embedded.invoke(null, sandbox)).isPresent());
        }
    }
}
