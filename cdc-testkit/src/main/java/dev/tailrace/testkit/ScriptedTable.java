package dev.tailrace.testkit;

import dev.tailrace.Column;
import dev.tailrace.ColumnType.Kind;
import dev.tailrace.Row;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.testkit.internal.script.Author;
import dev.tailrace.testkit.internal.script.PostgresTypes;
import dev.tailrace.testkit.internal.script.Step;
import dev.tailrace.testkit.internal.script.TableRows;
import dev.tailrace.testkit.internal.value.Literals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A table of a {@link ScriptedSource}. A row is its values in column order, or one record of them. A value is of its
 * column's Java type, or a number or text that means one exactly; an array is a list.
 *
 * <p>A write that a database would refuse, or that finds no row, throws {@link IllegalArgumentException}.
 */
public final class ScriptedTable {
    private final Author author;
    private final TableId id;
    private volatile boolean fullRowImages;

    ScriptedTable(Author author, TableId id) {
        this.author = author;
        this.id = id;
    }

    /** The shape as it is now, after any added, dropped or altered column. */
    public TableSchema schema() {
        return author.read(id, TableRows::schema);
    }

    /** The rows as they are now, which is what a sink should end with. */
    public List<Row> rows() {
        return List.copyOf(author.read(id, TableRows::rows));
    }

    /**
     * From now on, logs the whole old row of each update and delete, as MySQL does. Otherwise only a deleted or changed
     * key is logged, as PostgreSQL does by default.
     */
    public ScriptedTable fullRowImages() {
        fullRowImages = true;
        return this;
    }

    /** Adds a row, which must have every column and a key that is free. */
    public ScriptedTable insert(@Nullable Object... row) {
        return write((ordinal, table) -> {
            ArrayRow after = row(table, row);
            if (Literals.cells(after).contains(Row.ABSENT)) {
                throw new IllegalArgumentException("An insert into " + id + " has every column; none can be absent.");
            }
            requireFree(table, after);
            return new Step.Insert(ordinal, after);
        });
    }

    /** Updates the row with this key. A column given as {@link Row#ABSENT} keeps its value and is left out of the log. */
    public ScriptedTable update(@Nullable Object... row) {
        return write((ordinal, table) -> {
            if (table.schema().key().isEmpty()) {
                throw new IllegalArgumentException(id + " has no key. Name the old row with replace(...).");
            }
            ArrayRow after = row(table, row);
            ArrayRow old = existing(table, after);
            return new Step.Update(ordinal, fullRowImages ? old : null, after);
        });
    }

    /** Like {@link #update}, but may change the key. In a table with no key, the old key is the whole old row. */
    public ScriptedTable replace(List<?> oldKey, @Nullable Object... row) {
        return write((ordinal, table) -> {
            ArrayRow old = existing(table, withKey(table.schema(), oldKey));
            ArrayRow after = row(table, row);
            boolean moves = !old.hasSameKey(after);
            if (moves) {
                requireFree(table, after);
            }
            return new Step.Update(ordinal, moves || logsAll(table) ? image(table, old) : null, after);
        });
    }

    /** In a table with no key, takes the whole row and deletes one copy of it. */
    public ScriptedTable delete(@Nullable Object... key) {
        return write((ordinal, table) ->
                new Step.Delete(ordinal, image(table, existing(table, withKey(table.schema(), Arrays.asList(key))))));
    }

    /** Removes all rows, and logs one truncate and no deletes. */
    public ScriptedTable truncate() {
        return write((ordinal, table) -> new Step.Truncate(ordinal, table.schema()));
    }

    /** Adds a last column, which has the given value in the rows that exist. */
    public ScriptedTable addColumn(String name, Kind kind, @Nullable Object value) {
        return write((ordinal, table) -> {
            List<Column> columns = new ArrayList<>(table.schema().columns());
            Column added = Column.of(name, PostgresTypes.of(kind));
            columns.add(added);
            Object filler = Literals.value(id, added, value);
            if (filler == Row.ABSENT) {
                throw new IllegalArgumentException(
                        "A new column of " + id + " has a value or null; it cannot be absent.");
            }
            return alter(ordinal, table, columns, table.schema().key(), values -> values.add(filler));
        });
    }

    /** Drops a column that is not part of the key. */
    public ScriptedTable dropColumn(String name) {
        return write((ordinal, table) -> {
            int index = indexOf(table, name);
            if (table.schema().key().contains(name)) {
                throw new IllegalArgumentException("Column " + name + " is part of the key of " + id + ".");
            }
            List<Column> columns = new ArrayList<>(table.schema().columns());
            columns.remove(index);
            return alter(ordinal, table, columns, table.schema().key(), values -> values.remove(index));
        });
    }

    /** Renames a column, which keeps its place and its values. */
    public ScriptedTable renameColumn(String name, String newName) {
        return write((ordinal, table) -> {
            int index = indexOf(table, name);
            List<Column> columns = new ArrayList<>(table.schema().columns());
            columns.set(index, Column.of(newName, columns.get(index).type()));
            List<String> key = table.schema().key().stream()
                    .map(column -> column.equals(name) ? newName : column)
                    .toList();
            return alter(ordinal, table, columns, key, values -> {});
        });
    }

    /** Changes a column's type. Its values are converted by way of their text. */
    public ScriptedTable alterColumn(String name, Kind kind) {
        return write((ordinal, table) -> {
            int index = indexOf(table, name);
            List<Column> columns = new ArrayList<>(table.schema().columns());
            columns.set(index, Column.of(name, PostgresTypes.of(kind)));
            return alter(ordinal, table, columns, table.schema().key(), values -> {
                Object value = values.get(index);
                if (value != null && !kind.javaType().isInstance(value)) {
                    values.set(index, Literals.text(value));
                }
            });
        });
    }

    @Override
    public String toString() {
        return id.toString();
    }

    private ScriptedTable write(Author.Write write) {
        author.write(id, write);
        return this;
    }

    private Step alter(
            long ordinal,
            TableRows table,
            List<Column> columns,
            List<String> key,
            Consumer<List<@Nullable Object>> edit) {
        TableSchema changed = TableSchema.of(table.schema().engine(), id, columns, key);
        return new Step.Alter(ordinal, changed, row -> {
            List<@Nullable Object> values = new ArrayList<>(Literals.cells(row));
            edit.accept(values);
            return Literals.row(changed, values);
        });
    }

    private int indexOf(TableRows table, String column) {
        int index = table.schema().indexOf(column);
        if (index < 0) {
            throw new IllegalArgumentException("There is no column " + column + " in " + table.schema() + ".");
        }
        return index;
    }

    private ArrayRow row(TableRows table, @Nullable Object[] values) {
        ArrayRow row = Literals.row(table.schema(), Arrays.asList(values));
        if (Literals.cells(row.key()).stream().anyMatch(value -> value == null || value == Row.ABSENT)) {
            throw new IllegalArgumentException("The key of " + id + " can be neither null nor absent.");
        }
        return row;
    }

    private ArrayRow existing(TableRows table, ArrayRow like) {
        ArrayRow found = table.find(like);
        if (found == null) {
            throw new IllegalArgumentException(id + " has no such row.\nLooked for: "
                    + (table.schema().key().isEmpty() ? like : like.key()));
        }
        return found;
    }

    private void requireFree(TableRows table, ArrayRow row) {
        if (!table.schema().key().isEmpty() && table.find(row) != null) {
            throw new IllegalArgumentException(id + " already has a row with this key.\nKey: " + row.key());
        }
    }

    private boolean logsAll(TableRows table) {
        return fullRowImages || table.schema().key().isEmpty();
    }

    private ArrayRow image(TableRows table, ArrayRow old) {
        return logsAll(table) ? old : withKey(table.schema(), Literals.cells(old.key()));
    }

    /** A row that has only its key. */
    private static ArrayRow withKey(TableSchema schema, List<?> key) {
        if (schema.key().isEmpty()) {
            return Literals.row(schema, key);
        }
        ArrayRow given = Literals.row(schema.keySchema(), key);
        @Nullable Object[] values = new Object[schema.columns().size()];
        Arrays.fill(values, Row.ABSENT);
        for (int i = 0; i < schema.key().size(); i++) {
            values[schema.keyIndex(i)] = given.raw(i);
        }
        return new ArrayRow(schema, values);
    }
}
