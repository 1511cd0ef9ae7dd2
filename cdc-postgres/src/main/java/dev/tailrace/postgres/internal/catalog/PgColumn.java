package dev.tailrace.postgres.internal.catalog;

import dev.tailrace.Column;
import dev.tailrace.postgres.internal.types.PgType;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A column in the catalog.
 *
 * @param version the transaction that last changed its catalog row
 * @param outOfLine whether a value may be stored outside the row, so that the log leaves it out when unchanged
 * @param collation as SQL; null if the type has none
 */
public record PgColumn(
        int number,
        String name,
        PgType type,
        String version,
        boolean captured,
        boolean masked,
        boolean readable,
        boolean outOfLine,
        @Nullable String collation,
        @Nullable Generation generation) {

    /**
     * How a generated column gets its value.
     *
     * @param inputs column numbers
     * @param trusted whether running the expression gives nobody our rights who lacks them
     */
    public record Generation(boolean stored, Set<Integer> inputs, boolean trusted) {}

    public Column column() {
        return Column.of(name, type.type());
    }
}
