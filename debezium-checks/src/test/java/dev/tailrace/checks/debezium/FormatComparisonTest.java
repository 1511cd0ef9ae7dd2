package dev.tailrace.checks.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.ChangeStream;
import dev.tailrace.CheckpointStore;
import dev.tailrace.Pipeline;
import dev.tailrace.RowChange;
import dev.tailrace.Source;
import dev.tailrace.TailraceException;
import dev.tailrace.checks.debezium.Delta.Pair;
import dev.tailrace.debezium.DebeziumFormat;
import dev.tailrace.mysql.MySqlSource;
import dev.tailrace.postgres.PostgresSource;
import dev.tailrace.testkit.MySqlServer;
import dev.tailrace.testkit.PostgresServer;
import dev.tailrace.testkit.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Debezium and Tailrace read one workload, and every field of every record is equal or a listed {@link Difference}. */
class FormatComparisonTest {
    private static final Map<String, String> DEFAULTS = Map.of();
    private static final Map<String, String> AS_TEXT = Map.of(
            "decimal.handling.mode", "string",
            "time.precision.mode", "isostring",
            "binary.handling.mode", "hex",
            "message.key.columns", ".*\\.orders:id,region;.*\\.keyless:n,name;.*\\.full_index:a;public.by_index:id",
            "skipped.operations", "none",
            "unavailable.value.placeholder", "?");
    private static final Map<String, String> ROUNDED = Map.of(
            "decimal.handling.mode", "double",
            "time.precision.mode", "connect",
            "binary.handling.mode", "base64",
            "tombstones.on.delete", "false");

    @TempDir
    Path folder;

    @Test
    void onPostgres() throws Exception {
        try (PostgresServer server = PostgresServer.start()) {
            TestDatabase database = server.createDatabase();
            Source source = PostgresSource.builder(database.url())
                    .tables("public.*")
                    .messages("audit")
                    .build();
            List<Map<String, String>> options = List.of(
                    DEFAULTS,
                    with(AS_TEXT, "interval.handling.mode", "string"),
                    ROUNDED,
                    Map.of("time.precision.mode", "microseconds", "binary.handling.mode", "base64-url-safe"),
                    Map.of("time.precision.mode", "nanoseconds", "unavailable.value.placeholder", "hex:3f21"),
                    Map.of("time.precision.mode", "adaptive_time_microseconds"));
            List<Comparison> comparisons = run("postgres.sql", database, source, options, state -> {
                Map<String, String> settings = DebeziumRun.postgres(server, database, state);
                settings.put("slot.name", state.getFileName().toString());
                settings.put("publication.name", state.getFileName().toString());
                settings.put("message.prefix.exclude.list", "tailrace");
                return settings;
            });
            check(comparisons, Difference.POSTGRES);
        }
    }

    @Test
    void onMySql() throws Exception {
        try (MySqlServer server = MySqlServer.mysql().start()) {
            TestDatabase database = server.createDatabase();
            Source source = MySqlSource.builder(database.url()).tables("*").build();
            List<Map<String, String>> options =
                    List.of(DEFAULTS, with(AS_TEXT, "bigint.unsigned.handling.mode", "precise"), ROUNDED);
            check(
                    run("mysql.sql", database, source, options, state -> DebeziumRun.mysql(server, database, state)),
                    Difference.MYSQL);
        }
    }

    @Test
    void onMariaDb() throws Exception {
        try (MySqlServer server = MySqlServer.mariadb().start()) {
            TestDatabase database = server.createDatabase();
            Source source = MySqlSource.builder(database.url()).tables("*").build();
            List<Comparison> comparisons = run("mysql.sql", database, source, List.of(DEFAULTS), state -> {
                Map<String, String> settings = DebeziumRun.mysql(server, database, state);
                settings.put("connector.class", "io.debezium.connector.mariadb.MariaDbConnector");
                settings.put("database.ssl.mode", "disable");
                return settings;
            });
            check(comparisons, Difference.MARIADB);
        }
    }

    @Test
    void theManualListsEachDifference() throws IOException {
        String manual = Files.readString(Path.of("../docs/debezium-format.md"));
        List<String> rows = manual.substring(manual.indexOf("### Field by field"))
                .lines()
                .dropWhile(line -> !line.startsWith("|---"))
                .skip(1)
                .takeWhile(line -> line.startsWith("|"))
                .map(line -> line.substring(1, line.indexOf('|', 1)).strip())
                .toList();
        assertThat(rows)
                .hasSameElementsAs(Stream.of(Difference.SHARED, Difference.POSTGRES, Difference.MYSQL)
                        .flatMap(List::stream)
                        .map(Difference::title)
                        .toList());
    }

    private static Map<String, String> with(Map<String, String> options, String name, String value) {
        Map<String, String> more = new HashMap<>(options);
        more.put(name, value);
        return more;
    }

    /** One Debezium runs for each set of options. All take their snapshots before the workload's second part. */
    private List<Comparison> run(
            String script,
            TestDatabase database,
            Source source,
            List<Map<String, String>> optionSets,
            Function<Path, Map<String, String>> connection)
            throws Exception {
        String[] workload = resource(script).split("-- the log\n", 2);
        database.execute(workload[0]);
        List<Map<String, String>> named = new ArrayList<>();
        List<DebeziumRun> runs = new ArrayList<>();
        try {
            for (Map<String, String> options : optionSets) {
                String name = "shop" + runs.size();
                named.add(with(options, "topic.prefix", name));
                Map<String, String> settings = connection.apply(Files.createDirectory(folder.resolve(name)));
                settings.put("name", name);
                settings.putAll(named.get(runs.size()));
                runs.add(DebeziumRun.start(settings));
            }
            for (DebeziumRun run : runs) {
                run.awaitStreaming();
            }
            List<Change> changes = catchUp(source);
            database.execute(workload[1]);
            changes.addAll(catchUp(source));

            List<Comparison> comparisons = new ArrayList<>();
            for (int i = 0; i < runs.size(); i++) {
                comparisons.add(new Comparison(
                        named.get(i),
                        source,
                        runs.get(i)
                                .await(sent -> sent.stream()
                                        .anyMatch(record -> record.topic().endsWith(".done"))),
                        changes));
            }
            return comparisons;
        } finally {
            for (DebeziumRun run : runs) {
                run.close();
            }
        }
    }

    /** Batches of one change part the halves of each key change. */
    private List<Change> catchUp(Source source) throws InterruptedException {
        List<Change> changes = new ArrayList<>();
        try (ChangeStream stream = Pipeline.builder("compared")
                .source(source)
                .checkpoints(CheckpointStore.file(folder.resolve("tailrace")))
                .batchSize(1)
                .open()) {
            Batch batch;
            do {
                batch = stream.poll(Duration.ofMinutes(1)).orElseThrow();
                changes.addAll(batch.changes());
                stream.ack(batch);
            } while (!batch.catchesUp());
        }
        return changes;
    }

    private static void check(List<Comparison> comparisons, List<Difference> own) {
        List<Difference> listed =
                Stream.concat(Difference.SHARED.stream(), own.stream()).toList();
        stopsAtEachUnfitRow(comparisons.get(0));
        Set<Difference> unseen = new LinkedHashSet<>(listed);
        Set<String> unlisted = new TreeSet<>();
        for (Comparison comparison : comparisons) {
            for (boolean schemas : List.of(true, false)) {
                for (Pair pair : comparison.pairs(schemas)) {
                    for (Delta delta : pair.deltas()) {
                        listed.stream()
                                .filter(difference -> difference.covers().test(delta))
                                .findFirst()
                                .ifPresentOrElse(unseen::remove, () -> unlisted.add(delta + " with " + pair.options()));
                    }
                }
            }
        }
        assertThat(unlisted).as("differences that are not listed").isEmpty();
        assertThat(unseen)
                .extracting(Difference::title)
                .as("listed differences that did not occur")
                .isEmpty();
    }

    /** The comparison has nulls sent for these, to see what Debezium makes of them. */
    private static void stopsAtEachUnfitRow(Comparison byDefault) {
        DebeziumFormat format = byDefault.format().build();
        for (Change change : byDefault.changes()) {
            if (change instanceof RowChange && change.table().name().equals("unfit")) {
                assertThatThrownBy(() -> format.records(change))
                        .isInstanceOf(TailraceException.class)
                        .hasMessageContainingAll(".unfit, column ", "\nThe row's key is {id=", "\nFix: ");
            } else {
                format.records(change);
            }
        }
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = FormatComparisonTest.class.getResourceAsStream(name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
