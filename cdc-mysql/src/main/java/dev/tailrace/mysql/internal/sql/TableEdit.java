package dev.tailrace.mysql.internal.sql;

import dev.tailrace.mysql.internal.bytes.UndecodableException;
import dev.tailrace.mysql.internal.charset.Charsets;
import dev.tailrace.mysql.internal.charset.Collation;
import dev.tailrace.mysql.internal.table.ColumnDefinition;
import dev.tailrace.mysql.internal.table.Family;
import dev.tailrace.mysql.internal.table.Index;
import dev.tailrace.mysql.internal.table.SqlType;
import dev.tailrace.mysql.internal.table.TableDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The clauses of one CREATE or ALTER TABLE, applied in the server's order: drops and changes name columns as they were
 * before the statement, while positions and indexes name them as they are after it.
 */
final class TableEdit {
    /** @param after the column to follow, empty for the first place, and null to stay or go last */
    record Placed(
            @Nullable String replaces,
            ColumnClause clause,
            @Nullable String after) {}

    final TableDefinition before;
    final List<Placed> placed = new ArrayList<>();
    final Set<String> dropped = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    final Map<String, String> renamed = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    final Set<String> droppedIndexes = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    final Map<String, String> renamedIndexes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    /** Those with an empty name get one from their first column. */
    final List<Index> addedIndexes = new ArrayList<>();

    @Nullable
    String charset;

    @Nullable
    String collation;

    boolean converts;
    String storage;
    boolean cascades;
    /** Why rows change with no row events, if they do. */
    @Nullable
    String rewrite;

    TableEdit(TableDefinition before) {
        this.before = before;
        this.storage = before.storage();
    }

    boolean had(String column) {
        return before.columns().stream().anyMatch(each -> each.isNamed(column));
    }

    /** Any name may be that of a column that the catalog hides. */
    boolean mayHaveHad(String column) {
        return had(column) || before.isPartial();
    }

    Map<String, String> lostNames() {
        Map<String, String> lost = new TreeMap<>();
        for (ColumnDefinition old : before.columns()) {
            String now = dropped.contains(old.name()) ? "" : renamed.getOrDefault(old.name(), old.name());
            if (!now.equals(old.name())) {
                lost.put(old.name(), now);
            }
        }
        return lost;
    }

    boolean hasIndex(String name) {
        return !droppedIndexes.contains(name)
                && before.indexes().stream().anyMatch(index -> index.name().equalsIgnoreCase(name));
    }

    void place(@Nullable String replaces, ColumnClause clause, @Nullable String after) {
        placed.add(new Placed(replaces, clause, after));
        cascades |= clause.cascades;
        if (replaces != null) {
            renamed.put(replaces, clause.name);
        }
        if (clause.primary) {
            addedIndexes.add(new Index(Index.PRIMARY, true, List.of(clause.name)));
        }
        if (clause.unique) {
            addedIndexes.add(new Index("", true, List.of(clause.name)));
        }
    }

    TableDefinition apply(Charsets charsets, boolean isNew) {
        if (!Stream.concat(dropped.stream(), renamed.keySet().stream()).allMatch(this::mayHaveHad)) {
            throw misfit();
        } else if (!dropped.stream().allMatch(this::had)
                && before.placedColumns().stream().anyMatch(ColumnDefinition::isHidden)) {
            throw hiddenPlace();
        }
        Collation tableDefault = charsets.resolve(charset, collation, before.collation());
        List<ColumnDefinition> columns = columns(charsets, tableDefault);
        columns.forEach(column -> checkLabels(column.type(), charsets));
        List<Index> indexes = indexes(columns);
        for (Index index : indexes) {
            if (index.isPrimary()) {
                columns.replaceAll(column -> index.columns().contains(column.name()) ? column.notNull() : column);
            }
        }
        List<String> key = before.key().stream()
                .map(name -> renamed.getOrDefault(name, name))
                .toList();
        TableDefinition after =
                new TableDefinition(columns, indexes, List.of(), tableDefault, before.databaseCollation(), storage);
        // Column privileges go by name, so a new or renamed column has none.
        return (before.isPartial() ? after.showingOnly(this::had) : after).withKeyAfter(isNew ? null : key);
    }

    private List<ColumnDefinition> columns(Charsets charsets, Collation tableDefault) {
        List<ColumnDefinition> columns = new ArrayList<>();
        for (ColumnDefinition old : before.columns()) {
            if (dropped.contains(old.name())) {
                rewrite = "a column was dropped";
                continue;
            }
            ColumnDefinition now = old.withName(renamed.getOrDefault(old.name(), old.name()));
            if (converts && !old.type().collation().isBinary()) {
                now = now.withType(converted(old.type(), tableDefault));
            }
            for (Placed change : placed) {
                if (change.replaces() != null && old.isNamed(change.replaces())) {
                    now = resolve(change.clause(), charsets, tableDefault);
                    if (mayFillIn(old, now, change.clause())) {
                        rewrite = "a column was redefined";
                    }
                }
            }
            if (!now.name().equals(old.name()) || !now.type().continues(old.type())) {
                rewrite = "a column was renamed or converted";
            }
            columns.add(now);
        }
        for (Placed change : placed) {
            String after = change.after();
            if (change.replaces() == null) {
                rewrite = "a column was added";
            } else if (after == null) {
                continue;
            }
            if (before.isPartial()
                    && ((change.replaces() != null && !had(change.replaces()))
                            || (after != null && !after.isEmpty() && !had(after)))) {
                throw hiddenPlace();
            }
            ColumnDefinition column = change.replaces() == null
                    ? resolve(change.clause(), charsets, tableDefault)
                    : columns.remove(indexOf(columns, change.clause().name));
            columns.add(after == null ? columns.size() : after.isEmpty() ? 0 : indexOf(columns, after) + 1, column);
        }
        if (columns.stream().map(ColumnDefinition::name).distinct().count() != columns.size()) {
            throw misfit();
        }
        return columns;
    }

    private ColumnDefinition resolve(ColumnClause clause, Charsets charsets, Collation tableDefault) {
        ColumnDefinition column = clause.resolve(charsets, tableDefault);
        return converts && !column.type().collation().isBinary()
                ? column.withType(column.type().in(tableDefault))
                : column;
    }

    /** The server stores another label in place of one that it cannot convert. */
    private static void checkLabels(SqlType type, Charsets charsets) {
        if (!type.labels().stream().allMatch(label -> charsets.holds(type.collation(), label))) {
            throw new UndecodableException("an ENUM or SET label has a character that its character set lacks");
        }
    }

    /** Whether the server may put new values in a column whose type stays. A bare TIMESTAMP can mean NOT NULL. */
    private static boolean mayFillIn(ColumnDefinition old, ColumnDefinition now, ColumnClause clause) {
        boolean losesNulls = !now.nullable() || (now.type().family() == Family.TIMESTAMP && !clause.saysNull);
        return clause.generated || (now.computed() && !old.computed()) || (old.nullable() && losesNulls);
    }

    /** A TEXT type grows until it holds as many characters as before. */
    private static SqlType converted(SqlType type, Collation to) {
        return type.family() == Family.LARGE
                ? SqlType.large(type.capacity() / type.collation().longest() * to.longest(), to)
                : type.in(to);
    }

    private List<Index> indexes(List<ColumnDefinition> columns) {
        List<Index> indexes = new ArrayList<>();
        for (Index old : before.indexes()) {
            // A column that is dropped and added again in one statement keeps its place in an index.
            List<String> parts = old.columns().stream()
                    .filter(part -> !dropped.contains(part)
                            || placed.stream()
                                    .anyMatch(added -> added.replaces() == null
                                            && added.clause().name.equalsIgnoreCase(part)))
                    .map(part -> spelling(columns, renamed.getOrDefault(part, part)))
                    .toList();
            if (!parts.isEmpty() && !droppedIndexes.contains(old.name())) {
                indexes.add(new Index(renamedIndexes.getOrDefault(old.name(), old.name()), old.unique(), parts));
            }
        }
        for (Index added : addedIndexes) {
            List<String> parts = added.columns().stream()
                    .map(part -> spelling(columns, part))
                    .toList();
            String name = added.name().isEmpty() ? freeName(indexes, parts.get(0)) : added.name();
            indexes.add(new Index(name, added.unique(), parts));
        }
        return indexes;
    }

    private static String freeName(List<Index> indexes, String column) {
        String stem = column.isEmpty() ? "functional_index" : column;
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        taken.add(Index.PRIMARY);
        indexes.forEach(index -> taken.add(index.name()));
        String name = stem;
        for (int n = 2; taken.contains(name); n++) {
            name = stem + "_" + n;
        }
        return name;
    }

    private String spelling(List<ColumnDefinition> columns, String name) {
        boolean hidden = before.isPartial() && columns.stream().noneMatch(column -> column.isNamed(name));
        return name.isEmpty() || hidden
                ? name
                : columns.get(indexOf(columns, name)).name();
    }

    private static int indexOf(List<ColumnDefinition> columns, String name) {
        return IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).isNamed(name))
                .findFirst()
                .orElseThrow(TableEdit::misfit);
    }

    private static UndecodableException misfit() {
        return new UndecodableException("it does not fit the columns that the table was known to have");
    }

    static UndecodableException hiddenPlace() {
        return new UndecodableException(
                "it depends on the place of a column that is hidden from this user, who has no REFERENCES privilege on the table");
    }
}
