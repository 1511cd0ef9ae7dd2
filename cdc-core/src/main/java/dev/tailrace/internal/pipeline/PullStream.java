package dev.tailrace.internal.pipeline;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Batch;
import dev.tailrace.ChangeStream;
import dev.tailrace.CheckpointStore;
import dev.tailrace.CheckpointingSink;
import dev.tailrace.Sink;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.Request;
import dev.tailrace.internal.filter.Rules;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.lease.SharedLease;
import dev.tailrace.internal.replay.Archive;
import dev.tailrace.internal.replay.ReplayCourse;
import dev.tailrace.internal.sink.CapturedSource;
import dev.tailrace.internal.sink.OpenContext;
import dev.tailrace.internal.sink.Spread;
import dev.tailrace.internal.source.Inspection;
import dev.tailrace.internal.source.SourceSession;
import dev.tailrace.internal.spool.QueueFolder;
import dev.tailrace.internal.spool.Spool;
import dev.tailrace.internal.spool.SpoolingSink;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One connection's worth of batches: a reading thread on one side of a handoff, and the ledger on the other. */
public final class PullStream implements ChangeStream {
    private static final long POLL_SLICE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long GRACE_MILLIS = 1_000;
    private static final long ABORT_MILLIS = 15_000;

    private final Steering steering;
    private final SourceHold hold;
    private final Handoff handoff = new Handoff();
    private final Ledger ledger;
    private final Thread reader;
    private final AtomicBoolean closed = new AtomicBoolean();
    private CheckpointStore.@Nullable Lease ownLease;

    private PullStream(
            Settings settings, SourceHold hold, Function<Handoff, Runnable> reading, Ledger ledger, Steering steering) {
        this.steering = steering;
        this.hold = hold;
        this.ledger = ledger;
        this.reader = new Thread(reading.apply(handoff), "tailrace-" + settings.name() + "-reader");
        reader.setDaemon(true);
        steering.deliversFrom(handoff);
        steering.undelivered().connected(ledger::saved);
    }

    /** For a caller that pulls. */
    public static ChangeStream open(Settings settings) {
        CheckpointStore store = settings.storeFor(null);
        CheckpointStore.Lease lease = store.acquire(settings.name());
        try {
            PullStream stream =
                    connect(settings, store, lease, null, new Steering(settings.name(), store, false), session -> {});
            stream.ownLease = lease;
            return stream;
        } catch (RuntimeException | Error e) {
            lease.close();
            throw e;
        }
    }

    /**
     * Runs the preflight, opens the sink and starts reading.
     *
     * @param onSession gets the session as soon as there is one, so that another thread can abort it
     */
    static PullStream connect(
            Settings settings,
            CheckpointStore store,
            CheckpointStore.Lease lease,
            @Nullable Sink sink,
            Steering steering,
            Consumer<SourceSession> onSession) {
        if (settings.connector() instanceof Archive archive) {
            return replay(archive, settings, store, lease, sink, steering);
        }
        List<Request> requests = steering.waiting();
        PipelineState loaded;
        if (sink instanceof SpoolingSink spooling) {
            loaded = Startup.loadSpooled(settings.name(), store, lease, spooling, requests, steering);
            lease = spooling.guard(lease);
        } else {
            loaded = Startup.load(settings.name(), store, sink, requests);
            new QueueFolder(settings.spool(), settings.name()).requireNothingFor(loaded);
        }
        if (lease instanceof SharedLease shared) {
            // A paused leader may wake with a token that it has not used yet, so the store gives them out.
            loaded = loaded.withOwner(shared.reserveToken(loaded.fencingToken()), loaded.keptBySink());
        }
        PipelineState earlier = loaded;
        if (settings.connector().isEphemeral()) {
            // It follows no table across a gap, but its preflight must still notice what was renamed meanwhile.
            earlier = loaded.withTables(steering.lastInspected(), Set.of());
            loaded = loaded.withTables(Map.of(), Set.of());
        }
        SourceSession session = null;
        Spool spool = new Spool(settings.spool());
        try {
            session = settings.connector().connect(earlier);
            session.useSpool(spool);
            session.useAlerts(steering.alerts());
            onSession.accept(session);
            if (lease instanceof SharedLease shared) {
                shared.requireHeld();
                session.evictEarlierReader(); // before the preflight, which counts free senders and slots
            }
            session.withdrawHarmfulPushDown(); // whatever the preflight goes on to find
            Inspection inspection = session.inspect();
            Startup.requireReady(loaded, inspection);
            Attachment.requireSameSourceToForget(loaded, inspection, session);
            PipelineState state =
                    Startup.fit(loaded, inspection, settings.snapshots().mode());
            session.awaitSoleUse();
            Startup.requireUnmoved(sink, loaded);
            // The id is stored before anything is made under it, so that a crash leaves nothing without an owner.
            if (sink != null) {
                openSink(sink, state, inspection, session.servers());
            }
            lease.save(state);
            requests.forEach(steering::remove);
            steering.carriedOut(requests);
            steering.selected(inspection);
            steering.showProgress(state, 0, null);
            Ledger ledger = new Ledger(lease, state);
            SourceSession open = session;
            PipelineState ahead = Spread.of(sink).aheadOf(state);
            PullStream stream = new PullStream(
                    settings,
                    new SourceHold.Live(settings, session, spool),
                    handoff -> new Capture(settings, open, inspection, handoff, ledger, steering, ahead),
                    ledger,
                    steering);
            stream.reader.start();
            return stream;
        } catch (SQLException | RuntimeException | Error e) {
            Failures.closeQuietly(session);
            spool.close();
            throw Failures.ofSource(e);
        }
    }

    private static PullStream replay(
            Archive archive,
            Settings settings,
            CheckpointStore store,
            CheckpointStore.Lease lease,
            @Nullable Sink sink,
            Steering steering) {
        if (sink instanceof SpoolingSink) {
            throw new TailraceException("A replay has no log to let go of.\nFix: remove spoolWhileSinkIsDown().");
        }
        Archive.Reading reading = archive.open(settings.spool());
        try {
            ReplayCourse course = ReplayCapture.plan(reading, settings.name(), store, sink);
            reading.begin(course::had);
            if (sink != null) {
                Set<String> servers =
                        Stream.ofNullable(reading.checkpoint().source()).collect(Collectors.toSet());
                Set<TableId> tables =
                        reading.tables().stream().map(TableSchema::table).collect(Collectors.toSet());
                openSink(sink, course.start(), reading.tables(), new CapturedSource(servers, tables, true));
            }
            // Such a sink is written under the archived pipeline's name, which is not this one's to store.
            Ledger ledger =
                    new Ledger(sink instanceof CheckpointingSink ? ReplayCapture.NO_STORE : lease, course.start());
            PullStream stream = new PullStream(
                    settings,
                    SourceHold.NONE,
                    handoff -> new ReplayCapture(settings, reading, course, handoff),
                    ledger,
                    steering);
            stream.reader.start();
            return stream;
        } catch (RuntimeException | Error e) {
            reading.close();
            throw Failures.ofSource(e);
        }
    }

    private static void openSink(Sink sink, PipelineState state, Inspection inspection, Set<String> servers) {
        List<TableSchema> tables = new ArrayList<>(inspection.schemas());
        Startup.gone(state, inspection)
                .forEach(id -> tables.add(
                        Rules.lastShown(requireNonNull(state.tableStates().get(id)))));
        openSink(sink, state, tables, new CapturedSource(servers, Set.copyOf(inspection.tableIds()), false));
    }

    private static void openSink(Sink sink, PipelineState state, List<TableSchema> tables, CapturedSource source) {
        try {
            sink.open(new OpenContext(state, List.copyOf(tables), source));
            if (sink instanceof CheckpointingSink) {
                sink.write(new CutBatch(List.of(), state, false, false));
                sink.flush();
            }
        } catch (Exception e) {
            throw Failures.ofSink(e);
        }
    }

    @Override
    public Optional<Batch> poll(Duration timeout) throws InterruptedException {
        long start = System.nanoTime();
        long total = TimeUnit.NANOSECONDS.convert(timeout);
        do {
            if (closed.get()) {
                throw new IllegalStateException("The change stream is closed.");
            }
            CutBatch batch = next(Math.min(total - (System.nanoTime() - start), POLL_SLICE_NANOS));
            if (batch != null) {
                return Optional.of(batch);
            }
        } while (System.nanoTime() - start < total);
        return Optional.empty();
    }

    @Nullable
    CutBatch next(long waitNanos) throws InterruptedException {
        synchronized (ledger) {
            ledger.throwIfFailed();
            if (!closed.get()) {
                ledger.saveIfDue();
            }
        }
        CutBatch batch = handoff.take(waitNanos);
        ledger.requireLease();
        if (batch != null) {
            synchronized (ledger) {
                if (batch.takesFirstPlace() && !closed.get()) {
                    ledger.storeAhead(batch.receipt().checkpoint()); // whoever takes the batch may refuse even that
                }
                ledger.issue(batch.receipt());
            }
        }
        return batch;
    }

    @Override
    public void ack(Batch batch) {
        if (!(batch instanceof CutBatch polled)) {
            throw new IllegalArgumentException("Only a batch that poll returned can be acknowledged.");
        }
        if (!polled.isDeferred()) {
            polled.receipt().durable();
        }
    }

    /** For a caller that opens another stream when {@link #hasFoundNewTables}. */
    public void watchForNewTables() {
        steering.allowReconnects();
    }

    /** Whether the selection has come to match tables that only a new stream would capture. */
    public boolean hasFoundNewTables() {
        return steering.wantsReconnect();
    }

    Steering steering() {
        return steering;
    }

    Ledger ledger() {
        return ledger;
    }

    @Override
    public void close() {
        if (closed.getAndSet(true)) {
            return;
        }
        boolean interrupted = Thread.interrupted(); // it would fail the last save
        try {
            synchronized (ledger) {
                ledger.close();
            }
        } finally {
            handoff.close();
            interrupted |= Threads.join(reader, GRACE_MILLIS);
            if (reader.isAlive()) {
                hold.abort();
                reader.interrupt();
                interrupted |= Threads.join(reader, ABORT_MILLIS);
            }
            hold.release(ledger.saved());
            Failures.closeQuietly(ownLease);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
