package dev.tailrace.mysql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Operation;
import dev.tailrace.Pipeline;
import dev.tailrace.testkit.TestDatabase;
import dev.tailrace.testkit.internal.conformance.Follower;
import dev.tailrace.testkit.internal.conformance.Writers;
import dev.tailrace.testkit.internal.net.LoopbackProxy;
import dev.tailrace.testkit.internal.net.Trigger;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SnapshotTest {
    private final AtomicLong numbers = new AtomicLong();

    @ParameterizedTest
    @EnumSource
    void aSnapshotUnderWritersEndsEqual(Flavor flavor) {
        try (TestDatabase db = flavor.database()) {
            db.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY, n INT); CREATE TABLE m (id INT PRIMARY KEY) ENGINE = MyISAM");
            List<Mirror> mirrors =
                    Stream.generate(() -> new Mirror(db, "t", "m")).limit(3).toList();
            try (Writers writers = new Writers(
                    db,
                    3,
                    numbers,
                    "INSERT INTO t VALUES (#, 0); UPDATE t SET id = -id WHERE id = # AND # % 3 = 0; INSERT INTO m VALUES (#); DO SLEEP(0.001)")) {
                mirrors.forEach(Mirror::sync);
                writers.awaitMore(20);
            }
            for (Mirror mirror : mirrors) {
                mirror.sync();
                mirror.assertEqualTo(db, "t");
                mirror.assertEqualTo(db, "m");
            }
        }
    }

    /** The delay holds each commit between its write to the log and its showing. */
    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MYSQL_WITHOUT_GTIDS"})
    void aCommitThatIsLoggedButDoesNotShowYetIsNotLost(Flavor flavor) {
        try (TestDatabase db = flavor.database()) {
            db.execute("CREATE TABLE t (id INT PRIMARY KEY)");
            Mirror mirror = new Mirror(db, "t");
            whileCommitsAreSlow(db, "INSERT INTO t VALUES (#)", mirror::sync);
            mirror.sync();
            mirror.assertEqualTo(db, "t");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aBusyKeylessTableHasEachRowOnce(Flavor flavor) {
        try (TestDatabase db = flavor.database()) {
            db.execute("CREATE TABLE t (n INT, UNIQUE (n))");
            Mirror mirror = new Mirror(db, "t");
            mirror.options =
                    builder -> flavor == Flavor.MARIADB ? builder : builder.snapshotLock(Duration.ofSeconds(10));
            whileCommitsAreSlow(db, "INSERT INTO t VALUES (#), (NULL)", mirror::sync);
            mirror.sync();
            assertThat(mirror.changes().get(0).schema().key()).isEmpty();
            mirror.assertEqualTo(db, "t");
        }
    }

    @Test
    void aKeylessTableWhoseWritesNeverPauseIsAStopUntilItHasAKey() throws IOException {
        try (TestDatabase db = Flavor.MYSQL.database();
                LoopbackProxy relay = LoopbackProxy.to(Flavor.MYSQL.server().port())) {
            relay.beforeEach(
                    Trigger.clientSends("WITH CONSISTENT SNAPSHOT"),
                    () -> db.execute("INSERT INTO t VALUES (" + numbers.incrementAndGet() + ")"));
            db.execute("CREATE TABLE t (n INT)");
            Mirror mirror = new Mirror(db, "t");
            mirror.url = relay.url(db.url());

            assertThatThrownBy(mirror::sync)
                    .hasMessageContainingAll("writes never pause", "primary key", "--snapshot-lock");
            assertThat(Follower.rows(mirror.changes())).noneMatch(row -> row.operation() == Operation.READ);

            db.execute("ALTER TABLE t ADD PRIMARY KEY (n)");
            mirror.sync();
            mirror.sync();
            mirror.assertEqualTo(db, "t");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"InnoDB", "MyISAM", "Aria"})
    void aKeylessTableWrittenBetweenTheViewAndItsReadHasEachRowOnce(String engine) {
        try (TestDatabase db = Flavor.MARIADB.database()) {
            db.execute(
                    "CREATE TABLE a (id INT PRIMARY KEY) SELECT seq AS id FROM seq_1_to_200; CREATE TABLE t (n INT) ENGINE = "
                            + engine + "; CREATE TABLE z (n INT)");
            Mirror mirror = duringFirstTable(db, "INSERT INTO t VALUES (1); INSERT INTO z VALUES (1)", "a", "t", "z");
            mirror.assertEqualTo(db, "t");
            mirror.assertEqualTo(db, "z");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"ALTER TABLE t ADD b INT DEFAULT 7 FIRST", "TRUNCATE t"})
    void ddlOnATableThatIsNotReadYetIsNeitherBlockedNorMissed(String ddl) {
        try (TestDatabase db = Flavor.MYSQL.database()) {
            db.execute(
                    "CREATE TABLE a (id INT PRIMARY KEY); CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1);"
                            + IntStream.range(0, 200)
                                    .mapToObj(n -> "(" + n + ")")
                                    .collect(joining(",", "INSERT INTO a VALUES ", "")));
            duringFirstTable(db, ddl + "; INSERT INTO t (id) VALUES (2)", "a", "t")
                    .assertEqualTo(db, "t");
        }
    }

    private static Mirror duringFirstTable(TestDatabase db, String sql, String... tables) {
        Mirror mirror = new Mirror(db, tables);
        AtomicBoolean done = new AtomicBoolean();
        mirror.onBatch = batch -> {
            if (!done.getAndSet(true)) {
                db.execute(sql);
            }
        };
        try (Pipeline pipeline = mirror.builder().batchSize(1).start()) {
            Follower.awaitCaughtUp(pipeline);
        }
        mirror.sync();
        return mirror;
    }

    private void whileCommitsAreSlow(TestDatabase db, String sql, Runnable action) {
        boolean mySql = db.url().startsWith("jdbc:mysql");
        db.execute(mySql ? "SET GLOBAL binlog_group_commit_sync_delay = 50000" : "DO 0");
        try (Writers writers = new Writers(db, 4, numbers, sql)) {
            action.run();
            writers.awaitMore(4);
        } finally {
            db.execute(mySql ? "SET GLOBAL binlog_group_commit_sync_delay = 0" : "DO 0");
        }
    }

    /** The link is slow, so that the readers cannot just pass one connection round while they wait for another. */
    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void theReadersMakeDoWithOneConnection(Flavor flavor) {
        try (TestDatabase db = flavor.database();
                LoopbackProxy relay = LoopbackProxy.to(flavor.server().port())) {
            db.execute(
                    "CREATE TABLE t (id INT PRIMARY KEY); INSERT INTO t VALUES (1), (2), (3);"
                            + " CREATE USER scarce WITH MAX_USER_CONNECTIONS 3; GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO scarce");
            relay.beforeEach(
                    Trigger.clientSends("START TRANSACTION READ ONLY"), () -> LockSupport.parkNanos(300_000_000));
            Mirror mirror = new Mirror(db, "t");
            mirror.url = relay.url(db.url()).replace("user=root", "user=scarce");
            mirror.tuning = builder -> builder.snapshotParallelism(2).snapshotChunkRows(2);
            try {
                mirror.sync();
            } finally {
                db.execute("DROP USER scarce");
            }
            mirror.assertEqualTo(db, "t");
        }
    }

    @Test
    void aTableThatIsReadInOneViewIsQueriedOnceDespiteALargeRow() {
        try (TestDatabase db = Flavor.MARIADB.database();
                LoopbackProxy relay = LoopbackProxy.to(Flavor.MARIADB.server().port())) {
            db.execute("CREATE TABLE t (body LONGTEXT); INSERT INTO t VALUES ('a'), (REPEAT('b', 2000000)), ('c')");
            AtomicLong queries = new AtomicLong();
            relay.beforeEach(Trigger.clientSends("SELECT IF(IFNULL(LENGTH("), queries::incrementAndGet);
            Mirror mirror = new Mirror(db, "t");
            mirror.url = relay.url(db.url());
            mirror.sync();
            mirror.assertEqualTo(db, "t");
            assertThat(queries).hasValue(1);
        }
    }
}
