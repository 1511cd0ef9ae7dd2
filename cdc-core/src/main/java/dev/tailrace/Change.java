package dev.tailrace;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One immutable item of the stream: a {@link RowChange} or a {@link TableEvent}. */
public sealed interface Change permits RowChange, TableEvent {
    /** What happened. It also tells which of the two kinds of change this is. */
    Operation operation();

    /** The table's shape when this change was made. */
    TableSchema schema();

    /** The table's name on the source. */
    default TableId table() {
        return schema().table();
    }

    /** The first part of the order key. All changes of one transaction share it. */
    Position position();

    /** The second part of the order key. It rises within a transaction, with gaps. */
    long txSeq();

    /** The whole order key. Compare these to tell a repeat from a new change; reads are outside that order. */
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
