package dev.tailrace.spring;

import dev.tailrace.Operation;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.TailraceException;
import org.jspecify.annotations.Nullable;

/**
 * A row's change with its rows as your record, for a {@link TailraceListener}. Tailrace implements this; users do not.
 *
 * @param <R> a record whose components are named after columns, as for {@link Row#as}
 */
public interface RowEvent<R> {
    /** A read, an insert, an update or a delete. */
    Operation operation();

    /** The row's key columns, which every operation has. */
    Row key();

    /**
     * The new row; null for a delete.
     *
     * @throws TailraceException if the record cannot hold a value; or if the event {@linkplain #isPartial is partial},
     *     unless the listener takes {@linkplain TailraceListener#absentAsNull absent columns as null}
     */
    @Nullable
    R after();

    /**
     * The old row; null if the log has none. Also null if it has too little for the record, unless the listener takes
     * {@linkplain TailraceListener#absentAsNull absent columns as null}. PostgreSQL logs only the key unless the table has
     * {@code REPLICA IDENTITY FULL}.
     *
     * @throws TailraceException if the record cannot hold a value
     */
    @Nullable
    R before();

    /** Whether the log did not carry some column of the new row that the record has, such as an unchanged large value. */
    boolean isPartial();

    /** The change itself, with its table, order key, commit time and all captured columns. */
    RowChange change();
}
