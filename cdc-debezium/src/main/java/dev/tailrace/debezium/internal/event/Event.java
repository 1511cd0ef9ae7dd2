package dev.tailrace.debezium.internal.event;

import dev.tailrace.debezium.internal.data.Datum;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One record as Debezium hands it to a converter.
 *
 * @param key null for a truncate, and for a table with no key
 * @param value null for a tombstone
 */
public record Event(
        String topic, @Nullable Datum key, @Nullable Datum value, Map<String, Datum> headers) {}
