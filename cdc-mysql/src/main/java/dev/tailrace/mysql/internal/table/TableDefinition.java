package dev.tailrace.mysql.internal.table;

import dev.tailrace.Column;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.selection.TableSelection;
import dev.tailrace.mysql.internal.charset.Collation;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * All that is needed to decode a table's rows and to follow its DDL.
 *
 * @param columns those that rows hold, in their order, with the invisible and the excluded ones
 * @param collation the default for new columns
 * @param databaseCollation the default for a table that is created in its place
 * @param storage the storage engine, in lower case
 */
public record TableDefinition(
        List<ColumnDefinition> columns,
        List<Index> indexes,
        List<String> key,
        Collation collation,
        Collation databaseCollation,
        String storage) {
    public static final String INNODB = "innodb";

    public TableDefinition {
        columns = List.copyOf(columns);
        indexes = indexes.stream().sorted(Comparator.comparing(Index::name)).toList();
    }

    public boolean isTransactional() {
        return storage.equals(INNODB);
    }

    /**
     * Picks the primary key, else a unique index over NOT NULL columns, else none. An earlier choice stands while it
     * is valid, so that a new index changes nothing.
     */
    public TableDefinition withKeyAfter(@Nullable List<String> earlier) {
        List<List<String>> candidates = new ArrayList<>();
        for (Index index : indexes) {
            if (index.isPrimary()) {
                return withKey(index.columns());
            } else if (index.unique() && index.columns().stream().allMatch(this::isNotNull)) {
                candidates.add(index.columns());
            }
        }
        if (earlier != null
                && (earlier.isEmpty()
                        || candidates.stream().anyMatch(each -> Set.copyOf(each).equals(Set.copyOf(earlier))))) {
            return withKey(earlier);
        }
        return withKey(candidates.isEmpty() ? List.of() : candidates.get(0));
    }

    /** Whether it is the table as a user with only column privileges sees it. */
    public boolean isPartial() {
        return !columns.isEmpty() && columns.get(columns.size() - 1).equals(ColumnDefinition.HIDDEN_REST);
    }

    /** The columns that have a known place in a row. */
    public List<ColumnDefinition> placedColumns() {
        return isPartial() ? columns.subList(0, columns.size() - 1) : columns;
    }

    /** The table as a user sees it who has privileges on these columns alone. */
    public TableDefinition showingOnly(Predicate<String> visible) {
        List<ColumnDefinition> shown = new ArrayList<>();
        Set<String> names = new HashSet<>(Set.of(""));
        for (int i = 0; i < columns.size(); i++) {
            ColumnDefinition column = columns.get(i);
            if (!column.isHidden() && visible.test(column.name())) {
                IntStream.range(shown.size(), i)
                        .mapToObj(ColumnDefinition::hidden)
                        .forEach(shown::add);
                shown.add(column);
                names.add(column.name());
            }
        }
        shown.add(ColumnDefinition.HIDDEN_REST);
        return new TableDefinition(
                shown,
                indexes.stream()
                        .filter(index -> names.containsAll(index.columns()))
                        .toList(),
                names.containsAll(key) ? key : List.of(),
                collation,
                databaseCollation,
                storage);
    }

    public TableDefinition withColumns(List<ColumnDefinition> changed) {
        return new TableDefinition(changed, indexes, key, collation, databaseCollation, storage);
    }

    public TableDefinition withDatabaseCollation(Collation changed) {
        return new TableDefinition(columns, indexes, key, collation, changed, storage);
    }

    /** What sinks see. A table whose key is excluded has none. */
    public TableSchema schema(String engine, TableId table, TableSelection selection) {
        List<Column> captured = columns.stream()
                .filter(column -> !column.isHidden() && !selection.excludes(table, column.name()))
                .map(column -> Column.of(column.name(), column.type().toColumnType()))
                .toList();
        boolean whole = key.stream().noneMatch(column -> selection.excludes(table, column));
        return TableSchema.of(engine, table, captured, whole ? key : List.of());
    }

    /** Whether rows of both are decoded alike. */
    public boolean hasColumnsOf(TableDefinition other) {
        return placedColumns().size() == other.placedColumns().size()
                && IntStream.range(0, placedColumns().size())
                        .allMatch(i -> columns.get(i)
                                        .name()
                                        .equals(other.columns.get(i).name())
                                && columns.get(i)
                                        .type()
                                        .equals(other.columns.get(i).type()));
    }

    private TableDefinition withKey(List<String> changed) {
        return new TableDefinition(columns, indexes, changed, collation, databaseCollation, storage);
    }

    private boolean isNotNull(String name) {
        return columns.stream().anyMatch(column -> column.isNamed(name) && !column.nullable());
    }
}
