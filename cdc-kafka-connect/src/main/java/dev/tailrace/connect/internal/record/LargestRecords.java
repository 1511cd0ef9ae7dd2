package dev.tailrace.connect.internal.record;

import dev.tailrace.Change;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.connect.source.SourceRecord;

/**
 * Names the row behind Kafka's own refusal of a record. A task can learn neither a topic's limit nor that a send has
 * failed. But a topic that refuses any record for its size refuses its largest, which then stays unconfirmed.
 */
public final class LargestRecords {
    /** No topic refuses less, and so an ordinary stop keeps keys out of the log. */
    private static final long LEAST_BYTES = 1 << 10;

    private record Unconfirmed(Outgoing record, Change change, long bytes) {}

    private final Map<String, Long> largest = new HashMap<>();
    private final Map<String, Unconfirmed> unconfirmed = new HashMap<>();

    public synchronized void sent(Outgoing record, Change change, long bytes) {
        if (bytes >= LEAST_BYTES && bytes > largest.getOrDefault(record.topic(), 0L)) {
            largest.put(record.topic(), bytes);
            unconfirmed.put(record.topic(), new Unconfirmed(record, change, bytes));
        }
    }

    /** From any thread, with the record as it was before any transform. */
    @SuppressWarnings("ReferenceEquality") // Connect hands back the very object
    public synchronized void confirmed(SourceRecord record) {
        Unconfirmed known = unconfirmed.get(record.topic());
        if (known != null && known.record().value().value() == record.value()) {
            unconfirmed.remove(record.topic());
        }
    }

    /** For a task that has ended. */
    public synchronized Optional<String> suspect(SizeLimit sizes) {
        return unconfirmed.values().stream()
                .max(Comparator.comparingLong(Unconfirmed::bytes))
                .map(last -> sizes.unconfirmed(last.record(), last.change()));
    }
}
