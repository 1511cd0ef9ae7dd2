package dev.tailrace.merge.internal.sink;

import dev.tailrace.Operation;
import dev.tailrace.internal.change.CapturedRow;
import dev.tailrace.merge.TableMode;
import dev.tailrace.merge.internal.sql.TargetColumn;
import dev.tailrace.merge.internal.sql.TargetTable;
import dev.tailrace.merge.internal.stage.Fold;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A table's row changes that one merge can write. */
final class Run {
    private final TargetTable table;
    private final List<CapturedRow> changes = new ArrayList<>();
    private boolean replayed;
    private @Nullable CapturedRow lastRead;
    private boolean hasLogged;

    // In a history, the keys of the first so many changes. They are gathered only once there is a read.
    private final Set<Object> readKeys = new HashSet<>();
    private final Set<Object> loggedKeys = new HashSet<>();
    private int gathered;

    Run(TargetTable table) {
        this.table = table;
    }

    List<CapturedRow> changes() {
        return changes;
    }

    CapturedRow last() {
        return changes.get(changes.size() - 1);
    }

    @Nullable
    CapturedRow lastRead() {
        return lastRead;
    }

    /** {@code isReplay} marks a read that may be older than the target's row, and so must fill no absent column. */
    boolean takes(CapturedRow change, boolean isReplay) {
        if (changes.isEmpty()) {
            return true;
        }
        int comparison = change.order().compareTo(last().order());
        if (isRead(change)
                && isRead(last())
                && comparison == 0
                && !change.schema().key().isEmpty()) {
            comparison = 1; // reads may share an order key
        }
        if (comparison <= 0 || readsAgain(change)) {
            return false;
        }
        boolean mixes = isRead(change) ? hasLogged : lastRead != null;
        return !mixes || (!replayed && !isReplay && mayMix(change));
    }

    void add(CapturedRow change, boolean isReplay) {
        changes.add(change);
        replayed |= isReplay;
        if (isRead(change)) {
            lastRead = change;
        } else {
            hasLogged = true;
        }
    }

    /** A table with no key on the source has one way to merge reads, and another for logged changes. */
    private boolean mayMix(CapturedRow change) {
        return !change.schema().key().isEmpty() && (table.mode() != TableMode.HISTORY || isApart(change));
    }

    /** A history compares each read with the target's version, so no logged change of the run may be about its row. */
    private boolean isApart(CapturedRow change) {
        if (!table.keyColumns().stream().allMatch(TargetColumn::comparesAsInJava)) {
            return false;
        }
        gatherKeys();
        return !(isRead(change) ? loggedKeys : readKeys).contains(Fold.identity(change.image()));
    }

    /** A row that was fetched by key can come with its range too, and must then be compared with that first read. */
    private boolean readsAgain(CapturedRow change) {
        if (table.mode() != TableMode.HISTORY
                || !isRead(change)
                || change.schema().key().isEmpty()) {
            return false;
        }
        gatherKeys();
        return readKeys.contains(Fold.identity(change.image()));
    }

    private void gatherKeys() {
        for (; gathered < changes.size(); gathered++) {
            CapturedRow earlier = changes.get(gathered);
            (isRead(earlier) ? readKeys : loggedKeys).add(Fold.identity(earlier.image()));
        }
    }

    private static boolean isRead(CapturedRow change) {
        return change.operation() == Operation.READ;
    }
}
