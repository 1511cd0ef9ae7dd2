package dev.tailrace.testkit.internal.recording;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.OrderKey;
import dev.tailrace.Position;
import dev.tailrace.TableEvent;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.testkit.internal.expect.Replica;
import dev.tailrace.testkit.internal.script.Entry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A stream as whole transactions and whole snapshots, without its repeats and without snapshots that were given up.
 *
 * <p>A recording has no chunks, since a pipeline that plays it could not be made to cut the same ones. A snapshot stands
 * where it began if the log left its table alone until the sweep. Otherwise it stands at the sweep, with the rows of then.
 */
final class Outline {
    sealed interface Item {}

    record Shape(TableSchema schema) implements Item {}

    /** {@code reading} are those of its tables whose snapshot is under way. */
    record Transaction(List<Change> changes, List<TableId> reading) implements Item {}

    record Snapshot(TableEvent sweep, Position position, List<ArrayRow> rows) implements Item {}

    /** Keeps the place where a snapshot began. */
    private record Beginning(OrderKey key, int index) implements Item {}

    private final List<Item> items = new ArrayList<>();
    private final Replica replica = new Replica();
    private final Map<TableId, Beginning> reading = new LinkedHashMap<>();
    private final Set<TableId> begun = new HashSet<>();
    private final Set<TableId> changedSinceBeginning = new HashSet<>();
    private final List<Change> transaction = new ArrayList<>();
    /** Where a snapshot can stand after all items so far. */
    private @Nullable Position free;

    private Outline() {}

    /**
     * Leaves out a last transaction that is not whole.
     *
     * @throws IllegalStateException if the stream begins or ends inside a snapshot
     */
    static List<Item> of(List<Change> stream) {
        Outline outline = new Outline();
        stream.forEach(outline::add);
        if (!outline.reading.isEmpty()) {
            throw new IllegalStateException("The stream ends inside the snapshot of "
                    + outline.reading.keySet().iterator().next() + ".\nFix: let the pipeline catch up before saving.");
        }
        return outline.items.stream()
                .filter(item -> !(item instanceof Beginning))
                .toList();
    }

    private void add(Change change) {
        if (!replica.apply(change)) {
            return;
        } else if (!transaction.isEmpty() && !transaction.get(0).position().equals(change.position())) {
            endTransaction();
        }
        if (change.transactionId() != null) {
            transaction.add(change);
            changedSinceBeginning.add(change.table());
            if (change.endsTransaction()) {
                endTransaction();
            }
        } else if (change.operation() == Operation.SCHEMA) {
            items.add(new Shape(change.schema()));
        } else if (change.operation() == Operation.SNAPSHOT_BEGUN) {
            begin(change);
        } else if (change.operation() == Operation.SWEEP) {
            sweep((TableEvent) change);
        }
    }

    private void endTransaction() {
        free = Entry.plus(transaction.get(0).position(), 1);
        items.add(new Transaction(
                List.copyOf(transaction),
                transaction.stream()
                        .map(Change::table)
                        .filter(reading::containsKey)
                        .distinct()
                        .toList()));
        transaction.clear();
    }

    private void begin(Change change) {
        items.add(new Shape(change.schema()));
        Beginning beginning = new Beginning(change.order(), items.size());
        items.add(beginning);
        reading.put(change.table(), beginning);
        begun.add(change.table());
        changedSinceBeginning.remove(change.table());
        free = change.position();
    }

    private void sweep(TableEvent sweep) {
        TableId table = sweep.table();
        if (!begun.contains(table)) {
            throw new IllegalStateException("The stream begins inside the snapshot of " + table
                    + ".\nFix: record from the start of a pipeline.");
        }
        Beginning beginning = reading.remove(table);
        if (beginning != null && beginning.key().equals(sweep.order()) && !changedSinceBeginning.contains(table)) {
            items.set(beginning.index(), new Snapshot(sweep, sweep.position(), replica.rows(table)));
        } else {
            items.add(new Snapshot(sweep, requireNonNull(free), replica.rows(table)));
        }
    }
}
