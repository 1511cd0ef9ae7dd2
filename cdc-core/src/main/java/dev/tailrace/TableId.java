package dev.tailrace;

import static java.util.Objects.requireNonNull;

import dev.tailrace.internal.selection.SqlNames;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** A table's exact name, without quotes. On MySQL the schema is the database. */
public record TableId(String schema, String name) implements Comparable<TableId> {
    private static final Comparator<TableId> ORDER =
            Comparator.comparing(TableId::schema).thenComparing(TableId::name);

    /** Neither part may be null. Both are taken as they are, with no folding of case. */
    public TableId {
        requireNonNull(schema, "schema");
        requireNonNull(name, "name");
    }

    @Override
    public int compareTo(TableId other) {
        return ORDER.compare(this, other);
    }

    // Written out, since tables are looked up for each change and a record's own are slow until fully compiled.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof TableId id && name.equals(id.name) && schema.equals(id.schema);
    }

    @Override
    public int hashCode() {
        return 31 * schema.hashCode() + name.hashCode();
    }

    /** Prints {@code schema.name}, with double quotes around a part that is not a plain lower-case word. */
    @Override
    public String toString() {
        return SqlNames.quoteIfNeeded(schema) + "." + SqlNames.quoteIfNeeded(name);
    }
}
