package dev.tailrace.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.tailrace.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** Shows how time and memory grow with the rows of a snapshot or a transaction, and with a pipeline's tables. */
public final class ScaleBenchmark {
    private static final Map<String, List<String>> CHOICES = Map.of(
            "--sources", List.of("postgres", "mysql"),
            "--cases", List.of("snapshot", "transaction", "tables"),
            "--sinks", List.of(ScaleJob.READER, ScaleJob.DUCKDB));
    private static final String USAGE = "usage: benchmarks/run scale [--sources postgres,mysql]"
            + " [--cases snapshot,transaction,tables] [--sinks reader,duckdb] [--rows N,N,...] [--tables N]"
            + "\nRows rise, and are at most 100000000.";

    private final ScaleSource source;
    private final Path folder;
    private final List<String> cases;
    private final List<String> sinks;
    private final ScaleReport report;

    private ScaleBenchmark(
            ScaleSource source, Path folder, List<String> cases, List<String> sinks, ScaleReport report) {
        this.source = source;
        this.folder = folder;
        this.cases = cases;
        this.sinks = sinks;
        this.report = report;
    }

    public static void main(String[] args) throws Exception {
        Map<String, List<String>> options = parse(args);
        List<String> cases = requireNonNull(options.get("--cases"));
        ScaleReport report = new ScaleReport(System.out);
        for (String kind : requireNonNull(options.get("--sources"))) {
            try (Scratch scratch = new Scratch();
                    ScaleSource source = ScaleSource.start(kind)) {
                var benchmark = new ScaleBenchmark(
                        source, scratch.folder(), cases, requireNonNull(options.get("--sinks")), report);
                if (cases.contains("snapshot") || cases.contains("transaction")) {
                    for (int rows : numbers(options, "--rows")) {
                        benchmark.measureRows(rows);
                    }
                }
                if (cases.contains("tables")) {
                    benchmark.measureTables(numbers(options, "--tables")[0]);
                }
            } finally {
                report.print();
            }
        }
        System.exit(report.holds() ? 0 : 1);
    }

    private static Map<String, List<String>> parse(String[] args) {
        Map<String, List<String>> options = new HashMap<>(CHOICES);
        options.put("--rows", List.of("1000000", "3000000", "10000000"));
        options.put("--tables", List.of("2000"));
        boolean valid = args.length % 2 == 0;
        for (int i = 0; valid && i < args.length; i += 2) {
            List<String> values =
                    Stream.of(args[i + 1].split(",", -1)).distinct().toList();
            valid = options.put(args[i], values) != null
                    && CHOICES.getOrDefault(args[i], values).containsAll(values);
        }
        int[] rows = numbers(options, "--rows");
        int[] tables = numbers(options, "--tables");
        if (!valid
                || rows[0] == 0
                || !Arrays.equals(rows, Arrays.stream(rows).sorted().toArray())
                || tables.length != 1
                || tables[0] == 0) {
            System.err.println(USAGE);
            System.exit(2);
        }
        return options;
    }

    /** With 0 for what is not a number in range. */
    private static int[] numbers(Map<String, List<String>> options, String name) {
        return requireNonNull(options.get(name)).stream()
                .mapToInt(text -> text.matches("[1-9]\\d{0,7}|100000000") ? Integer.parseInt(text) : 0)
                .toArray();
    }

    /** The transaction that is measured also fills the table for the snapshot. */
    private void measureRows(int rows) throws Exception {
        try (TestDatabase database = source.createDatabase()) {
            database.execute(ScaleRows.TABLE);
            List<ScaleJob> waiting = new ArrayList<>();
            for (String sink : cases.contains("transaction") ? sinks : List.<String>of()) {
                ScaleJob job = job(database, "orders", sink, rows);
                job.catchUp(job.pipeline().sink(job.target()));
                waiting.add(job);
            }
            System.err.printf(Locale.ROOT, "%s: writing %,d rows...%n", source.name(), rows);
            source.fill(database, rows);
            for (ScaleJob job : waiting) {
                report.addRows(source.name(), "transaction", job.sink(), rows, readRows(job));
            }
            for (String sink : cases.contains("snapshot") ? sinks : List.<String>of()) {
                report.addRows(source.name(), "snapshot", sink, rows, readRows(job(database, "orders", sink, rows)));
            }
        }
    }

    private double[] readRows(ScaleJob job) throws Exception {
        double[] figures = job.runInOwnJvm(ScaleRowsRun.class);
        if (job.sink().equals(ScaleJob.DUCKDB)) {
            ScaleRows.checkMerged(job.warehouse(), job.rows());
        }
        job.pipeline().admin().drop();
        return figures;
    }

    private void measureTables(int tables) throws Exception {
        try (TestDatabase database = source.createDatabase()) {
            System.err.printf(Locale.ROOT, "%s: creating %,d tables...%n", source.name(), tables);
            try (Connection connection = database.connect();
                    Statement statement = connection.createStatement()) {
                for (int table = 1; table <= tables; table++) {
                    statement.execute(
                            "CREATE TABLE t" + table + " (id bigint PRIMARY KEY, n bigint, note varchar(40))");
                    statement.execute("INSERT INTO t" + table + " VALUES (1, 0, 'one row')");
                }
            }
            for (String sink : sinks) {
                double[] one = readTables(job(database, "t1", sink, 1));
                report.addTables(source.name(), sink, tables, one, readTables(job(database, "t*", sink, tables)));
            }
        }
    }

    private double[] readTables(ScaleJob job) throws Exception {
        double[] figures = job.runInOwnJvm(ScaleTablesRun.class);
        job.pipeline().admin().drop();
        return figures;
    }

    private ScaleJob job(TestDatabase database, String tables, String sink, int rows) throws IOException {
        return new ScaleJob(source.url(database), tables, sink, rows, Files.createTempDirectory(folder, "run"));
    }
}
