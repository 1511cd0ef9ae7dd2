package dev.tailrace.internal.pipeline;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Operation;
import dev.tailrace.Position;
import dev.tailrace.RetryableException;
import dev.tailrace.SchemaPolicy;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.change.CapturedEvent;
import dev.tailrace.internal.change.CapturedRow;
import dev.tailrace.internal.change.LogOnly;
import dev.tailrace.internal.change.Origin;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.checkpoint.TableState.Snapshotted;
import dev.tailrace.internal.filter.RowFilter;
import dev.tailrace.internal.filter.RowFilter.Passage;
import dev.tailrace.internal.filter.UnfitFilterException;
import dev.tailrace.internal.snapshot.Scan;
import dev.tailrace.internal.source.Advice;
import dev.tailrace.internal.source.LogEvents;
import dev.tailrace.internal.source.LogLostException;
import dev.tailrace.internal.source.RowLimit;
import dev.tailrace.internal.source.UnseenStep;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns what one log reader reports into changes: it numbers them, skips those already delivered, splits key changes,
 * applies the schema policy and marks each transaction's last change.
 */
final class TransactionAssembler implements LogEvents {

    /** Each logged change owns three txSeq values: for a schema event, for the delete of a changed key, and its own. */
    private static final int SLOTS = 3;

    private final Batcher batcher;
    private final SchemaPolicy policy;
    private final boolean ephemeral;
    private final boolean filters;
    private final boolean selectionStands;
    private final @Nullable Position limit;
    private final Map<TableId, Map<String, String>> notesAtCommit = new HashMap<>();

    /** Each table's latest shape, which needs no second look. */
    private final Map<TableId, TableSchema> accepted = new HashMap<>();

    private Position reached;
    private boolean atLimit;

    private @Nullable Origin transaction;
    private long deliveredTxSeq;
    private @Nullable TableSchema lastAccepted;

    // At most one change is held back, to see whether it ends its transaction.
    private @Nullable CapturedRow heldRow;
    private int heldBytes;
    private @Nullable CapturedEvent heldEvent;

    /** Transactions at or above {@code limit} are left for the next reader. */
    TransactionAssembler(
            Batcher batcher, Settings settings, boolean selectionStands, Position from, @Nullable Position limit) {
        this.selectionStands = selectionStands;
        this.batcher = batcher;
        this.filters = batcher.screen().hasFilters() && settings.connector().hasLog();
        this.policy = settings.schemaPolicy();
        this.ephemeral = settings.connector().isEphemeral();
        this.reached = from;
        this.limit = limit;
    }

    Position reached() {
        return reached;
    }

    boolean isBetweenTransactions() {
        return transaction == null;
    }

    boolean isAtLimit() {
        return atLimit;
    }

    @Override
    public void begin(Position position, String transactionId, Instant commitTime) {
        stopIfAtLimit(position);
        if (atLimit) {
            return;
        } else if (transaction != null || position.compareTo(reached) < 0) {
            throw new LogLostException("The source's log is out of order: a transaction at " + position + " began "
                    + (transaction != null ? "inside another." : "after " + reached + "."));
        }
        batcher.beginTransaction();
        transaction = new Origin(position, transactionId, commitTime);
        deliveredTxSeq = batcher.deliveredAt(position);
    }

    @Override
    public void insert(long ordinal, ArrayRow after, int bytes) {
        if (!admit(ordinal, after.schema())) {
            return;
        } else if (!filters) {
            row(Operation.INSERT, ordinal * SLOTS, null, after, null, bytes);
        } else if (passage(after, filter -> filter.passage(after)) == Passage.INSIDE) {
            enter(ordinal, after, bytes);
        }
    }

    @Override
    public void update(long ordinal, @Nullable ArrayRow before, ArrayRow after, int bytes) {
        if (!admit(ordinal, after.schema())) {
            return;
        }
        ArrayRow filled = before == null ? after : after.filledFrom(before);
        Passage passage = filters ? passage(filled, filter -> filter.passage(before, filled)) : Passage.INSIDE;
        if (passage == Passage.ENTERS) {
            enter(ordinal, filled, bytes);
        } else if (passage == Passage.LEAVES) {
            row(Operation.DELETE, ordinal * SLOTS, before, null, null, bytes);
        } else if (passage != Passage.INSIDE) {
            return;
        } else if (before == null || before.hasSameKey(filled)) {
            row(Operation.UPDATE, ordinal * SLOTS, before, filled, null, bytes);
        } else {
            row(Operation.DELETE, ordinal * SLOTS - 1, before, null, filled.key(), 0);
            row(Operation.INSERT, ordinal * SLOTS, null, filled, before.key(), bytes);
        }
    }

    @Override
    public void delete(long ordinal, ArrayRow before, int bytes) {
        if (admit(ordinal, before.schema())
                && (!filters || passage(before, filter -> filter.passage(before)) == Passage.INSIDE)) {
            row(Operation.DELETE, ordinal * SLOTS, before, null, null, bytes);
        }
    }

    @Override
    public void truncate(long ordinal, TableId table) {
        TableState state = followed(table);
        if (state != null && ordinal * SLOTS > deliveredTxSeq) {
            hold(CapturedEvent.of(Operation.TRUNCATE, requireNonNull(transaction), ordinal * SLOTS, state.schema(), 0));
        }
    }

    @Override
    public void altered(long ordinal, TableSchema schema, Map<String, String> notes) {
        if (followed(schema.table()) != null) {
            admit(ordinal, schema);
            notesAtCommit.put(schema.table(), notes);
        }
    }

    @Override
    public void note(TableId table, String name, String value) {
        TableState state = followed(table);
        if (state != null) {
            Map<String, String> notes = new HashMap<>(state.notes());
            notes.put(name, value);
            batcher.put(state.withNotes(notes));
        }
    }

    @Override
    public void stale(TableId table, String reason) {
        if (followed(table) != null) {
            batcher.markStale(table, reason);
        }
    }

    @Override
    public void gone(TableId table, String what) {
        TableState state = followed(table);
        if (state != null && mayStopFor(table)) {
            throw SchemaStop.gone(state.schema(), what, selectionStands);
        }
    }

    @Override
    public void reshapedBy(TableSchema now, List<UnseenStep> steps) {
        TableState state = followed(now.table());
        if (state != null && !steps.isEmpty() && mayStopFor(now.table())) {
            SchemaRules.check(policy, state.schema(), now, steps);
        }
    }

    private boolean mayStopFor(TableId table) {
        return !ephemeral && policy != SchemaPolicy.EVOLVE && !batcher.isRequested(table);
    }

    @Override
    public void unreadable(TableId table, String problem) {
        TableState state = followed(table);
        if (state == null) {
            return;
        } else if (ephemeral) {
            throw new RetryableException(problem);
        } else if (!batcher.isRequested(table)) {
            throw new TailraceException(problem + "\nFix: " + Advice.resnapshot(table));
        }
        detach(state);
    }

    @Override
    public void oversized(TableId table, RowLimit.Refusal refusal) {
        TableState state = followed(table);
        if (state == null) {
            return;
        } else if (ephemeral) {
            throw refusal;
        } else if (!batcher.isRequested(table)) {
            throw new TailraceException(refusal.getMessage()
                    + "\nOr, if the row has since been deleted or made smaller: " + Advice.resnapshot(table));
        }
        detach(state);
    }

    private void detach(TableState state) {
        batcher.put(state.withSnapshot(Snapshotted.DETACHED));
        accepted.remove(state.schema().table());
        lastAccepted = null;
        batcher.scans().startOver(state.schema().table());
    }

    @Override
    public void commit(Position next) {
        if (atLimit) {
            return;
        }
        if (!notesAtCommit.isEmpty()) {
            notesAtCommit.forEach((table, notes) ->
                    batcher.put(requireNonNull(batcher.tables().get(table)).withNotes(notes)));
            notesAtCommit.clear();
        }
        transaction = null;
        if (heldRow != null) {
            heldRow = heldRow.asLast();
        } else if (heldEvent != null) {
            heldEvent = heldEvent.asLast();
        }
        release();
        advance(next);
    }

    @Override
    public void advance(Position next) {
        if (!atLimit && next.compareTo(reached) > 0) {
            reached = next;
            stopIfAtLimit(next);
        }
    }

    /** Passes on the change that was held back to see whether it ends its transaction. */
    void release() {
        CapturedRow row = heldRow;
        if (row != null) {
            heldRow = null;
            batcher.add(row, heldBytes);
        } else if (heldEvent != null) {
            release(heldEvent);
        }
    }

    private void release(CapturedEvent event) {
        heldEvent = null;
        if (event.operation() == Operation.SCHEMA) {
            // Only now, so that no checkpoint shows the new shape before the sink has been told of it.
            TableState known = batcher.tables().get(event.table());
            batcher.put(
                    known == null
                            ? new TableState(event.schema(), Snapshotted.DONE, Map.of())
                            : known.withSchema(event.schema()));
        }
        batcher.add(event);
    }

    private void stopIfAtLimit(Position position) {
        if (!atLimit && limit != null && position.compareTo(limit) >= 0) {
            atLimit = true;
            batcher.pinResumePoint();
        }
    }

    private @Nullable TableState followed(TableId table) {
        TableState state = atLimit ? null : batcher.tables().get(table);
        return state == null || state.snapshot() == Snapshotted.DETACHED ? null : state;
    }

    /** What the table's row filter makes of a change. One that it cannot judge is never delivered. */
    private Passage passage(ArrayRow row, Function<RowFilter, Passage> judge) {
        TableId table = row.schema().table();
        RowFilter filter;
        try {
            filter = batcher.screen().filter(row.schema());
        } catch (UnfitFilterException unfit) {
            unreadable(
                    table, unfit.finding().problem() + " If the column has a new name, give the filter that instead.");
            return Passage.UNKNOWN;
        }
        Passage passage = filter == null ? Passage.INSIDE : judge.apply(filter);
        // A backlog can be older than the filter and the whole old rows that it needs. The snapshot to come covers it.
        if (passage == Passage.UNKNOWN && !awaitsSnapshot(table)) {
            unreadable(
                    table,
                    "A change of " + table + " was logged without the values that its row filter needs."
                            + " Whole old rows prevent that: REPLICA IDENTITY FULL, or binlog_row_image at FULL in every session.");
        } else if (passage == Passage.UNKNOWN && batcher.scans().of(table) == null) {
            batcher.scans().owe(table); // even if snapshots are off
        }
        return passage;
    }

    private boolean awaitsSnapshot(TableId table) {
        Scan scan = batcher.scans().of(table);
        return requireNonNull(batcher.tables().get(table)).snapshot() != Snapshotted.DONE
                && (scan == null || !scan.hasBegun());
    }

    private boolean isBeingRead(TableId table) {
        Scan scan = batcher.scans().of(table);
        return scan != null && scan.isResumable();
    }

    /** A row that enters a filter by a new key can lack its large values. A snapshot under way fetches it by key. */
    private void enter(long ordinal, ArrayRow row, int bytes) {
        TableId table = row.schema().table();
        if (batcher.screen().filter(row.schema()) != null && row.hasAbsent() && !isBeingRead(table)) {
            stale(table, "a row entered its filter without its large values");
        }
        row(Operation.INSERT, ordinal * SLOTS, null, row, null, bytes);
    }

    /** Whether a change of this shape is to be delivered, after a schema event if the shape is new. */
    @SuppressWarnings("ReferenceEquality") // rows of one shape share their schema
    private boolean admit(long ordinal, TableSchema schema) {
        if (atLimit || ordinal * SLOTS <= deliveredTxSeq) {
            return false;
        } else if (schema != lastAccepted) {
            if (schema != accepted.get(schema.table()) && !accept(ordinal, schema)) {
                return false;
            }
            lastAccepted = schema;
        }
        return true;
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean accept(long ordinal, TableSchema schema) {
        if (heldEvent != null
                && heldEvent.operation() == Operation.SCHEMA
                && heldEvent.table().equals(schema.table())) {
            release();
        }
        TableState state = followed(schema.table());
        if (LogOnly.is(schema.table()) && !batcher.tables().containsKey(schema.table())) {
            // No snapshot would bring the rows that come before the table's view, so it begins with the first.
            hold(CapturedEvent.schema(requireNonNull(transaction), ordinal * SLOTS - 2, schema, null));
        } else if (state == null) {
            return false;
        } else if (!state.schema().equals(schema)) {
            reshape(ordinal, state.schema(), schema);
        } else if (batcher.screen().owesSchema(state)) {
            if (ordinal * SLOTS - 2 <= deliveredTxSeq) {
                return false; // the rest of a key change that was cut under other masks, which the snapshot covers
            }
            hold(CapturedEvent.schema(requireNonNull(transaction), ordinal * SLOTS - 2, schema, schema));
        } else if (state.schema() != schema) {
            batcher.put(state.withSchema(schema)); // the next comparison is then by identity
        }
        accepted.put(schema.table(), schema);
        return true;
    }

    private void reshape(long ordinal, TableSchema was, TableSchema now) {
        batcher.screen().requireStillMasked(was, now);
        if (!ephemeral) {
            SchemaRules.check(policy, was, now, List.of());
        }
        if (!SchemaRules.onlyAddsLabels(was, now)) {
            stale(now.table(), "its columns changed");
        }
        hold(CapturedEvent.schema(requireNonNull(transaction), ordinal * SLOTS - 2, now, was));
    }

    private void row(
            Operation operation,
            long txSeq,
            @Nullable ArrayRow before,
            @Nullable ArrayRow after,
            @Nullable ArrayRow otherKey,
            int bytes) {
        if (txSeq > deliveredTxSeq) {
            CapturedRow row =
                    new CapturedRow(operation, requireNonNull(transaction), txSeq, before, after, otherKey, false);
            release();
            batcher.scans().observe(row, bytes);
            heldRow = row;
            heldBytes = bytes;
        }
    }

    private void hold(CapturedEvent event) {
        release();
        batcher.scans().observe(event, 0);
        heldEvent = event;
    }
}
