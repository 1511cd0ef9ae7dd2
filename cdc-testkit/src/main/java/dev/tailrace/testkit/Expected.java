package dev.tailrace.testkit;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Operation;
import dev.tailrace.Row;
import dev.tailrace.TableSchema;
import dev.tailrace.testkit.internal.expect.Line;
import dev.tailrace.testkit.internal.expect.Replica;
import dev.tailrace.testkit.internal.script.TableRows;
import dev.tailrace.testkit.internal.value.Literals;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A change that {@link RecordingSink#awaitChanges} waits for. A row is its values in column order, or one record of
 * them. Values compare by their exact text, so {@code 7} matches a long and {@code "9.90"} a decimal of that scale.
 */
public final class Expected {
    private final Operation operation;
    private final String table;
    private final List<?> values;

    private Expected(Operation operation, String table, @Nullable Object[] values) {
        this.operation = operation;
        this.table = requireNonNull(table, "table");
        this.values = Literals.spread(Arrays.asList(values.clone()));
    }

    /** A row as a snapshot found it. */
    public static Expected read(String table, @Nullable Object... row) {
        return new Expected(Operation.READ, table, row);
    }

    /** A new row, or the second half of a changed key. */
    public static Expected insert(String table, @Nullable Object... row) {
        return new Expected(Operation.INSERT, table, row);
    }

    /** The new row, with {@link Row#ABSENT} for a column that the log leaves out. */
    public static Expected update(String table, @Nullable Object... row) {
        return new Expected(Operation.UPDATE, table, row);
    }

    /** In a table with no key, takes the whole row. */
    public static Expected delete(String table, @Nullable Object... key) {
        return new Expected(Operation.DELETE, table, key);
    }

    /** All of the table's rows were removed at once. */
    public static Expected truncate(String table) {
        return new Expected(Operation.TRUNCATE, table, new Object[0]);
    }

    /** The table changed its shape, and now has these columns. */
    public static Expected schema(String table, String... columns) {
        return new Expected(Operation.SCHEMA, table, columns);
    }

    Line line(Replica replica) {
        TableSchema schema = replica.find(table).map(TableRows::schema).orElse(null);
        if (schema == null) {
            return Line.of(operation + " " + table, List.of(), values);
        }
        boolean byKey = operation == Operation.DELETE && !schema.key().isEmpty();
        List<String> names = operation == Operation.SCHEMA ? List.of() : byKey ? schema.key() : Line.names(schema);
        return Line.of(operation + " " + schema.table(), names, values);
    }

    @Override
    public String toString() {
        return line(new Replica()).shown();
    }
}
