package dev.tailrace.testkit.internal.expect;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.OrderKey;
import dev.tailrace.RowChange;
import dev.tailrace.TableId;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.selection.SqlNames;
import dev.tailrace.testkit.internal.script.TableRows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables that a stream adds up to. */
public final class Replica {
    private final Repeats repeats = new Repeats();
    private final Map<TableId, TableRows> tables = new TreeMap<>();
    /** For a table with a key, the order key of each row's last change. */
    private final Map<TableId, Map<List<String>, OrderKey>> written = new HashMap<>();
    /** For a table with none, the reads of its latest snapshot. Nothing else of the table comes among them. */
    private final Map<TableId, TableRows> unswept = new HashMap<>();

    private @Nullable ArrayRow lastDeleted;

    /** Returns false for a repeat, which changes nothing. */
    public boolean apply(Change change) {
        if (!repeats.isNew(change)) {
            return false;
        }
        TableRows table = tables.computeIfAbsent(change.table(), unused -> new TableRows(change.schema()));
        table.reshape(change.schema());
        switch (change.operation()) {
            case SNAPSHOT_BEGUN -> unswept.put(change.table(), new TableRows(change.schema()));
            case SWEEP -> sweep(change, table);
            case TRUNCATE -> table.clear();
            case READ, INSERT, UPDATE, DELETE -> apply((RowChange) change, table);
            default -> {}
        }
        return true;
    }

    private void apply(RowChange change, TableRows table) {
        ArrayRow before = (ArrayRow) change.before();
        ArrayRow after = (ArrayRow) change.after();
        boolean keyed = !change.schema().key().isEmpty();
        if (after == null) {
            lastDeleted = table.remove(requireNonNull(before));
        } else if (change.operation() == Operation.READ && keyed) {
            table.remove(after); // so that rows stand in the order of the latest snapshot
            table.put(after);
        } else if (change.operation() == Operation.READ) {
            unswept.getOrDefault(change.table(), table).put(after);
        } else if (change.operation() == Operation.UPDATE) {
            table.update(before, after);
        } else {
            table.put(change.oldKey() != null && lastDeleted != null ? after.filledFrom(lastDeleted) : after);
        }
        if (keyed && after != null) {
            writtenTo(change.table()).put(table.identity(after), change.order());
        }
    }

    private void sweep(Change sweep, TableRows table) {
        TableRows reads = unswept.remove(sweep.table());
        if (!sweep.schema().key().isEmpty()) {
            Map<List<String>, OrderKey> keys = writtenTo(sweep.table());
            keys.values().removeIf(key -> key.compareTo(sweep.order()) < 0);
            table.retain(keys.keySet());
        } else if (reads != null) {
            tables.put(sweep.table(), reads);
        }
    }

    private Map<List<String>, OrderKey> writtenTo(TableId table) {
        return written.computeIfAbsent(table, unused -> new HashMap<>());
    }

    public List<ArrayRow> rows(TableId table) {
        return requireNonNull(tables.get(table)).rows();
    }

    public Set<TableId> tables() {
        return tables.keySet();
    }

    /** The table with this name, which may lack its schema and its quotes. */
    public Optional<TableRows> find(String name) {
        List<BiPredicate<String, String>> ways = List.of(String::equals, String::equalsIgnoreCase);
        for (BiPredicate<String, String> same : ways) {
            List<TableId> found = tables.keySet().stream()
                    .filter(id -> Stream.of(
                                    id.toString(), id.schema() + "." + id.name(), id.name(), SqlNames.quote(id.name()))
                            .anyMatch(spelling -> same.test(spelling, name.strip())))
                    .toList();
            if (found.size() > 1) {
                throw new IllegalArgumentException("'" + name + "' could be any of " + found + ". Write it as there.");
            } else if (found.size() == 1) {
                return Optional.ofNullable(tables.get(found.get(0)));
            }
        }
        return Optional.empty();
    }
}
