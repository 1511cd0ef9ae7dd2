package dev.tailrace.internal.pipeline;

import static java.util.Objects.requireNonNull;

import dev.tailrace.CheckpointStore;
import dev.tailrace.CheckpointingSink;
import dev.tailrace.Pipeline;
import dev.tailrace.PipelineListener;
import dev.tailrace.PipelineStatus;
import dev.tailrace.RetryableException;
import dev.tailrace.Sink;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.lease.Candidate;
import dev.tailrace.internal.lease.JdbcCheckpointStore;
import dev.tailrace.internal.lease.SharedLease;
import dev.tailrace.internal.source.SourceSession;
import dev.tailrace.internal.spool.Outage;
import dev.tailrace.internal.spool.SpoolingSink;
import dev.tailrace.internal.status.ErrorLog;
import dev.tailrace.internal.status.Limits;
import dev.tailrace.internal.status.Monitor;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The state machine of a pipeline's life.
 *
 * <pre>
 * CONNECTING -> RUNNING             preflight passed
 * CONNECTING -> STANDBY             another instance has the lease; back to CONNECTING once this one has
 * any        -> RETRYING | PARKED   a passing failure; back to CONNECTING after the wait, or on resume()
 * any        -> FAILED              a final failure
 * any other  -> CLOSED              close()
 * </pre>
 */
public final class RunningPipeline extends SteerablePipeline {
    private static final Logger LOG = LoggerFactory.getLogger(RunningPipeline.class);
    private static final long AFTER_INTERRUPT_MILLIS = 20_000;

    private final Settings settings;
    private final CheckpointStore store;
    /** Held for the pipeline's whole life. A shared store's lease is instead won anew for each connect. */
    private final CheckpointStore.@Nullable Lease lifeLease;

    private final @Nullable Candidate candidate;
    private final Sink sink;
    private final List<PipelineListener> listeners;
    private final Backoff backoff;
    private final Duration closeTimeout;
    private final Thread thread;
    private final ErrorLog errors;
    private final Monitor monitor;

    private @Nullable PipelineState lastSaved;

    private final Object lock = new Object();
    private State state = State.CONNECTING;
    private boolean placed;
    private boolean caughtUp;
    private boolean pastFirstTry;
    private boolean troubled;
    private @Nullable TailraceException failure;
    private @Nullable SourceSession connecting;
    private volatile boolean closing;

    private RunningPipeline(
            Settings settings,
            Limits limits,
            CheckpointStore store,
            Sink sink,
            List<PipelineListener> listeners,
            Backoff backoff,
            Duration closeTimeout,
            @Nullable Outage outage) {
        super(settings, store);
        this.settings = settings;
        this.sink = outage == null
                ? sink
                : new SpoolingSink(
                        new SpoolingSink.Setup(
                                settings.name(),
                                sink,
                                settings.spool(),
                                settings.batchSize(),
                                settings.batchBytes(),
                                outage),
                        () -> closing);
        this.listeners =
                Stream.concat(listeners.stream(), Stream.of(new CaughtUpFlag())).toList();
        this.backoff = backoff;
        this.closeTimeout = closeTimeout;
        this.store = store;
        this.candidate = store instanceof JdbcCheckpointStore shared ? shared.candidate(settings.name()) : null;
        this.lifeLease = candidate == null ? store.acquire(settings.name()) : null;
        this.thread = new Thread(this::live, "tailrace-" + settings.name());
        this.errors = new ErrorLog(settings.name(), store, sink instanceof CheckpointingSink, this::isPlaced);
        this.monitor = new Monitor(
                new Monitor.Setup(settings.name(), limits, this::connector, store, settings.spool(), outage != null),
                steering.undelivered(),
                errors,
                listeners);
        steering.alertsGoTo(monitor);
        steering.whenPlaced(this::notePlaced);
        if (outage != null) {
            outage.onFailure(this::noteError);
        }
    }

    /** {@code outage} is null unless changes are to be spooled while the sink is down. */
    public static Pipeline start(
            Settings settings,
            Limits limits,
            Sink sink,
            List<PipelineListener> listeners,
            Backoff backoff,
            Duration closeTimeout,
            @Nullable Outage outage) {
        RunningPipeline pipeline = new RunningPipeline(
                settings, limits, settings.storeFor(sink), sink, listeners, backoff, closeTimeout, outage);
        pipeline.thread.start();
        StartupClasses.loadWhile(settings.connector(), () -> pipeline.state() == State.CONNECTING);
        try {
            synchronized (pipeline.lock) {
                pipeline.awaitUntil(() -> pipeline.state != State.CONNECTING || pipeline.pastFirstTry, Long.MAX_VALUE);
                if (pipeline.pastFirstTry) {
                    return pipeline;
                }
            }
            pipeline.await();
            return pipeline;
        } catch (InterruptedException e) {
            pipeline.close();
            Thread.currentThread().interrupt();
            throw new TailraceException("Interrupted while pipeline " + settings.name() + " was starting.", e);
        }
    }

    private void live() {
        TailraceException fatal = null;
        try {
            if (candidate == null) {
                monitor.standBy(false);
            }
            while (!closing) {
                try {
                    enter(State.CONNECTING, null);
                    if (candidate == null) {
                        runOnce(requireNonNull(lifeLease));
                    } else {
                        standByAndLead(candidate);
                    }
                } catch (RetryableException passing) {
                    if (!closing) {
                        waitAfter(passing);
                    }
                }
            }
        } catch (Exception | Error e) {
            fatal = closing ? null : Failures.ofSink(e);
        }
        if (fatal != null) {
            noteError(fatal);
        }
        monitor.stop();
        Failures.closeQuietly(lifeLease);
        Failures.closeQuietly(candidate);
        if (fatal == null) {
            enter(State.CLOSED, null);
        } else {
            fail(fatal);
        }
    }

    /** The lease goes back after any failure, since a standby may reach what this instance cannot. */
    private void standByAndLead(Candidate bid) throws InterruptedException {
        SharedLease lease = standBy(bid);
        if (lease == null) {
            return;
        }
        try (lease) {
            runOnce(lease);
        } catch (TailraceException e) {
            if (!lease.wasTaken()) {
                // With the store out of reach, the failure may be a new leader's fence.
                throw lease.isOverdue() ? new RetryableException(e.getMessage(), e) : e;
            }
            LOG.warn("Another instance has taken over pipeline {}.", settings.name());
        }
    }

    /** Returns null on closing. A store that is down never parks a standby, which could then not take over. */
    private @Nullable SharedLease standBy(Candidate bid) throws InterruptedException {
        Duration pause = bid.pollInterval();
        while (!closing) {
            try {
                Optional<SharedLease> lease = bid.tryAcquire();
                monitor.standBy(lease.isEmpty());
                if (lease.isPresent()) {
                    return lease.get();
                } else if (state() != State.STANDBY) {
                    LOG.info("Pipeline {} stands by: another instance has its lease.", settings.name());
                    enter(State.STANDBY, null);
                    tellSafely(PipelineListener::onStandby);
                }
            } catch (RetryableException storeIsDown) {
                monitor.standBy(false); // no instance may be running, so each is to tell
                if (state() != State.RETRYING) {
                    errors.note(storeIsDown, false);
                    announceRetry(storeIsDown, pause);
                }
            }
            awaitUntil(() -> closing, pause.toNanos());
        }
        return null;
    }

    /** A change of tables keeps the lease, since a standby may not know of it. */
    private void runOnce(CheckpointStore.Lease lease) {
        do {
            enter(State.CONNECTING, null);
            steering.connecting();
            withSink(lease);
        } while (steering.wantsReconnect() && !closing);
    }

    private void withSink(CheckpointStore.Lease lease) {
        try {
            // A connection that this pipeline gave up as silent may live on at the target, with its locks.
            if (lastSaved != null || lease instanceof SharedLease) {
                Startup.evictEarlierWriter(sink, settings.name());
            }
            connectAndDeliver(lease);
        } finally {
            Thread.interrupted(); // the sink still gets to clean up
            Failures.closeQuietly(sink::close);
        }
    }

    private void connectAndDeliver(CheckpointStore.Lease lease) {
        try (PullStream stream = PullStream.connect(
                settings.withConnector(connector()), store, lease, sink, steering, this::whileConnecting)) {
            enter(State.RUNNING, null);
            // A sink that keeps the checkpoint may have got further in the last try than it said.
            PipelineState before =
                    Objects.requireNonNullElse(lastSaved, stream.ledger().saved());
            try {
                new Delivery(stream, sink, listeners).run(() -> closing || steering.wantsReconnect());
            } catch (Exception | Error e) {
                throw Failures.ofSink(e);
            } finally {
                Failures.closeQuietly(() -> stream.ledger().save());
                lastSaved = stream.ledger().saved();
                if (isCaughtUp() || Headway.isMade(before, lastSaved)) {
                    backoff.reset();
                }
            }
        }
    }

    private boolean isCaughtUp() {
        synchronized (lock) {
            return caughtUp;
        }
    }

    private void waitAfter(RetryableException cause) throws InterruptedException {
        noteError(cause);
        Optional<Duration> delay = backoff.afterFailure(System.nanoTime());
        if (delay.isPresent()) {
            announceRetry(cause, delay.get());
            awaitUntil(() -> closing, delay.get().toNanos());
        } else {
            LOG.error("Pipeline {} is parked until resume(). {}", settings.name(), Failures.headline(cause));
            backoff.reset();
            enter(State.PARKED, cause);
            tellSafely(listener -> listener.onParked(cause));
            awaitUntil(() -> closing || state != State.PARKED, Long.MAX_VALUE);
        }
    }

    private void noteError(TailraceException cause) {
        errors.note(cause, candidate == null || candidate.isInTouch());
    }

    private void announceRetry(RetryableException cause, Duration delay) {
        LOG.warn("Pipeline {} tries again in {} ms. {}", settings.name(), delay.toMillis(), Failures.headline(cause));
        enter(State.RETRYING, cause);
        tellSafely(listener -> listener.onRetrying(cause, delay));
    }

    private void fail(TailraceException cause) {
        LOG.error("Pipeline {} stopped. {}", settings.name(), Failures.headline(cause));
        enter(State.FAILED, cause);
        tellSafely(listener -> listener.onFailed(cause));
    }

    /** There is already a failure to report, which a listener's own must not hide. */
    private void tellSafely(Consumer<PipelineListener> news) {
        for (PipelineListener listener : listeners) {
            try {
                news.accept(listener);
            } catch (RuntimeException e) {
                LOG.warn(
                        "A listener of pipeline {} threw {}.",
                        settings.name(),
                        e.getClass().getName());
            }
        }
    }

    private void enter(State next, @Nullable TailraceException cause) {
        synchronized (lock) {
            state = next;
            failure = cause;
            connecting = null;
            caughtUp &= next == State.CLOSED;
            pastFirstTry |= next != State.CONNECTING && next != State.FAILED && next != State.CLOSED;
            troubled = next == State.CONNECTING ? troubled : next != State.RUNNING && next != State.STANDBY;
            lock.notifyAll();
        }
    }

    private boolean isPlaced() {
        synchronized (lock) {
            return placed;
        }
    }

    private void notePlaced() {
        synchronized (lock) {
            placed = true;
            lock.notifyAll();
        }
    }

    private void whileConnecting(SourceSession session) {
        synchronized (lock) {
            connecting = session;
        }
        if (closing) {
            session.abort();
        }
    }

    @Override
    public State state() {
        synchronized (lock) {
            return state;
        }
    }

    @Override
    public boolean isHealthy() {
        synchronized (lock) {
            return !troubled
                    && !(sink instanceof SpoolingSink spooling && spooling.isSinkDown())
                    && (candidate == null || candidate.isInTouch());
        }
    }

    @Override
    public PipelineStatus status() {
        return monitor.status(snapshotProgress());
    }

    /** How many changes the sink has been given, repeats too. */
    public long changes() {
        return steering.changes().get();
    }

    public long failures() {
        return errors.count();
    }

    @Override
    public void await() throws InterruptedException {
        thread.join();
        synchronized (lock) {
            if (failure != null) {
                throw failure;
            }
        }
    }

    @Override
    public boolean awaitCaughtUp(Duration timeout) throws InterruptedException {
        synchronized (lock) {
            awaitUntil(
                    () -> caughtUp || state == State.PARKED || state == State.FAILED || state == State.CLOSED,
                    TimeUnit.NANOSECONDS.convert(timeout));
            if (failure != null && (state == State.PARKED || state == State.FAILED)) {
                throw failure;
            }
            return caughtUp;
        }
    }

    /**
     * Waits until whatever commits from now on will come as a change, and not for the snapshot or the sink. By then the
     * store has a first start's place for messages and for tables with no snapshot. Any other table takes a later place if
     * the pipeline stops before the sink has got that far. A pipeline that is not running, such as a standby, is not waited
     * for.
     *
     * @return false if the time ran out
     */
    public boolean awaitPlaceInLog(Duration timeout) throws InterruptedException {
        return awaitUntil(() -> placed || state != State.RUNNING, TimeUnit.NANOSECONDS.convert(timeout));
    }

    @Override
    public void resume() {
        synchronized (lock) {
            if (state == State.PARKED) {
                enter(State.CONNECTING, null);
            }
        }
    }

    @Override
    boolean hasEnded() {
        return closing || state() == State.FAILED;
    }

    @Override
    void fallBehind() {
        synchronized (lock) {
            caughtUp &= steering.isSettled();
        }
    }

    @Override
    public void close() {
        SourceSession session;
        synchronized (lock) {
            closing = true;
            session = connecting;
            lock.notifyAll();
        }
        steering.rouse();
        if (Thread.currentThread().equals(thread)) {
            return;
        } else if (session != null) {
            session.abort();
        }
        boolean interrupted = Threads.join(thread, closeTimeout.toMillis());
        if (thread.isAlive()) {
            thread.interrupt();
            Failures.closeQuietly(sink::abort);
            interrupted |= Threads.join(thread, AFTER_INTERRUPT_MILLIS);
        }
        if (thread.isAlive()) {
            LOG.warn("The sink of pipeline {} ignores interrupts. The pipeline ends when it returns.", settings.name());
        }
        monitor.stop();
        interrupted |= monitor.awaitThreads();
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns false if the time ran out. */
    private boolean awaitUntil(BooleanSupplier condition, long nanos) throws InterruptedException {
        long start = System.nanoTime();
        synchronized (lock) {
            for (long left = nanos; left > 0 && !condition.getAsBoolean(); left = nanos - (System.nanoTime() - start)) {
                TimeUnit.NANOSECONDS.timedWait(lock, left);
            }
            return condition.getAsBoolean();
        }
    }

    private final class CaughtUpFlag implements PipelineListener {
        @Override
        public void onCaughtUp() {
            synchronized (lock) {
                steering.caughtUp();
                if (settings.endsWhenCaughtUp()) {
                    closing = true;
                }
                caughtUp = steering.isSettled() || settings.endsWhenCaughtUp();
                lock.notifyAll();
            }
        }
    }
}
