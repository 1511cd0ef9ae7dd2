package dev.tailrace.merge.internal.sink;

import static dev.tailrace.internal.change.OrderKeys.compare;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.OrderKey;
import dev.tailrace.RetryableException;
import dev.tailrace.TableEvent;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.change.CapturedRow;
import dev.tailrace.internal.change.LogOnly;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.source.Advice;
import dev.tailrace.merge.TableMode;
import dev.tailrace.merge.internal.bookkeeping.Marks;
import dev.tailrace.merge.internal.bookkeeping.Progress;
import dev.tailrace.merge.internal.bookkeeping.TableRecord;
import dev.tailrace.merge.internal.bookkeeping.Witness;
import dev.tailrace.merge.internal.rows.HistoryMerger;
import dev.tailrace.merge.internal.rows.Merger;
import dev.tailrace.merge.internal.rows.Merging;
import dev.tailrace.merge.internal.rows.NamedKey;
import dev.tailrace.merge.internal.rows.Tombstones;
import dev.tailrace.merge.internal.sql.TargetTable;
import dev.tailrace.merge.internal.stage.BrokenText;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies one table's part of one batch, in the open transaction: it drops replays, and hands the rest to the mode. */
final class TableWriter {
    private static final Logger LOG = LoggerFactory.getLogger(TableWriter.class);

    private final BatchScope scope;
    private final TableSchema schema;
    private final TableId id;
    private final List<Change> changes;
    private final NamedKey namedKey;
    private final boolean checksText;
    private @Nullable Run run;

    private @Nullable TableRecord record;
    private Progress progress = Progress.NONE;
    private @Nullable OrderKey watermark;
    private @Nullable TableSchema checkedShape;
    private int applied;

    /** The schema is any shape of the table. With no changes, it only lets go of a held tombstone. */
    TableWriter(BatchScope scope, TableSchema schema, List<Change> changes, NamedKey namedKey) {
        this.scope = scope;
        this.schema = schema;
        this.id = schema.table();
        this.changes = changes;
        this.namedKey = namedKey;
        this.checksText = BrokenText.canComeFrom(schema);
    }

    TableSchema schema() {
        return schema;
    }

    boolean holdsATombstone() {
        return progress.marks().held() != null;
    }

    TableId nameOnTarget() {
        return scope.options().names().of(schema);
    }

    /** Takes the table's record from those of the batch, and throws if the table has lost rows. */
    void begin(Map<TableId, TableRecord> records) throws SQLException {
        record = Optional.ofNullable(records.get(nameOnTarget()))
                .filter(found -> found.table().source().equals(id))
                .orElse(null);
        if (record != null) {
            progress = record.progress();
            watermark = progress.watermark();
        }

        if (record != null && record.intent() != null) {
            throw new RetryableException(
                    "Altering " + id + " on the target was interrupted. The sink must be opened again.");
        } else if (!startsAnew() && !record().hasItsRows(scope.target().connection())) {
            throw lost();
        }
    }

    boolean hasSchemaEvents() {
        return endOfSchemaEvents() > 0;
    }

    /** Applies the changes up to the last new shape, so that {@link #finish} runs no DDL. */
    void applySchemaEvents() throws SQLException {
        applyUpTo(endOfSchemaEvents());
    }

    void finish() throws SQLException {
        applyUpTo(changes.size());
        flush();
        releaseBelow(PipelineState.from(scope.checkpoint()).delivered());
        progress = progress.withWatermark(watermark);
        if (!progress.equals(record().progress())) {
            scope.books().saveProgress(record().table().id(), progress);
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

    /** Whether the batch begins with the table's announcement, so that the target may well not have it. */
    boolean startsAnew() {
        return !changes.isEmpty() && isFirstShape(changes.get(0)) && isNewShape(changes.get(0));
    }

    private static boolean isFirstShape(Change change) {
        return change instanceof TableEvent event
                && event.operation() == Operation.SCHEMA
                && event.previousSchema() == null;
    }

    private boolean isNewShape(Change event) {
        return record == null || compare(event, record.shapedAt()) > 0 || isRenumbered(event, record);
    }

    /**
     * Where DDL commits, an announcement can outlive its batch. The next start may make it again at the same position
     * with a lower txSeq, if it has fewer tables, and its reads must not be taken for replays.
     */
    private boolean isRenumbered(Change event, TableRecord known) {
        return isFirstShape(event)
                && compare(event, scope.delivered()) > 0
                && event.position().equals(known.shapedAt().position())
                && event.txSeq() < known.shapedAt().txSeq()
                && event.schema().equals(known.table().sourceSchema());
    }

    private void apply(Change change) throws SQLException {
        switch (change.operation()) {
            case SCHEMA -> reshape(change);
            case SNAPSHOT_BEGUN -> beginSnapshot(change);
            case SWEEP -> sweep(change);
            case TRUNCATE -> {
                if (passWatermark(change)) {
                    truncate(change);
                }
            }
            case READ -> {
                if (!isReplayedRead(change)) {
                    add((CapturedRow) change);
                }
            }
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

    /** Most tables tell by the row's own order key. These have lost that row, or cannot find it by a read. */
    private boolean isReplayedRead(Change read) {
        TargetTable table = record().table();
        boolean countsReads = table.layout().namedKey() || (table.isMultiset() && table.mode() == TableMode.HISTORY);
        return compare(read, progress.marks().purged()) < 0
                || (countsReads && compare(read, progress.marks().read()) <= 0);
    }

    private void reshape(Change event) throws SQLException {
        if (isNewShape(event)) {
            flush();
            releaseBelow(event.order());
            if (!wholeSnapshotFollows()) {
                namedKey.requireSettled();
            }
            namedKey.forget();
            TableRecord known = record == null ? null : record.with(progress.withWatermark(watermark));
            record = scope.definitions().reshape(scope.checkpoint(), scope.source(), known, event, scope.now(), () -> {
                // A table that is new to the pipeline has no rows to lose, and may be followed with no snapshot.
                if (!isFirstShape(event) && !wholeSnapshotFollows()) {
                    throw lost();
                }
            });
            progress = record.progress();
            checkedShape = null;
            if (known == null && !wholeSnapshotFollows()) {
                warnOfEarlierRows(record.table());
            }
        }
    }

    /** An adopted table may have them, and with a key they can be matched. */
    private void warnOfEarlierRows(TargetTable table) {
        if (!(table.layout().adopted() && table.isKeyed())
                && !LogOnly.is(id)
                && !scope.source().replayed()) {
            LOG.warn(
                    "{} on the target gets only the changes from here on, since no snapshot is taken. To make it equal"
                            + " to the source, run `cdc resnapshot` (resnapshot in the API).",
                    table.id());
        }
    }

    private void beginSnapshot(Change event) throws SQLException {
        if (compare(event, progress.marks().begun()) <= 0 || compare(event, watermark) <= 0) {
            return;
        }
        flush();
        Marks marks = progress.marks().withBegun(event.order());
        if (record().table().mode() == TableMode.HISTORY) {
            marks = marks.withTime(
                    HistoryMerger.timeOf(scope.snapshotTime().apply(event.position()), marks.time(), scope.now()));
        }
        progress = progress.with(marks);
        namedKey.forget();
    }

    private void truncate(Change event) throws SQLException {
        switch (scope.options().truncates().of(schema)) {
            case FOLLOW -> sweep(event);
            case IGNORE -> {
                flush();
                progress = progress.with(progress.marks().withBegun(event.order()));
            }
            case FAIL ->
                throw new TailraceException(id + " was truncated on the source, and the policy is to stop there."
                        + "\nFix: start again with --truncates " + id + "=follow to delete its rows on the target, or"
                        + " --truncates " + id + "=ignore to keep them (onTruncate in the API). Nothing is lost.");
        }
        namedKey.forget();
    }

    private void sweep(Change event) throws SQLException {
        if (compare(event, progress.floor()) > 0) {
            flush();
            progress = Merger.of(merging()).sweep(event, progress).withFloor(event.order());
        }
    }

    private void add(CapturedRow change) throws SQLException {
        // A read from before the last schema event is a replay, and the snapshot after that event replaces it.
        if (compare(change, progress.floor()) < 0 || compare(change, record().shapedAt()) < 0) {
            return;
        }
        requireShape(change.schema());
        if (checksText && isLeftToSnapshot(change)) {
            return;
        }
        if (run != null && !run.takes(change, mayBeOutdated(change))) {
            flush();
            if (change.operation() == Operation.READ && isReplayedRead(change)) {
                return;
            }
        }
        if (run == null) {
            run = new Run(record().table());
        }
        run.add(change, mayBeOutdated(change));
    }

    /** Throws for text that no target holds. Once the source is corrected, a new snapshot is the way past its change. */
    private boolean isLeftToSnapshot(CapturedRow change) {
        TailraceException stop = BrokenText.in(change);
        if (stop == null) {
            return false;
        } else if (change.operation() == Operation.READ || !wholeSnapshotFollows()) {
            throw stop;
        }
        LOG.warn("{} The change is passed over, since the table is read anew.", Failures.headline(stop));
        return true;
    }

    /** Whether this is a read, and the table may have had a later change. */
    private boolean mayBeOutdated(Change change) {
        return change.operation() == Operation.READ
                && (compare(change, watermark) <= 0
                        || compare(change, progress.marks().read()) <= 0);
    }

    @SuppressWarnings("ReferenceEquality") // rows of one shape share their schema
    private void requireShape(TableSchema shape) {
        if (shape != checkedShape && !shape.equals(record().table().sourceSchema())) {
            throw new TailraceException("A change of " + id + " has a shape that no schema event announced.\nWas: "
                    + record().table().sourceSchema() + "\nNow: " + shape
                    + "\nFix: drop or rename the table on the target and start again. It is then read anew.");
        }
        checkedShape = shape;
    }

    private void flush() throws SQLException {
        Run full = run;
        if (full == null) {
            return;
        }
        run = null;
        Merging merging = merging();
        CapturedRow read = full.lastRead();
        boolean named = merging.table().layout().namedKey();
        List<CapturedRow> rows = named
                ? namedKey.resolve(
                        merging, full.changes(), progress.marks().begun(), read == null && wholeSnapshotFollows())
                : full.changes();
        if (!rows.isEmpty()) {
            progress =
                    Merger.of(merging).merge(rows, !named && full.last().order().equals(scope.cut()), progress);
        }
        if (read != null) {
            progress = progress.with(progress.marks().withRead(read.order()));
        }
    }

    /** The insert of a key change is the very next change after its delete. */
    private void releaseBelow(@Nullable OrderKey reached) throws SQLException {
        Witness held = progress.marks().held();
        if (held != null && reached != null && held.orderKey().compareTo(reached) < 0) {
            progress = new Tombstones(merging()).release(progress);
        }
    }

    private Merging merging() {
        return scope.target().merging(record(), scope.now(), this::stopUnlessSnapshotFollows);
    }

    /** Whether every row will be read after the change being applied. A scan that is under way reads only the rest. */
    private boolean wholeSnapshotFollows() {
        return isAhead(Operation.SNAPSHOT_BEGUN)
                || PipelineState.from(scope.checkpoint())
                        .isReadWholeAfter(id, changes.get(applied - 1).order());
    }

    /** Looks at the change being applied and those after it. */
    private boolean isAhead(Operation operation) {
        return changes.subList(applied - 1, changes.size()).stream()
                .anyMatch(change -> change.operation() == operation);
    }

    /** Even a scan that is under way brings each row that the log has not delivered whole since it began. */
    private void stopUnlessSnapshotFollows(String detail) {
        if (!scope.checkpoint().isSnapshotPending(id)
                && !isAhead(Operation.SNAPSHOT_BEGUN)
                && !isAhead(Operation.SWEEP)) {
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
}
