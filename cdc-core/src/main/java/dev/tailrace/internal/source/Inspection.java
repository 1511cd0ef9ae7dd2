package dev.tailrace.internal.source;

import dev.tailrace.Finding;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.selection.TableSelection;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The result of a preflight.
 *
 * @param selection the user's selection, with the default schema filled in
 * @param tables the selected tables as they are now, in name order
 */
public record Inspection(TableSelection selection, List<SourceTable> tables, List<Finding> findings) {
    /** What the selection would find amiss if the source had only these tables. */
    public List<Finding> unmatchedAmong(List<TableId> ids) {
        List<Finding> unmatched = new ArrayList<>();
        selection.resolve(Set.copyOf(ids), table -> true, unmatched);
        return unmatched;
    }

    /** As sinks see them. */
    public List<TableSchema> schemas() {
        return tables.stream()
                .map(SourceTable::schema)
                .map(selection.rules()::shown)
                .toList();
    }

    /** It must be one of them. */
    public SourceTable table(TableId id) {
        return tables.stream()
                .filter(table -> table.schema().table().equals(id))
                .findFirst()
                .orElseThrow();
    }

    public List<TableId> tableIds() {
        return tables.stream().map(table -> table.schema().table()).toList();
    }
}
