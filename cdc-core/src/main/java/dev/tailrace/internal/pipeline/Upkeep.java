package dev.tailrace.internal.pipeline;

import dev.tailrace.CheckpointStore;
import dev.tailrace.Finding;
import dev.tailrace.PipelineAdmin;
import dev.tailrace.PipelineStatus;
import dev.tailrace.PreflightException;
import dev.tailrace.RetryableException;
import dev.tailrace.Sink;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.Verification;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.ReachableStore;
import dev.tailrace.internal.checkpoint.Request;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.sink.FanOutSink;
import dev.tailrace.internal.source.Inspection;
import dev.tailrace.internal.source.SourceSession;
import dev.tailrace.internal.spool.HashFolder;
import dev.tailrace.internal.spool.QueueFolder;
import dev.tailrace.internal.status.Limits;
import dev.tailrace.internal.status.StatusCheck;
import dev.tailrace.internal.verify.Verifiable;
import dev.tailrace.internal.verify.Verifier;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What can be done to a pipeline from outside it: check, look, ask and drop. */
public final class Upkeep implements PipelineAdmin {
    private final Settings settings;
    private final Limits limits;
    private final @Nullable Sink sink;

    public Upkeep(Settings settings, Limits limits, @Nullable Sink sink) {
        this.limits = limits;
        this.settings = settings;
        this.sink = sink;
    }

    @Override
    public List<Finding> check() {
        return List.copyOf(inspect().findings());
    }

    @Override
    public List<TableSchema> tables() {
        Inspection inspection = inspect();
        List<Finding> unmatched = inspection.unmatchedAmong(inspection.tableIds());
        if (!unmatched.isEmpty()) {
            throw new PreflightException(inspection.findings().isEmpty() ? unmatched : inspection.findings());
        }
        return inspection.schemas();
    }

    private Inspection inspect() {
        CheckpointStore store = Objects.requireNonNullElseGet(settings.store(), CheckpointStore::inMemory);
        return Startup.inspect(settings.connector(), known(store));
    }

    @Override
    public PipelineStatus status() {
        if (settings.connector().isEphemeral()) {
            throw new IllegalStateException("An ephemeral source keeps no state. Ask the running Pipeline.");
        }
        return new StatusCheck(settings.name(), limits, settings.store(), sink)
                .run(settings.connector(), settings.spool());
    }

    @Override
    public Verification verify(Duration wait) {
        return new Verifier(settings, wait, false).run(verifiable());
    }

    @Override
    public Verification repair(Duration wait) {
        return new Verifier(settings, wait, true).run(verifiable());
    }

    private Verifiable verifiable() {
        List<Verifiable> found = verifiableIn(sink).toList();
        if (found.size() != 1) {
            throw new IllegalStateException("Only a MergeSink's rows can be read back, one target at a time."
                    + " Give that to sink(...), alone or in a fanOut.");
        }
        return found.get(0);
    }

    private static Stream<Verifiable> verifiableIn(@Nullable Sink sink) {
        if (sink instanceof FanOutSink several) {
            return several.sinks().stream().flatMap(Upkeep::verifiableIn);
        }
        return sink == null ? Stream.empty() : Verifiable.of(sink).stream();
    }

    @Override
    public boolean isRunning() {
        if (requireStore() instanceof ReachableStore store) {
            return store.isLeased(settings.name());
        }
        throw new UnsupportedOperationException("A CheckpointStore of your own does not tell who has its lease.");
    }

    @Override
    public List<TableId> resnapshot() {
        CheckpointStore store = requireStore();
        List<TableId> tables = tablesToReadAgain(store);
        ask(Request.of(Request.Kind.RESNAPSHOT, tables), state -> state.withRequested(tables));
        return tables;
    }

    /** A running pipeline has passed its preflight, may itself use up what that counts, and takes on no table here. */
    private List<TableId> tablesToReadAgain(CheckpointStore store) {
        PipelineState state = stored(store);
        Inspection inspection = Startup.inspect(settings.connector(), state);
        List<TableId> tables = inspection.tableIds();
        if (inspection.findings().isEmpty() && state.placedTables().containsAll(tables)) {
            return tables;
        }
        boolean running = store instanceof ReachableStore reachable && reachable.isLeased(settings.name());
        if (!inspection.findings().isEmpty()
                && (!running || !inspection.unmatchedAmong(tables).isEmpty())) {
            throw new PreflightException(inspection.findings());
        } else if (!running || state.placedTables().isEmpty()) {
            return tables;
        }
        List<TableId> captured =
                tables.stream().filter(state.placedTables()::contains).toList();
        if (captured.isEmpty()) {
            throw new TailraceException("Pipeline " + settings.name() + " is running, and does not capture "
                    + Startup.names(tables) + ".\nFix: check the pipeline's name. To add a table, start it again with"
                    + " that --table too (addTables in the API).");
        }
        return captured;
    }

    @Override
    public void pauseSnapshots() {
        ask(Request.of(Request.Kind.PAUSE_SNAPSHOTS, List.of()), state -> withPause(state, true));
    }

    @Override
    public void resumeSnapshots() {
        ask(Request.of(Request.Kind.RESUME_SNAPSHOTS, List.of()), state -> withPause(state, false));
    }

    private static PipelineState withPause(PipelineState state, boolean paused) {
        if (state.keptBySink()) {
            throw new TailraceException("The sink of pipeline " + state.pipelineName() + " keeps the checkpoint that"
                    + " counts.\nFix: call pauseSnapshots() or resumeSnapshots() on the running Pipeline.");
        }
        return state.withSnapshots(state.snapshots().withPaused(paused));
    }

    /**
     * A stopped pipeline's resnapshot goes into its checkpoint, which it reads whatever wraps the store and whichever
     * tables its user may see. All else is posted where the store allows.
     */
    private void ask(Request request, UnaryOperator<PipelineState> effect) {
        CheckpointStore store = requireStore();
        if (!(store instanceof ReachableStore reachable)) {
            write(store, acquireStopped(store), effect);
        } else if (request.kind() != Request.Kind.RESNAPSHOT
                || reachable.isLeased(settings.name())
                || !tryWrite(store, effect)) {
            reachable.post(settings.name(), request);
        }
    }

    /** Returns false if a pipeline has taken the lease just now. */
    private boolean tryWrite(CheckpointStore store, UnaryOperator<PipelineState> effect) {
        CheckpointStore.Lease lease;
        try {
            lease = store.acquire(settings.name());
        } catch (TailraceException held) {
            return false;
        }
        write(store, lease, effect);
        return true;
    }

    private void write(CheckpointStore store, CheckpointStore.Lease lease, UnaryOperator<PipelineState> effect) {
        try (lease) {
            lease.save(effect.apply(stored(store)));
        }
    }

    private CheckpointStore.Lease acquireStopped(CheckpointStore store) {
        try {
            return store.acquire(settings.name());
        } catch (RetryableException storeIsDown) {
            throw storeIsDown;
        } catch (TailraceException held) {
            throw new TailraceException(
                    held.getMessage()
                            + "\nA CheckpointStore of your own takes no requests for a running pipeline."
                            + "\nFix: stop the pipeline first, or call the same method on its Pipeline.",
                    held);
        }
    }

    private CheckpointStore requireStore() {
        CheckpointStore store = settings.store();
        if (store == null) {
            throw new IllegalStateException("The request is kept in the checkpoint store. Call checkpoints(...).");
        }
        return store;
    }

    private PipelineState stored(CheckpointStore store) {
        return Startup.stored(store, settings.name());
    }

    @Override
    public List<String> drop() {
        CheckpointStore store = settings.storeFor(sink);
        try (CheckpointStore.Lease lease = store.acquire(settings.name())) {
            PipelineState state = known(store);
            try (SourceSession session = settings.connector().connect(state)) {
                if (state.source() != null && !session.identity().equals(state.source())) {
                    throw new TailraceException("Pipeline " + settings.name() + " reads " + state.source()
                            + ", but the URL leads to " + session.identity() + ". Nothing was dropped."
                            + "\nFix: check the source's URL. If that source is gone for good, delete the state.");
                }
                List<String> removed = new ArrayList<>(session.drop());
                new QueueFolder(settings.spool(), settings.name()).drop(state).ifPresent(removed::add);
                new HashFolder(settings.spool(), state.pipelineId()).drop().ifPresent(removed::add);
                if (store.read(settings.name()).isPresent()) {
                    removed.add("the checkpoint in " + store);
                }
                lease.delete();
                return removed;
            }
        } catch (SQLException e) {
            throw Failures.ofSource(e);
        }
    }

    private PipelineState known(CheckpointStore store) {
        PipelineState stored = stored(store);
        if (stored.isBorn()) {
            return stored; // the sink may be a running pipeline's, and must then stay open
        }
        try {
            return Startup.heldBy(sink, settings.name()).orElseGet(() -> PipelineState.unborn(settings.name()));
        } finally {
            if (sink != null) {
                Failures.closeQuietly(sink::close);
            }
        }
    }
}
