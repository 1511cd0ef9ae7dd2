package dev.tailrace.internal.sink;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Acknowledgement;
import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.Checkpoint;
import dev.tailrace.CheckpointingSink;
import dev.tailrace.OrderKey;
import dev.tailrace.Sink;
import dev.tailrace.SinkContext;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.CapturedEvent;
import dev.tailrace.internal.change.LogOnly;
import dev.tailrace.internal.change.Origin;
import dev.tailrace.internal.checkpoint.OtherPipelineException;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.ScanState;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.filter.Rules;
import dev.tailrace.internal.replay.UnfinishedReplay;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A fan-out in which some sinks keep a checkpoint. The pipeline goes on from the one that is furthest behind. */
final class KeepingFanOut extends FanOutSink implements CheckpointingSink, Spread.Teller {
    private static final Logger LOG = LoggerFactory.getLogger(KeepingFanOut.class);

    private final List<Sink> plain;
    private final List<Keeper> keepers;

    KeepingFanOut(List<Sink> sinks) {
        super(sinks);
        this.plain = sinks.stream()
                .filter(sink -> !(sink instanceof CheckpointingSink))
                .toList();
        this.keepers = sinks.stream()
                .filter(CheckpointingSink.class::isInstance)
                .map(sink -> new Keeper((CheckpointingSink) sink))
                .toList();
    }

    @Override
    public Optional<Checkpoint> loadCheckpoint(String pipeline) throws Exception {
        for (Keeper keeper : keepers) {
            keeper.held = keeper.sink
                    .loadCheckpoint(pipeline)
                    .map(PipelineState::from)
                    .orElse(null);
        }
        PipelineState slowest = slowestToGoOn(pipeline);
        Set<TableId> wanted = new HashSet<>();
        for (Keeper keeper : keepers) {
            keeper.joinAt(slowest);
            wanted.addAll(keeper.toBeRead());
        }
        if (!wanted.isEmpty()) {
            LOG.info(
                    "One sink of pipeline {} lacks {} of its tables, which will be read again.",
                    pipeline,
                    wanted.size());
        }
        return Optional.ofNullable(slowest).map(state -> state.withRequested(wanted));
    }

    @Override
    public Spread spread() {
        return keepers.stream()
                .map(keeper -> new Spread(keeper.held, !keeper.toBeRead().isEmpty()).plus(Spread.of(keeper.sink)))
                .reduce(Spread.NONE, Spread::plus);
    }

    @Override
    public Optional<Checkpoint> peekCheckpoint(String pipeline) throws Exception {
        return Optional.ofNullable(slowestToGoOn(pipeline));
    }

    @Override
    public Optional<Checkpoint> readCheckpoint(String pipeline) throws Exception {
        return Optional.ofNullable(slowest(sink -> sink.readCheckpoint(pipeline)));
    }

    private @Nullable PipelineState slowestToGoOn(String pipeline) throws Exception {
        return slowest(sink -> sink.peekCheckpoint(pipeline));
    }

    /** Null if the first keeper has none. It lists the tables that a keeper has lost, since the others need their log. */
    private @Nullable PipelineState slowest(CheckpointQuestion question) throws Exception {
        PipelineState slowest = null;
        for (Keeper keeper : keepers) {
            PipelineState held = question.stateOf(keeper.sink).orElse(null);
            if (slowest == null && held == null) {
                return null;
            } else if (held != null) {
                UnfinishedReplay.refuse(held);
                slowest = slowest == null ? held : slower(slowest, held);
            }
        }
        return slowest;
    }

    private static PipelineState slower(PipelineState one, PipelineState other) {
        if (!one.pipelineId().equals(other.pipelineId())) {
            throw new OtherPipelineException("The sinks belong to two different pipelines named " + one.pipelineName()
                    + " (ids " + one.pipelineId() + " and " + other.pipelineId() + ")."
                    + "\nFix: check where each sink writes, or give one of them an empty place.");
        }
        int order = PipelineState.compareProgress(one, other);
        PipelineState slower = order < 0 ? one : order > 0 ? other : moreCareful(one, other);
        PipelineState faster = order < 0 ? other : one;
        if (order != 0 && slower.lacksFirstPlaceOf(faster)) {
            slower = slower.completedFrom(faster); // there may be no store that has it
        }
        return slower.withOwner(Math.max(one.fencingToken(), other.fencingToken()), slower.keptBySink());
    }

    /** A table's state can change with no new order key, as at its sweep. */
    private static PipelineState moreCareful(PipelineState one, PipelineState other) {
        Map<TableId, TableState> tables = new HashMap<>(one.tableStates());
        Map<TableId, ScanState> scans = new HashMap<>(one.snapshots().scans());
        other.tableStates().forEach((table, state) -> {
            if (!tables.containsKey(table) || (other.isSnapshotPending(table) && !one.isSnapshotPending(table))) {
                tables.put(table, state);
                scans.compute(table, (same, was) -> other.snapshots().scans().get(table));
            }
        });
        return one.withTables(tables, one.requested())
                .withRequested(other.requested())
                .withSnapshots(one.snapshots().withScans(scans));
    }

    @Override
    public void evictEarlierWriter(String pipeline) throws Exception {
        for (Keeper keeper : keepers) {
            keeper.sink.evictEarlierWriter(pipeline);
        }
    }

    @Override
    public void open(SinkContext context) throws Exception {
        for (Keeper keeper : keepers) {
            PipelineState known = PipelineState.from(context.checkpoint());
            for (TableId table : keeper.lacking) {
                known = known.withoutTable(table);
            }
            keeper.sink.open(new OpenContext(known, context.tables(), CapturedSource.of(context)));
        }
        for (Sink sink : plain) {
            sink.open(context);
        }
    }

    @Override
    public void write(Batch batch) throws Exception {
        if (!batch.changes().isEmpty()) {
            // Nothing would bring them the batch again once every keeper has it.
            for (Sink sink : plain) {
                BatchPart.writeThrough(sink, batch, batch.changes());
            }
        }
        Tally tally = new Tally(batch);
        for (Keeper keeper : keepers) {
            keeper.sink.write(keeper.partOf(batch, tally.share()));
        }
        tally.allWritten();
    }

    private static final class Keeper {
        final CheckpointingSink sink;

        /** Its own checkpoint, for as long as the pipeline is behind that. */
        @Nullable
        PipelineState held;

        Set<TableId> lacking = Set.of();
        private Newcomers newcomers = new Newcomers(Set.of());

        /** Tell it of the tables that it lacks and for which no snapshot ever begins. */
        private List<Change> owedSchemas = List.of();

        Keeper(CheckpointingSink sink) {
            this.sink = sink;
        }

        void joinAt(@Nullable PipelineState start) {
            lacking = new HashSet<>(start == null ? Set.of() : start.tables());
            lacking.removeAll(held == null ? Set.of() : held.tables());
            newcomers = new Newcomers(toBeRead());
            owedSchemas = lacking.stream()
                    .filter(LogOnly::is)
                    .sorted()
                    .map(table -> schemaOf(table, requireNonNull(start)))
                    .toList();
            held = start == null ? null : held;
        }

        Set<TableId> toBeRead() {
            return lacking.stream().filter(table -> !LogOnly.is(table)).collect(Collectors.toSet());
        }

        private static Change schemaOf(TableId table, PipelineState start) {
            OrderKey key = requireNonNull(start.delivered());
            TableSchema schema =
                    Rules.lastShown(requireNonNull(start.tableStates().get(table)));
            return CapturedEvent.schema(Origin.snapshot(key.position()), key.txSeq(), schema, null);
        }

        Batch partOf(Batch batch, Supplier<Acknowledgement> deferral) {
            PipelineState ahead = held;
            if (ahead == null && newcomers.isEmpty() && owedSchemas.isEmpty()) {
                return new BatchPart(batch, batch.changes(), deferral);
            }
            List<Change> changes = new ArrayList<>(owedSchemas);
            changes.removeIf(owed -> !batch.checkpoint().tables().contains(owed.table()));
            owedSchemas = List.of();
            for (Change change : batch.changes()) {
                if (ahead == null || !hasHad(ahead, change)) {
                    newcomers.pass(change, changes::add);
                }
            }
            Selections.markEnds(changes, Selections.ends(batch.changes()));
            PipelineState reached = PipelineState.from(batch.checkpoint());
            if (ahead != null && PipelineState.compareProgress(reached, ahead) < 0) {
                return new BatchPart(batch, changes, deferral, ahead.withOwner(reached.fencingToken(), true));
            }
            held = null;
            return new BatchPart(batch, changes, deferral, newcomers.leaveOutOf(reached));
        }

        /** What comes from a snapshot is always passed on, since a second reading may have other rows under a key. */
        private static boolean hasHad(PipelineState held, Change change) {
            OrderKey delivered = held.delivered();
            return delivered != null
                    && change.transactionId() != null
                    && !(LogOnly.isAnnouncedBy(change) && !held.tables().contains(change.table()))
                    && change.order().compareTo(delivered) <= 0;
        }
    }
}
