package dev.tailrace.benchmarks;

import dev.tailrace.Operation;
import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.RecordChangeEvent;
import io.debezium.engine.format.ChangeEventFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;

/** Drains the backlog through Debezium Embedded in its fastest form: batches of structs, with no JSON in between. */
public final class DebeziumDrain {
    private static final Map<String, String> TUNING = Map.of(
            "max.batch.size", "2048",
            "max.queue.size", "8192",
            "poll.interval.ms", "5",
            "tombstones.on.delete", "false");

    private DebeziumDrain() {}

    public static void main(String[] args) throws IOException {
        Job job = Job.load(Path.of(args[0]));
        Tally tally = new Tally(job.changes());
        Properties settings = settings(job.settings(), job.state());
        try (var engine = DebeziumEngine.create(ChangeEventFormat.of(Connect.class))
                .using(settings)
                .using((success, message, error) -> tally.fail(new IllegalStateException(message, error)))
                .notifying((events, committer) -> {
                    for (RecordChangeEvent<SourceRecord> event : events) {
                        consume((Struct) event.record().value(), tally);
                    }
                    // Marking every event, as the usual examples do, makes Debezium several times slower.
                    if (!events.isEmpty()) {
                        committer.markProcessed(events.get(events.size() - 1));
                    }
                    committer.markBatchFinished();
                })
                .build()) {
            new Thread(engine, "debezium").start();
            job.finish(tally.await());
        }
    }

    /** Leaves an offset and a schema history from which Debezium reads only the log. */
    static void takeEmptySnapshot(Properties connector, Path state) throws Exception {
        Properties settings = settings(connector, state);
        settings.putAll(Map.of("heartbeat.interval.ms", "100", "offset.flush.interval.ms", "0"));
        CompletableFuture<Void> streaming = new CompletableFuture<>();
        try (var engine = DebeziumEngine.create(ChangeEventFormat.of(Connect.class))
                .using(settings)
                .using((success, message, error) ->
                        streaming.completeExceptionally(new IllegalStateException(message, error)))
                .notifying((events, committer) -> {
                    for (RecordChangeEvent<SourceRecord> event : events) {
                        committer.markProcessed(event);
                    }
                    committer.markBatchFinished();
                    if (events.stream()
                            .anyMatch(event -> !event.record().sourceOffset().containsKey("snapshot"))) {
                        streaming.complete(null);
                    }
                })
                .build()) {
            new Thread(engine, "debezium").start();
            streaming.get(2, TimeUnit.MINUTES);
        }
    }

    private static Properties settings(Properties settings, Path state) {
        settings.putAll(TUNING);
        settings.putAll(Map.of(
                "name", "bench",
                "topic.prefix", "bench",
                "snapshot.mode", "no_data",
                "offset.storage", "org.apache.kafka.connect.storage.FileOffsetBackingStore",
                "offset.storage.file.filename", state.resolve("offsets").toString()));
        return settings;
    }

    /** Takes values in the types that Debezium gives them, so a time and a UUID stay strings. */
    private static void consume(Struct envelope, Tally tally) {
        Struct row = envelope.getStruct("after");
        if (row == null) {
            tally.add(envelope.getStruct("before").getInt64("id").longValue());
        } else {
            tally.add(row.getInt64("id").longValue());
            tally.add(row.getInt64("customer_id").longValue());
            tally.add(row.getInt32("quantity").longValue());
            tally.add(row.get("amount"));
            tally.add(row.getString("status"));
            tally.add(row.getString("currency"));
            tally.add(row.getString("sku"));
            tally.add(row.getString("note"));
            tally.add(row.get("gift") instanceof Number number ? number.longValue() : row.getBoolean("gift") ? 1 : 0);
            tally.add(row.getInt32("ship_date").longValue());
            tally.touch(row.get("updated_at"));
            tally.touch(row.get("token"));
        }
        tally.count(
                switch (envelope.getString("op")) {
                    case "c" -> Operation.INSERT;
                    case "u" -> Operation.UPDATE;
                    case "d" -> Operation.DELETE;
                    default -> Operation.READ;
                });
    }
}
