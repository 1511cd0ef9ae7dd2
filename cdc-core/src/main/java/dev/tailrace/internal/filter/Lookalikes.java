package dev.tailrace.internal.filter;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Column;
import dev.tailrace.Finding;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.selection.NamePattern;
import dev.tailrace.internal.selection.SqlNames;
import dev.tailrace.internal.selection.TableSelection;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds new tables that may hold a known table's rows without its row filter, masks or column exclusions. */
public final class Lookalikes {
    /** What the rules keep back of a table. Tables that are alike in this need only one comparison. */
    private record Guard(Set<String> columns, Set<String> masked, boolean filtered, List<NamePattern> exclusions) {}

    private final TableSelection selection;
    private final Rules rules;
    private final Map<Guard, TableId> originals = new LinkedHashMap<>();
    private final Map<String, List<Guard>> byRarestColumn = new HashMap<>();

    private Lookalikes(TableSelection selection, Stream<TableSchema> tables) {
        this.selection = selection;
        this.rules = selection.rules();
        tables.sorted(Comparator.comparing(TableSchema::table)).forEach(this::guard);
        Map<String, Integer> uses = new HashMap<>();
        originals.keySet().forEach(guard -> guard.columns().forEach(column -> uses.merge(column, 1, Integer::sum)));
        for (Guard guard : originals.keySet()) {
            guard.columns().stream()
                    .min(Comparator.comparing(column -> uses.getOrDefault(column, 0)))
                    .ifPresent(rarest -> byRarestColumn
                            .computeIfAbsent(rarest, unused -> new ArrayList<>())
                            .add(guard));
        }
    }

    /**
     * Names for a checkpoint to remember the look-alikes that have passed a preflight. Without them, one that is yet to be
     * read, or is to be read anew, would count as new at the next connect.
     */
    public static Stream<String> accepted(TableSelection selection, List<TableSchema> tables) {
        Lookalikes all = new Lookalikes(selection, tables.stream());
        return tables.stream()
                .filter(table -> all.originalOf(table).isPresent())
                .map(table -> acceptance(table.table()));
    }

    /** {@code tables} are the selected ones as they are now. */
    static void check(
            TableSelection selection, List<TableSchema> tables, PipelineState earlier, List<Finding> findings) {
        List<TableSchema> fresh = tables.stream()
                .filter(table -> !earlier.placedTables().contains(table.table())
                        && !earlier.exclusions().contains(acceptance(table.table())))
                .toList();
        if (fresh.isEmpty()) {
            return;
        }
        Set<TableId> present = tables.stream().map(TableSchema::table).collect(Collectors.toSet());
        List<TableSchema> known =
                earlier.tableStates().values().stream().map(TableState::schema).toList();
        Lookalikes staying = new Lookalikes(selection, known.stream().filter(table -> present.contains(table.table())));
        Lookalikes gone = new Lookalikes(selection, known.stream().filter(table -> !present.contains(table.table())));
        Map<String, TableId> lostMasks = new HashMap<>();
        known.stream()
                .filter(table -> !present.contains(table.table()) && selection.selects(table.table()))
                .forEach(table -> selection
                        .rules()
                        .masked(table)
                        .keySet()
                        .forEach(column -> lostMasks.put(column, table.table())));
        for (TableSchema table : fresh) {
            TableId id = table.table();
            gone.originalOf(table)
                    .or(() -> gone.plainColumns(table)
                            .map(lostMasks::get)
                            .filter(Objects::nonNull)
                            .findFirst())
                    .map(original -> mayBeRenamed(original, id))
                    .or(() -> staying.originalOf(table)
                            .filter(original -> !selection.namesExactly(id))
                            .map(original -> mayBeCopy(original, id)))
                    .ifPresent(findings::add);
        }
    }

    private void guard(TableSchema table) {
        Set<String> masked = rules.masked(table).keySet();
        boolean filtered = !rules.conditions(table.table()).isEmpty();
        List<NamePattern> exclusions = selection.exclusionsOf(table.table());
        if (filtered || !masked.isEmpty() || !exclusions.isEmpty()) {
            Set<String> columns = table.columns().stream().map(Column::name).collect(Collectors.toSet());
            originals.putIfAbsent(new Guard(columns, masked, filtered, exclusions), table.table());
        }
    }

    /** A table of which this one has all columns, but not all rules. */
    private Optional<TableId> originalOf(TableSchema table) {
        return table.columns().stream()
                .flatMap(column -> byRarestColumn.getOrDefault(column.name(), List.of()).stream())
                .filter(guard -> guard.columns().stream().allMatch(column -> table.indexOf(column) >= 0))
                .filter(guard -> escapes(table, guard))
                .findFirst()
                .map(originals::get);
    }

    private boolean escapes(TableSchema table, Guard guard) {
        TableId original = requireNonNull(originals.get(guard));
        return (guard.filtered() && rules.conditions(table.table()).isEmpty())
                || plainColumns(table)
                        .anyMatch(column -> guard.masked().contains(column) || selection.excludes(original, column));
    }

    private Stream<String> plainColumns(TableSchema table) {
        return table.columns().stream().map(Column::name).filter(column -> !rules.masks(table.table(), column));
    }

    private static String acceptance(TableId table) {
        return "look-alike " + SqlNames.quote(table);
    }

    private static Finding mayBeRenamed(TableId original, TableId table) {
        return Finding.of(
                original + " is dropped, renamed or no longer selected, and " + table
                        + " may hold its rows without its row filter, masks or column exclusions.",
                "give " + table
                        + " the same ones, or leave it out with --exclude-table (excludeTables in the API). If it"
                        + " needs none, stop selecting " + original + " and remove the rules that name it.");
    }

    private static Finding mayBeCopy(TableId original, TableId table) {
        return Finding.of(
                table + " is new and has all columns of " + original
                        + ", so it may hold those rows without their row filter, masks or column exclusions.",
                "give " + table + " the same ones, or leave it out with --exclude-table (excludeTables in the API). To"
                        + " capture it as it is, name it exactly with --table (tables in the API).");
    }
}
