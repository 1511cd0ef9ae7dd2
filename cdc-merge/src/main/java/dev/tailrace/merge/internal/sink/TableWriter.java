package dev.tailrace.merge.internal.sink;

import dev.tailrace.Change;
import dev.tailrace.Checkpoint;
import dev.tailrace.Operation;
import dev.tailrace.OrderKey;
import dev.tailrace.RetryableException;
import dev.tailrace.TableEvent;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.change.CapturedRow;
import dev.tailrace.internal.source.Advice;
import dev.tailrace.merge.internal.bookkeeping.Bookkeeping;
import dev.tailrace.merge.internal.bookkeeping.TableRecord;
import dev.tailrace.merge.internal.bookkeeping.TableRecord.Progress;
import dev.tailrace.merge.internal.bookkeeping.Witness;
import dev.tailrace.merge.internal.sql.MergeStatements;
import dev.tailrace.merge.internal.sql.TargetTable;
import dev.tailrace.merge.internal.stage.Fold;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Applies one table's part of one batch, in the open transaction. */
final class TableWriter {
    private final Target target;
    private final Bookkeeping books;
    private final Definitions definitions;
    private final Checkpoint checkpoint;
    private final TableId id;
    private final List<Change> changes;
    private @Nullable TableRecord record;
    private Progress progress = Progress.NONE;
    private @Nullable OrderKey watermark;
    private @Nullable Fold fold;
    private @Nullable TableSchema checkedShape;
    private @Nullable Change lastFolded;
    private int applied;
    private boolean reshaped;

    TableWriter(
            Target target, Bookkeeping books, Definitions definitions, Checkpoint checkpoint, List<Change> changes) {
        this.target = target;
        this.books = books;
        this.definitions = definitions;
        this.checkpoint = checkpoint;
        this.id = changes.get(0).table();
        this.changes = changes;
    }

    TableId id() {
        return id;
    }

    /** Reads the table's record, and throws if the table has lost rows. */
    void begin() throws SQLException {
        record = books.table(id, checkpoint.pipelineId()).orElse(null);
        if (record != null) {
            progress = record.progress();
            watermark = progress.watermark();
        }
        if (!startsAnew(changes.get(0)) && !record().hasItsRows(target.connection())) {
            throw lost();
        }
    }

    /** The stored record, if the batch gives the table a new shape. */
    Optional<TableRecord> recordToReplace() {
        return endOfSchemaEvents() == 0 ? Optional.empty() : Optional.ofNullable(record);
    }

    /** Applies the changes up to the last new shape, so that {@link #finish} runs no DDL. */
    void applySchemaEvents() throws SQLException {
        applyUpTo(endOfSchemaEvents());
    }

    void finish() throws SQLException {
        applyUpTo(changes.size());
        flush();
        progress = progress.withWatermark(watermark);
        if (reshaped) {
            books.saveTable(record().with(progress));
        } else if (!progress.equals(record().progress())) {
            books.saveProgress(id, progress);
        }
    }

    private int endOfSchemaEvents() {
        int end = changes.size();
        while (end > 0 && !(changes.get(end - 1).operation() == Operation.SCHEMA && isNewShape(changes.get(end - 1)))) {
            end--;
        }
        return end;
    }

    private void applyUpTo(int end) throws SQLException {
        while (applied < end) {
            apply(changes.get(applied++));
        }
    }

    private boolean startsAnew(Change change) {
        return change instanceof TableEvent event
                && event.operation() == Operation.SCHEMA
                && event.previousSchema() == null
                && isNewShape(event);
    }

    private boolean isNewShape(Change event) {
        return record == null || compare(event, record.shapedAt()) > 0;
    }

    private void apply(Change change) throws SQLException {
        switch (change.operation()) {
            case SCHEMA -> reshape(change);
            case SNAPSHOT_BEGUN -> {}
            case SWEEP -> sweep(change);
            case TRUNCATE -> {
                if (passWatermark(change)) {
                    sweep(change);
                }
            }
            case READ -> add((CapturedRow) change);
            case INSERT, UPDATE, DELETE -> {
                if (passWatermark(change)) {
                    add((CapturedRow) change);
                }
            }
        }
    }

    private boolean passWatermark(Change change) {
        if (compare(change, watermark) <= 0) {
            return false;
        }
        watermark = change.order();
        return true;
    }

    private void reshape(Change event) throws SQLException {
        if (isNewShape(event)) {
            flush();
            record = definitions.reshape(
                    checkpoint.pipelineId(), record == null ? null : record.with(progress), event, () -> {
                        if (!snapshotFollows()) {
                            throw lost();
                        }
                    });
            reshaped = true;
            progress = record.progress();
            fold = null;
            checkedShape = null;
        }
    }

    private void sweep(Change event) throws SQLException {
        if (compare(event, progress.floor()) <= 0) {
            return;
        }
        flush();
        TargetTable table = record().table();
        String below = "NOT c._cdc_deleted AND " + MergeStatements.order("c") + " < " + Witness.literal(event.order());
        Optional<Witness> swept = Witness.newest(target.connection(), table, table.sqlName(), below);
        if (swept.isPresent()) {
            target.update("UPDATE " + table.sqlName() + " AS c SET _cdc_deleted = true WHERE " + below);
            progress = progress.withWitness(swept.get());
        }
        progress = progress.withFloor(event.order());
    }

    private void add(CapturedRow change) throws SQLException {
        // A read from before the last schema event is a replay, and the snapshot after that event replaces it.
        if (compare(change, progress.floor()) < 0 || compare(change, record().shapedAt()) < 0) {
            return;
        }
        requireShape(change.schema());
        if (lastFolded != null && !mayFold(lastFolded, change)) {
            flush();
        }
        if (fold == null) {
            fold = new Fold(change.schema());
        }
        if (!fold.add(change)) {
            stopUnlessSnapshotFollows("The change at " + change.order() + " does not carry enough to find its row.");
        }
        lastFolded = change;
    }

    /** A read may be older than the target's row, so it must not fill the absent columns of a logged change. */
    private static boolean mayFold(Change earlier, Change later) {
        boolean read = later.operation() == Operation.READ;
        if (read != (earlier.operation() == Operation.READ)) {
            return false;
        } else if (!read) {
            return true;
        }
        int comparison = later.order().compareTo(earlier.order());
        return comparison > 0 || (comparison == 0 && !later.schema().key().isEmpty());
    }

    @SuppressWarnings("ReferenceEquality") // rows of one shape share their schema
    private void requireShape(TableSchema shape) {
        if (shape != checkedShape && !shape.equals(record().table().schema())) {
            throw new TailraceException("A change of " + id + " has a shape that no schema event announced.\nWas: "
                    + record().table().schema() + "\nNow: " + shape
                    + "\nFix: drop the table on the target and start again. It is then read anew.");
        }
        checkedShape = shape;
    }

    private void flush() throws SQLException {
        if (fold == null || fold.isEmpty()) {
            return;
        }
        StageMerger.Outcome outcome = new StageMerger(target, record().table()).merge(fold.drain());
        outcome.missing().ifPresent(this::stopUnlessSnapshotFollows);
        progress = outcome.witness()
                .filter(progress::isNewerThanWitnesses)
                .map(progress::withWitness)
                .orElse(progress);
    }

    private boolean snapshotFollows() {
        return checkpoint.isSnapshotPending(id)
                || changes.stream()
                        .map(Change::operation)
                        .anyMatch(op -> op == Operation.SNAPSHOT_BEGUN || op == Operation.SWEEP);
    }

    private void stopUnlessSnapshotFollows(String detail) {
        if (!snapshotFollows()) {
            throw new TailraceException(
                    "The target lacks a row of " + id + " that a change builds on, and the log does not"
                            + " have enough to make it.\n" + detail + "\nFix: " + Advice.resnapshot(id));
        }
    }

    private TableRecord record() {
        if (record == null) {
            throw lost();
        }
        return record;
    }

    private RetryableException lost() {
        return new RetryableException(
                "The target's " + id + " was emptied, replaced or restored, and is to be read again.");
    }

    /** Every change is above a mark that has not been set. */
    private static int compare(Change change, @Nullable OrderKey mark) {
        if (mark == null) {
            return 1;
        }
        int byPosition = change.position().compareTo(mark.position());
        return byPosition != 0 ? byPosition : Long.compare(change.txSeq(), mark.txSeq());
    }
}
