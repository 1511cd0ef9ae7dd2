package dev.tailrace.checks.debezium;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.checks.debezium.HandOver.Seen;
import dev.tailrace.debezium.DebeziumOffset;
import dev.tailrace.internal.json.JsonText;
import dev.tailrace.mysql.MySqlSource;
import dev.tailrace.testkit.MySqlServer;
import dev.tailrace.testkit.TestDatabase;
import dev.tailrace.testkit.internal.conformance.Follower;
import dev.tailrace.testkit.internal.conformance.Writers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BinlogHandOverTest {
    private static final int READS = 2;

    @TempDir
    Path folder;

    @Test
    void onMySqlNothingIsMissedWithOrWithoutGtids() throws Exception {
        try (MySqlServer server = MySqlServer.mysql().start()) {
            handOver(server, Map.of());

            server.execute("SET GLOBAL binlog_transaction_compression = ON; SET GLOBAL gtid_mode = ON_PERMISSIVE;"
                    + " SET GLOBAL gtid_mode = OFF_PERMISSIVE; SET GLOBAL gtid_mode = OFF");
            handOver(server, Map.of("heartbeat.interval.ms", "1"));
        }
    }

    @Test
    void onMariaDbNothingIsMissed() throws Exception {
        try (MySqlServer server = MySqlServer.mariadb().start()) {
            handOver(
                    server,
                    Map.of(
                            "connector.class", "io.debezium.connector.mariadb.MariaDbConnector",
                            "database.ssl.mode", "disable"));
        }
    }

    private void handOver(MySqlServer server, Map<String, String> more) throws Exception {
        TestDatabase db = server.createDatabase();
        Path state = Files.createDirectory(folder.resolve(db.name()));
        HandOver handOver = new HandOver(db);
        Map<String, String> settings = DebeziumRun.mysql(server, db, state);
        settings.putAll(Map.of("tombstones.on.delete", "false", "heartbeat.interval.ms", "0"));
        settings.putAll(more);
        Follower heir = heir(db, DebeziumOffset.of(DebeziumRun.offsetFile(state)));

        DebeziumRun debezium = DebeziumRun.start(settings);
        debezium.await(records -> records.size() == READS);
        try (Writers writers = handOver.write("DO SLEEP(0.02)")) {
            try (debezium) {
                debezium.await(records -> records.size() > 100);
            }
            handOver.add(HandOver.ofDebezium(debezium.records()));
            db.execute("FLUSH BINARY LOGS");
            writers.awaitMore(20);
            handOver.add(HandOver.ofTailrace(heir.sync()));
            Files.delete(DebeziumRun.offsetFile(state));
            writers.awaitMore(20);
        }
        handOver.add(HandOver.ofTailrace(heir.sync()));
        handOver.assertNoGap(1);
        hadItStoppedEarlier(db, debezium.records(), handOver.written().size());
    }

    /** At its first read, at its last, or at any row of a transaction. */
    private static void hadItStoppedEarlier(TestDatabase db, List<SourceRecord> records, int written) {
        heir(db, offsetOf(records.get(0))).assertStops("during a snapshot");
        assertThat(HandOver.ofTailrace(
                        heir(db, offsetOf(records.get(READS - 1))).sync()))
                .hasSize(written);

        int passed = 5 * HandOver.CHANGES_PER_TRANSACTION;
        List<Seen> rest = HandOver.ofDebezium(records.subList(READS + passed, records.size()));
        for (int row = 0; row < HandOver.CHANGES_PER_TRANSACTION; row++) {
            SourceRecord last = records.get(READS + passed + row);
            assertThat(HandOver.ofTailrace(heir(db, offsetOf(last)).sync()))
                    .as("from %s", last.sourceOffset())
                    .hasSize(written - passed)
                    .startsWith(rest.toArray(Seen[]::new));
        }
    }

    private static DebeziumOffset offsetOf(SourceRecord record) {
        return DebeziumOffset.of(JsonText.of(record.sourceOffset()));
    }

    private static Follower heir(TestDatabase db, DebeziumOffset offset) {
        return new Follower(db, MySqlSource.builder(db.url()).tables("items").build())
                .with(builder -> builder.startAt(offset));
    }
}
