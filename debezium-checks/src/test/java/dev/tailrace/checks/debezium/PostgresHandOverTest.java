package dev.tailrace.checks.debezium;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.checks.debezium.HandOver.Seen;
import dev.tailrace.debezium.DebeziumOffset;
import dev.tailrace.internal.json.JsonText;
import dev.tailrace.postgres.PostgresSource;
import dev.tailrace.testkit.PostgresServer;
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

class PostgresHandOverTest {
    @TempDir
    Path state;

    private static Follower heir(TestDatabase db, String slot) {
        return new Follower(
                db,
                PostgresSource.builder(db.url())
                        .tables("items")
                        .slot(slot)
                        .publication("dbz_publication")
                        .build());
    }

    @Test
    void underWritesNothingIsMissedOnTheWayOverOrBack() throws Exception {
        try (PostgresServer server = PostgresServer.start();
                TestDatabase db = server.createDatabase()) {
            HandOver handOver = new HandOver(db);
            Map<String, String> settings = DebeziumRun.postgres(server, db, state);
            settings.putAll(Map.of("tombstones.on.delete", "false", "heartbeat.interval.ms", "0"));
            String slot = settings.get("slot.name");
            Path file = DebeziumRun.offsetFile(state);
            Follower heir = heir(db, slot).with(builder -> builder.startAt(DebeziumOffset.of(file)));

            DebeziumRun first = DebeziumRun.start(settings);
            List<SourceRecord> reads = first.await(records -> records.size() == 2);
            DebeziumRun second;
            try (Writers writers = handOver.write("SELECT pg_sleep(0.02)")) {
                try (first) {
                    first.await(records -> records.size() > 100);
                    assertThat(heir.findings()).contains("Debezium is still reading replication slot " + slot);
                }
                Follower.await(
                        "the server sees that Debezium has left",
                        () -> db.query("SELECT 1 FROM pg_replication_slots WHERE active")
                                .isEmpty());
                List<Seen> byDebezium = HandOver.ofDebezium(first.records());
                writers.awaitMore(20);
                db.execute("SELECT pg_copy_logical_replication_slot('" + slot + "', 'rehearsal')");
                String duringSnapshot = JsonText.of(reads.get(0).sourceOffset());
                heir(db, slot)
                        .with(builder -> builder.startAt(DebeziumOffset.of(duringSnapshot)))
                        .assertStops("during a snapshot");

                handOver.add(byDebezium);
                List<Seen> byOffset = HandOver.ofTailrace(heir.sync());
                handOver.add(byOffset);
                assertThat(HandOver.ofTailrace(heir(db, "rehearsal")
                                .with(builder -> builder.startAt("slot"))
                                .sync()))
                        .containsSequence(byOffset);

                Files.delete(file);
                writers.awaitMore(20);
                handOver.add(HandOver.ofTailrace(heir.sync()));
                heir.builder().admin().drop();

                writers.awaitMore(20);
                settings.put("snapshot.mode", "no_data");
                second = DebeziumRun.start(settings);
                second.await(records -> !records.isEmpty());
            }
            try (second) {
                db.execute("INSERT INTO items VALUES (3, 0); DELETE FROM items WHERE id = 3");
                List<Seen> back = HandOver.ofDebezium(
                        second.await(records -> HandOver.ofDebezium(records).contains(new Seen("d", 3, 0))));
                handOver.add(back.subList(0, back.size() - 2));
            }
            handOver.assertNoGap(2);
        }
    }
}
