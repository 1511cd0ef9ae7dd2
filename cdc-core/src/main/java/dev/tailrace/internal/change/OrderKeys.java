package dev.tailrace.internal.change;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.OrderKey;
import dev.tailrace.Position;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compares order keys without making one for each change. Everything is above null, a mark that has not been set. */
public final class OrderKeys {
    private OrderKeys() {}

    public static int compare(Change change, @Nullable OrderKey mark) {
        return mark == null ? 1 : compare(change, mark.position(), mark.txSeq());
    }

    public static boolean isAbove(Change change, @Nullable Change other) {
        return other == null || compare(change, other.position(), other.txSeq()) > 0;
    }

    private static int compare(Change change, Position position, long txSeq) {
        int byPosition = change.position().compareTo(position);
        return byPosition != 0 ? byPosition : Long.compare(change.txSeq(), txSeq);
    }

    public static OrderKey higher(@Nullable OrderKey mark, OrderKey key) {
        return mark != null && mark.compareTo(key) > 0 ? mark : key;
    }

    /** Of changes in the order of their delivery, in which keys rise but for a sweep's. Null if there are none. */
    public static @Nullable OrderKey highest(List<Change> changes) {
        OrderKey highest = null;
        for (int n = changes.size() - 1; n >= 0; n--) {
            highest = higher(highest, changes.get(n).order());
            if (changes.get(n).operation() != Operation.SWEEP) {
                break;
            }
        }
        return highest;
    }
}
