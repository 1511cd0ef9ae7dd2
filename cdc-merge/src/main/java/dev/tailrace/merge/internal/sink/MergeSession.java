package dev.tailrace.merge.internal.sink;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.Checkpoint;
import dev.tailrace.OrderKey;
import dev.tailrace.Position;
import dev.tailrace.RetryableException;
import dev.tailrace.SinkContext;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.sink.CapturedSource;
import dev.tailrace.merge.internal.bookkeeping.Bookkeeping;
import dev.tailrace.merge.internal.bookkeeping.Standing;
import dev.tailrace.merge.internal.bookkeeping.TableRecord;
import dev.tailrace.merge.internal.options.MergeOptions;
import dev.tailrace.merge.internal.rows.NamedKey;
import dev.tailrace.merge.internal.sql.TargetNames;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import javax.sql.DataSource;

/** What a merge sink does with one connection. */
public final class MergeSession implements AutoCloseable {
    private static final String WRITING = "Cannot write to the target";
    private static final Duration PURGE_INTERVAL = Duration.ofHours(1);

    private final Target target;
    private final Bookkeeping books;
    private final MergeOptions options;
    private final OpenTransaction open;
    // Both are walked for each batch, which a linked map does in the time of what is left in it.
    private final Map<TableId, NamedKey> namedKeys = new LinkedHashMap<>();
    private final Map<TableId, TableSchema> holdingTombstones = new LinkedHashMap<>();
    private Map<Position, Instant> lastSnapshot = Map.of();
    private CapturedSource source = CapturedSource.UNKNOWN;
    /** An archive's replay chooses each checkpoint for this target. Once no pipeline can write, it may take it back. */
    private boolean choosesCheckpoints;

    private Instant nextPurge = Instant.MIN;

    private MergeSession(Target target, MergeOptions options) {
        this.target = target;
        this.books = new Bookkeeping(target.connection(), target.dialect(), options.bookkeeping());
        this.options = options;
        this.open = new OpenTransaction(options);
    }

    public static MergeSession connect(DataSource dataSource, MergeOptions options) {
        Target target = Target.connect(dataSource);
        try {
            return new MergeSession(target, options);
        } catch (RuntimeException e) {
            target.close();
            throw e;
        }
    }

    public void evictWriter(String pipeline) {
        target.transaction("Cannot end the earlier writer's session on the target", () -> {
            target.dialect().session().evictWriter(target.connection(), books.lockSubject(pipeline));
            return true;
        });
    }

    /** {@code checked} leaves out the tables that the target has lost. */
    public Optional<Checkpoint> loadCheckpoint(String pipeline, boolean checked) {
        return target.transaction("Cannot read the checkpoint from the target", () -> {
            lock(pipeline);
            Optional<Checkpoint> stored = books.existsWhole() ? books.checkpoint(pipeline) : Optional.empty();
            return stored.isEmpty() || !checked
                    ? stored
                    : Optional.of(new Opening(target, books, options).withoutLostTables(stored.get()));
        });
    }

    /** Neither waits for a writer nor holds one up. */
    public Optional<Checkpoint> readCheckpoint(String pipeline) {
        return target.transaction(
                "Cannot read the checkpoint from the target",
                () -> books.exists() ? books.checkpoint(pipeline) : Optional.empty());
    }

    public void open(SinkContext context) {
        source = CapturedSource.of(context);
        options.requireFit(context.tables());
        TargetNames.check(target.dialect(), context.tables(), options.names()::of);
        List<TableRecord> records = target.transaction("Cannot prepare the target", () -> {
            lock(context.checkpoint().pipelineName());
            return new Opening(target, books, options).prepare(context);
        });
        for (TableRecord record : records) {
            if (record.progress().marks().held() != null
                    && context.checkpoint().tables().contains(record.table().source())) {
                holdingTombstones.put(record.table().source(), record.table().sourceSchema());
            }
        }
    }

    /** Commits, unless the batch ends inside a source transaction that is still within the limit. */
    public void write(Batch batch) {
        open.requireUnbroken();
        try {
            boolean inside = target.withinTransaction(WRITING, () -> apply(batch));
            boolean swapping = inside && isInsideSwap(batch);
            if (swapping) {
                open.requireRoomForABatch();
            }
            if (inside && open.hasRoomForABatch() && (swapping || !open.isFull() || hasWaitingRows())) {
                open.defer(batch);
                return;
            }
            requireNoWaitingRows(batch.checkpoint());
            target.commit(WRITING);
            open.committed();
            if (inside) {
                open.warnOfPieces();
                return;
            }
        } catch (RuntimeException | Error e) {
            target.rollBack();
            namedKeys.clear();
            open.rolledBack(e instanceof Exception cause ? cause : new TailraceException(WRITING + ".", e));
            throw e;
        }
        purgeIfDue(batch);
    }

    public long purge(String pipeline, Duration olderThan) {
        return new Purge(target, books, pipeline).run(olderThan, now());
    }

    /** Returns whether the source's transaction goes on. */
    private boolean apply(Batch batch) throws SQLException {
        Checkpoint checkpoint = batch.checkpoint();
        lock(checkpoint.pipelineName());
        Optional<Standing> stored = books.claim(checkpoint);
        choosesCheckpoints |=
                source.replayed() && (stored.isEmpty() || stored.get().token() < checkpoint.fencingToken());
        boolean replayed =
                stored.isPresent() && !choosesCheckpoints && !stored.get().yieldsTo(batch);
        boolean inside = replayed ? open.isOpen() : isInsideSwap(batch) || open.endsInside(batch);
        List<Change> changes = batch.changes();
        OrderKey cut =
                inside && !changes.isEmpty() ? changes.get(changes.size() - 1).order() : null;
        OrderKey delivered = stored.map(Standing::delivered).orElse(null);
        Definitions definitions = new Definitions(target, books, options);
        List<TableWriter> writers = writers(
                new BatchScope(
                        target,
                        books,
                        definitions,
                        options,
                        checkpoint,
                        source,
                        delivered,
                        cut,
                        now(),
                        this::snapshotTime),
                changes);
        Map<TableId, TableRecord> records =
                books.tables(writers.stream().map(TableWriter::nameOnTarget).toList(), checkpoint.pipelineId());
        each(writers, writer -> writer.begin(records));
        definitions.expect(writers.stream()
                .filter(TableWriter::startsAnew)
                .map(TableWriter::schema)
                .toList());
        if (target.dialect().ddl().commitsOnDdl() && writers.stream().anyMatch(TableWriter::hasSchemaEvents)) {
            requireNoWaitingRows(checkpoint);
        }
        // All DDL comes first, so that it can commit neither another table's rows nor the checkpoint.
        each(writers, TableWriter::applySchemaEvents);
        each(writers, TableWriter::finish);
        for (TableWriter writer : writers) {
            holdingTombstones.compute(
                    writer.schema().table(), (table, was) -> writer.holdsATombstone() ? writer.schema() : null);
        }
        namedKeys.values().removeIf(key -> !key.isWaiting());
        if (stored.isEmpty()) {
            books.insertCheckpoint(checkpoint);
        } else if (replayed) {
            books.updateToken(checkpoint);
        } else {
            books.updateCheckpoint(checkpoint);
        }
        if (inside && !replayed) {
            open.add(batch);
        }
        return inside;
    }

    /** An archive may end in the middle of a reload, and its replay must commit for a pipeline to go on from there. */
    private boolean isInsideSwap(Batch batch) {
        return !source.replayed() && PipelineState.from(batch.checkpoint()).isInsideSwap();
    }

    private void lock(String pipeline) throws SQLException {
        target.dialect().session().lockPipeline(target.connection(), books.lockSubject(pipeline));
    }

    private boolean hasWaitingRows() {
        return namedKeys.values().stream().anyMatch(NamedKey::isWaiting);
    }

    /** A row that waits for its key is in no table, so a commit would lose it unless a snapshot follows. */
    private void requireNoWaitingRows(Checkpoint checkpoint) {
        PipelineState state = PipelineState.from(checkpoint);
        namedKeys.forEach((table, key) -> {
            OrderKey delivered = state.delivered();
            if (delivered != null && !state.isReadWholeAfter(table, delivered)) {
                key.requireSettled();
            }
        });
        namedKeys.values().forEach(NamedKey::forget);
    }

    private void purgeIfDue(Batch batch) {
        Duration age = options.purgeAfter();
        if (age != null && (batch.catchesUp() || !now().isBefore(nextPurge))) {
            purge(batch.checkpoint().pipelineName(), age);
            nextPurge = now().plus(PURGE_INTERVAL);
        }
    }

    /** All tables of a snapshot show one moment, however long the first takes to read. */
    private Instant snapshotTime(Position position) {
        Instant time = lastSnapshot.getOrDefault(position, now());
        lastSnapshot = Map.of(position, time);
        return time;
    }

    private Instant now() {
        return options.clock().instant().truncatedTo(ChronoUnit.MICROS);
    }

    @FunctionalInterface
    private interface Step {
        void take(TableWriter writer) throws SQLException;
    }

    private void each(List<TableWriter> writers, Step step) {
        for (TableWriter writer : writers) {
            try {
                step.take(writer);
            } catch (SQLException e) {
                throw target.failure("Cannot write " + writer.schema().table() + " to the target", e);
            }
        }
    }

    @SuppressWarnings("ReferenceEquality") // a run of one table's changes needs one lookup
    private List<TableWriter> writers(BatchScope scope, List<Change> changes) {
        Map<TableId, List<Change>> tables = new LinkedHashMap<>();
        TableId current = null;
        List<Change> run = new ArrayList<>();
        for (Change change : changes) {
            if (change.table() != current) {
                current = change.table();
                run = tables.computeIfAbsent(current, table -> new ArrayList<>());
            }
            run.add(change);
        }
        if (!changes.isEmpty()) {
            holdingTombstones.keySet().forEach(table -> tables.putIfAbsent(table, List.of()));
        }
        List<TableWriter> writers = new ArrayList<>();
        tables.forEach((table, own) -> writers.add(new TableWriter(
                scope,
                own.isEmpty()
                        ? requireNonNull(holdingTombstones.get(table))
                        : own.get(0).schema(),
                own,
                namedKeys.computeIfAbsent(table, unused -> new NamedKey()))));
        return writers;
    }

    public void abort() {
        target.abort();
    }

    /** Rolls back the part of a source transaction that it was given. */
    @Override
    public void close() {
        target.close();
        if (open.isOpen()) {
            open.rolledBack(new RetryableException("The sink was closed in the middle of a source transaction."));
        }
    }
}
