package dev.tailrace.parquet.internal.landing;

import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.OrderKey;
import dev.tailrace.ResumePoint;
import dev.tailrace.RetryableException;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.change.CapturedEvent;
import dev.tailrace.internal.change.OrderKeys;
import dev.tailrace.internal.checkpoint.Fencing;
import dev.tailrace.internal.checkpoint.OtherPipelineException;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.filter.Rules;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.parquet.internal.manifest.Checkpoints;
import dev.tailrace.parquet.internal.manifest.DataFile;
import dev.tailrace.parquet.internal.manifest.Entry;
import dev.tailrace.parquet.internal.manifest.Event;
import dev.tailrace.parquet.internal.manifest.Head;
import dev.tailrace.parquet.internal.manifest.Intents;
import dev.tailrace.parquet.internal.manifest.Manifest;
import dev.tailrace.parquet.internal.manifest.Owner;
import dev.tailrace.parquet.internal.manifest.Schemas;
import dev.tailrace.parquet.internal.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes batches, and commits them to the manifest together with their checkpoint. One thread at a time uses it. */
final class LandingWriter implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LandingWriter.class);
    private static final int SECONDS_A_DAY = 86_400;

    private final Storage storage;
    private final Manifest manifest;
    private final Schemas schemas;
    private final LandingOptions options;
    private final Owner owner;
    private final List<Event> events = new ArrayList<>();
    private @Nullable Entry last;
    private @Nullable OpenFiles files;

    /** The furthest checkpoint so far, which a batch that comes again does not take back. */
    private PipelineState checkpoint;

    private @Nullable PipelineState committed;
    private long nextSequence = 1;
    private OrderKey highestKey = Head.NO_KEY;
    private Instant latestTime = Instant.EPOCH;

    LandingWriter(Storage storage, LandingOptions options, PipelineState start) throws IOException {
        this.storage = storage;
        this.manifest = new Manifest(storage);
        this.schemas = new Schemas(storage);
        this.options = options;
        this.owner = Owner.writer(start.fencingToken());
        this.checkpoint = start;
        Standing standing = Standing.read(storage, start.pipelineName()).orElse(null);
        if (standing == null) {
            manifest.requireEmpty();
        } else {
            goOnFrom(standing, start);
        }
        storage.requireExclusiveCreate();
    }

    private void goOnFrom(Standing standing, PipelineState start) {
        Head head = standing.entry().head();
        admit(head, start);
        last = standing.entry();
        nextSequence = head.nextSequence();
        highestKey = head.highestKey();
        latestTime = head.latestTime();
        checkpoint = standing.checkpoint().asOwnedBy(start);
        if (PipelineState.compareProgress(start, checkpoint) >= 0) {
            for (TableState table : checkpoint.tableStates().values()) {
                if (!table.isUntold() && !start.tables().contains(table.schema().table())) {
                    TableSchema shape = Rules.lastShown(table);
                    events.add(new Event(
                            nextSequence++,
                            shape.table(),
                            null,
                            highestKey,
                            null,
                            latestTime,
                            schemas.store(shape),
                            null,
                            0,
                            false,
                            highestKey,
                            latestTime));
                }
            }
            checkpoint = start;
        }
    }

    private void admit(Head head, PipelineState writer) {
        if (!head.pipelineId().equals(writer.pipelineId())) {
            throw new OtherPipelineException(
                    "The landing at " + storage.locate("") + " belongs to another pipeline named "
                            + head.pipeline() + " (id " + head.pipelineId() + ") than this one (id "
                            + writer.pipelineId() + ")."
                            + "\nFix: if the target was lost, fill it with `cdc replay` first. Otherwise land in an empty place.");
        }
        Fencing.admit(writer, head.pipelineId(), head.token());
    }

    boolean isFull() {
        return files != null && files.isFull();
    }

    void add(Batch batch) throws IOException {
        Instant now = options.clock().instant();
        List<Change> changes = batch.changes();
        Set<TableId> begun = null;
        int raised = 0;
        for (int n = 0; n < changes.size(); n++) {
            Change change = changes.get(n);
            Instant committedAt = change.commitTime();
            Instant time = committedAt == null ? now : committedAt;
            if (change instanceof CapturedEvent event && event.operation() != Operation.TRUNCATE) {
                raiseTo(changes.subList(raised, n));
                raised = n;
                begun = begun == null ? snapshotsBegun(changes) : begun;
                note(
                        event,
                        time,
                        begun.contains(event.table()) || batch.checkpoint().isSnapshotPending(event.table()));
            }
            if (change.operation() != Operation.SCHEMA && change.operation() != Operation.SNAPSHOT_BEGUN) {
                if (files == null) {
                    files = new OpenFiles(storage, owner, options.rollBytes(), options.memory());
                }
                files.add(nextSequence, change, Math.floorDiv(time.getEpochSecond(), SECONDS_A_DAY));
            }
            latestTime = time.isAfter(latestTime) ? time : latestTime;
            nextSequence++;
        }
        raiseTo(changes.subList(raised, changes.size()));
        PipelineState reached = PipelineState.from(batch.checkpoint());
        if (PipelineState.compareProgress(reached, checkpoint) >= 0) {
            checkpoint = reached;
        }
    }

    private void raiseTo(List<Change> changes) {
        OrderKey highest = OrderKeys.highest(changes);
        if (highest != null) {
            highestKey = OrderKeys.higher(highestKey, highest);
        }
    }

    private static Set<TableId> snapshotsBegun(List<Change> changes) {
        return changes.stream()
                .filter(change -> change.operation() == Operation.SNAPSHOT_BEGUN)
                .map(Change::table)
                .collect(Collectors.toSet());
    }

    private void note(CapturedEvent event, Instant time, boolean pending) {
        TableSchema previous = event.previousSchema();
        events.add(new Event(
                nextSequence,
                event.table(),
                event.operation(),
                event.order(),
                event.transactionId(),
                time,
                schemas.store(event.schema()),
                previous == null ? null : schemas.store(previous),
                event.rows(),
                pending && event.operation() != Operation.SWEEP,
                highestKey,
                latestTime));
    }

    /** After a failure here the writer is of no more use, and only the manifest tells whether the commit counts. */
    void commit() throws IOException {
        if (files == null && events.isEmpty() && checkpoint.equals(committed)) {
            return;
        }
        Map<String, Path> drafts = new LinkedHashMap<>();
        try {
            commit(drafts);
        } catch (IOException | TailraceException e) {
            // A successor has cleared up already, and perhaps before these files were there.
            Head latest = manifest.last().map(Entry::head).orElse(null);
            if (latest != null && latest.token() > owner.rank()) {
                Failures.closeQuietly(() -> Intents.abandon(storage, drafts.keySet()));
                admit(latest, checkpoint);
            }
            throw e;
        }
    }

    private void commit(Map<String, Path> drafts) throws IOException {
        Map<DataFile, Path> finished = files == null ? Map.of() : files.finish(schemas);
        finished.forEach((file, draft) -> drafts.put(file.path(), draft));
        String intent = drafts.isEmpty() ? null : Intents.declare(storage, owner, drafts.keySet());
        schemas.flush();
        storage.publish(drafts);
        Head before = last == null ? null : last.head();
        Head head = new Head(
                checkpoint.pipelineName(),
                checkpoint.pipelineId(),
                checkpoint.fencingToken(),
                Checkpoints.write(storage, owner, checkpoint),
                checkpoint.resumePoint().map(ResumePoint::position).orElse(null),
                nextSequence,
                highestKey,
                latestTime,
                options.clock().instant());
        last = manifest.append(last, found -> {
            requireSoleWriter(found, before);
            return Entry.after(found, head, List.copyOf(finished.keySet()), List.of(), events);
        });
        boolean isFirst = committed == null;
        committed = checkpoint;
        events.clear();
        close();
        clearUp(intent, before, isFirst);
    }

    private void requireSoleWriter(@Nullable Entry found, @Nullable Head own) {
        if (found != null && !found.head().equals(own)) {
            admit(found.head(), checkpoint);
            throw new RetryableException(
                    "Another instance of pipeline " + checkpoint.pipelineName() + " wrote to the landing at "
                            + storage.locate("") + ".\nFix: run the pipeline in one process at a time.");
        }
    }

    /** The commit counts even if this fails, and the next start tries again. */
    private void clearUp(@Nullable String intent, @Nullable Head before, boolean isFirst) {
        try {
            if (intent != null) {
                storage.delete(intent);
            }
            if (before != null) {
                storage.delete(before.checkpoint());
            }
            if (isFirst) {
                Checkpoints.clear(storage, owner);
                Intents.clear(storage, owner);
            }
        } catch (IOException e) {
            LOG.warn("Files that are not needed stay in the landing at {}: {}", storage.locate(""), e.toString());
        }
    }

    /** Discards what is not committed. */
    @Override
    public void close() {
        Failures.closeQuietly(files);
        files = null;
    }
}
