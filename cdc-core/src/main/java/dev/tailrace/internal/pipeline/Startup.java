package dev.tailrace.internal.pipeline;

import static java.util.stream.Collectors.joining;

import dev.tailrace.CheckpointStore;
import dev.tailrace.CheckpointingSink;
import dev.tailrace.Finding;
import dev.tailrace.PreflightException;
import dev.tailrace.RetryableException;
import dev.tailrace.Sink;
import dev.tailrace.SnapshotMode;
import dev.tailrace.TableId;
import dev.tailrace.internal.change.LogOnly;
import dev.tailrace.internal.checkpoint.OtherPipelineException;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.Request;
import dev.tailrace.internal.checkpoint.ScanState;
import dev.tailrace.internal.checkpoint.SnapshotState;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.filter.Screen;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.replay.UnfinishedReplay;
import dev.tailrace.internal.sink.CheckpointQuestion;
import dev.tailrace.internal.source.Advice;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.internal.source.Inspection;
import dev.tailrace.internal.source.SourceSession;
import dev.tailrace.internal.source.SourceTable;
import dev.tailrace.internal.spool.SpoolingSink;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Settles which checkpoint counts, and fits it to the tables that are selected now. */
final class Startup {
    private static final Logger LOG = LoggerFactory.getLogger(Startup.class);

    private Startup() {}

    /** Unborn if the store has none. */
    static PipelineState stored(CheckpointStore store, String name) {
        return store.read(name).map(PipelineState::from).orElseGet(() -> PipelineState.unborn(name));
    }

    static Optional<PipelineState> heldBy(@Nullable Sink sink, String name) {
        return askKeeper(sink, keeper -> keeper.loadCheckpoint(name));
    }

    private static Optional<PipelineState> askKeeper(@Nullable Sink sink, CheckpointQuestion question) {
        try {
            return sink instanceof CheckpointingSink keeper ? question.stateOf(keeper) : Optional.empty();
        } catch (Exception e) {
            throw Failures.ofSink(e);
        }
    }

    /** The state to go on from, with a new fencing token. */
    static PipelineState load(String name, CheckpointStore store, @Nullable Sink sink, List<Request> requests) {
        PipelineState state = settle(name, store, sink, requests);
        UnfinishedReplay.refuse(state);
        return state;
    }

    /** As {@link #load}, for a replay into a sink that keeps no checkpoint. */
    static PipelineState loadForReplay(String name, CheckpointStore store) {
        return settle(name, store, null, List.of());
    }

    private static PipelineState settle(
            String name, CheckpointStore store, @Nullable Sink sink, List<Request> requests) {
        PipelineState stored = withRequests(stored(store, name), requests);
        boolean bySink = sink instanceof CheckpointingSink;
        if (stored.keptBySink() && !bySink) {
            throw new OtherPipelineException(
                    "Pipeline " + name + " in " + store + " keeps a target, which would miss the"
                            + " changes that are read here.\nFix: give this pipeline another name (--name).");
        }
        PipelineState state = !bySink
                ? stored
                : heldBy(sink, name)
                        .map(held -> withRequests(reconcile(stored, held, store), requests))
                        .orElseGet(() -> forEmptySink(stored));
        return state.withOwner(Math.max(state.fencingToken(), stored.fencingToken()) + 1, bySink);
    }

    /** As {@link #load}, for a sink that may be down or behind its spool. */
    static PipelineState loadSpooled(
            String name,
            CheckpointStore store,
            CheckpointStore.Lease lease,
            SpoolingSink sink,
            List<Request> requests,
            Steering steering) {
        return sink.load(
                stored(store, name),
                new SpoolingSink.Host(
                        lease,
                        () -> load(name, store, sink.real(), requests),
                        state -> withRequests(state, requests),
                        steering::reconnect));
    }

    private static PipelineState withRequests(PipelineState before, List<Request> requests) {
        PipelineState state = before;
        for (Request request : requests) {
            state = request.kind() == Request.Kind.RESNAPSHOT
                    ? state.withRequested(request.tables())
                    : state.withSnapshots(state.snapshots().withPaused(request.kind() == Request.Kind.PAUSE_SNAPSHOTS));
        }
        return state;
    }

    static void evictEarlierWriter(Sink sink, String name) {
        try {
            if (sink instanceof CheckpointingSink keeper) {
                keeper.evictEarlierWriter(name);
            }
        } catch (Exception e) {
            throw Failures.ofSink(e);
        }
    }

    /** Another instance may have written on while this one waited for the source. */
    static void requireUnmoved(@Nullable Sink sink, PipelineState loaded) {
        PipelineState held = askKeeper(sink, keeper -> keeper.peekCheckpoint(loaded.pipelineName()))
                .orElse(loaded);
        boolean same =
                Objects.equals(held.resume(), loaded.resume()) && Objects.equals(held.delivered(), loaded.delivered());
        if (!same && !held.lacksFirstPlaceOf(loaded)) {
            throw new RetryableException("Another instance of pipeline " + loaded.pipelineName()
                    + " moved the target's checkpoint while this one was connecting."
                    + "\nFix: run the pipeline in one process at a time, or give all instances a JDBC URL as --state.");
        }
    }

    private static PipelineState reconcile(PipelineState stored, PipelineState held, CheckpointStore store) {
        if (stored.isBorn() && !stored.pipelineId().equals(held.pipelineId())) {
            throw new OtherPipelineException(
                    "The target belongs to another pipeline named " + held.pipelineName() + " (id "
                            + held.pipelineId() + ") than the one in " + store + " (id " + stored.pipelineId() + ")."
                            + "\nFix: check the target and the state, or give this pipeline another name (--name).");
        }
        return held.completedFrom(stored);
    }

    /** A mistyped target looks like a rebuilt one, and filling it would release log that the real one needs. */
    private static PipelineState forEmptySink(PipelineState stored) {
        if (stored.isBorn() && !stored.keptBySink()) {
            throw new OtherPipelineException("Pipeline " + stored.pipelineName()
                    + " feeds a stream or a plain sink, which would miss the changes that go to this target."
                    + "\nFix: give this pipeline another name (--name), or run `cdc drop` on that one first.");
        } else if (!stored.requested().containsAll(stored.tables())) {
            throw new OtherPipelineException("The target holds no checkpoint of pipeline " + stored.pipelineName()
                    + ", which has already delivered " + names(stored.tables()) + ". It was rebuilt, or is another"
                    + " target.\nFix: check the target's URL. To fill this target instead, run `cdc replay` if the changes were landed, or "
                    + Advice.RESNAPSHOT_ALL);
        }
        Map<TableId, TableState> untold = new HashMap<>(stored.tableStates());
        untold.values().removeIf(table -> !table.isUntold());
        return stored.withTables(untold, stored.requested());
    }

    /** The known tables that are still selected by name, and that the source no longer has. */
    static List<TableId> gone(PipelineState state, Inspection inspection) {
        Set<TableId> present = Set.copyOf(inspection.tableIds());
        return state.placedTables().stream()
                .filter(table ->
                        !present.contains(table) && inspection.selection().selects(table))
                .sorted()
                .toList();
    }

    /** Throws unless all that is amiss is known tables that are gone, whose last changes are still to be delivered. */
    static void requireReady(PipelineState state, Inspection inspection) {
        if (inspection.findings().isEmpty()) {
            return;
        }
        List<TableId> withGone = new ArrayList<>(inspection.tableIds());
        withGone.addAll(gone(state, inspection));
        Set<String> excused = problems(inspection.unmatchedAmong(inspection.tableIds()));
        excused.removeAll(problems(inspection.unmatchedAmong(withGone)));
        if (!excused.containsAll(problems(inspection.findings()))) {
            throw new PreflightException(inspection.findings());
        }
    }

    /** Runs the preflight beside a running pipeline, and throws if a connect would fail on it. */
    static Inspection tryPreflight(Connector connector, PipelineState state) {
        Inspection inspection = inspect(connector, state);
        requireReady(state, inspection);
        return inspection;
    }

    static Inspection inspect(Connector connector, PipelineState state) {
        try (SourceSession session = connector.connect(state)) {
            return session.inspect();
        } catch (SQLException e) {
            throw Failures.ofSource(e);
        }
    }

    private static Set<String> problems(List<Finding> findings) {
        return findings.stream().map(Finding::problem).collect(Collectors.toCollection(HashSet::new));
    }

    /** The known tables that the source has, or that are gone and still selected by name. */
    static Set<TableId> stillSelected(PipelineState state, Inspection inspection) {
        Set<TableId> present = Set.copyOf(inspection.tableIds());
        return state.placedTables().stream()
                .filter(table ->
                        present.contains(table) || inspection.selection().selects(table))
                .collect(Collectors.toSet());
    }

    /** Forgets tables that are no longer selected. */
    static PipelineState fit(PipelineState loaded, Inspection inspection, SnapshotMode mode) {
        PipelineState state = UntoldTables.refit(loaded, inspection, mode);
        Set<TableId> selected = new HashSet<>(inspection.tableIds());
        Map<TableId, TableState> kept = new HashMap<>(state.tableStates());
        kept.keySet().retainAll(stillSelected(state, inspection));
        for (TableId table : state.tables()) {
            if (LogOnly.is(table) && !kept.containsKey(table)) {
                LOG.warn(
                        "{} is no longer selected. It exists only in the log, so what passes meanwhile cannot be read later.",
                        table);
            } else if (!kept.containsKey(table)) {
                LOG.warn("{} is no longer selected. Selecting it again will read it from the start.", table);
            }
        }
        Set<TableId> requested = new HashSet<>(state.requested());
        requested.retainAll(kept.keySet());
        PipelineState fitted = state.withTables(kept, requested)
                .withSnapshots(fitSnapshots(state, selected, kept, mode))
                .withExclusions(inspection
                        .selection()
                        .accepted(inspection.tables().stream()
                                .map(SourceTable::schema)
                                .toList()));
        return Screen.refit(fitted, inspection.selection().rules());
    }

    private static SnapshotState fitSnapshots(
            PipelineState state, Set<TableId> selected, Map<TableId, TableState> known, SnapshotMode mode) {
        boolean only = mode == SnapshotMode.ONLY;
        if (only && state.resume() != null && !state.snapshots().only()) {
            throw new OtherPipelineException(
                    "Pipeline " + state.pipelineName() + " follows the log, and a run that only takes a"
                            + " snapshot would give up its place there.\nFix: give this run another name (--name), or run"
                            + " `cdc resnapshot` and start the pipeline as before.");
        }
        Map<TableId, ScanState> scans = new HashMap<>(state.snapshots().scans());
        scans.replaceAll((table, scan) -> {
            TableState told = known.get(table);
            return scan.order() != null && told != null && told.snapshot() == TableState.Snapshotted.PENDING
                    ? scan
                    : ScanState.NOT_BEGUN;
        });
        state.requested().forEach(table -> scans.put(table, ScanState.NOT_BEGUN));
        scans.keySet().removeIf(table -> !selected.contains(table) && !known.containsKey(table));
        boolean skipping = mode == SnapshotMode.NEVER
                && (state.resume() == null || state.snapshots().skipping());
        return new SnapshotState(scans, state.snapshots().paused(), only, skipping);
    }

    static String names(Collection<TableId> tables) {
        String first = tables.stream().sorted().limit(5).map(TableId::toString).collect(joining(", "));
        return tables.size() > 5 ? first + " and " + (tables.size() - 5) + " more" : first;
    }
}
