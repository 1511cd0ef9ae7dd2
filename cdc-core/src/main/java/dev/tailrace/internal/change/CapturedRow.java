package dev.tailrace.internal.change;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Operation;
import dev.tailrace.Position;
import dev.tailrace.RowChange;
import dev.tailrace.TableSchema;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one implementation of {@link RowChange}.
 *
 * @param otherKey on either half of a key change, the key of the other half
 */
public record CapturedRow(
        Operation operation,
        Origin origin,
        long txSeq,
        @Nullable ArrayRow before,
        @Nullable ArrayRow after,
        @Nullable ArrayRow otherKey,
        boolean endsTransaction)
        implements RowChange {

    /** The row that the change is about: the new one, or for a delete the old one. */
    public ArrayRow image() {
        return after != null ? after : requireNonNull(before);
    }

    public CapturedRow asLast() {
        return new CapturedRow(operation, origin, txSeq, before, after, otherKey, true);
    }

    @Override
    public @Nullable ArrayRow oldKey() {
        return after == null ? null : otherKey;
    }

    /** On the delete of a key change, the key that the row has next. A landing and a recording do not keep it. */
    public @Nullable ArrayRow newKey() {
        return after == null ? otherKey : null;
    }

    @Override
    public TableSchema schema() {
        return image().schema();
    }

    @Override
    public ArrayRow key() {
        return image().key();
    }

    @Override
    public Position position() {
        return origin.position();
    }

    @Override
    public @Nullable String transactionId() {
        return origin.transactionId();
    }

    @Override
    public @Nullable Instant commitTime() {
        return origin.commitTime();
    }

    /** Without the new key, so that a change equals itself when it is played back. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof CapturedRow row && compared().equals(row.compared());
    }

    @Override
    public int hashCode() {
        return compared().hashCode();
    }

    private List<@Nullable Object> compared() {
        return Arrays.<@Nullable Object>asList(operation, origin, txSeq, before, after, oldKey(), endsTransaction);
    }

    @Override
    public String toString() {
        return operation + " " + table() + " " + image() + " at " + order();
    }
}
