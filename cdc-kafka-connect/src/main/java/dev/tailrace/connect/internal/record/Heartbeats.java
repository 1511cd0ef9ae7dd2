package dev.tailrace.connect.internal.record;

import dev.tailrace.connect.internal.offset.OffsetEntry;
import java.time.Instant;
import java.util.Date;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Timestamp;
import org.apache.kafka.connect.source.SourceRecord;

/** Connect stores an offset only with a record, so these carry the offsets that no change does. */
public record Heartbeats(String topic, String connector) {
    private static final Schema KEY = SchemaBuilder.struct()
            .name("dev.tailrace.HeartbeatKey")
            .field("connector", Schema.STRING_SCHEMA)
            .build();
    private static final Schema VALUE = SchemaBuilder.struct()
            .name("dev.tailrace.Heartbeat")
            .field("time", Timestamp.SCHEMA)
            .build();

    public SourceRecord carrying(OffsetEntry entry) {
        return new Outgoing(
                        topic,
                        new SchemaAndValue(KEY, new Struct(KEY).put("connector", connector)),
                        new SchemaAndValue(VALUE, new Struct(VALUE).put("time", Date.from(Instant.now()))))
                .carrying(entry);
    }

    public static boolean isOne(SourceRecord record) {
        return record.valueSchema() != null
                && VALUE.name().equals(record.valueSchema().name());
    }
}
