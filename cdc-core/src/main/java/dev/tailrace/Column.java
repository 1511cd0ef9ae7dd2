package dev.tailrace;

import static java.util.Objects.requireNonNull;

import dev.tailrace.internal.selection.SqlNames;
import org.jspecify.annotations.Nullable;

/** A column's exact name and its type. */
public final class Column {
    private final String name;
    private final ColumnType type;

    private Column(String name, ColumnType type) {
        this.name = requireNonNull(name, "name").intern(); // so that getters find a literal by reference
        this.type = requireNonNull(type, "type");
    }

    /** Describes a column. The name is taken as it is, with no quotes and no folding of case. */
    public static Column of(String name, ColumnType type) {
        return new Column(name, type);
    }

    /** The name as in the source's catalog, without quotes. */
    public String name() {
        return name;
    }

    /** The type that sinks see, which for a masked column can differ from the source's. */
    public ColumnType type() {
        return type;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Column column && name.equals(column.name) && type.equals(column.type);
    }

    @Override
    public int hashCode() {
        return 31 * name.hashCode() + type.hashCode();
    }

    @Override
    public String toString() {
        return SqlNames.quoteIfNeeded(name) + " " + type;
    }
}
