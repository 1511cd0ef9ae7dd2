package dev.tailrace.internal.filter;

import dev.tailrace.Column;
import dev.tailrace.Finding;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.selection.TableSelection;
import dev.tailrace.internal.source.Advice;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The preflight of row filters and masks. A rule that missed its table or column would let the values through. */
public final class RuleChecks {
    private RuleChecks() {}

    /** The rules by the names under which a checkpoint remembers that each has matched. */
    public static Stream<String> names(Rules rules) {
        return Stream.concat(
                rules.filters().stream().map(Rules.Where::toString),
                rules.masks().stream().map(RuleChecks::name));
    }

    /** {@code tables} are the selected ones as they are now. */
    public static void run(
            TableSelection selection, List<TableSchema> tables, PipelineState earlier, List<Finding> findings) {
        Rules rules = selection.rules();
        checkMatches(rules, tables, earlier.exclusions(), findings);
        checkNearMisses(rules, tables, findings);
        for (TableSchema table : tables) {
            checkFit(rules, table, findings);
            TableState known = earlier.tableStates().get(table.table());
            if (known != null) {
                checkRenames(rules, known.schema(), table, findings);
                checkBacklog(rules, known, table, findings);
            }
        }
        Lookalikes.check(selection, tables, earlier, findings);
    }

    private static String name(Mask mask) {
        return "mask of " + mask.columns();
    }

    /** One that has matched before may stay after its column is dropped or its table is removed. */
    private static void checkMatches(
            Rules rules, List<TableSchema> tables, Set<String> matchedBefore, List<Finding> findings) {
        for (Rules.Where where : rules.filters()) {
            if (!matchedBefore.contains(where.toString())
                    && tables.stream()
                            .noneMatch(table -> where.tables().matchesTable(rules.defaultSchema(), table.table()))) {
                findings.add(Finding.of(
                        "The " + where + " matches no captured table.",
                        "check the name's spelling, or remove the filter."));
            }
        }
        for (Mask mask : rules.masks()) {
            if (!matchedBefore.contains(name(mask))
                    && tables.stream()
                            .noneMatch(table -> table.columns().stream()
                                    .anyMatch(column -> mask.columns()
                                            .matchesColumn(rules.defaultSchema(), table.table(), column.name())))) {
                findings.add(Finding.of(
                        "The " + mask + " matches no captured column.",
                        "check its spelling and that it is not excluded, or remove the mask."));
            }
        }
    }

    private static void checkFit(Rules rules, TableSchema table, List<Finding> findings) {
        try {
            rules.filter(table);
        } catch (UnfitFilterException unfit) {
            findings.add(unfit.finding());
        }
        checkKey(rules, table, findings);
        rules.masked(table)
                .forEach((column, first) -> rules.masksOf(table.table(), column).stream()
                        .filter(other -> other.secret() != first.secret()
                                || !Objects.equals(other.replacement(), first.replacement()))
                        .findFirst()
                        .ifPresent(other -> findings.add(Finding.of(
                                "Column " + column + " of " + table.table() + " is both the " + first + " and the "
                                        + other + ".",
                                "give each column one mask or hash."))));
    }

    static void checkKey(Rules rules, TableSchema table, List<Finding> findings) {
        table.key().stream()
                .filter(column -> rules.masks(table.table(), column))
                .forEach(column -> findings.add(Finding.of(
                        "Column " + column + " of " + table.table()
                                + " is masked or hashed, but it is part of the key, which checkpoints and errors hold as it is.",
                        "do not mask it, or give the table another key.")));
    }

    static void checkRenames(Rules rules, TableSchema was, TableSchema now, List<Finding> findings) {
        rules.masked(was).keySet().stream()
                .filter(lost -> now.indexOf(lost) < 0)
                .findFirst()
                .ifPresent(lost -> now.columns().stream()
                        .map(Column::name)
                        .filter(column -> was.indexOf(column) < 0 && !rules.masks(now.table(), column))
                        .forEach(column -> findings.add(Advice.mayBeUnmasked(now.table(), lost, column))));
    }

    /** A mask that moves to a column's new name no longer covers what was logged under the old one. */
    private static void checkBacklog(Rules rules, TableState known, TableSchema now, List<Finding> findings) {
        for (String column : known.rules().masked()) {
            if (now.indexOf(column) < 0 && !rules.masks(now.table(), column)) {
                findings.add(Finding.of(
                        "Column " + column + " of " + now.table()
                                + " was masked or hashed, and the log may still hold its values under that name.",
                        "keep its mask until the pipeline has caught up."));
            }
        }
    }

    /** A mask such as {@code *.email} reads as if it covered every schema, and on MySQL {@code Email} too. */
    static void checkNearMisses(Rules rules, List<TableSchema> tables, List<Finding> findings) {
        for (Mask mask : rules.masks()) {
            List<String> missed = tables.stream()
                    .flatMap(table -> table.columns().stream()
                            .map(Column::name)
                            .filter(column -> mask.columns().mayMeanColumn(table.table(), column)
                                    && !rules.masks(table.table(), column))
                            .map(column -> table.table() + "." + column))
                    .toList();
            if (!missed.isEmpty()) {
                findings.add(Finding.of(
                        "The " + mask + " does not cover " + missed.get(0)
                                + (missed.size() > 1 ? " and " + (missed.size() - 1) + " more" : "")
                                + ": a name without a schema means the default one, and letter case counts.",
                        "mask or exclude that too; *.*.column covers every schema. To leave it as it is, write the"
                                + " masked columns in full, as schema.table.column."));
            }
        }
    }
}
