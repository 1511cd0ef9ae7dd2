package dev.tailrace.internal.source;

import dev.tailrace.TableId;
import dev.tailrace.TailraceException;

/** A table is no longer as its snapshot found it. Core looks at it anew, while the log flows on. */
public final class TableChangedException extends TailraceException {
    private static final long serialVersionUID = 1;

    public TableChangedException(TableId table) {
        super(table + " was altered, replaced or dropped during its snapshot.");
    }
}
