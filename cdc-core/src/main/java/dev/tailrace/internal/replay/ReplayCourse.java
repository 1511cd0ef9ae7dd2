package dev.tailrace.internal.replay;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.OrderKey;
import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.TableEvent;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.OrderKeys;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.ScanState;
import dev.tailrace.internal.checkpoint.SnapshotState;
import dev.tailrace.internal.checkpoint.TableMap;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.checkpoint.TableState.Snapshotted;
import dev.tailrace.internal.sink.Newcomers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides what a sink needs of an archive, and which checkpoint is true of it at each step. A checkpoint lists a table
 * only once the sink has all of it up to there, so that a pipeline which goes on from it reads any other anew.
 */
public final class ReplayCourse {
    private static final Logger LOG = LoggerFactory.getLogger(ReplayCourse.class);

    private final PipelineState archived;
    private final PipelineState start;
    private final Set<TableId> chosen;
    private final boolean reachesEnd;

    /** Whether the checkpoint may move, which it cannot if the sink has tables that are not replayed. */
    private final boolean leads;

    /** The checkpoint until the replay has passed the sink's own. */
    private final PipelineState opening;

    private final Newcomers newcomers;
    private final Map<TableId, OrderKey> watermarks = new HashMap<>();
    private TableMap<TableState> tables;
    private SnapshotState snapshots;
    private @Nullable OrderKey reached;

    /**
     * Plans a replay.
     *
     * @param owner gives the name, id and token under which the sink is written
     * @param held the sink's own checkpoint, if it has one
     */
    public ReplayCourse(Archive.Reading reading, PipelineState owner, @Nullable PipelineState held) {
        this.archived = reading.checkpoint().asOwnedBy(owner);
        this.start = held == null
                ? owner.withProgress(archived.source(), UnfinishedReplay.at(Position.of(0, 0)), null)
                : held.asOwnedBy(owner);
        this.chosen = reading.tables().stream().map(TableSchema::table).collect(Collectors.toSet());
        this.reachesEnd = reading.reachesEnd();
        this.leads = chosen.containsAll(start.tables());
        this.newcomers = new Newcomers(
                chosen.stream().filter(table -> !start.tables().contains(table)).toList());
        this.tables = TableMap.copyOf(start.tableStates());
        this.snapshots = start.snapshots();
        // If the sink was last written beside the archive, the source has kept its log for the slower of the two.
        boolean sameRun =
                held != null && held.fencingToken() == reading.checkpoint().fencingToken();
        this.opening = sameRun && isBehindStart(archived) && !filled().isEmpty() ? archivedWith(start.tables()) : start;
    }

    public PipelineState start() {
        return opening;
    }

    /** Whether the sink has all of the table up to and including this key, which a snapshot's changes may share. */
    public boolean had(TableId table, OrderKey key) {
        return had(table, key, start.isSnapshotPending(table));
    }

    private boolean had(TableId table, OrderKey key, boolean mayBeShared) {
        OrderKey delivered = start.delivered();
        return delivered != null
                && key.compareTo(delivered) < (mayBeShared ? 0 : 1)
                && start.tables().contains(table);
    }

    /** Passes on what the sink needs of the archive's next change. */
    public void sift(Change change, Consumer<Change> sink) {
        OrderKey key = change.order();
        if (change.transactionId() != null) {
            OrderKey watermark = watermarks.get(change.table());
            if (watermark != null && key.compareTo(watermark) <= 0) {
                return;
            }
            watermarks.put(change.table(), key);
        }
        boolean mayBeShared = change.transactionId() == null
                && change.operation() != Operation.SCHEMA
                && start.isSnapshotPending(change.table());
        if (!had(change.table(), key, mayBeShared) || isOwedSweep(change)) {
            newcomers.pass(change, sink);
        }
    }

    /** A sweep has the key of its snapshot's beginning, which the sink may have had without the end. */
    private boolean isOwedSweep(Change change) {
        ScanState scan = start.snapshots().scans().get(change.table());
        return change.operation() == Operation.SWEEP
                && scan != null
                && change.order().equals(scan.begun())
                && !isBehindStart(archived);
    }

    /** The checkpoint after these changes, which follow those of the last call. */
    public PipelineState after(List<Change> changes) {
        for (Change change : changes) {
            if (change instanceof TableEvent event) {
                note(event);
            }
        }
        OrderKey highest = OrderKeys.highest(changes);
        if (highest != null) {
            reached = OrderKeys.higher(reached, highest);
        }
        return current();
    }

    private void note(TableEvent event) {
        TableId table = event.table();
        if (event.operation() == Operation.TRUNCATE) {
            return;
        } else if (event.operation() == Operation.SNAPSHOT_BEGUN) {
            snapshots = snapshots.withScan(table, new ScanState(event.order(), null, null, false, Set.of(), 0, 0));
        } else if (event.operation() == Operation.SWEEP) {
            snapshots = snapshots.withoutScan(table);
        }
        // A new shape counts as pending: the archive has what the live sink went on with.
        Snapshotted state = event.operation() == Operation.SWEEP ? Snapshotted.DONE : Snapshotted.PENDING;
        tables = tables.with(table, new TableState(event.schema(), state, Map.of()));
    }

    private PipelineState current() {
        OrderKey key = reached;
        OrderKey delivered = start.delivered();
        if (!leads || key == null || (delivered != null && key.compareTo(delivered) <= 0)) {
            return opening;
        }
        return start.withProgress(archived.source(), UnfinishedReplay.at(key.position()), key)
                .withTables(tables, Set.of())
                .withSnapshots(snapshots);
    }

    /** The checkpoint once the reading has ended. */
    public PipelineState end() {
        Set<TableId> filled = filled();
        if (!reachesEnd) {
            return current();
        } else if (leads && !isBehindStart(archived)) {
            return archivedWith(chosen);
        } else if (filled.isEmpty()) {
            return start;
        }
        if (!UnfinishedReplay.marks(start) && PipelineState.compareProgress(archived, opening) == 0) {
            filled.addAll(start.tables());
            return archivedWith(filled);
        }
        LOG.warn(
                "{} of the replayed tables, such as {}, stand at another point than the target's other tables. A pipeline"
                        + " that goes on here will read them from the source again.",
                filled.size(),
                filled.iterator().next());
        return start;
    }

    /** The tables that the sink gets from their first rows, and that the archived pipeline goes on with. */
    private Set<TableId> filled() {
        Set<TableId> filled = new TreeSet<>(chosen);
        filled.removeAll(start.tables());
        filled.retainAll(archived.tables());
        return filled;
    }

    private boolean isBehindStart(PipelineState state) {
        return !UnfinishedReplay.marks(start) && PipelineState.compareProgress(state, start) < 0;
    }

    private PipelineState archivedWith(Set<TableId> kept) {
        PipelineState state = archived.withRequested(start.requested());
        for (TableId table : archived.tables()) {
            state = kept.contains(table) ? state : state.withoutTable(table);
        }
        return state;
    }

    /** The chosen tables that the sink may lack rows of at the end, because their snapshots were still under way. */
    public List<TableId> unfinished() {
        return !reachesEnd
                ? List.of()
                : chosen.stream()
                        .filter(table -> archived.tables().contains(table) && archived.isSnapshotPending(table))
                        .filter(table -> start.isSnapshotPending(table) || !isBehindStart(archived))
                        .sorted()
                        .toList();
    }

    /** Whether the archive ends in the middle of the transaction of this change. */
    public boolean endsInside(Change last) {
        ResumePoint resume = archived.resume();
        return reachesEnd && resume != null && resume.position().compareTo(last.position()) <= 0;
    }
}
