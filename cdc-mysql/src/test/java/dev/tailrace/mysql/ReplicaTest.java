package dev.tailrace.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Pipeline;
import dev.tailrace.testkit.MySqlServer;
import dev.tailrace.testkit.TestDatabase;
import dev.tailrace.testkit.internal.conformance.Follower;
import dev.tailrace.testkit.internal.net.LoopbackProxy;
import dev.tailrace.testkit.internal.net.Trigger;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class ReplicaTest {
    @Test
    void chunksOfMySqlComeFromItsReplicaByGtidOrByOffset() throws SQLException {
        try (MySqlServer replica =
                Flavor.MYSQL.builder().setting("server-id", "2").start()) {
            readsFromReplica(Flavor.MYSQL, replica);
            readsFromReplica(Flavor.MYSQL_WITHOUT_GTIDS, replica);
        }
    }

    @Test
    void chunksOfMariaDbComeFromItsReplica() throws SQLException {
        try (MySqlServer replica =
                Flavor.MARIADB.builder().setting("server-id", "2").start()) {
            readsFromReplica(Flavor.MARIADB, replica);
        }
    }

    private static void readsFromReplica(Flavor flavor, MySqlServer replica) throws SQLException {
        try (TestDatabase db = flavor.database();
                LoopbackProxy relay = LoopbackProxy.to(replica.port())) {
            String url = relay.url(replica.url(""));
            String onReplica = "SET sql_log_bin = 0; USE " + db.name() + "; ";
            replica.execute(
                    "SET sql_log_bin = 0; DROP DATABASE IF EXISTS %1$s; CREATE DATABASE %1$s".formatted(db.name()));
            String link = link(flavor, db);
            db.execute("CREATE TABLE t (id INT PRIMARY KEY, v TEXT); INSERT INTO t VALUES (1, 'old'), (2, 'source')");
            Mirror mirror = new Mirror(db, "t");
            mirror.options = builder -> builder.snapshotReplica(url);
            assertThat(mirror.findings()).contains("no direct replica");

            replica.execute(link + "; " + filter(flavor, db.name() + ".t%") + "; START REPLICA IO_THREAD");
            Follower.await(
                    "the filter is found", () -> mirror.findings().contains("may leave out " + db.name() + ".t"));
            replica.execute("STOP REPLICA; " + filter(flavor, "other.%") + "; START REPLICA");
            try (Chunks chunks =
                    new Chunks(MySqlSource.builder(db.url()).tables("t").snapshotReplica(url))) {
                assertThat(chunks.read("t", null, null)).hasSize(2);

                replica.execute("STOP REPLICA; " + onReplica + "UPDATE t SET v = 'replica' WHERE id = 2");
                db.execute("UPDATE t SET v = 'new' WHERE id = 1; FLUSH BINARY LOGS");
                AtomicInteger asks = new AtomicInteger();
                relay.beforeEach(Trigger.clientSends(" STATUS"), () -> {
                    if (asks.incrementAndGet() == 5) {
                        replica.execute("START REPLICA");
                    }
                });
                assertThat(chunks.read("t", null, null))
                        .extracting(row -> row.getString("v"))
                        .containsExactly("new", "replica");

                replica.execute(onReplica + "ALTER TABLE t ADD extra INT");
                assertThatThrownBy(() -> chunks.read("t", null, null))
                        .hasMessageContainingAll("replica", "other columns", "Fix:");
            }
            replica.execute(onReplica + "ALTER TABLE t DROP extra; UPDATE t SET v = 'source' WHERE id = 2");
            mirror.sync();

            try (Pipeline pipeline = mirror.builder().start()) {
                Follower.awaitCaughtUp(pipeline);
                replica.execute("STOP REPLICA; " + filter(flavor, "%.%"));
                pipeline.resnapshot();
                assertThatThrownBy(pipeline::await).hasMessageContaining("may leave out");
            }
            replica.execute(filter(flavor, "other.%") + "; START REPLICA");
            mirror.sync();

            replica.execute("STOP REPLICA; RESET REPLICA ALL");
            mirror.sync();
            relay.refuse();
            db.execute("INSERT INTO t VALUES (3, 'needs no replica')");
            mirror.sync();
            mirror.assertEqualTo(db, "t");
        } finally {
            replica.execute("STOP REPLICA; RESET REPLICA ALL");
        }
    }

    /** Has the replica follow the source from its present on. */
    private static String link(Flavor flavor, TestDatabase db) {
        int port = flavor.server().port();
        String change =
                "CHANGE REPLICATION SOURCE TO source_host = '127.0.0.1', source_user = 'root', source_ssl = 1, source_port = "
                        + port;
        return switch (flavor) {
            case MARIADB ->
                "RESET MASTER; SET GLOBAL gtid_slave_pos = '" + db.queryValue("SELECT @@gtid_binlog_pos")
                        + "'; CHANGE MASTER TO master_host = '127.0.0.1', master_user = 'root', master_use_gtid = slave_pos, master_port = "
                        + port;
            case MYSQL ->
                "SET GLOBAL gtid_purged = '+" + db.queryValue("SELECT @@gtid_executed") + "'; " + change
                        + ", source_auto_position = 1";
            case MYSQL_WITHOUT_GTIDS ->
                change
                        + ", source_auto_position = 0, assign_gtids_to_anonymous_transactions = LOCAL, source_log_file = '"
                        + Flavor.head(db).replace(":", "', source_log_pos = ");
        };
    }

    private static String filter(Flavor flavor, String pattern) {
        return flavor == Flavor.MARIADB
                ? "SET GLOBAL replicate_wild_ignore_table = '" + pattern + "'"
                : "CHANGE REPLICATION FILTER replicate_wild_ignore_table = ('" + pattern + "')";
    }

    @Test
    void aReplicaThatRefusesTheLoginStopsOnlyASnapshot() {
        try (TestDatabase db = Flavor.MARIADB.database()) {
            db.execute("CREATE TABLE t (id INT PRIMARY KEY)");
            Mirror mirror = new Mirror(db, "t");
            mirror.sync();
            mirror.options = builder -> builder.snapshotReplica(db.url() + "&password=outdated");
            db.execute("INSERT INTO t VALUES (1)");
            assertThat(mirror.syncRows()).containsExactly("INSERT {id=1}");

            mirror.resnapshot();
            assertThatThrownBy(mirror::sync).hasMessageContaining("Access denied");
        }
    }
}
