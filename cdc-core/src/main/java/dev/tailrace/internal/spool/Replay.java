package dev.tailrace.internal.spool;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.OrderKey;
import dev.tailrace.TableEvent;
import dev.tailrace.TableId;
import dev.tailrace.internal.change.LogOnly;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.sink.Selections;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a queue into the batches that a sink lacks, given the checkpoint that the sink has. */
final class Replay implements AutoCloseable {
    /** About what a decoded value takes beyond its own bytes, as the batcher counts it. */
    private static final int VALUE_OVERHEAD_BYTES = 40;

    /** @param isNew false if the sink has it all, and need not be called */
    record Step(Entry entry, SpoolQueue.Place end, boolean isNew) {}

    private final SpoolQueue.Cursor cursor;
    private final PipelineState had;
    private final int batchSize;
    private final long batchBytes;
    /** Tables whose rows the sink lacks. They are left out from here on, to be read again. */
    private final Set<TableId> lost = new HashSet<>();

    private PipelineState previous;
    private boolean pastHad;

    Replay(SpoolQueue queue, PipelineState had, int batchSize, long batchBytes) {
        this.cursor = queue.read();
        this.had = had;
        this.batchSize = batchSize;
        this.batchBytes = batchBytes;
        this.previous = cursor.base();
        noteLostAmong(previous.tables());
        if (Progress.BY_DELIVERED.compare(had, previous) == 0) {
            // A sweep has no key of its own, so only this shows a target restored to just before one.
            had.snapshots().scans().forEach((table, scan) -> {
                if (scan.begun() != null && !previous.isSnapshotPending(table)) {
                    lost.add(table);
                }
            });
        }
    }

    /**
     * For a sink that got further than the checkpoint that the queue began from. The log repeats itself key for key,
     * but a snapshot does not, so a table that the queue read under keys that the sink has seen must be read again.
     */
    static PipelineState withoutRivalSnapshots(SpoolQueue queue, PipelineState had) {
        Set<TableId> rivals = new HashSet<>();
        try (SpoolQueue.Cursor cursor = queue.read()) {
            PipelineState reached = cursor.base();
            while (Progress.BY_DELIVERED.compare(reached, had) < 0 && cursor.peek() != null) {
                reached = requireNonNull(cursor.peek()).checkpoint();
                cursor.take(change -> {
                    if (change.transactionId() == null
                            && change.operation() != Operation.SWEEP
                            && !tellsOfPlaced(change, queue.base())
                            && isBehind(change, had)) {
                        rivals.add(change.table());
                    }
                });
            }
        }
        rivals.removeIf(LogOnly::is); // they have no reads, and nothing would bring their queued rows again
        return without(rivals, had);
    }

    /** Such an event has the shape that was stored with the table's place, whichever run sends it. */
    private static boolean tellsOfPlaced(Change change, PipelineState base) {
        TableState table = base.tableStates().get(change.table());
        return change.operation() == Operation.SCHEMA && table != null && table.isUntold();
    }

    static PipelineState without(Set<TableId> tables, PipelineState checkpoint) {
        PipelineState rest = checkpoint;
        for (TableId table : tables) {
            rest = rest.withoutTable(table);
        }
        return rest;
    }

    boolean hasNext() {
        return cursor.peek() != null;
    }

    /** Joins small entries, since a queue takes them far faster than a sink does, but goes no further than {@code stop}. */
    Step next(SpoolQueue.@Nullable Place stop) {
        List<Change> changes = new ArrayList<>();
        SegmentReader.Head head = requireNonNull(cursor.peek());
        boolean followsGap = head.followsGap();
        long start = cursor.bytesTaken();
        SpoolQueue.Place end = take(head, changes);
        if (!pastHad) {
            int order = PipelineState.compareProgress(previous, had);
            pastHad = order > 0;
            return new Step(
                    new Entry(changes, without(lost, order < 0 ? had : previous), followsGap),
                    end,
                    pastHad || !changes.isEmpty());
        }
        long overhead = overhead(changes);
        while (head.isJoinable() && !end.equals(stop) && overhead + cursor.bytesTaken() - start < batchBytes / 4) {
            head = cursor.peek();
            if (head == null || !head.isJoinable() || head.changes() > batchSize - changes.size()) {
                break;
            }
            int before = changes.size();
            end = take(head, changes);
            overhead += overhead(changes.subList(before, changes.size()));
        }
        return new Step(new Entry(changes, without(lost, previous), followsGap), end, true);
    }

    private SpoolQueue.Place take(SegmentReader.Head head, List<Change> into) {
        int order = pastHad ? 1 : PipelineState.compareProgress(head.checkpoint(), had);
        List<Change> lacking = new ArrayList<>();
        SpoolQueue.Place end = cursor.take(change -> {
            if (pastHad || !hasHad(change, order)) {
                lacking.add(change);
            } else if (!LogOnly.is(change.table())) { // its later rows need no earlier ones
                noteLostAmong(Set.of(change.table()));
            }
        });
        into.addAll(lost.isEmpty() ? lacking : Selections.keep(lacking, change -> !lost.contains(change.table())));
        previous = head.checkpoint();
        lost.retainAll(previous.tables()); // the pipeline forgot the others too, and will begin them anew
        return end;
    }

    /** {@code order} compares the checkpoint of the change's entry with the sink's. */
    private boolean hasHad(Change change, int order) {
        if (change instanceof TableEvent event && event.operation() == Operation.SWEEP) {
            boolean awaited = had.tables().contains(event.table())
                    && (event.dropsTable() || had.isSnapshotPending(event.table()));
            return order < 0 || (order == 0 && !awaited);
        }
        return isBehind(change, had)
                && (!LogOnly.isAnnouncedBy(change) || had.tables().contains(change.table()));
    }

    private static boolean isBehind(Change change, PipelineState checkpoint) {
        OrderKey delivered = checkpoint.delivered();
        return delivered != null && change.order().compareTo(delivered) <= 0;
    }

    private void noteLostAmong(Set<TableId> tables) {
        tables.stream().filter(table -> !had.tables().contains(table)).forEach(lost::add);
    }

    private static long overhead(List<Change> changes) {
        return changes.stream()
                .mapToLong(change -> (change.schema().columns().size() + 2L) * VALUE_OVERHEAD_BYTES)
                .sum();
    }

    Set<TableId> lost() {
        return Set.copyOf(lost);
    }

    @Override
    public void close() {
        cursor.close();
    }
}
