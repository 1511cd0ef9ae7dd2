package dev.tailrace;

import org.jspecify.annotations.Nullable;

/** A row read, inserted, updated or deleted. Tailrace implements this; users do not. */
public non-sealed interface RowChange extends Change {
    /** The row's key columns alone; no columns if the table has no key. */
    Row key();

    /** The old row as far as the log has it: always set for a delete, and for an update if the source logs it. */
    @Nullable
    Row before();

    /** The new row; null for a delete. */
    @Nullable
    Row after();

    /**
     * A changed key arrives as a delete and then an insert. That insert names the old key here, and its absent columns
     * have the values of the row under the old key. Null on every other change.
     */
    @Nullable
    Row oldKey();
}
