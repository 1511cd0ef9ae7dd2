package dev.tailrace.internal.sink;

import dev.tailrace.Change;
import dev.tailrace.Position;
import dev.tailrace.internal.change.CapturedEvent;
import dev.tailrace.internal.change.CapturedRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Picks changes from a batch, and keeps the end of each transaction marked. */
public final class Selections {
    private Selections() {}

    public static List<Change> keep(List<Change> changes, Predicate<Change> wanted) {
        List<Change> kept = new ArrayList<>();
        changes.stream().filter(wanted).forEachOrdered(kept::add);
        markEnds(kept, ends(changes));
        return kept;
    }

    /** The positions of the transactions that end among these changes. */
    static Set<Position> ends(List<Change> changes) {
        return changes.stream()
                .filter(Change::endsTransaction)
                .map(Change::position)
                .collect(Collectors.toSet());
    }

    /** Where a transaction's last change was left out, marks the last one that was kept. */
    static void markEnds(List<Change> kept, Set<Position> ends) {
        for (int i = 0; i < kept.size(); i++) {
            Change change = kept.get(i);
            if (!change.endsTransaction()
                    && (i + 1 == kept.size() || !kept.get(i + 1).position().equals(change.position()))
                    && ends.contains(change.position())) {
                kept.set(i, asLast(change));
            }
        }
    }

    /** The same change, marked as the end of its transaction. */
    public static Change asLast(Change change) {
        return change instanceof CapturedRow row ? row.asLast() : ((CapturedEvent) change).asLast();
    }
}
