package dev.tailrace.internal.snapshot;

import dev.tailrace.Position;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.change.HeapWeight;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the log did to one table's rows while views were open that may not show it. */
final class RecentChanges {
    private static final int ENTRY_BYTES = 200;

    /**
     * @param patch the newest values of the columns that were logged; null if the sink has had its insert or delete
     * @param movedAt when the row came from another key without all its values
     */
    private record Entry(
            Position last,
            @Nullable ArrayRow patch,
            @Nullable Position movedAt,
            long bytes) {}

    /** By key, oldest first. */
    private final Map<ArrayRow, Entry> entries = new LinkedHashMap<>();

    private final HeapWeight weights = new HeapWeight();

    private long bytes;

    /** The sink has had this row whole as an insert, or knows that it is gone. */
    void settled(ArrayRow key, Position position) {
        put(key, new Entry(position, null, null, ENTRY_BYTES + textBytes(key)));
    }

    /** Even a whole row is still read, since a sink may update only the rows that it has. */
    void updated(ArrayRow row, Position position, int wireBytes) {
        ArrayRow key = row.key();
        Entry earlier = entries.get(key);
        long weight = ENTRY_BYTES + weights.of(row.schema(), wireBytes);
        if (earlier == null) {
            put(key, new Entry(position, row, null, weight));
        } else if (earlier.patch() == null) {
            settled(key, position);
        } else {
            put(
                    key,
                    new Entry(
                            position,
                            row.filledFrom(earlier.patch()),
                            earlier.movedAt(),
                            Math.max(weight, earlier.bytes())));
        }
    }

    void movedInPart(ArrayRow row, Position position, int wireBytes) {
        put(row.key(), new Entry(position, row, position, ENTRY_BYTES + weights.of(row.schema(), wireBytes)));
    }

    /**
     * A row of a view that shows all below {@code since}, as it is where the log now stands. Null if there is nothing
     * to deliver: the sink has it, or the view may show another row under this key.
     */
    @Nullable
    ArrayRow bringUpToDate(ArrayRow read, Position since) {
        Entry entry = entries.isEmpty() ? null : entries.get(read.key());
        if (entry == null || entry.last().compareTo(since) < 0) {
            return read;
        }
        boolean moved = entry.movedAt() != null && entry.movedAt().compareTo(since) >= 0;
        return entry.patch() == null || moved ? null : entry.patch().filledFrom(read);
    }

    void forgetBelow(Position position) {
        for (Iterator<Entry> oldest = entries.values().iterator(); oldest.hasNext(); ) {
            Entry entry = oldest.next();
            if (entry.last().compareTo(position) >= 0) {
                return;
            }
            bytes -= entry.bytes();
            oldest.remove();
        }
    }

    void clear() {
        entries.clear();
        bytes = 0;
    }

    long bytes() {
        return bytes;
    }

    private void put(ArrayRow key, Entry entry) {
        Entry earlier = entries.remove(key);
        entries.put(key, entry);
        bytes += entry.bytes() - (earlier == null ? 0 : earlier.bytes());
    }

    private static long textBytes(ArrayRow key) {
        long length = 0;
        for (int i = 0; i < key.schema().columns().size(); i++) {
            Object value = key.raw(i);
            length += value instanceof String text ? text.length() : value instanceof byte[] blob ? blob.length : 0;
        }
        return length;
    }
}
