package dev.tailrace.connect.internal.record;

import dev.tailrace.Change;
import dev.tailrace.RowChange;
import dev.tailrace.TailraceException;
import dev.tailrace.connect.internal.limit.Limit;
import dev.tailrace.connect.internal.limit.TopicLimits;
import dev.tailrace.internal.source.RowLimit;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.json.JsonConverter;
import org.jspecify.annotations.Nullable;

/**
 * Stops at a record that Kafka would refuse, since Kafka's own error names no row. Unless the connector's configuration
 * names another converter, which may not be run twice, a record is measured as JSON: the worker's converter is unknown,
 * and that is the longest of the usual ones.
 */
public final class SizeLimit implements AutoCloseable {
    /** JSON takes at most so many bytes for one that {@link Weights} counts. */
    private static final int JSON_GROWTH = 6;

    private static final int MOST_SCHEMAS = 50_000;

    private final Limit ofEveryRecord;
    private final TopicLimits topics;
    private final @Nullable JsonConverter keys;
    private final @Nullable JsonConverter values;
    private final IdentityHashMap<Schema, Long> schemaWeights = new IdentityHashMap<>();

    public SizeLimit(Limit ofEveryRecord, TopicLimits topics, Map<String, String> connector) {
        this.ofEveryRecord = ofEveryRecord;
        this.topics = topics;
        this.keys = json(connector, "key.converter");
        this.values = json(connector, "value.converter");
    }

    private static @Nullable JsonConverter json(Map<String, String> connector, String key) {
        String named = connector.get(key);
        Map<String, String> options = new HashMap<>();
        if (named != null) {
            if (!named.strip().matches("(org\\.apache\\.kafka\\.connect\\.json\\.)?Json(Converter)?")) {
                return null;
            }
            connector.forEach((name, value) -> {
                if (name.startsWith(key + ".")) {
                    options.put(name.substring(key.length() + 1), value);
                }
            });
        }
        JsonConverter converter = new JsonConverter();
        converter.configure(options, key.startsWith("key"));
        return converter;
    }

    /** Returns about how many bytes the record's values have. */
    public long check(Outgoing record, Change change) {
        Weights weights = Weights.of(record);
        long schemas = schemaWeight(record.key().schema())
                + schemaWeight(record.value().schema());
        long atMost = weights.framing() + JSON_GROWTH * (weights.key() + weights.value() + schemas);
        long ofTopic = topics.of(record.topic(), weights.total()).bytes();
        if (atMost > Math.min(ofEveryRecord.bytes(), ofTopic)) {
            long size = size(record, weights);
            refuseAbove(ofEveryRecord, record, change, size);
            if (size > ofTopic) { // it may have been raised since
                refuseAbove(topics.current(record.topic(), weights.total()), record, change, size);
            }
        }
        return weights.total();
    }

    private void refuseAbove(Limit limit, Outgoing record, Change change, long size) {
        if (size > limit.bytes()) {
            throw new TailraceException(describe(change, size) + ", and the limit is " + limit.bytes() + " ("
                    + limit.setting() + ")." + keyAndFix(record, change, limit.remedy())
                    + "\nIf Kafka would take the record, as after a transform or the worker's own converter or"
                    + " compression, give a higher max.record.bytes. It replaces the limits that the task finds.");
        }
    }

    /** Describes a record that passed {@link #check}, and that Kafka may have refused all the same. */
    String unconfirmed(Outgoing record, Change change) {
        return describe(change, size(record, Weights.of(record)))
                + ", and the task has ended before Kafka confirmed it. If the task failed with RecordTooLargeException,"
                + " the topic, the broker or the worker has a limit that the task does not know."
                + keyAndFix(record, change, "raise the topic's max.message.bytes or the producer's max.request.size");
    }

    private String describe(Change change, long size) {
        return "A record of " + change.table() + " has about " + size + " bytes" + (values == null ? "" : " as JSON");
    }

    private static String keyAndFix(Outgoing record, Change change, String remedy) {
        String key = change instanceof RowChange row ? RowLimit.keyOf(row.key()) : "none, since it is about the table";
        return "\nKey: " + key + "\nTopic: " + record.topic() + "\nFix: " + remedy
                + ", or name the large column in columns.exclude. Then restart the task. Nothing is lost.";
    }

    private long size(Outgoing record, Weights weights) {
        return weights.framing()
                + (keys == null ? weights.key() : size(keys, record.key()))
                + (values == null ? weights.value() : size(values, record.value()));
    }

    private static long size(JsonConverter json, SchemaAndValue part) {
        byte[] bytes = json.fromConnectData("", part.schema(), part.value());
        return bytes == null ? 0 : bytes.length;
    }

    private long schemaWeight(@Nullable Schema schema) {
        if (schemaWeights.size() > MOST_SCHEMAS) {
            schemaWeights.clear();
        }
        return schema == null ? 0 : schemaWeights.computeIfAbsent(schema, Weights::ofSchema);
    }

    @Override
    public void close() {
        topics.close();
    }
}
