package dev.tailrace;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A table's captured columns and its key. All rows of one shape share one instance. */
public final class TableSchema {
    private final String engine;
    private final TableId table;
    private final List<Column> columns;
    private final List<String> key;
    private final ColumnIndexes indexes;
    private final int[] keyIndexes;
    private final TableSchema keySchema;

    private TableSchema(String engine, TableId table, List<Column> columns, List<String> key) {
        this.engine = requireNonNull(engine, "engine");
        this.table = requireNonNull(table, "table");
        this.columns = List.copyOf(columns);
        this.key = List.copyOf(key);
        indexes = new ColumnIndexes(table, this.columns);
        keyIndexes = new int[this.key.size()];
        List<Column> keyColumns = new ArrayList<>();
        for (int n = 0; n < keyIndexes.length; n++) {
            keyIndexes[n] = requireIndex(this.key.get(n));
            keyColumns.add(this.columns.get(keyIndexes[n]));
        }
        keySchema = keyColumns.equals(this.columns) ? this : new TableSchema(engine, table, keyColumns, key);
    }

    /**
     * Describes a table.
     *
     * @param engine the source's kind: {@code postgresql}, {@code mysql}, {@code mariadb}, {@code sqlserver} or
     *     {@code oracle}; for another database with no log, such as {@code jdbc h2}
     * @param key the names of the key columns; empty if the table has no key
     */
    public static TableSchema of(String engine, TableId table, List<Column> columns, List<String> key) {
        return new TableSchema(engine, table, columns, key);
    }

    /** The kind of database whose SQL {@link ColumnType#declaration()} is. */
    public String engine() {
        return engine;
    }

    /** The table's name on the source. */
    public TableId table() {
        return table;
    }

    /** The captured columns, in the order of a row's values. The list is immutable. */
    public List<Column> columns() {
        return columns;
    }

    /** The names of the key columns; empty if the table has no key. */
    public List<String> key() {
        return key;
    }

    /** The index of the column with exactly this name, or -1. */
    public int indexOf(String column) {
        return indexes.of(column);
    }

    /** The index among all columns of the key's n-th column, from 0. */
    public int keyIndex(int n) {
        return keyIndexes[n];
    }

    /** The schema of {@link RowChange#key()}. */
    public TableSchema keySchema() {
        return keySchema;
    }

    int requireIndex(String column) {
        int index = indexes.of(column);
        if (index < 0) {
            throw noSuchColumn(column);
        }
        return index;
    }

    private IllegalArgumentException noSuchColumn(String column) {
        return new IllegalArgumentException(table + " has no column " + column + ". Its columns are "
                + columns.stream().map(Column::name).collect(joining(", ")) + ".");
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof TableSchema schema
                        && table.equals(schema.table)
                        && engine.equals(schema.engine)
                        && columns.equals(schema.columns)
                        && key.equals(schema.key));
    }

    @Override
    public int hashCode() {
        return Objects.hash(engine, table, columns, key);
    }

    @Override
    public String toString() {
        return table
                + columns.stream().map(Column::toString).collect(joining(", ", " (", ")"))
                + (key.isEmpty() ? " with no key" : " key (" + String.join(", ", key) + ")");
    }
}
