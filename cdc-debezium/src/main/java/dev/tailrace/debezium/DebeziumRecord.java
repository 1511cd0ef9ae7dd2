package dev.tailrace.debezium;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One immutable record for a topic, with the JSON that Kafka Connect's {@code JsonConverter} would write. Tailrace
 * implements this; users do not.
 */
public interface DebeziumRecord {
    /** Such as {@code shop.public.orders}. */
    String topic();

    /** Null for a truncate, and for a table with no key. */
    @Nullable
    String key();

    /** Null for a tombstone. */
    @Nullable
    String value();

    /**
     * On the records of a key change, {@code __debezium.newkey} or {@code __debezium.oldkey}, with that key as JSON and
     * no schema.
     */
    Map<String, String> headers();
}
