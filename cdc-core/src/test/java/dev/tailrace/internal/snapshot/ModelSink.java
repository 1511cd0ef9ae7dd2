package dev.tailrace.internal.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.Checkpoint;
import dev.tailrace.CheckpointingSink;
import dev.tailrace.Operation;
import dev.tailrace.OrderKey;
import dev.tailrace.RowChange;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.change.CapturedRow;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;

/**
 * A cache that applies changes as they come, updates only rows that it has, and keeps the checkpoint.
 * It holds each read, and itself at each
 * sweep, against the model's version at that place in the stream.
 */
final class ModelSink implements CheckpointingSink {
    private record Entry(ArrayRow row, OrderKey order) {}

    final List<Change> changes = new CopyOnWriteArrayList<>();

    /** Throws to reject a batch. */
    volatile Consumer<Batch> before = batch -> {};

    /** Throws to fail after a batch is durable. */
    volatile Consumer<Batch> after = batch -> {};

    private final ModelTable model;
    private final Map<Integer, Entry> rows = new TreeMap<>();
    private Entry lastDeleted;
    private OrderKey last;
    private volatile String checkpoint;

    ModelSink(ModelTable model) {
        this.model = model;
    }

    @Override
    public Optional<Checkpoint> loadCheckpoint(String pipeline) {
        return Optional.ofNullable(checkpoint).map(Checkpoint::parse);
    }

    @Override
    public void write(Batch batch) {
        before.accept(batch);
        synchronized (this) {
            batch.forEach(this::apply);
        }
        changes.addAll(batch.changes());
        checkpoint = batch.checkpoint().format();
        after.accept(batch);
    }

    synchronized Map<Integer, ArrayRow> rows() {
        Map<Integer, ArrayRow> live = new TreeMap<>();
        rows.forEach((id, entry) -> live.put(id, entry.row()));
        return live;
    }

    List<Integer> ids(Operation operation) {
        return changes.stream()
                .filter(change -> change.operation() == operation)
                .map(change -> ((RowChange) change).key().getInt(0))
                .toList();
    }

    long count(Operation operation) {
        return changes.stream()
                .filter(change -> change.operation() == operation)
                .count();
    }

    private void apply(Change change) {
        if (change.operation() != Operation.SWEEP) {
            assertThat(last == null || change.order().compareTo(last) >= 0)
                    .as("%s follows %s", change, last)
                    .isTrue();
            last = change.order();
        }
        if (change instanceof CapturedRow row) {
            applyRow(row);
        } else if (change.operation() == Operation.SWEEP || change.operation() == Operation.TRUNCATE) {
            rows.values().removeIf(entry -> entry.order().compareTo(change.order()) < 0);
        }
        if (change.operation() == Operation.SWEEP) {
            boolean afterRead = last.position().coordinate(0) % 10 != 0;
            int behind = ModelTable.transactionsBelow(last.position()) + (afterRead ? 0 : 1);
            assertThat(rows()).as("the rows at the sweep").isEqualTo(model.after(behind));
        }
    }

    private void applyRow(CapturedRow change) {
        int id = change.key().getInt(0);
        ArrayRow row = change.after();
        if (row == null) {
            lastDeleted = rows.remove(id);
            return;
        } else if (change.operation() == Operation.READ) {
            assertThat(row)
                    .as("the read at %s", change.order())
                    .isEqualTo(model.after(ModelTable.transactionsBelow(change.position()))
                            .get(id));
        }
        Entry base = change.oldKey() != null ? lastDeleted : rows.get(id);
        if (base != null || (!row.hasAbsent() && change.operation() != Operation.UPDATE)) {
            rows.put(id, new Entry(base == null ? row : row.filledFrom(base.row()), change.order()));
        }
    }
}
