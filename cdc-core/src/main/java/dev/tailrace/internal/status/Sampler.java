package dev.tailrace.internal.status;

import dev.tailrace.Alert;
import dev.tailrace.CheckpointStore;
import dev.tailrace.Position;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.source.Backlog;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.internal.spool.SpoolPeek;
import dev.tailrace.internal.spool.SpoolSpace;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Looks at a running pipeline's source and spool. One thread does the looking, which may block; any may ask what it saw. */
final class Sampler implements AutoCloseable {
    /** A read of the log is followed by a rest of so many times its length, so that it never burdens the source. */
    private static final int REST_FACTOR = 10;

    /**
     * @param look null if the latest is too old to go by
     * @param overdue for how long the source has left a question unanswered; null if that is not long
     */
    record Sight(Lag lag, @Nullable Look look, @Nullable Duration overdue) {}

    private final String pipeline;
    private final CheckpointStore store;
    private final Undelivered undelivered;
    private final SourceProbe probe;
    private final @Nullable SpoolPeek spool;
    private final Duration freshness;

    private LagGauge gauge;
    private @Nullable Look latest;
    private long latestNanos;
    private @Nullable Long askingSince;
    private @Nullable String storeTrouble;
    private long nextReadNanos = System.nanoTime();

    Sampler(Monitor.Setup setup, Undelivered undelivered) {
        Supplier<Connector> connector = setup.connector();
        SpoolSpace space = setup.spool();
        this.pipeline = setup.name();
        this.store = setup.store();
        this.undelivered = undelivered;
        this.spool = setup.spools() ? new SpoolPeek(space, pipeline) : null;
        this.probe = new SourceProbe(connector, this::checkpoint, space);
        this.freshness = setup.limits().period().multipliedBy(2).plus(SourceProbe.READ_LIMIT.multipliedBy(2));
        this.gauge = new LagGauge(freshness);
    }

    private PipelineState checkpoint() {
        PipelineState saved = undelivered.saved();
        return saved != null ? saved : spool == null ? stored() : spool.tailOr(stored());
    }

    private PipelineState stored() {
        return store.read(pipeline).map(PipelineState::from).orElseGet(() -> PipelineState.unborn(pipeline));
    }

    void look() {
        Instant asked = Instant.now();
        synchronized (this) {
            askingSince = System.nanoTime();
        }
        String trouble = null;
        try {
            if (spool != null) {
                Backlog spooled = spool.backlog(stored());
                synchronized (this) {
                    gauge.spoolHolds(spooled);
                }
            }
            Look look = lookAtSource();
            if (takeIn(look, asked)) {
                readLog(look);
            }
        } catch (RuntimeException e) {
            trouble = "the checkpoint cannot be read (" + Failures.headline(Failures.ofSource(e)) + ")";
        } finally {
            synchronized (this) {
                askingSince = null;
                storeTrouble = trouble;
            }
        }
    }

    /** Until it has connected, the pipeline has only the store's checkpoint. It then finds out itself if the log is lost. */
    private Look lookAtSource() {
        boolean hasConnected = undelivered.saved() != null;
        Look look = probe.look();
        if (hasConnected || !look.state().keptBySink()) {
            return look;
        }
        look = probe.allowForOutdatedCopy(look);
        Optional.ofNullable(look.report().alerts.remove(Alert.Kind.STATE_UNREACHABLE))
                .ifPresent(look.report().warnings::add);
        return look;
    }

    /** Returns whether to read the log. */
    private synchronized boolean takeIn(Look look, Instant asked) {
        latest = look;
        latestNanos = System.nanoTime();
        Position end = look.report().end;
        if (end != null && look.point() != null) {
            gauge.logEnded(end, look.sourceTime(asked));
        }
        return gauge.needsRead(undelivered.view(), look.sourceTime(Instant.now()))
                && !(look.settled() instanceof Backlog.Unknown)
                && System.nanoTime() - nextReadNanos >= 0;
    }

    private void readLog(Look look) {
        Undelivered.View before = undelivered.view();
        Instant began = look.sourceTime(Instant.now());
        long start = System.nanoTime();
        Backlog backlog = probe.backlog(look);
        long cycleNanos = (System.nanoTime() - start) * (REST_FACTOR + 1);
        synchronized (this) {
            nextReadNanos = start + cycleNanos;
            gauge.logHolds(backlog, before, began, began.plusNanos(cycleNanos));
        }
    }

    synchronized Sight sight() {
        long nanos = System.nanoTime();
        Look look = latest != null && nanos - latestNanos < freshness.toNanos() ? latest : null;
        Duration waited = askingSince == null ? Duration.ZERO : Duration.ofNanos(nanos - askingSince);
        String trouble = look == null
                ? Objects.requireNonNullElse(storeTrouble, "the source has not answered lately")
                : look.settled() instanceof Backlog.Unknown unknown ? unknown.why() : null;
        Instant now = latest == null ? Instant.now() : latest.sourceTime(Instant.now());
        return new Sight(
                gauge.lag(undelivered.view(), now, trouble), look, waited.compareTo(freshness) > 0 ? waited : null);
    }

    /** On the looking thread, while another instance has the pipeline. */
    void standDown() {
        probe.close();
        synchronized (this) {
            latest = null;
            gauge = new LagGauge(freshness);
        }
    }

    /** From any thread, ends a look that is under way. */
    void abort() {
        synchronized (this) {
            if (askingSince == null) {
                return;
            }
        }
        probe.abort();
    }

    @Override
    public void close() {
        probe.close();
    }
}
