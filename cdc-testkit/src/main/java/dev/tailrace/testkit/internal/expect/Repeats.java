package dev.tailrace.testkit.internal.expect;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.OrderKey;
import dev.tailrace.TableId;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Tells a change that is delivered again from a new one. */
public final class Repeats {
    /** By table, the keys of the snapshots that have begun and are not swept. */
    private final Map<TableId, Set<OrderKey>> begun = new HashMap<>();

    private @Nullable OrderKey highest;

    /** Changes must be given in the order of their arrival. */
    public boolean isNew(Change change) {
        if (change.operation() == Operation.SWEEP) {
            // Its key is that of its beginning, which may lie far back, or before this stream's first change.
            Set<OrderKey> open = begun.putIfAbsent(change.table(), new HashSet<>());
            return open == null || open.remove(change.order());
        }
        boolean isNew = rises(change);
        if (isNew && change.operation() == Operation.SNAPSHOT_BEGUN) {
            begun.computeIfAbsent(change.table(), unused -> new HashSet<>()).add(change.order());
        }
        return isNew;
    }

    private boolean rises(Change change) {
        OrderKey seen = highest;
        if (seen == null || change.order().compareTo(seen) > 0) {
            highest = change.order();
            return true;
        }
        // A snapshot that starts over, or goes on from a checkpoint, may use the same keys.
        return change.transactionId() == null && change.position().equals(seen.position());
    }
}
