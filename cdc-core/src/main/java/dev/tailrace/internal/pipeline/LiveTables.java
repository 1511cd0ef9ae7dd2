package dev.tailrace.internal.pipeline;

import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.selection.NamePattern;
import dev.tailrace.internal.selection.SqlNames;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.internal.source.Inspection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The tables that callers have added to and removed from a running pipeline. Any thread may use it. */
final class LiveTables {
    private final Connector configured;
    private final Steering steering;
    private final Supplier<PipelineState> state;
    private List<String> added = List.of();
    private Set<TableId> removed = Set.of();
    private volatile Connector connector;

    LiveTables(Connector configured, Steering steering, Supplier<PipelineState> state) {
        this.configured = configured;
        this.connector = configured;
        this.steering = steering;
        this.state = state;
    }

    /** For the next connect. */
    Connector connector() {
        return connector;
    }

    /** The captured tables that these names mean, or all of them for no name. */
    synchronized List<TableId> resolve(List<String> names) {
        Inspection inspection = steering.inspection().orElseGet(() -> Startup.inspect(connector, state.get()));
        return names.isEmpty() ? inspection.tableIds() : matching(names, inspection, "check the name.");
    }

    synchronized void add(List<String> names) {
        List<String> more =
                Stream.concat(added.stream(), names.stream()).distinct().toList();
        Set<TableId> stillRemoved = new HashSet<>(removed);
        steering.inspection()
                .ifPresent(known -> names.forEach(name ->
                        known.selection().matching(pattern(name), removed).forEach(stillRemoved::remove)));
        change(more, stillRemoved, names);
    }

    synchronized void remove(List<String> names) {
        Set<TableId> all = new HashSet<>(removed);
        if (!names.isEmpty()) {
            all.addAll(resolve(names));
        }
        change(added, all, List.of());
    }

    private void change(List<String> nowAdded, Set<TableId> nowRemoved, List<String> mustMatch) {
        Connector changed = configured.reselect(
                nowAdded, nowRemoved.stream().map(SqlNames::quote).toList());
        PipelineState known = state.get();
        Inspection inspection = Startup.tryPreflight(changed, known);
        matching(mustMatch, inspection, "take it out of the source's excludeTables.");
        added = nowAdded;
        removed = nowRemoved;
        connector = changed;
        steering.selected(inspection);
        steering.reconnect();
    }

    private List<TableId> matching(List<String> names, Inspection inspection, String fix) {
        Set<TableId> found = new TreeSet<>();
        for (String name : names) {
            List<TableId> tables = inspection.selection().matching(pattern(name), inspection.tableIds());
            if (tables.isEmpty()) {
                throw new TailraceException("No captured table matches " + name.strip() + ". The pipeline has "
                        + Startup.names(inspection.tableIds()) + ".\nFix: " + fix);
            }
            found.addAll(tables);
        }
        return List.copyOf(found);
    }

    private NamePattern pattern(String name) {
        return NamePattern.table(name, configured.names());
    }
}
