package dev.tailrace.internal.checkpoint;

import dev.tailrace.OrderKey;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How far the snapshot of one table has come.
 *
 * @param begun the key of the snapshot's beginning, and so of its sweep; null if the table is owed one that has not begun
 * @param order the source's name for the order of keys; null if the table is read in one view, which cannot be resumed
 * @param after all rows up to this key are delivered; null at the start
 * @param scanned whether that holds for all keys
 * @param owed the keys of rows that the log has moved without all their values, which are to be fetched
 */
public record ScanState(
        @Nullable OrderKey begun,
        @Nullable String order,
        @Nullable String after,
        boolean scanned,
        Set<String> owed,
        long rows,
        long estimatedRows) {
    public static final ScanState NOT_BEGUN = new ScanState(null, null, null, false, Set.of(), 0, 0);

    public ScanState {
        owed = Set.copyOf(owed);
    }

    @Override
    public String toString() {
        return "Scan of " + rows + " rows";
    }
}
