package dev.tailrace.merge;

import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.Checkpoint;
import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.ColumnType.Kind;
import dev.tailrace.Operation;
import dev.tailrace.OrderKey;
import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.Row;
import dev.tailrace.SinkContext;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.change.CapturedEvent;
import dev.tailrace.internal.change.CapturedRow;
import dev.tailrace.internal.change.Origin;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.ScanState;
import dev.tailrace.internal.checkpoint.TableMap;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.checkpoint.TableState.Snapshotted;
import dev.tailrace.internal.pipeline.CutBatch;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** Numbers changes and keeps checkpoints as a pipeline does, so that tests can cut and repeat them at will. */
final class Feed {
    /** A transaction commits as many seconds after this as its position says. */
    static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    static final ColumnType INT = ColumnType.of(Kind.INTEGER, "integer");
    static final ColumnType TEXT = ColumnType.of(Kind.TEXT, "text");
    static final TableSchema DOCS =
            table("docs", List.of("id"), Column.of("id", INT), Column.of("rev", INT), Column.of("body", TEXT));
    static final TableSchema TALLY = table("tally", List.of(), Column.of("kind", TEXT), Column.of("n", INT));

    private final List<Change> changes = new ArrayList<>();
    private final List<PipelineState> checkpoints = new ArrayList<>();
    private PipelineState state;
    private Origin origin = Origin.snapshot(Position.of(1, 8));
    private long txSeq;
    private long begun;
    private int taken;

    private record Context(Checkpoint checkpoint, List<TableSchema> tables) implements SinkContext {}

    Feed() {
        this(UUID.randomUUID().toString());
    }

    Feed(String pipelineId) {
        state = new PipelineState("shop", pipelineId, 1, true, null, null, null, Map.of(), Set.of());
    }

    static TableSchema table(String name, List<String> key, Column... columns) {
        return TableSchema.of("postgresql", new TableId("shop", name), List.of(columns), key);
    }

    /** Loads and opens the sink as a pipeline's start does. */
    MergeSink start(MergeSink sink, TableSchema... tables) {
        sink.close();
        sink.loadCheckpoint(state.pipelineName())
                .map(PipelineState::from)
                .ifPresent(held -> state = held.withOwner(held.fencingToken() + 1, true));
        sink.open(context(state, tables));
        sink.write(new CutBatch(List.of(), state, false, false));
        return sink;
    }

    static SinkContext context(Checkpoint checkpoint, TableSchema... tables) {
        return new Context(checkpoint, List.of(tables));
    }

    PipelineState state() {
        return state;
    }

    int size() {
        return changes.size();
    }

    /** The changes since the last call. */
    Batch take() {
        int from = taken;
        taken = size();
        return slice(from, taken);
    }

    /** Like {@link #take}, when more of the last transaction is to come. */
    Batch takeUnfinished() {
        int from = taken;
        taken = size();
        return slice(from, taken, false);
    }

    /** The last change so far counts as the end of its transaction. */
    Batch slice(int from, int to) {
        return slice(from, to, true);
    }

    private Batch slice(int from, int to, boolean finished) {
        List<Change> marked = new ArrayList<>();
        for (int n = from; n < to; n++) {
            Change change = changes.get(n);
            boolean last =
                    n + 1 == size() ? finished : !changes.get(n + 1).position().equals(change.position());
            if (last && change.transactionId() != null) {
                change = change instanceof CapturedRow row ? row.asLast() : ((CapturedEvent) change).asLast();
            }
            marked.add(change);
        }
        return new CutBatch(marked, checkpoints.get(to - 1).withOwner(state.fencingToken(), true), false, false);
    }

    /** When the current transaction commits. */
    Instant time() {
        return origin.commitTime();
    }

    Feed transaction() {
        long next = origin.position().coordinate(0) + 1;
        origin = new Origin(Position.of(1, next), "tx", START.plusSeconds(next));
        txSeq = 0;
        return this;
    }

    Feed snapshot(TableSchema table, Object[]... rows) {
        begin(table);
        for (Object[] row : rows) {
            read(table, row);
        }
        return sweep(table);
    }

    /** Leaves the log, for reads and table events. */
    Feed betweenTransactions() {
        if (origin.transactionId() != null) {
            origin = Origin.snapshot(transaction().origin.position());
        }
        return this;
    }

    /** Begins a snapshot, beside which the log flows. */
    Feed beginScan(TableSchema table) {
        betweenTransactions().reshape(table);
        ScanState scan = new ScanState(
                new OrderKey(origin.position(), txSeq),
                table.key().isEmpty() ? null : "key",
                null,
                false,
                Set.of(),
                0,
                0);
        state = state.withSnapshots(state.snapshots().withScan(table.table(), scan));
        return add(CapturedEvent.of(Operation.SNAPSHOT_BEGUN, origin, txSeq++, table, 0));
    }

    Feed endScan(TableSchema table) {
        OrderKey key = state.snapshots().scans().get(table.table()).begun();
        put(table, Snapshotted.DONE);
        return betweenTransactions()
                .add(CapturedEvent.of(Operation.SWEEP, Origin.snapshot(key.position()), key.txSeq(), table, 0));
    }

    /** A new shape that needs no snapshot, and lets one that is under way go on. */
    Feed relabel(TableSchema table) {
        TableState known = state.tableStates().get(table.table());
        state = state.withTables(
                TableMap.copyOf(state.tableStates()).with(table.table(), known.withSchema(table)), Set.of());
        return add(CapturedEvent.schema(origin, ++txSeq, table, known.schema()));
    }

    /** Announces a table that is followed with no snapshot. */
    Feed follow(TableSchema table) {
        put(table, Snapshotted.DONE);
        return betweenTransactions().add(CapturedEvent.schema(origin, txSeq++, table, null));
    }

    Feed begin(TableSchema table) {
        betweenTransactions().reshape(table);
        begun = txSeq;
        return add(CapturedEvent.of(Operation.SNAPSHOT_BEGUN, origin, begun, table, 0));
    }

    Feed read(TableSchema table, Object... row) {
        return add(new CapturedRow(Operation.READ, origin, txSeq++, null, image(table, row), null, false));
    }

    Feed sweep(TableSchema table) {
        put(table, Snapshotted.DONE);
        add(CapturedEvent.of(Operation.SWEEP, origin, begun, table, 0));
        txSeq = Math.max(txSeq, begun + 1);
        return this;
    }

    /** Announces the shape if it is new, and marks the table as due for a snapshot. */
    Feed reshape(TableSchema table) {
        TableState known = state.tableStates().get(table.table());
        TableSchema previous = known == null ? null : known.schema();
        put(table, Snapshotted.PENDING);
        return table.equals(previous) ? this : add(CapturedEvent.schema(origin, txSeq++, table, previous));
    }

    /** Leaves a gap in txSeq after an interrupted snapshot, whose beginning may have no read to use its number. */
    Feed interrupt() {
        txSeq++;
        return this;
    }

    Feed insert(TableSchema table, Object... row) {
        return logged(Operation.INSERT, null, image(table, row), null);
    }

    Feed update(TableSchema table, Object[] before, Object[] after) {
        ArrayRow old = before == null ? null : image(table, before);
        ArrayRow now = image(table, after);
        if (old == null || old.hasSameKey(now)) {
            return logged(Operation.UPDATE, old, now, null);
        }
        return logged(Operation.DELETE, old, null, null).logged(Operation.INSERT, null, now, old.key());
    }

    Feed delete(TableSchema table, Object... row) {
        return logged(Operation.DELETE, image(table, row), null, null);
    }

    Feed truncate(TableSchema table) {
        return add(CapturedEvent.of(Operation.TRUNCATE, origin, ++txSeq, table, 0));
    }

    static Object[] row(Object... values) {
        return values;
    }

    /** Columns beyond the given ones are absent. */
    private static ArrayRow image(TableSchema table, Object[] values) {
        Object[] all = Arrays.copyOf(values, table.columns().size());
        Arrays.fill(all, values.length, all.length, Row.ABSENT);
        return ArrayRow.checkedCopy(table, all);
    }

    private Feed logged(Operation operation, ArrayRow before, ArrayRow after, ArrayRow oldKey) {
        return add(new CapturedRow(operation, origin, ++txSeq, before, after, oldKey, false));
    }

    private void put(TableSchema table, Snapshotted snapshot) {
        TableState now = new TableState(table, snapshot, Map.of());
        state = state.withTables(TableMap.copyOf(state.tableStates()).with(table.table(), now), Set.of())
                .withSnapshots(state.snapshots().withoutScan(table.table()));
    }

    private Feed add(Change change) {
        OrderKey delivered = state.delivered();
        state = state.withProgress(
                "source",
                new ResumePoint(origin.position(), Map.of()),
                delivered != null && delivered.compareTo(change.order()) > 0 ? delivered : change.order());
        changes.add(change);
        checkpoints.add(state);
        return this;
    }
}
