package dev.tailrace.debezium;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One record for a topic, with the JSON that Kafka Connect's {@code JsonConverter} would write.
 *
 * @param topic such as {@code shop.public.orders}
 * @param key null for a truncate, and for a table with no key
 * @param value null for a tombstone
 * @param headers on the records of a key change, {@code __debezium.newkey} or {@code __debezium.oldkey}, with that key as
 *     JSON and no schema
 */
public record DebeziumRecord(
        String topic, @Nullable String key, @Nullable String value, Map<String, String> headers) {
    /** Copies the headers. */
    public DebeziumRecord {
        headers = Map.copyOf(headers);
    }
}
