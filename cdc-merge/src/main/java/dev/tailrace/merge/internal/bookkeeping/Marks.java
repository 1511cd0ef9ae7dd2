package dev.tailrace.merge.internal.bookkeeping;

import static dev.tailrace.internal.change.OrderKeys.higher;

import dev.tailrace.OrderKey;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the modes remember of a table between batches. Bookkeeping format 1 had none of it.
 *
 * @param purged the newest tombstone that was removed; a read below it could bring a row back
 * @param begun where the last snapshot began, or an ignored truncate lies; the source may no longer have older rows
 * @param read the last read applied
 * @param time the latest time in the table's history
 * @param held the tombstone of a delete that ended a batch, and may be half of a key change
 */
public record Marks(
        @Nullable OrderKey purged,
        @Nullable OrderKey begun,
        @Nullable OrderKey read,
        @Nullable Instant time,
        @Nullable Witness held) {
    public static final Marks NONE = new Marks(null, null, null, null, null);

    public Marks withPurged(OrderKey key) {
        return new Marks(higher(purged, key), begun, read, time, held);
    }

    public Marks withBegun(OrderKey key) {
        return new Marks(purged, higher(begun, key), read, time, held);
    }

    public Marks withRead(OrderKey key) {
        return new Marks(purged, begun, higher(read, key), time, held);
    }

    public Marks withTime(Instant instant) {
        return new Marks(purged, begun, read, instant, held);
    }

    public Marks withHeld(@Nullable Witness tombstone) {
        return new Marks(purged, begun, read, time, tombstone);
    }
}
