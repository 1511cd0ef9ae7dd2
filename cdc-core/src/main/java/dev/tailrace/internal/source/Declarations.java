package dev.tailrace.internal.source;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog says of a table beyond its schema. Routine DDL changes it, so it is never stored or compared, and it
 * may be untrue of any given row.
 *
 * @param key in their declared order, the columns of the primary key or else of a unique index; empty if not known
 * @param logName what the names of the log's files begin with; empty if that is not known
 */
public record Declarations(List<String> key, Map<String, Declared> columns, String logName) {
    public static final Declarations NONE = new Declarations(List.of(), Map.of(), "");

    /**
     * One column.
     *
     * @param constant its default, as a row would hold it
     * @param computed whether its default is a function's result instead
     * @param labels of an enum, or of an array's enum, if its type does not list them
     */
    public record Declared(boolean notNull, @Nullable Object constant, boolean computed, List<String> labels) {
        public static final Declared NOTHING = new Declared(false, null, false, List.of());
    }

    public Declared of(String column) {
        return columns.getOrDefault(column, Declared.NOTHING);
    }

    /** For a column that has turned out to hold a null. */
    public Declarations withNullable(String column) {
        Map<String, Declared> changed = new HashMap<>(columns);
        changed.put(column, new Declared(false, null, false, of(column).labels()));
        return new Declarations(key, changed, logName);
    }
}
