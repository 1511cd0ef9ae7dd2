package dev.tailrace.merge.internal.rows;

import dev.tailrace.Change;
import dev.tailrace.internal.change.CapturedRow;
import dev.tailrace.merge.internal.bookkeeping.Progress;
import java.sql.SQLException;
import java.util.List;

/** Writes a table's changes in the way of its mode. Each method returns the table's progress after it. */
public interface Merger {
    static Merger of(Merging merging) {
        return switch (merging.table().mode()) {
            case SOFT_DELETE, HARD_DELETE -> new LatestMerger(merging);
            case HISTORY -> new HistoryMerger(merging);
            case APPEND -> new AppendMerger(merging);
        };
    }

    /**
     * Writes changes in rising order. Only a table with a key on the source gets reads and logged changes at once.
     *
     * @param cut whether the last one ends a batch, and its transaction goes on
     */
    Progress merge(List<CapturedRow> changes, boolean cut, Progress progress) throws SQLException;

    /** Applies a truncate or a sweep. */
    Progress sweep(Change event, Progress progress) throws SQLException;
}
