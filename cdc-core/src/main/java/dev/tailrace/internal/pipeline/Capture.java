package dev.tailrace.internal.pipeline;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.RetryableException;
import dev.tailrace.SchemaPolicy;
import dev.tailrace.SnapshotMode;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.Request;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.checkpoint.TableState.Snapshotted;
import dev.tailrace.internal.filter.Screen;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.snapshot.ChunkCopier;
import dev.tailrace.internal.snapshot.Scans;
import dev.tailrace.internal.source.Inspection;
import dev.tailrace.internal.source.LogLostException;
import dev.tailrace.internal.source.LogReader;
import dev.tailrace.internal.source.Snapshot;
import dev.tailrace.internal.source.SourceSession;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The reading thread's work. It follows the log, with the chunks of snapshots between its transactions. Whenever tables
 * come to need a snapshot it opens a view, delivers the log up to the view's position, and begins them there.
 */
final class Capture implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(Capture.class);
    private static final long KEEP_ALIVE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long OBSTACLE_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final int IDLE_WAIT_MILLIS = 100;
    private static final int READS_PER_CLOCK_CHECK = 256;

    private final Link link;
    private final Settings settings;
    private final SourceSession session;
    private final Handoff handoff;
    private final Batcher batcher;
    private final Attachment attachment;
    private final Watch watch;
    private final Inbox inbox;
    private final Snapshots snapshots;
    private @Nullable LogReader log;
    private @Nullable Position catchUpAt;
    private SourceSession.@Nullable Obstacle obstacle;
    private long obstacleAskedNanos;
    private long keptAliveNanos;
    private boolean finished;

    Capture(
            Settings settings,
            SourceSession session,
            Inspection inspection,
            Handoff handoff,
            Ledger ledger,
            Steering steering) {
        PipelineState initial = ledger.saved();
        Scans scans = new Scans(initial.snapshots(), session::keyOf, settings.snapshotBytes());
        this.settings = settings;
        this.session = session;
        this.handoff = handoff;
        this.batcher = new Batcher(
                settings,
                initial,
                scans,
                new Screen(inspection.selection().rules(), initial.pipelineId()),
                handoff,
                this::keepAlive);
        this.link = new Link(settings, session, inspection, initial, batcher, handoff, ledger, steering);
        this.attachment = new Attachment(link);
        this.watch = new Watch(link);
        this.inbox = new Inbox(settings.name(), steering, ledger);
        this.snapshots = new Snapshots(link, inbox);
    }

    @Override
    public void run() {
        try (session;
                inbox;
                snapshots) {
            captureUntilFailure().ifPresent(handoff::fail);
        } catch (Handoff.Closed closed) {
            LOG.debug("Pipeline {} stopped reading.", settings.name());
        }
    }

    /** Empty once a pipeline that only takes a snapshot has finished it. */
    private Optional<TailraceException> captureUntilFailure() {
        try {
            try {
                attachment.attach();
                capture();
            } catch (LogLostException lost) {
                snapshots.close();
                attachment.startOver(lost);
                capture();
            }
            return Optional.empty();
        } catch (Handoff.Closed closed) {
            throw closed;
        } catch (InterruptedException e) {
            return Optional.of(new RetryableException("The reading thread was interrupted.", e));
        } catch (Exception | Error e) {
            TailraceException failure = Failures.ofSource(e);
            if (!(failure instanceof RetryableException) && e instanceof Exception) {
                batcher.cutIfAny(); // what came before a stop is still delivered
            }
            boolean lostAgain =
                    failure instanceof LogLostException && batcher.isAttached() && attachment.recoversAlone();
            return Optional.of(lostAgain ? new RetryableException(failure.getMessage(), failure) : failure);
        }
    }

    private void capture() throws SQLException, IOException, InterruptedException {
        Position head = session.head();
        catchUpAfter(head);
        settleGoneTables(head);
        watch.look(false);
        obstacle = null;
        while (!finished) {
            List<TableId> due = snapshots.due();
            if (!due.isEmpty() && obstacle == null) {
                obstacle = session.snapshotObstacle();
            }
            if (due.isEmpty() || !requireNonNull(obstacle).hasPassed()) {
                follow(null);
            } else {
                obstacle = null;
                snapshot(due);
            }
        }
    }

    private void catchUpAfter(Position head) {
        if (catchUpAt == null) {
            link.steering().expectCatchUp();
        }
        catchUpAt = head;
    }

    /** Delivers the last changes of tables that were dropped or renamed, and then applies the policy. */
    private void settleGoneTables(Position head) throws SQLException, IOException, InterruptedException {
        List<TableId> gone = link.goneTables();
        if (gone.isEmpty()) {
            return;
        }
        followUpTo(head);
        SnapshotCopier copier = new SnapshotCopier(batcher, head);
        for (TableId id : gone) {
            TableState table = requireNonNull(batcher.tables().get(id));
            if (!session.hasShownGone(table)) {
                throw SchemaStop.gone(
                        table.schema(), "was dropped or renamed, or this user may no longer see it", false);
            } else if (!link.selectionStands() || settings.schemaPolicy() != SchemaPolicy.EVOLVE) {
                throw SchemaStop.gone(table.schema(), "was dropped or renamed", link.selectionStands());
            }
            copier.drop(table.schema());
        }
        batcher.cutIfAny();
    }

    private void followUpTo(Position position) throws SQLException, IOException, InterruptedException {
        if (batcher.pinResumePoint().position().compareTo(position) < 0) {
            follow(position);
            batcher.cutIfAny();
        }
    }

    private void snapshot(List<TableId> tables) throws SQLException, IOException, InterruptedException {
        snapshots.close();
        batcher.cutIfAny();
        try (Snapshot view = session.openSnapshot(tables)) {
            followUpTo(view.position());
            if (tables.stream().map(batcher.scans()::of).anyMatch(scan -> scan != null && scan.isResumable())) {
                watch.look(false); // or a scan could end before the next look finds its first rows out of date
            }
            try {
                snapshots.start(view, tables);
            } catch (RetryableException | SQLException e) {
                batcher.cutIfAny(); // so that the tables before this one are not read again
                throw e;
            }
        }
        batcher.cutIfAny();
    }

    /** Follows the log up to the limit or, without one, until a view can be opened for tables that need one. */
    private void follow(@Nullable Position limit) throws SQLException, IOException, InterruptedException {
        ResumePoint from = batcher.pinResumePoint();
        TransactionAssembler assembler =
                new TransactionAssembler(batcher, settings, link.selectionStands(), from.position(), limit);
        Map<TableId, TableState> followed = new HashMap<>(batcher.tables());
        followed.values().removeIf(table -> table.snapshot() == Snapshotted.DETACHED);
        LogReader reader = session.openLog(from, followed);
        log = reader;
        batcher.resumeFrom(reader::resumePoint);
        try {
            pump(reader, assembler, limit == null);
        } catch (TailraceException stop) {
            if (!(stop instanceof RetryableException)) {
                assembler.release();
            }
            throw stop;
        } finally {
            batcher.pinResumePoint();
            Failures.closeQuietly(this::keepAlive);
            log = null;
            reader.close();
        }
    }

    private void pump(LogReader reader, TransactionAssembler assembler, boolean openEnded)
            throws SQLException, IOException, InterruptedException {
        ChunkCopier chunks = snapshots.chunks();
        boolean drained = false;
        for (int reads = 1; !assembler.isAtLimit(); reads++) {
            handoff.throwIfClosed();
            boolean between = assembler.isBetweenTransactions();
            if (between || drained || reads % READS_PER_CLOCK_CHECK == 0) {
                long now = System.nanoTime();
                if (now - keptAliveNanos >= KEEP_ALIVE_NANOS) {
                    keepAlive();
                }
                if (between && openEnded) {
                    if (mayOpenView(now)) {
                        return;
                    }
                    chunks.takeTurn(assembler.reached(), drained, now);
                    catchUpIfThere(assembler.reached());
                    if (finished) {
                        return;
                    }
                }
                if (between) {
                    batcher.cutIfDue(drained && !chunks.isReading(), assembler.reached(), now);
                }
            }
            drained = !reader.read(assembler, !between ? IDLE_WAIT_MILLIS : waitBetweenTransactions(drained));
        }
    }

    private int waitBetweenTransactions(boolean drained) {
        if (snapshots.chunks().isReading()) {
            return snapshots.chunks().waitsForLog() ? 1 : 0; // its own turn waits for rows
        }
        return batcher.isEmpty() && (drained || batcher.scans().isEmpty()) ? IDLE_WAIT_MILLIS : drained ? 1 : 0;
    }

    /** Takes requests and watches the catalog. While something is in the way of a view, the log flows on. */
    private boolean mayOpenView(long nowNanos) throws SQLException {
        List<Request> requests = inbox.fresh();
        if (!requests.isEmpty()) {
            if (link.steering().isAwaited(requests)) {
                catchUpAfter(session.head());
            }
            snapshots.carryOut(requests);
            inbox.applied(requests, batcher.batches());
            link.steering().carriedOut(requests);
        }
        watch.lookIfDue(nowNanos);
        if ((batcher.scans().takeLookIsDue() || !requests.isEmpty())
                && obstacle == null
                && !snapshots.due().isEmpty()) {
            obstacle = session.snapshotObstacle();
        } else if (obstacle == null || nowNanos - obstacleAskedNanos < OBSTACLE_POLL_NANOS) {
            return false;
        }
        obstacleAskedNanos = nowNanos;
        return obstacle.hasPassed();
    }

    private void catchUpIfThere(Position reached) {
        if (catchUpAt == null || obstacle != null || !batcher.scans().isEmpty() || reached.compareTo(catchUpAt) < 0) {
            return;
        }
        catchUpAt = null;
        if (settings.snapshots().mode() == SnapshotMode.ONLY) {
            batcher.cutIfAny();
            attachment.detachAll();
            finished = true;
        }
        batcher.cut(true);
    }

    private void keepAlive() {
        keptAliveNanos = System.nanoTime();
        if (log != null) {
            try {
                log.keepAlive(link.ledger().saved().resume());
            } catch (SQLException | IOException e) {
                throw new RetryableException("The connection to the source's log failed: " + e.getMessage(), e);
            }
        }
    }
}
