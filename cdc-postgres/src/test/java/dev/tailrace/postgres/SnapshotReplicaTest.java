package dev.tailrace.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Operation;
import dev.tailrace.Pipeline;
import dev.tailrace.Position;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.testkit.PostgresServer;
import dev.tailrace.testkit.TestDatabase;
import dev.tailrace.testkit.internal.conformance.Follower;
import dev.tailrace.testkit.internal.conformance.RacingSource;
import dev.tailrace.testkit.internal.net.LoopbackProxy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Chunks from a standby, and the log from its primary. */
class SnapshotReplicaTest {
    private static PostgresServer primary;
    private static PostgresServer standby;

    private final TestDatabase database = primary.createDatabase();
    private TestDatabase copy;

    @BeforeAll
    static void startServers() {
        primary = PostgresServer.builder().setting("autovacuum", "off").start();
        standby = primary.startStandby();
    }

    @AfterAll
    static void stopServers() {
        primary.close();
        standby.close();
    }

    @BeforeEach
    void fill() {
        database.execute(
                "CREATE TABLE t (id int PRIMARY KEY, n int); INSERT INTO t SELECT g, 0 FROM generate_series(1, 60) g");
        standby.awaitReplay();
        copy = standby.copyOf(database);
    }

    private PostgresSource.Builder source(String replica) {
        return PostgresSource.builder(database.url()).tables("t").snapshotReplica(replica);
    }

    @Test
    void aChunkWaitsUntilTheReplicaHasWhatTheLogDelivered() throws Exception {
        try (Chunks chunks = new Chunks(source(copy.url()))) {
            assertThat(chunks.read(null, "5")).hasSize(5);
            copy.execute("SELECT pg_wal_replay_pause()");
            Future<List<ArrayRow>> read;
            try {
                Follower.await(
                        "the pause",
                        () -> copy.queryValue("SELECT pg_get_wal_replay_pause_state()")
                                .equals("paused"));
                database.execute("DELETE FROM t WHERE id = 1");
                Position shown = chunks.session.head();
                read = Chunks.inBackground(() -> chunks.read(shown, null, "5"));
                Follower.await(
                        "the chunk asks",
                        () -> read.isDone()
                                || !copy.query(
                                                "SELECT FROM pg_stat_activity WHERE query LIKE '%pg_last_wal_replay_lsn%' AND application_name LIKE 'tailrace%' AND datname = current_database()")
                                        .isEmpty());
            } finally {
                copy.execute("SELECT pg_wal_replay_resume()");
            }

            assertThat(read.get()).hasSize(4);
        }
    }

    @Test
    void aConflictWithRecoveryIsTriedAgainAndTheTableEndsEqual() {
        Pair.set(copy, "max_standby_streaming_delay", "0");
        AtomicReference<String> readers = new AtomicReference<>();
        RacingSource source = new RacingSource(source(copy.url()).build()).inside(3, () -> {
            readers.set(copy.queryValue("SELECT count(*) > 0 FROM pg_locks WHERE relation = 't'::regclass"));
            database.execute("BEGIN; LOCK t; UPDATE t SET n = 1 WHERE id % 2 = 0; DELETE FROM t WHERE id = 25; COMMIT");
            standby.awaitReplay();
        });
        Follower follower = Chunks.inTens(database, source);

        follower.sync();

        assertThat(readers).hasValue("t");
        follower.assertEqualTo("t");
        assertThat(Chunks.count(follower, Operation.SNAPSHOT_BEGUN)).isEqualTo(1);
    }

    @Test
    void anythingButAStandbyOfTheSameDatabaseIsRefusedButTheLogNeedsNone() {
        Follower follower = new Follower(database, source(database.url()).build());
        assertThat(follower.findings()).contains("is no standby", "--snapshot-replica");
        follower.from(source(copy.url().replace(copy.name(), "postgres")).build())
                .assertStops("but the source is database");
        assertThat(database.query("SELECT FROM pg_publication")).isEmpty();

        follower.from(source(copy.url()).build()).sync();
        database.execute("DELETE FROM t WHERE id = 1");

        assertThat(follower.from(source(database.url()).build()).syncRows()).containsExactly("DELETE {id=1}");
    }

    @Test
    void theLogFlowsWhileATableWaitsForAReplicaThatIsDown() {
        try (LoopbackProxy relay = LoopbackProxy.to(standby.port())) {
            Follower follower = new Follower(
                            database, source(relay.url(copy.url())).build())
                    .with(builder -> builder.parkAfter(2, Duration.ofMinutes(1)));
            follower.sync();
            follower.builder().admin().pauseSnapshots();
            follower.resnapshot();
            relay.refuse();
            database.execute("INSERT INTO t VALUES (61, 0)");
            try (Pipeline pipeline = follower.builder().start()) {
                Follower.await("the insert", () -> Chunks.count(follower, Operation.INSERT) == 1);

                relay.heal();
                pipeline.resumeSnapshots();
                Follower.awaitCaughtUp(pipeline);
            }
            follower.assertEqualTo("t");
        }
    }
}
