package dev.tailrace.cli.verify;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Batch;
import dev.tailrace.CheckpointStore;
import dev.tailrace.Pipeline;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.Sink;
import dev.tailrace.Sinks;
import dev.tailrace.SnapshotMode;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.Verification;
import dev.tailrace.Verification.Kind;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.sink.OpenContext;
import dev.tailrace.internal.verify.TableCopy;
import dev.tailrace.internal.verify.TargetCopy;
import dev.tailrace.internal.verify.Verifiable;
import dev.tailrace.merge.TableMode;
import dev.tailrace.merge.TruncatePolicy;
import dev.tailrace.testkit.Eventually;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Comparing and repairing through the API, on real servers. */
class VerifyTest {
    private static final Pair.Servers SERVERS = new Pair.Servers();
    private static final long SEED = Long.getLong("seed", 1);
    private static final int ROWS = 300;
    private static final String COLUMNS = "id, tag, note, due";
    private static final String TYPES = "id int NOT NULL, tag varchar(9) NOT NULL, note varchar(20), due decimal(9,2)";
    private static final List<String> TABLES = List.of("by_id", "by_tag", "named", "heap");

    /** The slightest changes of a value: the column, and what it becomes. */
    private static final List<List<String>> BENDS = List.of(
            List.of("note", "'Note'"),
            List.of("note", "'note '"),
            List.of("note", "NULL"),
            List.of("note", "''"),
            List.of("due", "'1.26'"));

    @TempDir
    Path folder;

    @AfterAll
    static void stopServers() {
        SERVERS.close();
    }

    @ParameterizedTest
    @CsvSource({
        "postgresql, postgresql, SOFT_DELETE",
        "postgresql, duckdb, HARD_DELETE",
        "postgresql, duckdb, HISTORY",
        "postgresql, sqlite, HISTORY",
        "postgresql, h2, HISTORY",
        "mysql, mysql, HISTORY",
        "mysql, mysql, HARD_DELETE"
    })
    void anyDamageIsNamedAndMendedAndLaterChangesStillApply(String from, String to, TableMode mode) throws Exception {
        Random random = new Random(SEED + (from + to + mode).hashCode());
        try (Pair pair = filled(from, to, mode)) {
            pair.sync();
            pair.source.execute(onEach("UPDATE %s SET due = 7 WHERE id >= 290", "DELETE FROM %s WHERE id = 295"));
            pair.sync();
            List<String> expected = new ArrayList<>();
            for (String table : TABLES) {
                damage(pair, table, random, expected);
            }

            Verification found = pair.verify();
            assertThat(Pair.lines(found)).containsExactlyInAnyOrderElementsOf(expected);
            assertThat(found.tables())
                    .noneMatch(Verification.Table::isEqual)
                    .allMatch(table -> table.rows() == ROWS - 1);
            assertThat(found.toString()).doesNotContain("t1", "note,");

            Verification mended = pair.repair();
            assertThat(Pair.lines(mended)).containsExactlyInAnyOrderElementsOf(expected);
            assertThat(mended.isEqual()).as("%s", mended).isTrue();
            assertAllSame(pair);
            assertThat(pair.sink().loadCheckpoint("tailrace").orElseThrow().tables())
                    .as("the tables that do not count as lost")
                    .hasSize(TABLES.size());

            pair.source.execute(onEach("UPDATE %s SET due = 9", "DELETE FROM %s WHERE id < 100"));
            pair.sync();
            assertAllSame(pair);
        }
    }

    /** The first and last rows written are the merge's witnesses, so some of those always go. */
    private static void damage(Pair pair, String table, Random random, List<String> expected) throws SQLException {
        List<Integer> shuffled = new ArrayList<>(IntStream.range(0, 280).boxed().toList());
        Collections.shuffle(shuffled, random);
        Iterator<Integer> ids = shuffled.iterator();
        boolean keyless = table.equals("heap");
        for (List<String> bend : BENDS) {
            int id = ids.next();
            pair.onTarget("UPDATE @" + table + " SET " + bend.get(0) + " = " + bend.get(1) + " WHERE id = " + id);
            if (keyless) {
                String value = bend.get(1).replace("'", "");
                boolean note = bend.get(0).equals("note");
                expected.add(line(table, Kind.MISSING, id, "note, 1.25"));
                expected.add(line(table, Kind.EXTRA, id, note ? value + ", 1.25" : "note, " + value));
            } else {
                expected.add(line(table, Kind.DIFFERENT, id, "").replace("[]", "[" + bend.get(0) + "]"));
            }
        }
        int removed = ids.next();
        int buried = ids.next();
        int moved = ids.next();
        pair.onTarget("DELETE FROM @" + table + " WHERE id = " + removed + "; DELETE FROM @" + table
                + " WHERE id = 299 AND NOT _cdc_deleted; UPDATE @" + table
                + " SET _cdc_deleted = true, _cdc_position = 'z' WHERE id = " + buried + "; UPDATE @" + table
                + " SET id = 1000, tag = 't1000' WHERE id = " + moved);
        List.of(removed, buried, moved).forEach(id -> expected.add(line(table, Kind.MISSING, id, "note, 1.25")));
        expected.add(line(table, Kind.MISSING, 299, "note, 7.00"));
        expected.add(line(table, Kind.EXTRA, 1000, "note, 1.25"));
    }

    private static String line(String table, Kind kind, int id, String rest) {
        String key =
                switch (table) {
                    case "by_tag" -> id + ", t" + id;
                    case "heap" -> id + ", t" + id + ", " + rest;
                    default -> "" + id;
                };
        return table + " " + kind + " [" + key + "] []";
    }

    @ParameterizedTest
    @CsvSource({"postgresql, postgresql, HARD_DELETE", "mysql, postgresql, HISTORY"})
    void writersRaiseNoAlarmAndDamageAmongThemIsMended(String from, String to, TableMode mode) throws Exception {
        AtomicBoolean stop = new AtomicBoolean();
        AtomicInteger written = new AtomicInteger();
        try (Pair pair = filled(from, to, mode);
                Pipeline pipeline =
                        pair.pipeline().parkAfter(1, Duration.ofHours(1)).start()) {
            assertThat(pipeline.awaitCaughtUp(Pair.WAIT)).isTrue();
            long token = pair.sink().readCheckpoint("tailrace").orElseThrow().fencingToken();
            CompletableFuture<Void> writer = CompletableFuture.runAsync(() -> write(pair, stop, written));
            try {
                for (int runs = 0; runs < 1 || (written.get() < 100 && !writer.isDone()); runs++) {
                    Verification found = pair.verify();
                    assertThat(Pair.lines(found)).isEmpty();
                    assertThat(found.isEqual()).as("%s", found).isTrue();
                }
                pair.onTarget("UPDATE @by_id SET note = 'x' WHERE id = 200; DELETE FROM @by_tag WHERE id = 201");
                Verification mended = pair.repair();
                assertThat(Pair.lines(mended))
                        .containsExactly("by_id DIFFERENT [200] [note]", "by_tag MISSING [201, t201] []");
                assertThat(mended.isEqual()).as("%s", mended).isTrue();
            } finally {
                stop.set(true);
                writer.get();
            }
            pair.source.execute("UPDATE by_id SET note = 'last' WHERE id = 0");
            Eventually.assertRows(
                    List.of("last"),
                    () -> pair.targetRows("SELECT note FROM @by_id WHERE id = 0 AND NOT _cdc_deleted"));
            assertAllSame(pair);
            assertThat(pair.sink().readCheckpoint("tailrace").orElseThrow().fencingToken())
                    .as("the pipeline never reconnected")
                    .isEqualTo(token);
            if (from.equals("postgresql")) {
                assertThat(pair.sourceRows(
                                "SELECT count(*) FROM pg_replication_slots WHERE database = current_database()"))
                        .containsExactly("1");
            }
        }
    }

    /** A counter that never rests, rows that flip between two values, and rows that come and go. */
    private static void write(Pair pair, AtomicBoolean stop, AtomicInteger written) {
        Random random = new Random(SEED);
        try (Connection connection = pair.source.connect()) {
            while (!stop.get()) {
                String table = TABLES.get(random.nextInt(TABLES.size()));
                int id = 1 + random.nextInt(20);
                Sql.execute(connection, "UPDATE by_id SET due = due + 1 WHERE id = 0");
                if (random.nextBoolean()) {
                    Sql.execute(connection, "UPDATE " + table + " SET due = 3 - due WHERE id = " + id);
                } else if (Sql.update(connection, "DELETE FROM " + table + " WHERE id = " + id) == 0) {
                    Sql.execute(connection, "INSERT INTO " + table + " VALUES " + values(id));
                }
                written.incrementAndGet();
                Thread.sleep(2);
            }
        } catch (SQLException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    @Test
    void changesThatAreNotDeliveredYetAreUnsettledAndNeverRepaired() throws Exception {
        try (Pair pair = filled("postgresql", "postgresql", TableMode.SOFT_DELETE)) {
            pair.sync();
            pair.source.execute("UPDATE by_id SET note = 'new' WHERE id = 5");
            pair.onTarget("UPDATE @by_tag SET note = 'bent' WHERE id = 6");

            Verification stopped = pair.repair();
            assertThat(Pair.lines(stopped))
                    .containsExactly("by_id UNSETTLED [5] [note]", "by_tag DIFFERENT [6, t6] [note]");
            assertThat(stopped.isEqual()).isFalse();
            assertThat(stopped.tables().get(0).problem().orElseThrow().problem())
                    .contains("is stopped");
            assertThat(pair.targetRows("SELECT note FROM @by_id WHERE id = 5")).containsExactly("note");

            // With the lease taken, it looks like a pipeline that lags.
            try (var lease = CheckpointStore.file(pair.state).acquire("tailrace")) {
                Verification lagging = pair.pipeline().admin().verify(Duration.ofMillis(1));
                assertThat(Pair.lines(lagging)).containsExactly("by_id UNSETTLED [5] [note]");
                assertThat(lagging.tables().get(0).problem().orElseThrow().problem())
                        .contains("in time");
            }
        }
    }

    /** The pipeline delivers an update and a delete between the look at two missing rows and their repair. */
    @ParameterizedTest
    @CsvSource({"SOFT_DELETE", "HARD_DELETE", "HISTORY"})
    void aRepairGivesWayToChangesThatOvertookIt(TableMode mode) throws Exception {
        try (Pair pair = new Pair(SERVERS, "postgresql", "sqlite", folder)) {
            pair.source.execute(
                    "CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t SELECT generate_series(1, 9), 0");
            pair.sinkOptions = sink -> sink.mode(mode);
            pair.sync();
            pair.onTarget("DELETE FROM @t WHERE id IN (4, 5, 6)");
            TableSchema schema = pair.pipeline().admin().tables().get(0);
            try (TargetCopy copy = Verifiable.of(pair.sink()).orElseThrow().openCopy("tailrace")) {
                TableCopy table = copy.table(schema);
                TableCopy.Standing since = table.standing();
                List<ArrayRow> seen = IntStream.of(4, 5, 6)
                        .mapToObj(id -> new ArrayRow(schema, new Object[] {id, 0}))
                        .toList();
                pair.source.execute("UPDATE t SET n = 1 WHERE id = 4; DELETE FROM t WHERE id = 5");
                pair.sync();

                table.mend(
                        since,
                        List.of(),
                        seen,
                        (now, rows) -> rows.stream()
                                .filter(row -> row.getInt("id") != 5)
                                .toList());
            }
            pair.assertSame("t", "id, n");
        }
    }

    @Test
    void aReplayDoesNotUndoARepair() throws Exception {
        try (Pair pair = filled("postgresql", "duckdb", TableMode.HARD_DELETE)) {
            List<Batch> batches = new ArrayList<>();
            try (Pipeline pipeline = pair.pipeline()
                    .sink(Sinks.fanOut(pair.sink(), batches::add))
                    .start()) {
                assertThat(pipeline.awaitCaughtUp(Pair.WAIT)).isTrue();
            }
            // A session that the log does not show, as after a publication was tampered with.
            String publication = pair.source.queryValue("SELECT pubname FROM pg_publication");
            pair.source.execute("ALTER PUBLICATION " + publication + " SET (publish = 'insert');"
                    + " UPDATE by_id SET note = 'unlogged' WHERE id = 5; DELETE FROM by_id WHERE id = 6;"
                    + " ALTER PUBLICATION " + publication + " SET (publish = 'insert, update, delete, truncate')");
            Verification mended = pair.pipeline()
                    .sink(Sinks.fanOut(pair.sink(), batch -> {}))
                    .admin()
                    .repair(Pair.WAIT);
            assertThat(Pair.lines(mended)).containsExactly("by_id EXTRA [6] []", "by_id DIFFERENT [5] [note]");

            var sink = pair.sink();
            var checkpoint = sink.readCheckpoint("tailrace").orElseThrow();
            sink.open(new OpenContext(checkpoint, pair.pipeline().admin().tables()));
            batches.stream().filter(batch -> !batch.changes().isEmpty()).forEach(sink::write);
            sink.close();
            assertAllSame(pair);
        }
    }

    @ParameterizedTest
    @CsvSource({"postgresql", "sqlite"})
    void theRulesAndNamesOfThePipelineAreFollowed(String to) throws Exception {
        try (Pair pair = new Pair(SERVERS, "postgresql", to, folder)) {
            pair.source.execute("""
                    CREATE TABLE masked (id int PRIMARY KEY, mail text, pin int, secret text);
                    CREATE TABLE odd (k interval PRIMARY KEY, at timestamptz, f float8, raw bytea, n numeric, secret text);
                    CREATE TABLE some_rows (id int PRIMARY KEY, n int);
                    INSERT INTO masked VALUES (1, 'a@b', 7, 's'), (2, NULL, 8, 's');
                    INSERT INTO odd VALUES ('-1 mon +2 days -00:00:00.5', 'infinity', 'NaN', '', 1.50, 's'),
                      ('1 day', '0044-03-15 10:00:00.25+00 BC', '-0', NULL, 'NaN', 's');
                    INSERT INTO some_rows SELECT i, i FROM generate_series(1, 9) i""");
            pair.sourceOptions = source -> source.hash("a secret of the test", "masked.mail")
                    .mask("masked.pin")
                    .where("some_rows", "id > 4")
                    .excludeColumns("*.secret");
            pair.sinkOptions = sink -> sink.mapTable("some_rows", "renamed").storeAsText("odd.at", "odd.f", "odd.raw");
            pair.sync();
            pair.sinkOptions = sink -> {};
            assertThat(pair.verify().tables())
                    .allMatch(Verification.Table::isEqual)
                    .hasSize(3);

            pair.onTarget(
                    "UPDATE @masked SET mail = 'a' WHERE id = 1; UPDATE @renamed SET id = 1 WHERE id = 5;"
                            + " UPDATE @odd SET n = '1.5' WHERE f = 'NaN'; UPDATE @odd SET f = '0.0', raw = '\\x' WHERE f = '-0.0'");
            Verification mended = pair.repair();
            assertThat(mended.isEqual()).as("%s", mended).isTrue();
            assertThat(Pair.lines(mended).stream().map(line -> line.replaceFirst(" \\[.*] ", " ")))
                    .containsExactlyInAnyOrder(
                            "masked DIFFERENT [mail]",
                            "odd DIFFERENT [n]",
                            "odd DIFFERENT [f, raw]",
                            "some_rows MISSING []",
                            "some_rows EXTRA []");
            assertThat(pair.targetRows("SELECT mail FROM @masked WHERE id = 1").get(0))
                    .hasSizeGreaterThan(20);

            pair.sourceOptions = source -> source.excludeColumns("masked.secret");
            assertThat(problems(pair.repair()))
                    .satisfiesExactly(
                            masked -> assertThat(masked).contains("masked", "other masks"),
                            odd -> assertThat(odd).contains("odd", "other columns"),
                            some -> assertThat(some).contains("some_rows", "another row filter"));
        }
    }

    /** Row 1 is past the row limit of the comparison, so reading it from the source would fail. */
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "postgresql | b boolean, f real, t timestamptz, j jsonb, raw bytea, c char(5), e interval",
                "mysql | b bit(1), f float, t timestamp(3), j json, raw blob, c char(5), e enum('1 day')"
            })
    void serversOfOneKindSendOnlyTheRangesThatDiffer(String engine, String columns) throws Exception {
        try (Pair pair = new Pair(SERVERS, engine, engine, folder)) {
            pair.source.execute(
                    "CREATE TABLE wide (id int PRIMARY KEY, body text, " + columns + ");"
                            + "INSERT INTO wide VALUES (1, repeat('x', 60000), true, 0.1, '2026-01-02 03:04:05.5', '{\"a\":1.50}',"
                            + " 'raw', 'c', '1 day'); INSERT INTO wide (id, body, f) VALUES (1000, repeat('y', 900), 16777216)");
            pair.sync();
            pair.sourceOptions = source -> source.maxRowBytes(20_000);
            assertThat(pair.verify().isEqual()).isTrue();

            pair.onTarget("UPDATE @wide SET body = concat(repeat('y', 899), 'Y') WHERE id = 1000");
            assertThat(Pair.lines(pair.repair())).containsExactly("wide DIFFERENT [1000] [body]");
            pair.onTarget("UPDATE @wide SET f = 16777218 WHERE id = 1000");
            assertThat(Pair.lines(pair.verify())).containsExactly("wide DIFFERENT [1000] [f]");

            pair.onTarget("UPDATE @wide SET c = 'C' WHERE id = 1");
            assertThatThrownBy(pair::verify).hasMessageContaining("--max-row");
        }
    }

    @Test
    void whatCannotBeComparedIsRefusedByName() throws Exception {
        try (Pair pair = filled("postgresql", "postgresql", TableMode.SOFT_DELETE)) {
            assertThatThrownBy(pair::verify)
                    .isInstanceOf(TailraceException.class)
                    .hasMessageContaining("no pipeline named tailrace");
            pair.sinkOptions = sink -> sink.mode("by_id", TableMode.APPEND).onTruncate("by_tag", TruncatePolicy.IGNORE);
            pair.sync();
            pair.onTarget("ALTER TABLE @heap DROP COLUMN note; DROP TABLE @named");
            pair.source.execute("CREATE TABLE young (id int PRIMARY KEY)");

            Verification result = pair.repair();
            assertThat(result.tables()).noneMatch(Verification.Table::isEqual);
            assertThat(problems(result))
                    .satisfiesExactly(
                            problem -> assertThat(problem).contains("by_id is appended"),
                            problem -> assertThat(problem).contains("by_tag are ignored"),
                            problem -> assertThat(problem).contains("heap was dropped or altered"),
                            problem -> assertThat(problem).contains("named was dropped or altered"),
                            problem -> assertThat(problem).contains("has not delivered public.young"));
        }
    }

    @Test
    void aTableThatHasOnlyItsPlaceInTheLogWaitsForNoSnapshot() throws Exception {
        try (Pair pair = new Pair(SERVERS, "postgresql", "postgresql", folder)) {
            pair.source.execute("CREATE TABLE young (id int PRIMARY KEY)");
            Sink broken = batch -> {
                throw new TailraceException("Stopped by the test.");
            };
            PipelineBuilder failing =
                    pair.pipeline().snapshot(SnapshotMode.NEVER).sink(Sinks.fanOut(broken, pair.sink()));
            try (Pipeline pipeline = failing.start()) {
                assertThatThrownBy(pipeline::await).hasMessage("Stopped by the test.");
            }

            assertThat(problems(pair.verify())).singleElement().asString().contains("has not delivered public.young");
        }
    }

    @Test
    void anEmptiedTableIsFilledAgainAndFewOfItsKeysAreKept() throws Exception {
        try (Pair pair = new Pair(SERVERS, "postgresql", "postgresql", folder)) {
            pair.source.execute("CREATE TABLE big (id int PRIMARY KEY, n int);"
                    + " INSERT INTO big SELECT i, i FROM generate_series(-5000, 14999) i");
            pair.createKeyless("twins", "n int");
            pair.source.execute("INSERT INTO twins VALUES (1), (1), (1), (2), (2), (NULL)");
            pair.sync();
            pair.onTarget("DELETE FROM @big; UPDATE @twins SET n = 2");

            List<Verification.Table> tables = pair.repair().tables();
            assertThat(tables.get(0).count(Kind.MISSING)).isEqualTo(20_000);
            assertThat(tables.get(0).differences()).hasSize(100).allMatch(Verification.Difference::isRepaired);
            assertThat(tables.get(1).count(Kind.MISSING)).isEqualTo(4);
            assertThat(tables.get(1).count(Kind.EXTRA)).isEqualTo(4);
            pair.assertSame("big", "id, n");
            pair.assertSame("twins", "n");
        }
    }

    @ParameterizedTest
    @CsvSource({"SOFT_DELETE", "HISTORY"})
    void ofRowsThatWereBentIntoTwinsTheTrueOneStays(TableMode mode) throws Exception {
        try (Pair pair = new Pair(SERVERS, "postgresql", "sqlite", folder)) {
            pair.createKeyless("twins", "n int, due numeric(9,2), day date");
            pair.source.execute("INSERT INTO twins SELECT i, 1.5, '2026-01-02' FROM generate_series(1, 9) i");
            pair.sinkOptions = sink -> sink.mode(mode);
            pair.sync();
            pair.onTarget("UPDATE @twins SET n = 5");

            assertThat(pair.repair().isEqual()).isTrue();

            pair.source.execute("DELETE FROM twins WHERE n = 5");
            pair.sync();
            pair.assertSame("twins", "n");
        }
    }

    @Test
    void aReplayDoesNotDoubleARepairedRowWithNoKey() throws Exception {
        try (Pair pair = new Pair(SERVERS, "postgresql", "sqlite", folder)) {
            pair.createKeyless("heap", "n int");
            pair.source.execute("INSERT INTO heap SELECT generate_series(1, 9)");
            List<Batch> batches = new ArrayList<>();
            try (Pipeline pipeline = pair.pipeline()
                    .sink(Sinks.fanOut(pair.sink(), batches::add))
                    .start()) {
                assertThat(pipeline.awaitCaughtUp(Pair.WAIT)).isTrue();
            }
            pair.onTarget("DELETE FROM @heap WHERE n = 5");
            assertThat(Pair.lines(pair.repair())).containsExactly("heap MISSING [5] []");

            var sink = pair.sink();
            var checkpoint = sink.readCheckpoint("tailrace").orElseThrow();
            sink.open(new OpenContext(checkpoint, pair.pipeline().admin().tables()));
            batches.stream().filter(batch -> !batch.changes().isEmpty()).forEach(sink::write);
            sink.close();

            pair.assertSame("heap", "n");
        }
    }

    @Test
    void numbersThatAreStoredAsTextAreNotComparedAsMySqlReadsThem() throws Exception {
        try (Pair pair = new Pair(SERVERS, "mysql", "mysql", folder)) {
            pair.source.execute("CREATE TABLE texts (id int PRIMARY KEY, n int); INSERT INTO texts VALUES (1, 12)");
            pair.sinkOptions = sink -> sink.storeAsText("texts.n");
            pair.sync();
            pair.onTarget("UPDATE @texts SET n = '12 or so'");

            assertThat(Pair.lines(pair.verify())).containsExactly("texts DIFFERENT [1] [n]");
        }
    }

    private Pair filled(String from, String to, TableMode mode) throws SQLException {
        Pair pair = new Pair(SERVERS, from, to, folder);
        pair.source.execute("CREATE TABLE by_id (" + TYPES + ", PRIMARY KEY (id)); CREATE TABLE by_tag (" + TYPES
                + ", PRIMARY KEY (id, tag))");
        pair.createKeyless("named", TYPES);
        pair.createKeyless("heap", TYPES);
        pair.source.execute(onEach("INSERT INTO %s VALUES "
                + IntStream.range(0, ROWS).mapToObj(VerifyTest::values).collect(joining(", "))));
        pair.sinkOptions = sink -> sink.mode(mode).key("named", "id");
        return pair;
    }

    private static String values(int id) {
        return "(" + id + ", 't" + id + "', 'note', 1.25)";
    }

    private static String onEach(String... statements) {
        return TABLES.stream()
                .flatMap(table -> List.of(statements).stream().map(sql -> sql.replace("%s", table)))
                .collect(joining("; "));
    }

    private static void assertAllSame(Pair pair) throws SQLException {
        for (String table : TABLES) {
            pair.assertSame(table, COLUMNS);
        }
    }

    private static List<String> problems(Verification result) {
        return result.tables().stream()
                .map(table -> table.problem().orElseThrow().problem())
                .toList();
    }
}
