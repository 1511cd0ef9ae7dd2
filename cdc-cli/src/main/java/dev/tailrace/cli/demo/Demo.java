package dev.tailrace.cli.demo;

import dev.tailrace.Pipeline;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.TailraceException;
import dev.tailrace.cli.console.Console;
import dev.tailrace.cli.console.Progress;
import dev.tailrace.cli.database.Targets;
import dev.tailrace.cli.run.PipelineRun;
import dev.tailrace.merge.MergeSink;
import dev.tailrace.postgres.PostgresSource;
import dev.tailrace.testkit.PostgresServer;
import dev.tailrace.testkit.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import javax.sql.DataSource;

/** Takes one small table from a throwaway PostgreSQL to a DuckDB file, and compares the two. */
public final class Demo {
    private static final String SETUP = """
            CREATE TABLE orders (id int PRIMARY KEY, customer text, status text, amount numeric(10,2));
            INSERT INTO orders VALUES (1, 'Ada', 'new', 120.00), (2, 'Grace', 'new', 35.50), (3, 'Edsger', 'new', 8.25);""";
    private static final List<String> CHANGES = List.of(
            "INSERT INTO orders VALUES (4, 'Barbara', 'new', 64.00);",
            "UPDATE orders SET status = 'paid' WHERE id IN (1, 4);",
            "DELETE FROM orders WHERE id = 2;");
    private static final String COLUMNS = "SELECT id, customer, status, amount";

    private final Console console;

    public Demo(Console console) {
        this.console = console;
    }

    public void run() throws IOException, SQLException {
        console.say("Starting a throwaway PostgreSQL...");
        Path folder = Files.createTempDirectory("tailrace-demo-");
        try (PostgresServer server = startServer()) {
            TestDatabase source = server.createDatabase();
            DataSource target = Targets.forWriting("jdbc:duckdb:" + folder.resolve("warehouse.duckdb"));

            console.print("1. A table on PostgreSQL " + server.majorVersion() + ", copied once into a DuckDB file\n");
            console.print(SETUP.indent(3));
            source.execute(SETUP);
            sync(source, target);

            console.print("2. Changes, read from the log and merged\n");
            console.print(String.join("\n", CHANGES).indent(3));
            CHANGES.forEach(source::execute);
            sync(source, target);

            compare(source.dataSource(), target);
        } finally {
            delete(folder);
        }
    }

    private static PostgresServer startServer() {
        try {
            return PostgresServer.start();
        } catch (IllegalStateException | UncheckedIOException e) {
            throw new TailraceException("Cannot start PostgreSQL. " + e.getMessage(), e);
        }
    }

    private void sync(TestDatabase source, DataSource target) {
        PipelineBuilder pipeline = Pipeline.builder("demo")
                .source(PostgresSource.builder(source.url())
                        .tables("public.orders")
                        .build())
                .sink(MergeSink.into(target));
        PipelineRun.run(pipeline, console, new Progress(console, false, System::nanoTime), PipelineRun.Goal.CATCH_UP);
    }

    private void compare(DataSource source, DataSource target) throws SQLException {
        TextTable original = TextTable.query(source, COLUMNS + " FROM public.orders ORDER BY id");
        TextTable copy = TextTable.query(target, COLUMNS + ", _cdc_deleted FROM public.orders ORDER BY id");
        TextTable live = TextTable.query(target, COLUMNS + " FROM public.orders WHERE NOT _cdc_deleted ORDER BY id");
        console.print("3. PostgreSQL\n\n" + original.render().indent(3));
        console.print("   DuckDB, where a deleted row stays and is marked\n\n"
                + copy.render().indent(3));
        if (!live.equals(original)) {
            throw new TailraceException("The live rows in DuckDB differ from those in PostgreSQL.");
        }
        console.print("The " + live.rows().size() + " live rows in DuckDB equal those in PostgreSQL.");
    }

    private static void delete(Path folder) throws IOException {
        try (Stream<Path> tree = Files.walk(folder)) {
            for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(path);
            }
        }
    }
}
