package dev.tailrace.internal.source;

import dev.tailrace.Position;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.ArrayRow;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Takes committed transactions from a {@link LogReader}, in commit order. Any call may block while the sink is behind.
 *
 * <p>An {@code ordinal} counts a transaction's changes from 1, those of uncaptured tables too, so that it is the same on
 * every reading. {@code bytes} is a change's size on the wire. A row carries the schema it was written under, and core
 * applies the schema policy when that differs from the last.
 */
public interface LogEvents {
    /** The position must be at or above the last one given to {@link #commit} or {@link #advance}. */
    void begin(Position position, String transactionId, Instant commitTime);

    void insert(long ordinal, ArrayRow after, int bytes);

    /** Core fills absent columns from {@code before}, and turns a changed key into a delete and an insert. */
    void update(long ordinal, @Nullable ArrayRow before, ArrayRow after, int bytes);

    void delete(long ordinal, ArrayRow before, int bytes);

    void truncate(long ordinal, TableId table);

    /**
     * DDL in the log gave the table this shape, which may equal the old one. The notes are checkpointed with this
     * transaction's commit, so a reader always gets back those of its resume point.
     */
    void altered(long ordinal, TableSchema schema, Map<String, String> notes);

    /** Adds one entry to the table's notes, in the next checkpoint. */
    void note(TableId table, String name, String value);

    /**
     * The table is dropped, renamed or replaced here. This stops the pipeline, unless the user has chosen to follow that.
     *
     * @param what reads like "was dropped"
     */
    default void gone(TableId table, String what) {}

    /** On its way to this shape the table took steps that need a guess, which the shapes alone do not show. */
    default void reshapedBy(TableSchema now, List<UnseenStep> steps) {}

    /** Rows changed that the log does not show, so the table must be read again. */
    void stale(TableId table, String reason);

    /**
     * A change of this table cannot be read. This stops the pipeline and names {@code resnapshot} as the way on. If the
     * user has asked for that, it returns, and core ignores the table until its snapshot.
     *
     * @param problem whole sentences on what was found, and how to prevent it
     */
    void unreadable(TableId table, String problem);

    /** A change of this table is past the row limit. This stops or returns as {@link #unreadable} does. */
    default void oversized(TableId table, RowLimit.Refusal refusal) {
        throw refusal;
    }

    /** Ends the transaction. {@code next} is above its position, and at or below that of every later one. */
    void commit(Position next);

    /** Between transactions, says that none below this position is still to come. */
    void advance(Position next);
}
