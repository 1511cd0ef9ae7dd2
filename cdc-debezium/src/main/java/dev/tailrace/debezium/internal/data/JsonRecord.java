package dev.tailrace.debezium.internal.data;

import dev.tailrace.debezium.DebeziumRecord;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The one implementation of {@link DebeziumRecord}. */
public record JsonRecord(
        String topic, @Nullable String key, @Nullable String value, Map<String, String> headers)
        implements DebeziumRecord {
    public JsonRecord {
        headers = Map.copyOf(headers);
    }

    /** With no row values, since it may be logged. */
    @Override
    public String toString() {
        return (value == null ? "Tombstone" : "Record") + " for " + topic;
    }
}
