package dev.tailrace.connect.internal.record;

import dev.tailrace.connect.internal.offset.OffsetEntry;
import java.util.Map;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.source.SourceRecord;

/** A record that has no offset yet. */
public record Outgoing(String topic, SchemaAndValue key, SchemaAndValue value, Map<String, SchemaAndValue> headers) {
    Outgoing(String topic, SchemaAndValue key, SchemaAndValue value) {
        this(topic, key, value, Map.of());
    }

    public SourceRecord carrying(OffsetEntry entry) {
        SourceRecord record = new SourceRecord(
                entry.partition(), entry.offset(), topic, key.schema(), key.value(), value.schema(), value.value());
        headers.forEach(record.headers()::add);
        return record;
    }

    @Override
    public String toString() {
        return "Record for " + topic;
    }
}
