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
        Properties settings = job.settings();
        settings.putAll(TUNING);
        settings.putAll(Map.of(
                "name", "bench",
                "topic.prefix", "bench",
                "snapshot.mode", "no_data",
                "offset.storage", "org.apache.kafka.connect.storage.FileOffsetBackingStore",
                "offset.storage.file.filename", job.state().resolve("offsets").toString()));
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
            tally.add(row.getBoolean("gift") ? 1 : 0);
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
