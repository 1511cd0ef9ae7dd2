package dev.tailrace.internal.pipeline;

import dev.tailrace.Position;
import dev.tailrace.RetryableException;
import dev.tailrace.internal.change.Origin;
import java.util.Arrays;

/** Gives out the order keys of a snapshot's events, just below where the log stands and above all earlier ones. */
final class SnapshotKeys {
    private final Batcher batcher;
    private final Position position;
    private final Origin origin;

    /** The log must have been delivered up to the position. */
    SnapshotKeys(Batcher batcher, Position position) {
        this.batcher = batcher;
        this.position = position;
        this.origin = Origin.snapshot(justBelow(position));
        if (batcher.deliveredAt(origin.position()) == Long.MAX_VALUE) {
            throw new RetryableException("The snapshot at " + position + " is older than changes already delivered.");
        }
    }

    boolean isAt(Position reached) {
        return position.equals(reached);
    }

    Origin origin() {
        return origin;
    }

    /** The count goes on from an earlier snapshot if the log has not moved since. */
    long next() {
        return batcher.deliveredAt(origin.position()) + 1;
    }

    static Position justBelow(Position position) {
        long[] coordinates = new long[position.coordinateCount()];
        Arrays.setAll(coordinates, position::coordinate);
        int last = coordinates.length - 1;
        while (coordinates[last]-- == 0 && last > 0) {
            last--;
        }
        return Position.of(position.epoch(), coordinates);
    }
}
