package dev.tailrace.internal.pipeline;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.OrderKey;
import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.RetryableException;
import dev.tailrace.TableId;
import dev.tailrace.internal.change.CapturedEvent;
import dev.tailrace.internal.change.CapturedRow;
import dev.tailrace.internal.change.HeapWeight;
import dev.tailrace.internal.change.LogOnly;
import dev.tailrace.internal.checkpoint.AppliedRules;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.SnapshotState;
import dev.tailrace.internal.checkpoint.TableMap;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.filter.Screen;
import dev.tailrace.internal.snapshot.Scans;
import dev.tailrace.internal.status.Undelivered;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gathers changes into batches, and keeps the state that each batch's checkpoint is made from. */
final class Batcher {
    private static final Logger LOG = LoggerFactory.getLogger(Batcher.class);

    /** A sink may define a table for each in one transaction, and PostgreSQL has room for only so many locks. */
    private static final int MOST_SCHEMA_EVENTS = 200;

    private final Settings settings;
    private final Handoff handoff;
    private final HeapWeight weights = new HeapWeight();

    private final int batchSize;
    private final long batchBytes;
    private final boolean masks;
    private final BatchTimer timer;
    private final Set<TableId> requested;
    private final Scans scans;
    private final Screen screen;
    private TableMap<TableState> tables;

    private PipelineState state;
    private boolean tablesChanged;
    private Supplier<@Nullable ResumePoint> resumePoint;
    private @Nullable Position deliveredPosition;
    private long deliveredTxSeq;

    private List<Change> changes = new ArrayList<>();
    private long bytes;
    private int schemaEvents;
    private boolean holdsSnapshot;
    private boolean followsGap;
    private boolean takesPlace;
    private boolean tookFirstPlace;
    private Runnable whileBlocked = () -> {};
    private long batches;
    private Undelivered undelivered = new Undelivered();
    private boolean holdsLogged;

    // Where the transaction being read began, if earlier ones are in the batch.
    private int wholeChanges;
    private long wholeBytes;
    private @Nullable Position wholePosition;
    private long wholeTxSeq;
    private @Nullable PipelineState wholeState;

    Batcher(Settings settings, PipelineState state, Scans scans, Screen screen, Handoff handoff) {
        this.screen = screen;
        this.scans = scans;
        this.settings = settings;
        this.state = state;
        this.handoff = handoff;

        this.batchSize = settings.batchSize();
        this.batchBytes = settings.batchBytes();
        this.masks = screen.hasMasks();
        this.timer = new BatchTimer(settings.batchDelay(), settings.idleBeat(), System.nanoTime());
        this.tables = TableMap.copyOf(state.tableStates());
        this.requested = new HashSet<>(state.requested());
        this.resumePoint = state::resume;
        OrderKey delivered = state.delivered();
        if (delivered != null) {
            deliveredPosition = delivered.position();
            deliveredTxSeq = delivered.txSeq();
        }
    }

    void attach(String source, ResumePoint point) {
        state = state.withProgress(source, point, state.delivered());
        resumeFrom(() -> point);
    }

    /** Names what to do many times a second while the sink is behind. */
    void whileBlocked(Runnable action) {
        whileBlocked = action;
    }

    void reportTo(Undelivered tracker) {
        undelivered = tracker;
    }

    boolean isAttached() {
        return state.resume() != null;
    }

    /** Names who knows the resume point, which is asked only when a batch is cut. */
    void resumeFrom(Supplier<@Nullable ResumePoint> supplier) {
        resumePoint = supplier;
    }

    /** Fixes the resume point where it is now, and returns it. */
    ResumePoint pinResumePoint() {
        ResumePoint point = requireNonNull(resumePoint.get());
        resumeFrom(() -> point);
        return point;
    }

    /** As they are now; later changes do not show in it. */
    Map<TableId, TableState> tables() {
        return tables;
    }

    /** The table keeps the rules that it has, since those change only with a schema event. */
    void put(TableState table) {
        TableState known = tables.get(table.schema().table());
        store(table.withRules(known == null ? screen.applied(table.schema()) : known.rules()));
    }

    private void store(TableState table) {
        beforeTablesChange();
        tables = tables.with(table.schema().table(), table);
    }

    void forget(TableId table) {
        beforeTablesChange();
        tables = tables.without(table);
        requested.remove(table);
        scans.remove(table);
    }

    Screen screen() {
        return screen;
    }

    Scans scans() {
        return scans;
    }

    /** Has a known table read from its start, and goes on delivering its changes meanwhile. */
    void markStale(TableId id, String reason) {
        TableState table = tables.get(id);
        if (table == null) {
            return;
        } else if (settings.connector().isEphemeral()) {
            throw new RetryableException("Changes of " + id + " are not in the log: " + reason + ".");
        } else if (table.snapshot() == TableState.Snapshotted.DONE) {
            if (!LogOnly.is(id)) {
                LOG.info("{} will be read again: {}.", id, reason);
            }
            put(table.withSnapshot(TableState.Snapshotted.PENDING));
        }
        scans.startOver(id);
    }

    /** Notes that the user wants the table read, whatever the mode and whatever has happened to it. */
    void request(TableId table) {
        tablesChanged |= requested.add(table);
        scans.owe(table);
    }

    /** How many batches were handed over. */
    long batches() {
        return batches;
    }

    private void beforeTablesChange() {
        if (wholeChanges > 0 && wholeState == null) {
            wholeState = stateWithTables();
        }
        tablesChanged = true;
    }

    boolean isRequested(TableId table) {
        return requested.contains(table);
    }

    void clearRequest(TableId table) {
        tablesChanged |= requested.remove(table);
    }

    /** The highest txSeq given out at this position: -1 if none, and the largest long if it is behind us. */
    long deliveredAt(Position position) {
        int order = deliveredPosition == null ? 1 : position.compareTo(deliveredPosition);
        return order > 0 ? -1 : order == 0 ? deliveredTxSeq : Long.MAX_VALUE;
    }

    /** Notes that a transaction begins, so that a batch that fills up inside it can end here instead. */
    void beginTransaction() {
        wholeChanges = changes.size();
        wholeBytes = bytes;
        wholePosition = deliveredPosition;
        wholeTxSeq = deliveredTxSeq;
        wholeState = null;
    }

    /** Adds a row's change, and cuts the batch if it is full. The state must already show the change's effect. */
    void add(CapturedRow row, int wireBytes) {
        holdsSnapshot |= row.operation() == Operation.READ;
        deliveredPosition = row.position();
        deliveredTxSeq = row.txSeq();
        append(masks ? screen.mask(row) : row, weights.of(row.schema(), wireBytes));
    }

    /** Adds an event, and cuts the batch if it is full. The state must already show the event's effect. */
    void add(CapturedEvent event) {
        TableState table = tables.get(event.table());
        if (event.operation() == Operation.SCHEMA) {
            schemaEvents++;
            if (table != null) {
                store(table.withRules(screen.applied(event.schema())));
            }
        }
        if (event.operation() == Operation.SWEEP) { // it carries the key at which its snapshot began
            holdsSnapshot = true;
        } else {
            deliveredPosition = event.position();
            deliveredTxSeq = event.txSeq();
        }
        append(screen.mask(event, table == null ? AppliedRules.NONE : table.rules()), weights.of(event.schema(), 0));
    }

    private void append(Change change, long weight) {
        if (changes.isEmpty()) {
            timer.opened(System.nanoTime());
        }
        if (!holdsLogged) {
            noteIfLogged(change.commitTime());
        }
        changes.add(change);
        bytes += weight;
        if (isFull()) {
            cutFull();
        }
    }

    private void noteIfLogged(@Nullable Instant commitTime) {
        if (commitTime != null) {
            holdsLogged = true;
            undelivered.gathering(commitTime);
        }
    }

    private void cutFull() {
        cutWholeTransactions();
        if (isFull()) {
            cut(false);
        }
    }

    private boolean isFull() {
        return changes.size() >= batchSize || bytes >= batchBytes || schemaEvents >= MOST_SCHEMA_EVENTS;
    }

    boolean isEmpty() {
        return changes.isEmpty();
    }

    /** Whether no change has come for a while, and none waits. */
    boolean isQuiet() {
        return changes.isEmpty() && timer.isQuiet(System.nanoTime());
    }

    /** The next batch is the first after changes that may have been missed. */
    void markGap() {
        cutIfAny();
        followsGap = true;
        cut(false);
    }

    /** Hands over an empty batch, whose checkpoint is stored before the sink can fail on another. */
    void cutForPlace() {
        cutIfAny();
        takesPlace = true;
        cut(false);
    }

    /** Whether a batch was handed over that the store is to get before the sink. */
    boolean tookFirstPlace() {
        return tookFirstPlace;
    }

    /**
     * Between transactions, hands over what has waited long enough, or an empty batch at the idle beat.
     *
     * @param drained whether the source has nothing more right now
     */
    void cutIfDue(boolean drained, Position reached, long nowNanos) {
        undelivered.reached(reached);
        if (!changes.isEmpty()) {
            if (timer.hasWaited(drained, nowNanos) && handoff.isTakerWaiting()) {
                cut(false);
            }
        } else if (timer.isBeatDue(nowNanos)
                && (tablesChanged
                        || !reached.equals(requireNonNull(state.resume()).position()))) {
            cut(false);
        }
    }

    void cutIfAny() {
        if (!changes.isEmpty()) {
            cut(false);
        }
    }

    /** Blocks while the sink is behind. */
    void cut(boolean catchesUp) {
        cutWholeTransactions();
        OrderKey delivered = deliveredPosition == null ? null : new OrderKey(deliveredPosition, deliveredTxSeq);
        state = stateWithTables().withProgress(state.source(), resumePoint.get(), delivered);
        List<Change> all = changes;
        changes = new ArrayList<>(all.size());
        bytes = 0;
        handOver(all, state, catchesUp);
    }

    /** Hands over the transactions before an unfinished one, so that a sink can commit them without it. */
    private void cutWholeTransactions() {
        if (wholeChanges == 0 || !CutBatch.endsInsideTransaction(changes)) {
            return;
        }
        OrderKey delivered = new OrderKey(requireNonNull(wholePosition), wholeTxSeq);
        PipelineState before = (wholeState == null ? stateWithTables() : wholeState)
                .withProgress(state.source(), resumePoint.get(), delivered);
        List<Change> whole = changes;
        List<Change> unfinished = whole.subList(wholeChanges, whole.size());
        changes = new ArrayList<>(whole.size());
        changes.addAll(unfinished);
        unfinished.clear();
        bytes -= wholeBytes;
        handOver(whole, before, false);
    }

    @SuppressWarnings("ReferenceEquality") // scans that have not moved give the same state
    private PipelineState stateWithTables() {
        if (tablesChanged) {
            state = state.withTables(tables, requested);
            tablesChanged = false;
        }
        SnapshotState snapshots = scans.state();
        if (snapshots != state.snapshots()) {
            state = state.withSnapshots(snapshots);
        }
        return state;
    }

    private void handOver(List<Change> cut, PipelineState checkpoint, boolean catchesUp) {
        CutBatch batch = new CutBatch(cut, checkpoint, catchesUp, followsGap, holdsSnapshot, takesPlace);
        Instant leftOver = changes.isEmpty() ? null : changes.get(0).commitTime();
        undelivered.cut(batch.receipt()::isDurable, leftOver);
        holdsLogged = leftOver != null;
        followsGap = false;
        takesPlace = false;
        tookFirstPlace |= batch.takesFirstPlace();
        holdsSnapshot = false;
        batches++;
        schemaEvents = 0;
        wholeChanges = 0;
        while (!handoff.offer(batch, 100)) {
            whileBlocked.run();
        }
        timer.handedOver(cut.size(), System.nanoTime());
    }
}
