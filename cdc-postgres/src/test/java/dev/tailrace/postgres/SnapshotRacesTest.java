package dev.tailrace.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Operation;
import dev.tailrace.Pipeline;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.testkit.internal.conformance.Follower;
import dev.tailrace.testkit.internal.conformance.RacingSource;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The races between chunks and the log that only PostgreSQL has. Table t has 60 rows, ten to a chunk. */
class SnapshotRacesTest {
    private static final String TABLE = """
            CREATE TABLE t (id int PRIMARY KEY, n int, body text); ALTER TABLE t ALTER body SET STORAGE EXTERNAL;
            INSERT INTO t SELECT g, 0, repeat(md5(g::text), 100) FROM generate_series(1, 60) g
            """;
    private static final String PARTITIONED = """
            CREATE TABLE t (id int PRIMARY KEY, n int) PARTITION BY RANGE (id);
            CREATE TABLE p1 PARTITION OF t FOR VALUES FROM (1) TO (61); INSERT INTO t SELECT g, 0 FROM generate_series(1, 60) g
            """;

    @RegisterExtension
    final SharedServer pg = new SharedServer();

    private final Retries retries = new Retries();
    private Follower follower;

    /** Runs the statements once two chunks are delivered, and before the third is read. */
    private void raceWith(String... statements) {
        raceWith(() -> Stream.of(statements).forEach(pg::execute));
    }

    private void raceWith(Runnable action) {
        follower = Chunks.inTens(pg.database(), new RacingSource(pg.source("t").build()).before(3, () -> {
                    Follower.await("two chunks", () -> count(Operation.READ) == 20);
                    action.run();
                }));
        try (Pipeline pipeline = follower.builder().listener(retries).start()) {
            Follower.awaitCaughtUp(pipeline);
        }
        follower.assertEqualTo("t");
        assertThat(retries.causes()).isEmpty();
        assertThat(count(Operation.SWEEP)).isEqualTo(1);
    }

    private long count(Operation operation) {
        return Chunks.count(follower, operation);
    }

    private List<String> operationsOn(int id) {
        return Follower.rows(follower.changes()).stream()
                .filter(row -> row.key().getInt("id") == id)
                .map(row ->
                        row.operation() + (row.after() != null && row.after().isAbsent("body") ? " without body" : ""))
                .toList();
    }

    @Test
    void anUnreadRowKeepsALargeValueThatTheLogLeavesOut() {
        pg.execute(TABLE);

        raceWith("UPDATE t SET n = 1 WHERE id IN (25, 55)", "UPDATE t SET id = -50 WHERE id = 50");

        assertThat(operationsOn(25)).containsExactly("UPDATE without body", "READ");
        assertThat(operationsOn(55)).containsExactly("UPDATE without body", "READ");
        assertThat(operationsOn(-50)).as("moved into what was read").containsExactly("INSERT without body", "READ");
        assertThat(count(Operation.SNAPSHOT_BEGUN)).isEqualTo(1);
    }

    @Test
    void upkeepReadsNoRowAgain() {
        pg.execute(PARTITIONED);

        raceWith(
                "VACUUM FULL t",
                "CREATE INDEX ON t (n)",
                "CREATE TABLE p2 PARTITION OF t FOR VALUES FROM (-9) TO (1); INSERT INTO t VALUES (0, 0)");

        assertThat(count(Operation.READ)).isEqualTo(60);
    }

    @Test
    void aLockThatLastsIsWaitedOutWhileTheSnapshotKeepsItsPlace() throws Exception {
        pg.execute(TABLE);
        String waiting = "SELECT FROM pg_locks WHERE relation = 't'::regclass AND NOT granted";
        try (Connection other = pg.database().connect()) {
            CountDownLatch twoChunks = new CountDownLatch(1);
            CompletableFuture<Void> locked = new CompletableFuture<>();
            Future<?> holder = Chunks.inBackground(() -> {
                twoChunks.await();
                Sql.execute(other, "BEGIN; CLUSTER t USING t_pkey");
                locked.complete(null);
                Follower.await(
                        "a chunk waits", () -> !pg.database().query(waiting).isEmpty());
                Follower.await(
                        "it gives way", () -> pg.database().query(waiting).isEmpty());
                Sql.execute(other, "COMMIT");
                return null;
            });

            raceWith(() -> {
                twoChunks.countDown();
                locked.join();
            });
            holder.get();
        }

        assertThat(count(Operation.READ)).isEqualTo(60);
    }

    @Test
    void aRewriteOfTheValuesStartsTheTableOver() {
        pg.execute(TABLE);

        raceWith("ALTER TABLE t ALTER n TYPE int USING id");

        assertThat(count(Operation.SNAPSHOT_BEGUN)).isEqualTo(2);
    }

    @Test
    void aPartitionThatIsAttachedAmongTheReadKeysStartsTheTableOver() {
        pg.execute(PARTITIONED + "; CREATE TABLE p2 (LIKE t); INSERT INTO p2 VALUES (0, 0)");

        raceWith("ALTER TABLE t ATTACH PARTITION p2 FOR VALUES FROM (-9) TO (1)");

        assertThat(count(Operation.SNAPSHOT_BEGUN)).isEqualTo(2);
    }

    @Test
    void anotherCollationOfTheKeyStartsTheTableOver() {
        pg.execute("""
                CREATE TABLE t (id text COLLATE "C" PRIMARY KEY);
                INSERT INTO t SELECT letter || g FROM unnest('{a,B}'::text[]) letter, generate_series(1, 30) g
                """);

        raceWith("ALTER TABLE t ALTER id TYPE text COLLATE \"und-x-icu\"");

        assertThat(count(Operation.SNAPSHOT_BEGUN)).isEqualTo(2);
    }

    @Test
    void betweenChunksTheSlotAdvancesAndVacuumIsHeldBackByNothing() {
        pg.execute(TABLE);

        raceWith(() -> {
            pg.execute("DELETE FROM t WHERE id = 1");
            String lsn = pg.database().queryValue("SELECT pg_current_wal_flush_lsn()");
            Follower.await(
                    "the slot passes the delete",
                    () -> !pg.database()
                            .query(
                                    "SELECT FROM pg_replication_slots WHERE database = current_database() AND confirmed_flush_lsn >= '"
                                            + lsn + "'")
                            .isEmpty());
            Follower.await("nothing is open", () -> pg.database().query("""
                    SELECT FROM pg_stat_activity WHERE datname = current_database() AND backend_type = 'client backend'
                      AND application_name LIKE 'tailrace%' AND backend_xmin IS NOT NULL
                    UNION ALL SELECT FROM pg_locks WHERE relation = 't'::regclass
                    """).isEmpty());
        });
    }
}
