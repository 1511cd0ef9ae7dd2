package dev.tailrace.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.CheckpointStore;
import dev.tailrace.Operation;
import dev.tailrace.Pipeline;
import dev.tailrace.RowChange;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.testkit.PostgresServer;
import dev.tailrace.testkit.RecordingSink;
import dev.tailrace.testkit.TestDatabase;
import dev.tailrace.testkit.internal.conformance.Follower;
import dev.tailrace.testkit.internal.conformance.RacingSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A transaction that the log gives while its commit still waits for a standby. */
class InvisibleCommitTest {
    private static PostgresServer server;
    private final TestDatabase database = server.createDatabase();

    @BeforeAll
    static void startServer() {
        server = PostgresServer.builder()
                .setting("synchronous_standby_names", "absent")
                .setting("synchronous_commit", "local")
                .start();
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    private Pipeline start(PostgresSource.Builder source, RecordingSink sink) throws InterruptedException {
        Pipeline pipeline = Pipeline.builder("p")
                .source(source.tables("t").build())
                .checkpoints(CheckpointStore.inMemory())
                .sink(sink)
                .start();
        assertThat(pipeline.awaitCaughtUp(Follower.PATIENCE)).isTrue();
        return pipeline;
    }

    /** Lets the commit become visible only once the reader has asked the catalog about it. */
    private void commitSlowly(String sql) {
        CompletableFuture<Void> commit = CompletableFuture.runAsync(
                () -> database.execute("SET synchronous_commit = on; " + sql), task -> new Thread(task).start());
        try {
            Follower.await("the reader waits", () -> !database.query("""
                    SELECT FROM pg_stat_activity
                    WHERE datname = current_database() AND query LIKE '%pg_snapshot_xip%' AND pid <> pg_backend_pid()
                    """).isEmpty());
        } finally {
            Follower.await("the commit returns", () -> {
                database.execute("SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'");
                return commit.isDone();
            });
        }
        commit.join();
    }

    @Test
    void theRowsOfAPartitionThatItMadeAreDelivered() throws Exception {
        database.execute("CREATE TABLE t (id int PRIMARY KEY) PARTITION BY RANGE (id)");
        RecordingSink sink = RecordingSink.create();
        try (Pipeline unused = start(PostgresSource.builder(database.url()), sink)) {
            commitSlowly("CREATE TABLE t2 PARTITION OF t FOR VALUES FROM (20) TO (30); INSERT INTO t VALUES (21)");
            Follower.await(
                    "the insert",
                    () -> sink.changes().stream().anyMatch(change -> change.operation() == Operation.INSERT));
        }
    }

    @Test
    void anExcludedColumnThatItRenamedStaysHidden() throws Exception {
        database.execute("CREATE TABLE t (id int PRIMARY KEY, secret text)");
        RecordingSink sink = RecordingSink.create();
        try (Pipeline pipeline = start(PostgresSource.builder(database.url()).excludeColumns("t.secret"), sink)) {
            commitSlowly("ALTER TABLE t RENAME secret TO plain; INSERT INTO t VALUES (1, 'hush')");
            assertThatThrownBy(pipeline::await).hasMessageContaining("plain");
        }
        assertThat(sink.changes()).noneMatch(RowChange.class::isInstance);
    }

    /** Commits, and stays hidden until {@link #reveal}. */
    private void commitHidden(String sql) {
        new Thread(() -> database.execute("SET synchronous_commit = on; " + sql)).start();
        Follower.await("the commit waits", () -> anySession("wait_event = 'SyncRep'"));
    }

    private void reveal() {
        database.execute("SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'");
    }

    private boolean anySession(String condition) {
        return !database.query("SELECT FROM pg_stat_activity WHERE datname = current_database() AND " + condition)
                .isEmpty();
    }

    /** A chunk that does not wait asks once, and so is seldom seen asking twice. */
    private void awaitPolling(BooleanSupplier orElse) {
        Set<List<String>> polls = new HashSet<>();
        Follower.await("a chunk waits", () -> {
            polls.addAll(
                    database.query(
                            "SELECT query_start FROM pg_stat_activity WHERE datname = current_database() AND query = 'SELECT pg_current_snapshot()'"));
            return polls.size() > 5 || orElse.getAsBoolean();
        });
    }

    @Test
    void aChunkDoesNotUndoItThoughLaterCommitsShowAndAnotherWriterStaysOpen() throws Exception {
        database.execute(
                "CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t SELECT g, 0 FROM generate_series(1, 60) g; CREATE TABLE other (n int)");
        CompletableFuture<Void> delivered = new CompletableFuture<>();
        Follower follower = Chunks.inTens(
                database,
                new RacingSource(PostgresSource.builder(database.url())
                                .tables("t")
                                .build())
                        .before(2, delivered::join));
        try (Connection unrelated = database.connect();
                Pipeline pipeline = follower.builder().start()) {
            try {
                Follower.await("a chunk", () -> Chunks.count(follower, Operation.READ) == 10);
                Sql.execute(unrelated, "BEGIN; INSERT INTO other VALUES (1)");
                commitHidden("DELETE FROM t WHERE id = 55; UPDATE t SET n = 1 WHERE id = 56");
                database.execute("UPDATE t SET n = 1 WHERE id = 1");
                Follower.await("the log gives both", () -> Chunks.count(follower, Operation.UPDATE) == 2);
                delivered.complete(null);
                awaitPolling(() -> Chunks.count(follower, Operation.SWEEP) > 0);
            } finally {
                delivered.complete(null);
                reveal();
            }
            Follower.awaitCaughtUp(pipeline);
        }
        follower.assertEqualTo("t");
    }

    /** A slot waits twice for open writers, and not for a transaction that begins and commits during the second wait. */
    @Test
    void aChunkWaitsForOneThatLiesBeforeTheSlotAndIsNeverDelivered() throws Exception {
        database.execute("CREATE TABLE t (id int PRIMARY KEY)");
        try (Connection first = database.connect();
                Connection second = database.connect()) {
            Sql.execute(first, "BEGIN; INSERT INTO t VALUES (1)");
            Future<Chunks> starting = Chunks.inBackground(
                    () -> new Chunks(PostgresSource.builder(database.url()).tables("t")));
            awaitSlotBehind(first);
            Sql.execute(second, "BEGIN; INSERT INTO t VALUES (2)");
            Sql.execute(first, "COMMIT");
            awaitSlotBehind(second);
            commitHidden("INSERT INTO t VALUES (3)");
            Sql.execute(second, "COMMIT");
            try (Chunks chunks = starting.get()) {
                Future<List<ArrayRow>> read = Chunks.inBackground(() -> chunks.read(null, null));
                awaitPolling(read::isDone);
                reveal();

                assertThat(read.get()).hasSize(3);
            }
        } finally {
            reveal();
        }
    }

    private void awaitSlotBehind(Connection writer) throws SQLException {
        int pid = Sql.one(writer, "SELECT pg_backend_pid()", row -> row.getInt(1));
        Follower.await(
                "the slot waits",
                () -> anySession("backend_type = 'walsender' AND " + pid + " = ANY (pg_blocking_pids(pid))"));
    }
}
