package dev.tailrace;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One immutable item of the stream: a {@link RowChange} or a {@link TableEvent}. */
public sealed interface Change permits RowChange, TableEvent {
    Operation operation();

    /** The table's shape when this change was made. */
    TableSchema schema();

    default TableId table() {
        return schema().table();
    }

    /** The first part of the order key. All changes of one transaction share it. */
    Position position();

    /** The second part of the order key. It rises within a transaction, with gaps. */
    long txSeq();

    default OrderKey order() {
        return new OrderKey(position(), txSeq());
    }

    /** The source's id for the transaction; null for what comes from a snapshot. */
    @Nullable
    String transactionId();

    /** When the transaction committed; null for what comes from a snapshot. */
    @Nullable
    Instant commitTime();

    /** Whether no later change belongs to the same transaction. False for what comes from a snapshot. */
    boolean endsTransaction();
}
