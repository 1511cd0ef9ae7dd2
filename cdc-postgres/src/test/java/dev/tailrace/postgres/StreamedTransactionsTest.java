package dev.tailrace.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Change;
import dev.tailrace.Pipeline;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.PipelineListener;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.postgres.internal.replication.OwnNames;
import dev.tailrace.testkit.internal.conformance.Follower;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The server here streams from 64 kB on, which is some 500 small rows. */
class StreamedTransactionsTest {
    @RegisterExtension
    final SharedServer pg = new SharedServer();

    private Follower streamed;

    @BeforeEach
    void startFollowing() {
        pg.execute("ALTER DATABASE " + pg.database().name() + " SET logical_decoding_work_mem = '64kB'");
        for (String table : List.of("t", "t0", "t1", "t2")) {
            pg.execute("CREATE TABLE %1$s (id int PRIMARY KEY, v text); ALTER TABLE %1$s ALTER v SET STORAGE EXTERNAL"
                    .formatted(table));
        }
        streamed = follower(true);
    }

    @Test
    void theServerStreamsInsteadOfSpillingAndTheKeysAreTheSame() throws Exception {
        Follower plain = follower(false);
        pg.execute(rows(1, 3000));

        List<Change> changes = streamed.sync();
        plain.sync();

        assertThat(changes)
                .map(Change::txSeq)
                .isEqualTo(LongStream.rangeClosed(1, 3000).mapToObj(n -> 3 * n).toList());
        assertThat(logged(streamed)).isEqualTo(logged(plain));
        awaitSlotStatistics(streamed, "stream_count > 3 AND spill_count = 0");
        awaitSlotStatistics(plain, "stream_count = 0 AND spill_count > 3");
    }

    @Test
    void concurrentTransactionsWithRollbacksAndRestartsGiveTheSameChangesEitherWay() throws Exception {
        Follower plain = follower(false);
        Random random = new Random(Long.getLong("seed", 1));
        try (Connection a = open();
                Connection b = open();
                Connection c = open()) {
            List<Connection> sessions = List.of(a, b, c);
            int[] savepoints = new int[sessions.size()];
            for (int run = 0, id = 0; run < 4; run++) {
                try (Pipeline pipeline = streamed.builder().start()) {
                    for (int step = 0; step < 50; step++, id += 1000) {
                        int session = random.nextInt(sessions.size());
                        Sql.execute(sessions.get(session), randomStep(random, session, savepoints, id));
                    }
                    Follower.awaitCaughtUp(pipeline);
                    awaitSent();
                }
            }
            for (Connection session : sessions) {
                Sql.execute(session, "COMMIT");
            }
        }
        streamed.sync();
        plain.sync();

        assertThat(logged(streamed)).hasSizeGreaterThan(2000).isEqualTo(logged(plain));
        List.of("t", "t0", "t1", "t2").forEach(streamed::assertEqualTo);
        awaitSlotStatistics(streamed, "stream_txns > 3");
    }

    /** Each session has its own table, and its own rows in the shared one, so none waits for another. */
    private static String randomStep(Random random, int session, int[] savepoints, int id) {
        String own = "t" + session;
        int kind = random.nextInt(16);
        if (kind < 3) {
            return "SAVEPOINT s" + savepoints[session]++;
        } else if (kind < 6 && savepoints[session] > 0) {
            savepoints[session] = random.nextInt(savepoints[session]);
            return ((kind == 3 ? "" : "ROLLBACK TO s%1$d; ") + "RELEASE s%1$d").formatted(savepoints[session]);
        } else if (kind == 6) {
            savepoints[session] = 0;
            return random.nextInt(3) == 0 ? "ROLLBACK; BEGIN" : "COMMIT; BEGIN";
        }
        return switch (kind) {
            case 7 -> "TRUNCATE " + own;
            case 8 -> "INSERT INTO %s VALUES (%d, repeat('x', 90000))".formatted(own, id + 999);
            case 9 -> "UPDATE %s SET id = -id - 1 WHERE id %% 3 = 0".formatted(own);
            case 10 -> "DELETE FROM %s WHERE id %% 5 = 1".formatted(own);
            case 11, 12 ->
                "INSERT INTO %s SELECT g, 'new' FROM generate_series(1, 300) g ON CONFLICT (id) DO UPDATE SET v = 'again'"
                        .formatted(own);
            default -> rows(id, id + random.nextInt(700));
        };
    }

    /** After a restart the server spills up to the resume point. It then omits the abort of what it streams from there. */
    @Test
    void aRollbackThatTheServerDoesNotReportIsLeftOut() throws Exception {
        try (Connection session = open()) {
            Sql.execute(session, "SAVEPOINT a;" + rows(1, 5000) + "SAVEPOINT b");
            streamed.sync();
            try (Pipeline pipeline = streamed.builder().start()) {
                Follower.awaitCaughtUp(pipeline);
                Sql.execute(session, "INSERT INTO t0 SELECT generate_series(1, 600)");
                awaitSent();
                Sql.execute(session, "ROLLBACK TO a;" + rows(7, 7) + "COMMIT");
                awaitEnd(streamed);
            }
        }
        assertThat(Follower.rows(streamed.changes()))
                .map(row -> row.txSeq() + " " + row.after())
                .containsExactly("3 {id=7, v=x}");
    }

    @Test
    void aShapeThatWasRolledBackIsNeverSeenAndOneThatCommitsIs() throws Exception {
        Follower plain = follower(false);
        try (Connection session = open();
                Pipeline pipeline = streamed.builder().start()) {
            Follower.awaitCaughtUp(pipeline);
            String unsafe =
                    "ALTER TABLE t RENAME v TO w; ALTER TABLE t RENAME TO u; INSERT INTO u SELECT generate_series(-999, -1);";
            Sql.execute(session, unsafe);
            awaitSent();
            Sql.execute(session, "ROLLBACK;" + rows(1, 1) + "COMMIT; BEGIN;" + rows(2, 2) + "SAVEPOINT a;" + unsafe);
            awaitSent();
            Sql.execute(
                    session,
                    "ROLLBACK TO a;" + rows(3, 999) + "COMMIT; BEGIN;" + rows(3000, 3999) + "ALTER TABLE t ADD n int;"
                            + rows(1000, 1999) + "COMMIT;" + rows(2000, 2000));
            awaitSent();
        }
        streamed.sync();
        plain.sync();

        assertThat(logged(streamed))
                .isEqualTo(logged(plain))
                .filteredOn(line -> line.contains("SCHEMA"))
                .hasSize(1);
        streamed.assertEqualTo("t");
    }

    /** The server fails on this with "could not map filenode", but only when it streams. */
    @Test
    void whatTheServerCannotStreamIsReadAgainWithoutStreaming() throws Exception {
        Follower plain = follower(false);
        pg.execute("BEGIN; SAVEPOINT a; TRUNCATE t;" + rows(-999, -1) + "ROLLBACK TO a;" + rows(1, 999) + "TRUNCATE t;"
                + rows(1000, 1999) + "COMMIT");

        syncWithoutRetry(streamed, builder -> builder);
        plain.sync();
        assertThat(logged(streamed)).hasSize(2000).isEqualTo(logged(plain));

        pg.execute("SELECT pg_stat_reset_replication_slot('" + slotOf(streamed) + "');" + rows(2000, 5000));
        streamed.sync();
        awaitSlotStatistics(streamed, "stream_bytes > 300000");
    }

    @Test
    void aStreamWithNothingLeftInItDeliversNothing() throws Exception {
        pg.execute("CREATE TABLE other AS SELECT generate_series(1, 2000) n; INSERT INTO other SELECT * FROM other");
        pg.execute("BEGIN; SAVEPOINT a;" + rows(1, 2000) + "ROLLBACK TO a; COMMIT");
        assertThat(streamed.sync()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTransactionThatWasCutGoesOnInTheOtherMode(boolean streamsFirst) throws Exception {
        pg.execute("BEGIN;" + rows(1, 100) + "SAVEPOINT a;" + rows(5000, 6000) + "ROLLBACK TO a; TRUNCATE t0;"
                + rows(101, 2000) + "COMMIT");
        cutShort(streamed.from(source(streamsFirst)));

        streamed.from(source(!streamsFirst)).sync();

        assertThat(Follower.rows(streamed.changes()))
                .map(row -> row.key().getInt("id"))
                .isEqualTo(IntStream.rangeClosed(1, 2000).boxed().toList());
    }

    /** The first reading has the rows of {@code late} too, since the small transaction has left the table cached as published. */
    @ParameterizedTest
    @ValueSource(ints = {300, 1000})
    void aCutTransactionThatTheServerNowSendsDifferentlyIsAStop(int lateRows) throws Exception {
        pg.execute("CREATE TABLE late (id int PRIMARY KEY); CREATE PUBLICATION p FOR TABLE t");
        Follower follower = new Follower(
                pg.database(),
                PostgresSource.builder(pg.database().url())
                        .tables("t")
                        .publication("p")
                        .transactionStreaming(false)
                        .build());
        follower.sync();
        try (Connection session = open()) {
            Sql.execute(session, "INSERT INTO late SELECT generate_series(1, " + lateRows + ");" + rows(1, 1500));
            pg.execute("ALTER PUBLICATION p ADD TABLE late");
            pg.execute("INSERT INTO late VALUES (0)");
            Sql.execute(session, "COMMIT");
        }
        cutShort(follower);

        follower.assertStops("other changes", "resnapshot");

        follower.resnapshot();
        follower.sync();
        follower.assertEqualTo("t");
    }

    @Test
    void aPreparedTransactionComesOnlyAtItsCommitAlsoAfterARestart() throws Exception {
        Follower plain = follower(false);
        pg.execute("BEGIN;" + rows(1, 1500) + "SAVEPOINT a;" + rows(9000, 9999)
                + "ROLLBACK TO a; PREPARE TRANSACTION 'restarted'");
        pg.execute("BEGIN;" + rows(2000, 3500) + "PREPARE TRANSACTION 'lost'");
        assertThat(streamed.sync()).isEmpty();
        pg.execute("BEGIN;" + rows(4001, 5500) + "PREPARE TRANSACTION 'kept'");
        pg.execute("BEGIN;" + rows(6000, 7500) + "PREPARE TRANSACTION 'lost too'");
        pg.execute(rows(0, 0));
        for (String end : List.of(
                "ROLLBACK PREPARED 'lost'",
                "COMMIT PREPARED 'kept'",
                "ROLLBACK PREPARED 'lost too'",
                "COMMIT PREPARED 'restarted'")) {
            pg.execute(end);
        }

        assertThat(Follower.rows(streamed.sync()))
                .hasSize(3001)
                .filteredOn(Change::endsTransaction)
                .map(row -> row.key().getInt("id"))
                .containsExactly(0, 5500, 1500);
        plain.sync();
        assertThat(logged(streamed)).isEqualTo(logged(plain));
    }

    @Test
    void aSlotThatSendsPreparedTransactionsEarlyIsAStop() {
        pg.execute("CREATE PUBLICATION p FOR TABLE t");
        pg.execute("SELECT pg_create_logical_replication_slot('two_phase', 'pgoutput', false, true)");
        Follower follower = new Follower(
                pg.database(),
                PostgresSource.builder(pg.database().url())
                        .tables("t")
                        .publication("p")
                        .slot("two_phase")
                        .build());
        follower.sync();
        pg.execute("BEGIN;" + rows(1, 1) + "PREPARE TRANSACTION 'early'");
        try {
            if (pg.server().majorVersion() >= 15) {
                follower.assertStops("without two_phase");
            } else {
                follower.sync();
            }
            assertThat(Follower.rows(follower.changes())).isEmpty();
        } finally {
            pg.execute("ROLLBACK PREPARED 'early'");
        }
    }

    @Test
    void aSlowReplayKeepsAnsweringTheServerAndCanBeClosed() throws Exception {
        pg.execute(rows(1, 20_000));
        streamed.with(builder -> builder.batchSize(1).sink(batch -> {
            streamed.write(batch);
            Thread.sleep(5);
        }));
        try (Pipeline pipeline = streamed.builder().start()) {
            Follower.await("the replay", () -> !logged(streamed).isEmpty());
            String now = pg.database().queryValue("SELECT now()");
            awaitSender("reply_time > '" + now + "'");
            assertThat(pipeline.awaitCaughtUp(Duration.ZERO)).isFalse();
        }
        assertThat(logged(streamed)).hasSizeLessThan(20_000);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSpoolThatIsFullOrUnusableIsDoneWithoutAndIsNoFailure(boolean full, @TempDir Path folder) throws Exception {
        Follower plain = follower(false);
        try (Connection session = open()) {
            Sql.execute(session, rows(1, 600));
            pg.execute(rows(0, 0));
            Sql.execute(session, rows(601, 9000) + "COMMIT;" + rows(9001, 9001));
        }
        Path place = full ? folder : Files.createFile(folder.resolve("file"));

        syncWithoutRetry(
                streamed, builder -> builder.spoolMemory(1).spoolLimit(100_000).spoolFolder(place));
        plain.sync();

        assertThat(logged(streamed)).hasSize(9002).isEqualTo(logged(plain));
    }

    @Test
    void anEphemeralSourceDoesNotStreamUnlessAsked() throws Exception {
        PostgresSource source = PostgresSource.builder(pg.database().url())
                .tables("t")
                .ephemeral()
                .build();
        try (Pipeline pipeline =
                Pipeline.builder("cache").source(source).sink(batch -> {}).start()) {
            Follower.awaitCaughtUp(pipeline);
            pg.execute(rows(1, 3000));

            String statistics =
                    "pg_stat_replication_slots JOIN pg_replication_slots USING (slot_name) WHERE temporary AND database = current_database() AND ";
            awaitRow(statistics + "stream_count + spill_count > 0");
            assertThat(pg.database().query("SELECT 1 FROM " + statistics + "stream_count > 0"))
                    .isEmpty();
        }
    }

    @Test
    void anEphemeralSourceThatFailsToStreamHasAGapAndThenGoesWithout() throws Exception {
        AtomicInteger gaps = new AtomicInteger();
        AtomicInteger rows = new AtomicInteger();
        try (Pipeline pipeline = Pipeline.builder("cache")
                .source(PostgresSource.builder(pg.database().url())
                        .tables("t")
                        .ephemeral()
                        .transactionStreaming(true)
                        .build())
                .spoolMemory(1)
                .spoolLimit(1)
                .sink(batch -> rows.addAndGet(batch.rows().size()))
                .listener(new PipelineListener() {
                    @Override
                    public void onGap() {
                        gaps.incrementAndGet();
                    }
                })
                .start()) {
            Follower.awaitCaughtUp(pipeline);
            pg.execute(rows(1, 3000));
            Follower.await("the gap", () -> gaps.get() == 1);
            pg.execute(rows(3001, 6000));
            Follower.await("the rows", () -> rows.get() == 3000);
        }
        assertThat(gaps).hasValue(1);
    }

    private static void syncWithoutRetry(Follower follower, UnaryOperator<PipelineBuilder> options) {
        List<Exception> retries = new CopyOnWriteArrayList<>();
        follower.with(builder -> options.apply(builder).listener(new PipelineListener() {
                    @Override
                    public void onRetrying(TailraceException cause, Duration delay) {
                        retries.add(cause);
                    }
                }))
                .sync();
        assertThat(retries).isEmpty();
    }

    private PostgresSource source(boolean streaming) {
        return PostgresSource.builder(pg.database().url())
                .tables("t*")
                .transactionStreaming(streaming)
                .build();
    }

    private Follower follower(boolean streaming) {
        Follower follower = new Follower(pg.database(), source(streaming));
        follower.sync();
        return follower;
    }

    /** Fails the sink after some 500 rows. */
    private static void cutShort(Follower follower) {
        follower.with(builder -> builder.batchSize(100).sink(batch -> {
            if (Follower.rows(follower.changes()).size() > 500) {
                throw new TailraceException("Enough.");
            }
            follower.write(batch);
        }));
        assertThatThrownBy(follower::sync).hasMessage("Enough.");
        follower.with(builder -> builder);
    }

    private Connection open() throws SQLException {
        Connection session = pg.database().connect();
        Sql.execute(session, "BEGIN");
        return session;
    }

    private static String rows(int first, int last) {
        return "INSERT INTO t SELECT g, 'x' FROM generate_series(%d, %d) g;".formatted(first, last);
    }

    /** All that is known of each change that came from the log. */
    private static List<String> logged(Follower follower) {
        return follower.changes().stream()
                .filter(change -> change.transactionId() != null)
                .map(change -> List.of(
                                change.order(),
                                change.transactionId(),
                                change.commitTime(),
                                change.endsTransaction(),
                                Follower.brief(change))
                        .toString())
                .toList();
    }

    private static void awaitEnd(Follower follower) {
        Follower.await(
                "a commit", () -> Follower.rows(follower.changes()).stream().anyMatch(Change::endsTransaction));
    }

    /** Waits until the server has decoded all that open transactions have done so far. */
    private void awaitSent() {
        awaitSender(
                "sent_lsn >= '" + pg.database().queryValue("SELECT pg_logical_emit_message(true, 'test', '')") + "'");
    }

    private void awaitSender(String condition) {
        awaitRow(
                "pg_stat_replication JOIN pg_replication_slots ON pid = active_pid WHERE database = current_database() AND "
                        + condition);
    }

    private void awaitSlotStatistics(Follower follower, String condition) {

        awaitRow("pg_stat_replication_slots WHERE slot_name = '" + slotOf(follower) + "' AND " + condition);
    }

    private void awaitRow(String from) {
        Follower.await(from, () -> !pg.database().query("SELECT 1 FROM " + from).isEmpty());
    }

    private static String slotOf(Follower follower) {
        return OwnNames.of(Follower.NAME, follower.checkpoint().pipelineId());
    }
}
