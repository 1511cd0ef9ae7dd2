package dev.tailrace.internal.status;

import dev.tailrace.Alert;
import dev.tailrace.CheckpointStore;
import dev.tailrace.CheckpointingSink;
import dev.tailrace.Finding;
import dev.tailrace.PipelineStatus;
import dev.tailrace.PipelineStatus.Activity;
import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.RetryableException;
import dev.tailrace.Sink;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.LastError;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.ReachableStore;
import dev.tailrace.internal.checkpoint.SnapshotState;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.snapshot.ProgressBoard;
import dev.tailrace.internal.source.Backlog;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.internal.spool.SpoolPeek;
import dev.tailrace.internal.spool.SpoolSpace;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One status of a pipeline from outside it: from what it has stored, and from the source. It takes no lease. */
public final class StatusCheck {
    /** A little more than the default idle beat. */
    private static final Duration IDLE_BEAT_WAIT = Duration.ofSeconds(7);

    private static final long POLL_NANOS = Duration.ofMillis(250).toNanos();

    private final String name;
    private final Limits limits;
    private final List<Finding> warnings = new ArrayList<>();

    /** Null also once it is found to be down, so that it is waited for only once. */
    private @Nullable CheckpointStore store;

    private @Nullable Finding storeIsDown;
    private @Nullable CheckpointingSink keeper;
    private boolean sinkLacksCheckpoint;

    public StatusCheck(String name, Limits limits, @Nullable CheckpointStore store, @Nullable Sink sink) {
        this.name = name;
        this.limits = limits;
        this.store = store;
        this.keeper = sink instanceof CheckpointingSink itself ? itself : null;
        if (store == null && keeper == null) {
            throw new IllegalStateException("A status is made from the pipeline's checkpoint. Call checkpoints(...),"
                    + " give the CheckpointingSink, or ask the running Pipeline.");
        }
    }

    public PipelineStatus run(Connector connector, SpoolSpace space) {
        Optional<PipelineState> stored = stored();
        Activity activity = activity(stored.isPresent());
        CheckpointingSink spared = null;
        if (activity == Activity.RUNNING && stored.isPresent()) {
            spared = keeper; // once it has connected, the store is as far as the sink, which may be busy or locked
            keeper = null;
        }
        Optional<LastError> lastError = ErrorLog.stored(store, name, warnings);
        PipelineState sinkHas = checkpoint();
        if (!sinkHas.isBorn() && lastError.isEmpty() && activity != Activity.RUNNING && storeIsDown == null) {
            throw new TailraceException("There is no state of pipeline " + name + (store == null ? "" : " in " + store)
                    + (keeper == null ? "" : store == null ? " on the target" : " or on the target")
                    + ".\nFix: give the --name and --state that its sync or stream has. If that state is lost, give the"
                    + " --target of its sync; `cdc drop` finds what it left on the source.");
        }
        SpoolPeek spool = new SpoolPeek(space, name);
        try (SourceProbe probe = new SourceProbe(() -> connector, () -> spool.tailOr(checkpoint()), space)) {
            Look look = probe.look();
            if (spared != null && look.report().alerts.containsKey(Alert.Kind.LOG_LOST)) {
                keeper = spared;
                look = probe.look();
            }
            boolean byCopy = look.state().keptBySink() && (keeper == null || sinkLacksCheckpoint);
            if (byCopy && !hasStoppedForLoss(stored, lastError)) {
                look = probe.allowForOutdatedCopy(look);
            }
            boolean overtaken = look.report().warnings.contains(StoredCopy.OVERTAKEN);
            Instant looked = Instant.now();
            Backlog spooled = spool.backlog(sinkHas);
            Backlog backlog = spooled instanceof Backlog.None ? probe.backlog(look) : spooled;
            Lag lag = Lag.of(backlog, look.sourceTime(looked)); // the time that the read took is no lag
            if (sinkLacksCheckpoint) {
                lag = new Lag(null, "the target holds no checkpoint of this pipeline, so it was rebuilt or is another");
            } else if (storeIsDown != null && !sinkHas.isBorn()) {
                lag = new Lag(null, "the checkpoint cannot be read");
            } else if (lag.doubt() != null && activity != Activity.STOPPED && checkpointPasses(look, looked)) {
                lag = new Lag(Duration.between(looked, Instant.now()), lag.doubt());
            }
            ProgressBoard progress = new ProgressBoard(System::nanoTime);
            progress.update(sinkHas.isReleased() ? SnapshotState.NONE : sinkHas.snapshots(), 0, null);
            Activity shown = overtaken && activity == Activity.STOPPED ? Activity.UNKNOWN : activity;
            return Status.of(
                    new Status.Own(
                            name,
                            limits,
                            shown,
                            progress.all(),
                            warnings,
                            lastError.map(PipelineStatus.Failure.class::cast)),
                    lag,
                    look,
                    alerts(lag, look, byCopy && shown == Activity.STOPPED && keeper == null));
        }
    }

    /** A pipeline that keeps up soon gets to where the log ended, which bounds a lag that the log did not tell. */
    private boolean checkpointPasses(Look look, Instant looked) {
        Position end = look.report().end;
        long deadline = System.nanoTime()
                + Duration.between(Instant.now(), looked.plus(IDLE_BEAT_WAIT)).toNanos();
        while (end != null && look.point() != null) {
            ResumePoint saved = checkpoint().resume();
            if (saved != null && saved.position().compareTo(end) >= 0) {
                return true;
            } else if (System.nanoTime() - deadline > 0
                    || Thread.currentThread().isInterrupted()) {
                break;
            }
            LockSupport.parkNanos(POLL_NANOS);
        }
        return false;
    }

    /** {@code byCopy} says that a sink keeps the checkpoint, and only the store's copy of it was read. */
    private List<Alert> alerts(Lag lag, Look look, boolean byCopy) {
        Map<Alert.Kind, Finding> found = new EnumMap<>(Alert.Kind.class);
        Optional.ofNullable(limits.judge(lag)).ifPresent(finding -> found.put(Alert.Kind.LAG, finding));
        Optional.ofNullable(look.report().retainedBytes)
                .map(limits::judge)
                .ifPresent(finding -> found.put(Alert.Kind.RETAINED, finding));
        if (byCopy) {
            found.replaceAll((kind, pastLimit) -> StoredCopy.qualify(pastLimit));
        }
        found.putAll(look.report().alerts);
        Optional.ofNullable(storeIsDown).ifPresent(finding -> found.put(Alert.Kind.STATE_UNREACHABLE, finding));
        Instant now = Instant.now();
        return found.entrySet().stream()
                .<Alert>map(each -> RaisedAlert.of(each.getKey(), name, limits, now, each.getValue()))
                .toList();
    }

    /** A run with this store has left the sink's own checkpoint there, so a loss that stopped it is certain. */
    private static boolean hasStoppedForLoss(Optional<PipelineState> stored, Optional<LastError> lastError) {
        ResumePoint copy = stored.map(PipelineState::resume).orElse(null);
        return copy != null && lastError.filter(error -> error.isLossAt(copy)).isPresent();
    }

    private Activity activity(boolean isStored) {
        try {
            if (store instanceof ReachableStore reachable) {
                return reachable.isLeased(name)
                        ? Activity.RUNNING
                        : isStored || keeper == null ? Activity.STOPPED : Activity.UNKNOWN;
            }
        } catch (TailraceException e) {
            warnings.add(Finding.of(
                    "Whether the pipeline runs cannot be told. " + Failures.headline(e),
                    "run this as the pipeline's user."));
        }
        return Activity.UNKNOWN;
    }

    private Optional<PipelineState> stored() {
        try {
            return store == null
                    ? Optional.empty()
                    : store.read(name).map(PipelineState::from).filter(PipelineState::isBorn);
        } catch (RetryableException down) {
            store = null;
            storeIsDown = Finding.of(
                    Failures.headline(down),
                    "check the checkpoint store's URL (--state), and that it is up. No instance runs without it.");
            return Optional.empty();
        }
    }

    /** The sink's copy counts. But a target that is down is a common reason to ask, so the store's stands in. */
    private PipelineState checkpoint() {
        Optional<PipelineState> stored = stored();
        try {
            Optional<PipelineState> held = keeper == null
                    ? Optional.empty()
                    : keeper.readCheckpoint(name).map(PipelineState::from);
            sinkLacksCheckpoint = keeper != null
                    && held.isEmpty()
                    && stored.filter(state ->
                                    state.keptBySink() && !state.tables().isEmpty())
                            .isPresent();
            return held.map(state -> stored.map(state::completedFrom).orElse(state))
                    .or(() -> stored)
                    .orElseGet(() -> PipelineState.unborn(name));
        } catch (Exception e) {
            TailraceException failure = Failures.ofSink(e);
            if (stored.isEmpty() && storeIsDown == null) {
                throw failure;
            }
            keeper = null;
            warnings.add(Finding.of(
                    "The target's checkpoint cannot be read"
                            + (stored.isEmpty() ? ". " : ", so that in " + store + " stands in. ")
                            + Failures.headline(failure),
                    "check the target's URL, and that it is up."));
            return stored.orElseGet(() -> PipelineState.unborn(name));
        }
    }
}
