package dev.tailrace.internal.change;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.TableId;

/**
 * The trait of a table that exists only in the log. No catalog or view shows it, so it is never watched, read or swept,
 * and nothing brings back a change of it that was passed over.
 */
public final class LogOnly {
    private LogOnly() {}

    /** Goes by the name, which is all that every checkpoint and every change has. */
    public static boolean is(TableId table) {
        return table.equals(MessageTable.ID);
    }

    /** Whether the change tells of such a table. No snapshot follows, so a sink that missed it is not told again. */
    public static boolean isAnnouncedBy(Change change) {
        return change.operation() == Operation.SCHEMA && is(change.table());
    }
}
