package dev.tailrace.internal.selection;

import dev.tailrace.Finding;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.MessageTable;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.filter.Lookalikes;
import dev.tailrace.internal.filter.RuleChecks;
import dev.tailrace.internal.filter.Rules;
import dev.tailrace.internal.source.Advice;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables and columns that a user asked for. */
public final class TableSelection {
    private static final String BOOKKEEPING_PREFIX = "_cdc_";

    private final List<NamePattern> tables;
    private final List<NamePattern> excludedTables;
    private final List<NamePattern> excludedColumns;
    private final Rules rules;
    private final String defaultSchema;
    private final @Nullable PipelineState earlier;
    private final boolean messages;

    public TableSelection(
            List<NamePattern> tables, List<NamePattern> excludedTables, List<NamePattern> excludedColumns) {
        this(tables, excludedTables, excludedColumns, Rules.NONE, "", null, false);
    }

    private TableSelection(
            List<NamePattern> tables,
            List<NamePattern> excludedTables,
            List<NamePattern> excludedColumns,
            Rules rules,
            String defaultSchema,
            @Nullable PipelineState earlier,
            boolean messages) {
        this.messages = messages;
        this.earlier = earlier;
        this.tables = List.copyOf(tables);
        this.excludedTables = List.copyOf(excludedTables);
        this.excludedColumns = List.copyOf(excludedColumns);
        this.rules = rules.in(defaultSchema);
        this.defaultSchema = defaultSchema;
    }

    /** This selection, with names that have no schema meaning the given one. */
    public TableSelection in(String schema) {
        return new TableSelection(tables, excludedTables, excludedColumns, rules, schema, earlier, messages);
    }

    /** This selection, with more tables and then fewer. */
    public TableSelection plus(List<NamePattern> added, List<NamePattern> removed) {
        List<NamePattern> more = new ArrayList<>(tables);
        more.addAll(added);
        List<NamePattern> excluded = new ArrayList<>(excludedTables);
        excluded.addAll(removed);
        return new TableSelection(more, excluded, excludedColumns, rules, defaultSchema, earlier, messages);
    }

    /** This selection, for a pipeline that knows which exclusions have matched before. */
    public TableSelection after(PipelineState state) {
        return new TableSelection(tables, excludedTables, excludedColumns, rules, defaultSchema, state, messages);
    }

    public TableSelection with(Rules changed) {
        return new TableSelection(tables, excludedTables, excludedColumns, changed, defaultSchema, earlier, messages);
    }

    /** This selection, with or without the {@link MessageTable}, which no name or pattern selects. */
    public TableSelection withMessages(boolean wanted) {
        return new TableSelection(tables, excludedTables, excludedColumns, rules, defaultSchema, earlier, wanted);
    }

    /** Only the table's own name excludes them. A pattern such as {@code *.log*} is meant for others. */
    public boolean hasMessages() {
        return messages
                && excludedTables.stream()
                        .noneMatch(pattern -> pattern.exactTable(defaultSchema).equals(Optional.of(MessageTable.ID)));
    }

    public Rules rules() {
        return rules;
    }

    /** Names what a preflight of these tables has accepted: column exclusions, row filters, masks and look-alikes. */
    public Set<String> accepted(List<TableSchema> selected) {
        return Stream.of(
                        excludedColumns.stream().map(NamePattern::toString),
                        RuleChecks.names(rules),
                        Lookalikes.accepted(this, selected))
                .flatMap(names -> names)
                .collect(Collectors.toSet());
    }

    /** Adds a finding for each row filter or mask that does not fit the selected tables. */
    public void checkRules(List<TableSchema> selected, List<Finding> findings) {
        RuleChecks.run(this, selected, earlier != null ? earlier : PipelineState.unborn(""), findings);
    }

    /**
     * Picks the selected tables, in name order, and adds a finding for each name that matches none.
     *
     * @param existing all that the source has
     * @param byPattern which of those a pattern may match; the rest must be named
     */
    public List<TableId> resolve(Set<TableId> existing, Predicate<TableId> byPattern, List<Finding> findings) {
        Set<TableId> chosen = new TreeSet<>();
        NearNames near = null;
        for (NamePattern pattern : tables) {
            Optional<TableId> exact = pattern.exactTable(defaultSchema);
            if (exact.filter(MessageTable.ID::equals).isPresent()) {
                findings.add(Finding.of(
                        MessageTable.ID
                                + " is the name under which logical messages arrive, and cannot be captured as a table.",
                        "name the messages' prefixes instead, with messages(...) or --messages."));
                continue;
            }
            List<TableId> matched = exact.isPresent()
                    ? exact.stream().filter(existing::contains).toList()
                    : existing.stream()
                            .filter(table -> matches(pattern, table) && byPattern.test(table))
                            .filter(table ->
                                    !table.name().startsWith(BOOKKEEPING_PREFIX) && !table.equals(MessageTable.ID))
                            .toList();
            if (matched.isEmpty() && exact.filter(this::isExcluded).isEmpty()) {
                near = near == null ? nearNames(existing) : near;
                findings.add(notFound(pattern, exact, near));
            }
            chosen.addAll(matched);
        }
        chosen.removeIf(this::isExcluded);
        if (chosen.isEmpty() && findings.isEmpty() && !hasMessages()) {
            findings.add(
                    Finding.of("No table is selected.", "name the tables to capture, with tables(...) or --table."));
        }
        return List.copyOf(chosen);
    }

    /** Whether a table can be selected without being named. */
    public boolean hasPattern() {
        return tables.stream()
                .anyMatch(pattern -> pattern.exactTable(defaultSchema).isEmpty());
    }

    /** Whether the table would be selected if it existed. */
    public boolean selects(TableId table) {
        return table.equals(MessageTable.ID)
                ? hasMessages()
                : tables.stream().anyMatch(pattern -> matches(pattern, table)) && !isExcluded(table);
    }

    /** Whether the table is selected by its own name, and not only by a pattern. */
    public boolean namesExactly(TableId table) {
        return tables.stream()
                .anyMatch(pattern ->
                        pattern.exactTable(defaultSchema).filter(table::equals).isPresent());
    }

    /** Those of the tables that a name or pattern means here. */
    public List<TableId> matching(NamePattern pattern, Collection<TableId> among) {
        return among.stream()
                .filter(table -> defaultSchema.isEmpty() ? pattern.matchesInAnySchema(table) : matches(pattern, table))
                .toList();
    }

    public boolean excludes(TableId table, String column) {
        return excludedColumns.stream().anyMatch(pattern -> matches(pattern, table, column));
    }

    /** The column exclusions that are for this table. */
    public List<NamePattern> exclusionsOf(TableId table) {
        return excludedColumns.stream()
                .filter(pattern -> pattern.matchesTableOfColumn(defaultSchema, table))
                .toList();
    }

    /** Whether the exclusions may name so many columns of the table besides these. */
    public boolean mayExcludeOthers(TableId table, List<String> columns, long others) {
        List<NamePattern> ofTable = exclusionsOf(table);
        return ofTable.stream().anyMatch(NamePattern::endsInPattern)
                || ofTable.stream()
                                .filter(pattern ->
                                        columns.stream().noneMatch(column -> matches(pattern, table, column)))
                                .count()
                        >= others;
    }

    /** Adds a finding if the key is excluded. */
    public void checkKey(TableId table, List<String> key, List<Finding> findings) {
        for (String column : key) {
            if (excludes(table, column)) {
                findings.add(Finding.of(
                        "Column " + column + " of " + table + " is excluded, but it is part of the key.",
                        "do not exclude it."));
            }
        }
    }

    /** Adds a finding for each exclusion that matches no column: a misspelt one would let the column through. */
    public void checkExclusions(Map<TableId, List<String>> columnsByTable, List<Finding> findings) {
        checkExclusions(columnsByTable, Set.of(), findings);
    }

    /** The tables in {@code partlyHidden} have further columns, which the catalog hides from this user. */
    public void checkExclusions(
            Map<TableId, List<String>> columnsByTable, Set<TableId> partlyHidden, List<Finding> findings) {
        for (NamePattern pattern : excludedColumns) {
            boolean used = partlyHidden.stream().anyMatch(table -> pattern.matchesTableOfColumn(defaultSchema, table))
                    || columnsByTable.entrySet().stream()
                            .anyMatch(table -> table.getValue().stream()
                                    .anyMatch(column -> matches(pattern, table.getKey(), column)));
            if (!used && earlier != null && earlier.exclusions().contains(pattern.toString())) {
                // Its column is gone, but the backlog may still hold the values.
                earlier.tableStates().forEach((id, known) -> {
                    if (pattern.matchesTableOfColumn(defaultSchema, id)) {
                        columnsByTable.getOrDefault(id, List.of()).stream()
                                .filter(column -> known.schema().indexOf(column) < 0 && !excludes(id, column))
                                .findFirst()
                                .ifPresent(
                                        column -> findings.add(Advice.mayBeUnveiled(id, pattern.toString(), column)));
                    }
                });
            } else if (!used) {
                findings.add(Finding.of(
                        "The excluded column " + pattern + " matches no column of a captured table.",
                        "check its spelling, or remove the exclusion."));
            }
        }
    }

    private boolean isExcluded(TableId table) {
        return excludedTables.stream().anyMatch(pattern -> matches(pattern, table));
    }

    private boolean matches(NamePattern pattern, TableId table) {
        return pattern.matchesTable(defaultSchema, table);
    }

    private boolean matches(NamePattern pattern, TableId table, String column) {
        return pattern.matches(defaultSchema, false, table.schema(), table.name(), column);
    }

    private NearNames nearNames(Set<TableId> existing) {
        return new NearNames(
                existing.stream()
                        .filter(table -> !table.name().startsWith(BOOKKEEPING_PREFIX))
                        .toList(),
                defaultSchema);
    }

    private static Finding notFound(NamePattern pattern, Optional<TableId> exact, NearNames near) {
        return Finding.of(
                exact.map(table -> "The source has no table " + table + " that this user can see.")
                        .orElse("No table of the source matches " + pattern + "."),
                near.suggest(pattern)
                        .orElse(
                                pattern.toString().contains(",")
                                        ? "name each table by itself, not in a list with commas."
                                        : "check the name, and the database in the URL."));
    }
}
