package dev.tailrace.internal.source;

import dev.tailrace.TableId;
import dev.tailrace.TailraceException;

/** A chunk gave up waiting for a lock. Core tries again for as long as that lasts, while the log flows on. */
public final class TableLockedException extends TailraceException {
    private static final long serialVersionUID = 1;

    public TableLockedException(TableId table) {
        super(table + " is locked by another session.");
    }
}
