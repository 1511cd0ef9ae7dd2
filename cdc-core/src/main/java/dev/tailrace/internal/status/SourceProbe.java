package dev.tailrace.internal.status;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Alert;
import dev.tailrace.Finding;
import dev.tailrace.ResumePoint;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.source.Advice;
import dev.tailrace.internal.source.Backlog;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.internal.source.LogLostException;
import dev.tailrace.internal.source.SourceReport;
import dev.tailrace.internal.source.SourceSession;
import dev.tailrace.internal.spool.Spool;
import dev.tailrace.internal.spool.SpoolSpace;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Asks the source how a pipeline's log stands, on a session of its own. The source's failures come back as alerts. */
final class SourceProbe implements AutoCloseable {
    static final Duration READ_LIMIT = Duration.ofSeconds(5);

    private final Supplier<Connector> connector;
    private final Supplier<PipelineState> checkpoint;
    private final SpoolSpace space;

    private volatile @Nullable SourceSession session;
    private volatile boolean aborted;
    private @Nullable PipelineState connectedFor;
    private Growth growth = new Growth();
    private Duration skew = Duration.ZERO;

    SourceProbe(Supplier<Connector> connector, Supplier<PipelineState> checkpoint, SpoolSpace space) {
        this.connector = connector;
        this.checkpoint = checkpoint;
        this.space = space;
    }

    Look look() {
        boolean mayBeStale = session != null;
        Look look = lookOnce(false);
        Map<Alert.Kind, Finding> alerts = look.report().alerts;
        // A running pipeline may have released the log at the checkpoint that was asked about.
        boolean overtaken = alerts.containsKey(Alert.Kind.LOG_LOST)
                && !Objects.equals(checkpoint.get().resume(), look.state().resume());
        return overtaken || (mayBeStale && alerts.containsKey(Alert.Kind.SOURCE_UNREACHABLE)) ? lookOnce(false) : look;
    }

    /**
     * For a look at the store's copy of a checkpoint that a sink keeps. The pipeline may have run without that store, so a
     * loss stands only if any later checkpoint has it too. One that cannot be told becomes {@code STATE_UNREACHABLE}.
     */
    Look allowForOutdatedCopy(Look look) {
        return look.report().alerts.containsKey(Alert.Kind.LOG_LOST) ? lookOnce(true) : look;
    }

    private Look lookOnce(boolean mayBeOutdated) {
        PipelineState state = checkpoint.get();
        SourceReport report = new SourceReport();
        if (state.isReleased()) {
            return settled(state, report, new Backlog.None());
        }
        try {
            if (connect(state)) {
                state = checkpoint.get(); // connecting takes a while, which must not count as lag
            }
            return ask(requireNonNull(session), state, mayBeOutdated, report);
        } catch (LogLostException lost) {
            if (mayBeOutdated && !lost.isTotal()) {
                report.retentionLeft = null;
                report.alerts.put(Alert.Kind.STATE_UNREACHABLE, StoredCopy.mayBeLost(lost));
                return settled(state, report, new Backlog.Unknown(null, "the checkpoint that counts was not read"));
            } else if (!connector.get().isEphemeral()) {
                report.alerts.put(Alert.Kind.LOG_LOST, lost(lost, state));
            }
            return settled(state, report, new Backlog.Unknown(null, "the log does not reach back to the checkpoint"));
        } catch (SQLException | IOException | RuntimeException e) {
            close();
            report.alerts.put(Alert.Kind.SOURCE_UNREACHABLE, unreachable(Failures.ofSource(e)));
            return settled(state, report, new Backlog.Unknown(null, "the source gives no status"));
        }
    }

    private Look ask(SourceSession source, PipelineState state, boolean mayBeOutdated, SourceReport report)
            throws SQLException, IOException {
        if (state.source() != null && !state.source().equals(source.identity())) {
            throw new TailraceException("Pipeline " + state.pipelineName() + " reads " + state.source()
                    + ", but the URL leads to " + source.identity() + ".\nFix: check the source's URL and the name.");
        }
        ResumePoint point = state.resume() != null ? state.resume() : source.heldPoint();
        if (point == null) {
            return settled(state, report, new Backlog.Unknown(null, "the pipeline has no place in the log yet"));
        }
        ResumePoint from = mayBeOutdated ? source.furthestKnown(point) : point;
        Instant asked = Instant.now();
        source.report(from, report);
        if (!from.equals(point)) {
            report.warnings.add(StoredCopy.OVERTAKEN);
        }
        // Taken from before the question, so a slow answer makes the lag seem longer and never shorter.
        skew = report.now == null ? Duration.ZERO : Duration.between(asked, report.now);
        return new Look(state, from, null, report, growth.bytesPerHour(report, System.nanoTime()), skew);
    }

    private Look settled(PipelineState state, SourceReport report, Backlog backlog) {
        return new Look(state, null, backlog, report, null, skew);
    }

    /** A source that knows a cheaper way than a resnapshot says so on a line that begins with "If". */
    private static Finding lost(LogLostException lost, PipelineState state) {
        String fix = !state.placedTables().isEmpty() && state.mayStartOver()
                ? "a resnapshot of all tables is already asked for. Start the pipeline if it is stopped."
                : lost.getMessage()
                        .lines()
                        .filter(line -> line.startsWith("If "))
                        .findFirst()
                        .map(cheaper -> cheaper + " Otherwise " + Advice.RESNAPSHOT_ALL)
                        .orElse(Advice.RESNAPSHOT_ALL);
        return Finding.of(Failures.headline(lost), fix);
    }

    private static Finding unreachable(TailraceException failure) {
        String fix = failure.getMessage()
                .lines()
                .filter(line -> line.startsWith("Fix: "))
                .map(line -> line.substring("Fix: ".length()))
                .findFirst()
                .orElse("check that the source is up and can be reached, and run `cdc check`.");
        return Finding.of(Failures.headline(failure), fix);
    }

    /** Returns whether it had to. A session knows the tables that it was opened for. */
    private boolean connect(PipelineState state) throws SQLException {
        PipelineState known = connectedFor;
        if (session != null
                && known != null
                && (known.pipelineId().equals(state.pipelineId()) || !state.isBorn())
                && known.tables().equals(state.tables())) {
            return false;
        }
        close();
        SourceSession opened = connector.get().connect(state);
        session = opened;
        connectedFor = state;
        growth = new Growth();
        if (aborted) {
            opened.abort();
        }
        return true;
    }

    /** Reads a bounded part of the log after the point of the latest look. */
    Backlog backlog(Look look) {
        SourceSession source = session;
        ResumePoint point = look.point();
        if (source == null || point == null) {
            return requireNonNull(look.settled());
        }
        Map<TableId, TableState> followed = new HashMap<>(look.state().tableStates());
        followed.values().removeIf(table -> table.snapshot() == TableState.Snapshotted.DETACHED);
        if (followed.isEmpty()) {
            return new Backlog.None();
        }
        try (Spool spool = new Spool(space)) {
            source.useSpool(spool);
            return source.backlog(point, followed, READ_LIMIT);
        } catch (SQLException | IOException | RuntimeException e) {
            close();
            String said = Failures.headline(Failures.ofSource(e));
            return new Backlog.Unknown(null, "reading the log failed (" + said + ")");
        }
    }

    /** From any thread. */
    void abort() {
        aborted = true;
        SourceSession open = session;
        if (open != null) {
            open.abort();
        }
    }

    @Override
    public void close() {
        Failures.closeQuietly(session);
        session = null;
    }
}
