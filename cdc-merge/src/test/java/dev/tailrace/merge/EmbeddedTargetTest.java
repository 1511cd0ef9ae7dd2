package dev.tailrace.merge;

import static dev.tailrace.merge.Feed.DOCS;
import static dev.tailrace.merge.Feed.TALLY;
import static dev.tailrace.merge.Feed.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Batch;
import dev.tailrace.Checkpoint;
import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.RetryableException;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.merge.Warehouse.Engine;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.sqlite.ProgressHandler;

/** Files, locks, settings and plans on SQLite and H2. */
class EmbeddedTargetTest extends SinkFixture {
    private static final TableSchema LONGER = Feed.table(
            "docs",
            List.of("id"),
            Column.of("id", Feed.INT),
            Column.of("rev", Feed.INT),
            Column.of("body", Feed.TEXT),
            Column.of("more", Feed.INT));

    private static final TableSchema NOTES = Feed.table("notes", List.of("id"), Column.of("id", Feed.INT));

    /** Sees each statement that has no parameters, before it runs. */
    @FunctionalInterface
    private interface Listener {
        void before(Connection connection, String sql) throws Exception;
    }

    /** A copy of the open files is what a kill would leave. */
    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "H2"})
    void aBatchIsInTheFileWhenWriteReturns(Engine engine, @TempDir Path copy) throws Exception {
        start(engine, DOCS);
        feed.snapshot(DOCS, row(1, 1, "a"));
        deliver();
        feed.transaction().update(DOCS, null, row(1, 2));
        deliver();
        copyFilesTo(copy);

        assertThat(checkpointIn(copy)).isEqualTo(feed.state().format());
    }

    /** A kill soon after that thread has written can leave the file torn or unreadable. */
    @Test
    void h2HasNoBackgroundWriterDuringABatchEvenIfAnotherConnectionStartedOne() throws SQLException {
        warehouse = Warehouse.inFile(Engine.H2, "");
        Set<Boolean> seen = new HashSet<>();
        restart(
                listening((connection, sql) -> {
                    if (sql.contains("\"SHOP\"") || sql.contains("_CDC_TAILRACE")) {
                        seen.add(hasBackgroundWriter());
                    }
                }),
                DOCS);
        feed.snapshot(DOCS, row(1, 1, "a"));
        deliver();
        warehouse.execute("SET WRITE_DELAY 500");
        assertThat(hasBackgroundWriter()).isTrue();
        feed.transaction().update(DOCS, null, row(1, 2));
        deliver();

        assertThat(seen).containsExactly(false);
    }

    private boolean hasBackgroundWriter() {
        String folder = warehouse.folder().getFileName().toString();
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .anyMatch(name -> name.contains("background writer") && name.contains(folder));
    }

    /** H2 writes part of a batch to the file when the batch is large, or when another session commits. */
    @Test
    void anH2FileWithHalfABatchOpensAtTheBatchBefore(@TempDir Path copy) throws Exception {
        warehouse = Warehouse.inFile(Engine.H2, "");
        Set<String> merged = new HashSet<>();
        restart(
                listening((connection, sql) -> {
                    if (sql.startsWith("MERGE INTO \"SHOP\"")) {
                        merged.add(sql.split("\\s", 4)[2]);
                    } else if (merged.size() == 2 && sql.startsWith("DELETE FROM _cdc_stage")) {
                        merged.clear();
                        Sql.execute(connection, "CHECKPOINT");
                        copyFilesTo(copy);
                    }
                }),
                DOCS,
                NOTES);
        feed.snapshot(DOCS, row(0, 0, "a")).snapshot(NOTES, row(0));
        deliver();
        String before = feed.state().format();
        feed.transaction();
        for (int id = 1; id <= 300; id++) {
            feed.insert(DOCS, id, 0, "a").insert(NOTES, id);
        }
        merged.clear();
        deliver();

        assertThat(checkpointIn(copy)).isEqualTo(before);
        try (Connection crashed = DriverManager.getConnection(Warehouse.fileUrl(Engine.H2, copy))) {
            String ids = "SELECT id FROM shop.docs UNION ALL SELECT id FROM shop.notes";
            assertThat(Sql.list(crashed, ids, row -> row.getInt(1))).containsExactly(0, 0);
        }
    }

    /** H2 opens a damaged file without the tables that it cannot read. */
    @ParameterizedTest
    @ValueSource(strings = {"_cdc_pipelines", "_cdc_tables"})
    void aBookkeepingThatLostATableStopsTheStart(String table) throws SQLException {
        start(Engine.H2, DOCS);
        warehouse.execute("DROP TABLE _cdc_tailrace." + table);

        assertThatThrownBy(() -> restart(DOCS))
                .isExactlyInstanceOf(TailraceException.class)
                .hasMessageContainingAll(table, "\nFix: restore");
    }

    private void copyFilesTo(Path copy) throws IOException {
        try (Stream<Path> files = Files.list(warehouse.folder())) {
            for (Path file : files.toList()) {
                Files.copy(file, copy.resolve(file.getFileName()), StandardCopyOption.REPLACE_EXISTING);
            }
        }
    }

    private String checkpointIn(Path copy) {
        String url = Warehouse.fileUrl(warehouse.engine(), copy);
        return MergeSink.into(Warehouse.dataSource(() -> DriverManager.getConnection(url)))
                .loadCheckpoint("shop")
                .orElseThrow()
                .format();
    }

    @Test
    void sqliteSyncsAndJournalsWhateverTheUrlSays() throws SQLException {
        warehouse = Warehouse.inFile(Engine.SQLITE, "?synchronous=OFF&journal_mode=OFF&transaction_mode=IMMEDIATE");
        Set<String> seen = new HashSet<>();
        restart(
                listening((connection, sql) -> {
                    if (sql.startsWith("INSERT")) {
                        seen.add(Sql.one(
                                connection,
                                "SELECT * FROM pragma_synchronous, pragma_journal_mode",
                                row -> row.getString(1) + " " + row.getString(2)));
                    }
                }),
                DOCS);
        feed.snapshot(DOCS, row(1, 1, "a"));
        deliver();

        assertThat(seen).containsExactly("3 delete");
        warehouse.execute("CREATE TABLE no_lock_is_held_between_batches (n)");
    }

    @ParameterizedTest
    @CsvSource({"SQLITE, ?busy_timeout=1", "H2, ;LOCK_TIMEOUT=1"})
    void anotherWritersLockIsPassing(Engine engine, String options) throws SQLException {
        warehouse = Warehouse.inFile(engine, options);
        restart(DOCS);
        feed.snapshot(DOCS, row(1, 1, "a"));
        deliver();
        Batch batch = feed.transaction().update(DOCS, null, row(1, 2)).take();
        warehouse.execute("BEGIN; UPDATE shop.docs SET body = 'theirs'");

        assertThatThrownBy(() -> sink.write(batch)).isInstanceOf(RetryableException.class);

        warehouse.execute("ROLLBACK");
        sink.write(batch);
        assertThat(warehouse.rows(DOCS)).containsExactly("1|2|a");
    }

    @Test
    void aLockedSqliteFileIsPassingAtTheStart() throws SQLException {
        warehouse = Warehouse.inFile(Engine.SQLITE, "?busy_timeout=1");
        warehouse.execute("CREATE TABLE theirs (n); BEGIN EXCLUSIVE");

        assertThatThrownBy(() -> restart(DOCS))
                .isInstanceOf(RetryableException.class)
                .hasMessageContaining("other program's transaction");
    }

    /** SQLite rolls back by itself here, which its driver does not notice. */
    @Test
    void aBatchIsStillOneTransactionAfterSqliteEndedOne() throws SQLException {
        start(Engine.SQLITE, DOCS, TALLY);
        feed.snapshot(DOCS).snapshot(TALLY);
        deliver();
        warehouse.execute("CREATE TRIGGER no BEFORE INSERT ON tally BEGIN SELECT raise(ROLLBACK, 'no'); END");
        Batch batch =
                feed.transaction().insert(DOCS, 1, 1, "a").insert(TALLY, "a", 1).take();

        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> sink.write(batch)).isInstanceOf(TailraceException.class);
            assertThat(warehouse.rows(DOCS)).isEmpty();
        }
    }

    @Test
    void aRetypedSqliteTableKeepsWhatRefersToIt() throws SQLException {
        TableSchema retyped = Feed.table("docs", List.of("id"), Column.of("id", Feed.INT), Column.of("rev", Feed.TEXT));
        start(Engine.SQLITE, DOCS);
        feed.snapshot(DOCS, row(1, 1, "a"));
        deliver();
        warehouse.execute("CREATE VIEW mine AS SELECT rev FROM docs;"
                + " CREATE TABLE notes (doc REFERENCES docs ON DELETE CASCADE); INSERT INTO notes VALUES (1)");
        feed.snapshot(retyped, row(1, "01"));
        deliver();

        assertThat(warehouse.query("SELECT * FROM mine, notes")).containsExactly("01|1");
    }

    @Test
    void anH2TableKeepsItsRowsWhereverItsAlteringIsCutShort() throws SQLException {
        TableSchema wider = Feed.table(
                "docs",
                List.of("id"),
                Column.of("id", Feed.INT),
                Column.of("rev", ColumnType.of(ColumnType.Kind.BIGINT, "bigint")),
                Column.of("body", Feed.TEXT));
        warehouse = Warehouse.of(Engine.H2);
        AtomicInteger left = new AtomicInteger();
        int cuts = 0;
        while (left.get() <= 0) {
            warehouse.empty();
            Feed source = new Feed();
            sink = source.start(
                    listening((connection, sql) -> {
                        if (sql.matches("(?s).*(_CDC_COPY_|_CDC_HEIR_|TABLE \"SHOP\").*")
                                && left.decrementAndGet() == 0) {
                            connection.close();
                        }
                    }),
                    DOCS,
                    TALLY);
            sink.write(source.snapshot(DOCS, row(1, 1, "a")).snapshot(TALLY).take());
            int from = source.size();
            Batch batch = source.transaction()
                    .insert(TALLY, "a", 1)
                    .reshape(wider)
                    .insert(wider, 2, 1L, "b")
                    .take();
            left.set(++cuts);
            try {
                sink.write(batch);
            } catch (RetryableException cut) {
                sink.close();
                sink = source.start(
                        MergeSink.into(warehouse.dataSource()), DOCS, TALLY); // takes over the dead session's lock
                assertThat(source.state().tables()).as("cut %d", cuts).hasSize(2);
                assertThat(warehouse.rows(TALLY)).isEmpty();
                sink.write(source.slice(from, source.size()));
            }
            sink.close();
            assertThat(warehouse.rows(wider)).as("cut %d", cuts).containsExactly("1|1|a", "2|1|b");
            assertThat(warehouse.tables()).noneMatch(name -> name.matches("_cdc_(copy|heir).*"));
        }
        assertThat(cuts).isGreaterThan(6);
    }

    @ParameterizedTest
    @CsvSource({
        "SQLITE, '(id INT COLLATE NOCASE PRIMARY KEY)', collation",
                "SQLITE, '(id INTEGER PRIMARY KEY) WITHOUT ROWID', WITHOUT ROWID",
        "SQLITE, '(id INTEGER PRIMARY KEY, body STRING)', body is STRING",
                "H2, '(id INTEGER PRIMARY KEY, body VARCHAR_IGNORECASE)', VARCHAR_IGNORECASE",
        "H2, '(\"id\" INTEGER PRIMARY KEY)', unquoted"
    })
    void aTableThatWouldBendValuesIsNotAdopted(Engine engine, String definition, String words) throws SQLException {
        warehouse = Warehouse.of(engine);
        warehouse.execute("CREATE SCHEMA shop; CREATE TABLE shop.docs " + definition);

        assertThatThrownBy(() -> restart(
                        MergeSink.builder(warehouse.dataSource()).adopt("docs").build(), DOCS))
                .hasMessageContainingAll("cannot be adopted", words);
    }

    @Test
    void aSecondWriterWaitsWhileH2CommitsDdl() throws Exception {
        warehouse = Warehouse.of(Engine.H2);
        CountDownLatch waitingOrDone = new CountDownLatch(2);
        MergeSink second = listening((connection, sql) -> {
            if (sql.contains("SESSIONS")) {
                waitingOrDone.countDown();
            }
        });
        AtomicReference<CompletableFuture<Checkpoint>> seen = new AtomicReference<>();
        restart(
                listening((connection, sql) -> {
                    if (sql.startsWith("ALTER")) {
                        seen.set(CompletableFuture.supplyAsync(
                                () -> second.loadCheckpoint("shop").orElseThrow(), work -> new Thread(work).start()));
                        seen.set(seen.get().whenComplete((checkpoint, failure) -> waitingOrDone.countDown()));
                        waitingOrDone.await();
                    }
                }),
                DOCS);
        feed.snapshot(DOCS, row(1, 1, "a"));
        deliver();
        feed.transaction().reshape(LONGER);
        deliver();

        assertThat(seen.get().get().format()).isEqualTo(feed.state().format());
    }

    @Test
    void aNewLeaderEndsTheH2SessionThatHoldsTheLock() throws SQLException {
        warehouse = Warehouse.of(Engine.H2);
        restart(
                listening((connection, sql) -> {
                    if (sql.startsWith("MERGE INTO \"SHOP\"")) {
                        MergeSink.into(warehouse.dataSource()).evictEarlierWriter("shop");
                    }
                }),
                DOCS);
        feed.snapshot(DOCS, row(1, 1, "a"));

        assertThatThrownBy(this::deliver).isInstanceOf(RetryableException.class);
        assertThat(warehouse.rows(DOCS)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "H2, ;MODE=Oracle, Oracle mode",
        "H2, ;IGNORECASE=TRUE, SET IGNORECASE FALSE",
        "H2, ;MODE=MSSQLServer, MSSQLServer mode",
        "H2, ;COLLATION=ENGLISH STRENGTH PRIMARY, collation is ENGLISH",
        "SQLITE, ?encoding=UTF16LE, UTF-16"
    })
    void aDatabaseThatWouldBendValuesIsRefused(Engine engine, String options, String words) throws SQLException {
        warehouse = Warehouse.inFile(engine, options);

        assertThatThrownBy(() -> restart(DOCS))
                .isExactlyInstanceOf(TailraceException.class)
                .hasMessageContainingAll(words, "\nFix:");
    }

    @Test
    void anH2UserWhoCannotSyncIsRefused() throws SQLException {
        warehouse = Warehouse.inFile(Engine.H2, "");
        warehouse.execute("CREATE USER plain PASSWORD 'x'; GRANT ALTER ANY SCHEMA TO plain");
        String url = Warehouse.fileUrl(Engine.H2, warehouse.folder());

        assertThatThrownBy(() -> restart(
                        MergeSink.into(Warehouse.dataSource(() -> DriverManager.getConnection(url, "plain", "x"))),
                        DOCS))
                .hasMessageContainingAll("no admin", "\nFix:");
    }

    @ParameterizedTest
    @EnumSource(names = {"SQLITE", "H2"})
    void namesInOneCaseNeedNoQuotesAndTwinsAreRefused(Engine engine) throws SQLException {
        TableSchema table = Feed.table(
                "ITEMS",
                List.of("ID"),
                Column.of("ID", Feed.INT),
                Column.of("note", Feed.TEXT),
                Column.of("Mixed", Feed.TEXT));
        start(engine, table);
        feed.snapshot(table, row(1, "a", "b"));
        deliver();

        assertThat(warehouse.query("SELECT id, note, \"Mixed\" FROM shop.items"))
                .containsExactly("1|a|b");
        assertThat(stored().tables()).containsExactly(table.table());
        assertThatThrownBy(() -> restart(table, Feed.table("items", List.of()))).hasMessageContaining("only in case");
    }

    @Test
    void namesThatAnEngineKeepsForItselfAreRefused() throws SQLException {
        warehouse = Warehouse.of(Engine.SQLITE);
        assertThatThrownBy(() -> restart(Feed.table("SQLite_x", List.of())))
                .hasMessageContaining("begins with sqlite_");
        assertThatThrownBy(() -> restart(Feed.table("t", List.of(), Column.of("False", Feed.INT))))
                .hasMessageContaining("truth value");
        closeAll();
        warehouse = Warehouse.of(Engine.H2);
        assertThatThrownBy(() -> restart(Feed.table("x".repeat(257), List.of())))
                .hasMessageContaining("256 characters");
    }

    /** The work is SQLite's count of its instructions, and H2's of the rows that each statement scans. */
    @ParameterizedTest
    @MethodSource("eachMode")
    void aBatchCostsNoMoreInALargerTable(Engine engine, TableMode mode) throws SQLException {
        TableSchema named = Feed.table(
                "named",
                List.of("k", "n"),
                Column.of("k", Feed.TEXT),
                Column.of("n", Feed.INT),
                Column.of("body", Feed.TEXT));
        warehouse = Warehouse.of(engine);
        AtomicLong work = new AtomicLong();
        AtomicBoolean counting = new AtomicBoolean();
        restart(
                listening(
                        (connection, sql) -> {
                            if (counting.get()) {
                                count(connection, sql, work);
                            }
                        },
                        mode),
                DOCS,
                TALLY,
                named);
        feed.snapshot(DOCS).snapshot(TALLY).snapshot(named);

        List<Long> costs = new ArrayList<>();
        for (int[] range : new int[][] {{0, 300}, {300, 6000}}) {
            feed.transaction();
            for (int id = range[0]; id < range[1]; id++) {
                feed.insert(DOCS, id, 0, "a").insert(TALLY, "a", id).insert(named, "k", id, "a");
                // H2 reads all rows that equal a deleted one.
                feed.insert(TALLY, "common", engine == Engine.H2 ? range[0] + (id - range[0]) / 300 : range[0]);
            }

            deliver();
            warehouse.execute("ANALYZE");
            feed.transaction();
            for (int id = range[0]; id < range[0] + 10; id++) {
                feed.update(DOCS, null, row(id, 1))
                        .delete(DOCS, id + 100)
                        .update(named, row("k", id), row("moved", id));
                feed.delete(TALLY, "a", id).delete(TALLY, "common", range[0]).insert(TALLY, "b", id);
            }
            counting.set(true);
            work.set(0);
            deliver();
            costs.add(work.get());
            counting.set(false);
        }

        assertThat(costs.get(1)).isPositive().isLessThan(costs.get(0) * 3 / 2);
    }

    static Stream<Object[]> eachMode() {
        return Stream.of(Engine.SQLITE, Engine.H2)
                .flatMap(engine -> Stream.of(TableMode.values()).map(mode -> row(engine, mode)));
    }

    private void count(Connection connection, String sql, AtomicLong work) throws SQLException {
        if (warehouse.engine() == Engine.SQLITE) {
            ProgressHandler.setHandler(connection, 10, new ProgressHandler() {
                @Override
                protected int progress() {
                    work.incrementAndGet();
                    return 0;
                }
            });
        } else if (sql.contains("\"SHOP\".")) {
            Savepoint before = connection.setSavepoint();
            String plan = Sql.one(connection, "EXPLAIN ANALYZE " + sql, row -> row.getString(1));
            connection.rollback(before);
            assertThat(plan).doesNotContainPattern("SHOP\\.\\w+\\.tableScan");
            Pattern.compile("scanCount: (\\d+)")
                    .matcher(plan)
                    .results()
                    .forEach(found -> work.addAndGet(Long.parseLong(found.group(1))));
        }
    }

    private MergeSink listening(Listener listener) {
        return listening(listener, TableMode.SOFT_DELETE);
    }

    private MergeSink listening(Listener listener, TableMode mode) {
        DataSource real = warehouse.dataSource();
        return MergeSink.builder(Warehouse.dataSource(() -> {
                    Connection connection = real.getConnection();
                    return (Connection) spy(Connection.class, connection, connection, listener);
                }))
                .mode(mode)
                .build();
    }

    private static Object spy(Class<?> type, Object real, Connection connection, Listener listener) {
        return Proxy.newProxyInstance(
                Warehouse.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
                    if (method.getName().startsWith("execute")) {
                        listener.before(connection, (String) args[0]);
                    }
                    try {
                        Object result = method.invoke(real, args);
                        return method.getName().equals("createStatement")
                                ? spy(Statement.class, result, connection, listener)
                                : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }
}
