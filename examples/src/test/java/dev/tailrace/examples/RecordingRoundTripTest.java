package dev.tailrace.examples;

import static dev.tailrace.testkit.CdcDatabase.Engine.MYSQL;
import static dev.tailrace.testkit.CdcDatabase.Engine.POSTGRESQL;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.ArrayValue;
import dev.tailrace.Change;
import dev.tailrace.CheckpointStore;
import dev.tailrace.ColumnType.Kind;
import dev.tailrace.Operation;
import dev.tailrace.Pipeline;
import dev.tailrace.RetryableException;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.Sink;
import dev.tailrace.Source;
import dev.tailrace.SpecialValue;
import dev.tailrace.TableEvent;
import dev.tailrace.TableId;
import dev.tailrace.merge.MergeSink;
import dev.tailrace.mysql.MySqlSource;
import dev.tailrace.postgres.PostgresSource;
import dev.tailrace.testkit.CdcDatabase;
import dev.tailrace.testkit.Playback;
import dev.tailrace.testkit.RecordingSink;
import dev.tailrace.testkit.TestDatabase;
import dev.tailrace.testkit.internal.jdbc.Statements;
import dev.tailrace.testkit.internal.jdbc.UrlDataSource;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a real source delivered is played back equal in every value, type, transaction and logged order key. */
class RecordingRoundTripTest {
    private final RecordingSink recorded = RecordingSink.create();

    @TempDir
    Path folder;

    @Test
    void postgres(@CdcDatabase(POSTGRESQL) TestDatabase shop) throws IOException {
        shop.execute("""
                CREATE TYPE mood AS ENUM ('a,b'); CREATE DOMAIN pair AS int[];
                CREATE TABLE things (id int PRIMARY KEY, big text,
                  a boolean DEFAULT true, b smallint DEFAULT -32768, c bigint DEFAULT 9223372036854775807,
                  d real DEFAULT '1e-45', e float8 DEFAULT '-0', f float8 DEFAULT 'NaN', g numeric DEFAULT '-1.2300',
                  h numeric(5,-2) DEFAULT 1200, i numeric DEFAULT 'NaN', j money DEFAULT '1.50',
                  k text DEFAULT E'é😀\\n"\\\\', l char(3) DEFAULT 'a', m bytea DEFAULT '\\x005cff',
                  n date DEFAULT '0044-03-15 BC', o date DEFAULT 'infinity', p time DEFAULT '24:00', q time DEFAULT '01:02',
                  r timetz DEFAULT '12:00-05:30:15', s timestamp DEFAULT '294276-12-31 23:59:59.999999',
                  t timestamptz DEFAULT '0002-01-01 00:00:00.25+00 BC', u interval DEFAULT 'P1Y-3DT-0.000001S',
                  v uuid DEFAULT gen_random_uuid(), w json DEFAULT '{"b":1,  "b":1.0}', x jsonb DEFAULT 'null',
                  y int[] DEFAULT '[0:1][-1:0]={{1,NULL},{3,4}}', z numeric[] DEFAULT '{1.0,NaN}', aa bytea[] DEFAULT '{a}',
                  ab text[] DEFAULT '{}', ac mood[] DEFAULT '{"a,b"}', ad pair[] DEFAULT '{"{1,2}"}',
                  ae tstzrange DEFAULT '[2020-01-02,)', af bit(3) DEFAULT '010', ag inet, ah point DEFAULT '(1,2)');
                ALTER TABLE things ALTER big SET STORAGE EXTERNAL;
                CREATE TABLE events (what text); ALTER TABLE events REPLICA IDENTITY FULL; CREATE TABLE other (id int);
                INSERT INTO things VALUES (1, repeat('x', 5000))""");
        roundTrip(
                shop,
                PostgresSource.builder(shop.url()).tables("things", "events").build());
        assertThat(recorded.rows("things").get(0).schema().columns().stream()
                        .map(column -> column.type().kind()))
                .contains(Kind.values());
        assertThat(recorded.changes())
                .anyMatch(change -> change instanceof RowChange row
                        && row.oldKey() != null
                        && row.after().isAbsent("big"));
    }

    @Test
    void mySql(@CdcDatabase(MYSQL) TestDatabase shop) throws IOException {
        shop.execute("""
                SET sql_mode = '';
                CREATE TABLE things (id int PRIMARY KEY, big longtext,
                  a tinyint DEFAULT -128, b bigint unsigned DEFAULT 18446744073709551615, c float DEFAULT 1.1,
                  d double DEFAULT 1e-300, e decimal(65,30) DEFAULT -1.5, f bit(9) DEFAULT b'101', g year DEFAULT 1901,
                  h date DEFAULT '1000-01-01', i datetime(6) DEFAULT '9999-12-31 23:59:59.999999',
                  j timestamp(3) DEFAULT '2020-01-02 03:04:05.6', k time(6) DEFAULT '-838:59:58.000001',
                  l varchar(9) DEFAULT 'é😀\\0', m char(3) CHARSET latin1 DEFAULT 'ü', n binary(3) DEFAULT 0xff,
                  o blob DEFAULT ('b'), p enum('a','b''c') DEFAULT 'b''c', q set('x','y') DEFAULT 'x,y',
                  r json DEFAULT ('{"a": [1.0, null]}'), s point DEFAULT (point(1, 2)), t mediumint unsigned, zero date);
                CREATE TABLE events (what text); CREATE TABLE other (id int);
                INSERT INTO things (id, big, zero) VALUES (1, repeat('x', 5000), '0000-00-00')""");
        roundTrip(
                shop, MySqlSource.builder(shop.url()).tables("things", "events").build());
        assertThat(recorded.rows("things")).anyMatch(row -> row.get("zero") instanceof SpecialValue);
    }

    private void roundTrip(TestDatabase shop, Source source) throws IOException {
        try (Pipeline pipeline = recorded.start(source)) {
            shop.execute("""
                    BEGIN; INSERT INTO other VALUES (1); INSERT INTO things (id) VALUES (2), (3);
                    UPDATE things SET id = 4 WHERE id = 1; DELETE FROM things WHERE id = 3; COMMIT""");
            shop.execute(
                    "INSERT INTO events VALUES ('a'), ('a'); UPDATE events SET what = 'b'; UPDATE things SET big = 'y' WHERE id = 2");
            shop.execute("TRUNCATE events");
            shop.execute("ALTER TABLE things ADD added int DEFAULT 5");
            shop.execute("INSERT INTO things (id) VALUES (5)");
            record Added(int id, int added) {}
            recorded.awaitRows("things", List.of(new Added(2, 5), new Added(4, 5), new Added(5, 5)));
            shop.execute("INSERT INTO events VALUES ('last')");
            recorded.awaitRows("events", List.of("last"));
        }
        recorded.saveTo(folder.resolve("things.cdc"));
        RecordingSink played = RecordingSink.create();
        Playback.of(folder.resolve("things.cdc")).deliverTo(played);

        assertThat(recorded.changes().stream().map(Change::operation)).contains(Operation.values());
        assertThat(played.changes().stream().map(Change::operation)).contains(Operation.values());
        assertThat(logged(played)).isEqualTo(logged(recorded));
        assertThat(firstRead(played)).isEqualTo(firstRead(recorded));
        for (String table : List.of("things", "events")) {
            assertThat(played.rows(table).stream().map(RecordingRoundTripTest::exact))
                    .containsExactlyInAnyOrderElementsOf(recorded.rows(table).stream()
                            .map(RecordingRoundTripTest::exact)
                            .toList());
        }
    }

    /** A new shape is told with the next change or with the next snapshot, whichever the source notices first. */
    private static List<List<Object>> logged(RecordingSink sink) {
        return sink.changes().stream()
                .filter(change -> change.transactionId() != null && change.operation() != Operation.SCHEMA)
                .map(RecordingRoundTripTest::parts)
                .distinct()
                .toList();
    }

    private static Object firstRead(RecordingSink sink) {
        return sink.changes().stream()
                .filter(change -> change.operation() == Operation.READ)
                .map(change -> List.of(change.schema(), exact(((RowChange) change).after())))
                .findFirst()
                .orElseThrow();
    }

    @Test
    void aSnapshotUnderWritesThatIsResumedOnPostgres(@CdcDatabase(POSTGRESQL) TestDatabase shop) throws Exception {
        shop.execute(
                "CREATE TABLE things (id int PRIMARY KEY, n int, big text); ALTER TABLE things ALTER big SET STORAGE EXTERNAL");
        recordUnderWrites(
                shop, PostgresSource.builder(shop.url()).tables("things").build());
    }

    @Test
    void aSnapshotUnderWritesThatIsResumedOnMySql(@CdcDatabase(MYSQL) TestDatabase shop) throws Exception {
        shop.execute("CREATE TABLE things (id int PRIMARY KEY, n int, big text)");
        recordUnderWrites(shop, MySqlSource.builder(shop.url()).tables("things").build());
    }

    private void recordUnderWrites(TestDatabase shop, Source source) throws Exception {
        shop.execute(IntStream.rangeClosed(1, 100)
                .mapToObj(id -> "(" + id + ", 0, repeat('" + id + "', 3000))")
                .collect(joining(", ", "INSERT INTO things VALUES ", "")));
        AtomicInteger rounds = new AtomicInteger();
        Sink writing = batch -> {
            recorded.write(batch);
            if (batch.rows().stream().anyMatch(row -> row.operation() == Operation.READ) && rounds.get() < 6) {
                int round = rounds.incrementAndGet();
                shop.execute("UPDATE things SET n = n + 1 WHERE id % 25 = " + round + "; DELETE FROM things WHERE id = "
                        + (90 + round) + "; UPDATE things SET id = -id WHERE id = " + (80 + round));
                if (round == 4) {
                    throw new RetryableException("The sink has these reads, and the checkpoint does not.");
                }
            }
        };
        try (Pipeline pipeline = Pipeline.builder("test")
                .source(source)
                .checkpoints(CheckpointStore.inMemory())
                .batchSize(10)
                .snapshotChunkRows(10)
                .backoff(Duration.ofMillis(1), Duration.ofMillis(10))
                .sink(writing)
                .start()) {
            assertThat(pipeline.awaitCaughtUp(Duration.ofMinutes(1))).isTrue();
            recorded.awaitRows("things", shop.query("SELECT * FROM things"));
        }
        assertThat(recorded.changes().stream().map(Change::operation))
                .containsOnlyOnce(Operation.SNAPSHOT_BEGUN)
                .containsSubsequence(Operation.READ, Operation.DELETE, Operation.READ, Operation.SWEEP);

        recorded.saveTo(folder.resolve("things.cdc"));
        RecordingSink played = RecordingSink.create();
        Playback.of(folder.resolve("things.cdc")).deliverTo(played);
        played.awaitRows("things", shop.query("SELECT * FROM things"));
        assertThat(logged(played)).isEqualTo(logged(recorded));

        String warehouse = "jdbc:duckdb:" + folder.resolve("warehouse.duckdb");
        Playback.of(folder.resolve("things.cdc")).deliverTo(MergeSink.into(new UrlDataSource(warehouse)));
        String merged = "SELECT id, n, big FROM " + recorded.changes().get(0).table() + " WHERE NOT _cdc_deleted";
        assertThat(Statements.run(warehouse, merged))
                .containsExactlyInAnyOrderElementsOf(shop.query("SELECT * FROM things"));
    }

    private static List<Object> parts(Change change) {
        return Arrays.asList(
                change.operation(),
                change.schema(),
                change.order(),
                change.transactionId(),
                change.commitTime(),
                change.endsTransaction(),
                change instanceof RowChange row
                        ? exact(Arrays.asList(row.before(), row.after(), row.oldKey()))
                        : ((TableEvent) change).previousSchema());
    }

    /** Something that is equal only for equal values of one class, which arrays and bytes are not by themselves. */
    private static Object exact(Object value) {
        if (value instanceof Row row) {
            return IntStream.range(0, row.schema().columns().size())
                    .mapToObj(i -> row.isAbsent(i) ? Row.ABSENT : exact(row.get(i)))
                    .toList();
        } else if (value instanceof ArrayValue array) {
            return List.of(array.toString(), array.lowerBounds(), exact(array.elements()));
        } else if (value instanceof List<?> list) {
            return list.stream().map(RecordingRoundTripTest::exact).toList();
        }
        return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
    }

    @Test
    void aDroppedTableIsFollowedAndPlayedAsDropped(@CdcDatabase(POSTGRESQL) TestDatabase shop) throws IOException {
        shop.execute(
                "CREATE TABLE t_gone (id int PRIMARY KEY); CREATE TABLE t_kept (id int PRIMARY KEY); INSERT INTO t_gone VALUES (1)");
        Pipeline pipeline =
                recorded.start(PostgresSource.builder(shop.url()).tables("t_*").build());
        try (pipeline) {
            shop.execute("DROP TABLE t_gone");
            recorded.awaitRows("t_gone", List.of());
            shop.execute("INSERT INTO t_kept VALUES (2)");
            recorded.awaitRows("t_kept", List.of(2));
        }
        recorded.saveTo(folder.resolve("dropped.cdc"));
        RecordingSink played = RecordingSink.create();
        Playback.of(folder.resolve("dropped.cdc")).deliverTo(played);

        assertThat(operationsByTable(played)).isEqualTo(operationsByTable(recorded));
        assertThat(logged(played)).isEqualTo(logged(recorded));
        assertThat(played.changes())
                .filteredOn(change -> change instanceof TableEvent event && event.dropsTable())
                .map(change -> change.table().name())
                .containsExactly("t_gone");
    }

    private static Map<TableId, List<Operation>> operationsByTable(RecordingSink sink) {
        return sink.changes().stream()
                .collect(Collectors.groupingBy(
                        Change::table, Collectors.mapping(Change::operation, Collectors.toList())));
    }
}
