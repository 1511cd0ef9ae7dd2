package dev.tailrace.internal.pipeline;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Position;
import dev.tailrace.RetryableException;
import dev.tailrace.SchemaPolicy;
import dev.tailrace.SnapshotMode;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.change.LogOnly;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.Request;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.filter.Screen;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.snapshot.ChunkCopier;
import dev.tailrace.internal.snapshot.Scans;
import dev.tailrace.internal.source.Inspection;
import dev.tailrace.internal.source.LogLostException;
import dev.tailrace.internal.source.Snapshot;
import dev.tailrace.internal.source.SourceSession;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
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

    private static final long OBSTACLE_POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final int IDLE_WAIT_MILLIS = 100;

    /** Waking is most of what an idle pipeline costs. A change ends the wait, but a request or a close waits it out. */
    private static final int QUIET_WAIT_MILLIS = 250;

    private final Link link;
    private final Settings settings;
    private final SourceSession session;
    private final Handoff handoff;
    private final Batcher batcher;
    private final Attachment attachment;
    private final Watch watch;
    private final Inbox inbox;
    private final Snapshots snapshots;

    private SourceSession.@Nullable AskedHead catchUpAt;
    private SourceSession.@Nullable Obstacle obstacle;
    private long obstacleAskedNanos;

    private boolean finished;

    Capture(
            Settings settings,
            SourceSession session,
            Inspection inspection,
            Handoff handoff,
            Ledger ledger,
            Steering steering,
            @Nullable PipelineState ahead) {
        PipelineState initial = ledger.saved();
        Scans scans = new Scans(initial.snapshots(), session::keyOf, settings.snapshotBytes());
        this.settings = settings;
        this.session = session;
        this.handoff = handoff;
        this.batcher = new Batcher(
                settings, initial, scans, new Screen(inspection.selection().rules(), initial.pipelineId()), handoff);
        this.link = new Link(
                settings,
                session,
                inspection,
                initial,
                batcher,
                handoff,
                ledger,
                steering,
                new PushDownWatch(session, inspection.selection().rules()));
        batcher.reportTo(steering.undelivered());
        batcher.whileBlocked(link.pushDown()::lookIfDue);
        this.attachment = new Attachment(link, ahead);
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
            attachment.keepFirstPlace();
            if (!(failure instanceof RetryableException) && e instanceof Exception) {
                batcher.cutIfAny(); // what came before a stop is still delivered
            }
            boolean lostAgain =
                    failure instanceof LogLostException && batcher.isAttached() && attachment.recoversAlone();
            return Optional.of(lostAgain ? new RetryableException(failure.getMessage(), failure) : failure);
        }
    }

    private void capture() throws SQLException, IOException, InterruptedException {
        SourceSession.AskedHead head = session.askHead();
        catchUpAfter(head);
        settleGoneTables(head);
        watch.look(false);
        obstacle = null;
        while (!finished) {
            takeRequests();
            List<TableId> due = snapshots.due();
            if (due.isEmpty()) {
                link.placed();
            } else if (obstacle == null) {
                obstacle = session.snapshotObstacle();
            }
            if (due.isEmpty() || !requireNonNull(obstacle).hasPassed()) {
                follow();
            } else {
                obstacle = null;
                snapshot(due);
            }
        }
    }

    private void catchUpAfter(SourceSession.AskedHead head) {
        if (catchUpAt == null) {
            link.steering().expectCatchUp();
        }
        catchUpAt = head;
    }

    /** Delivers the last changes of tables that were dropped or renamed, and then applies the policy. */
    private void settleGoneTables(SourceSession.AskedHead asked) throws SQLException, IOException {
        List<TableId> gone = link.goneTables();
        if (gone.isEmpty()) {
            return;
        }
        Position known = asked.poll();
        Position head = known != null ? known : session.head();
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

    private void followUpTo(Position position) throws SQLException, IOException {
        if (batcher.pinResumePoint().position().compareTo(position) >= 0) {
            return;
        }
        try (OpenLog log = new OpenLog(link, position)) {
            for (boolean drained = false; !log.isAtLimit(); drained = !log.read(waitMillis(drained))) {
                long now = System.nanoTime();
                log.keepAliveIfDue(now);
                batcher.cutIfDue(drained, log.reached(), now);
            }
        }
        batcher.cutIfAny();
    }

    private void snapshot(List<TableId> tables) throws SQLException, IOException {
        snapshots.close();
        batcher.cutIfAny();
        try (Snapshot view = session.openSnapshot(
                tables.stream().filter(table -> !LogOnly.is(table)).toList())) {
            if (!batcher.scans().isSkipping()) {
                link.placed();
            }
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

    /** Follows the log until a view can be opened for tables that need one. */
    private void follow() throws SQLException, IOException, InterruptedException {
        ChunkCopier chunks = snapshots.chunks();
        try (OpenLog log = new OpenLog(link, null)) {
            for (boolean drained = false; ; drained = !log.read(waitMillis(drained))) {
                long now = System.nanoTime();
                log.keepAliveIfDue(now);
                if (mayOpenView(now)) {
                    return;
                }
                chunks.takeTurn(log.reached(), drained, now);
                catchUpIfThere(log.reached());
                if (finished) {
                    return;
                }
                batcher.cutIfDue(drained && !chunks.isReading(), log.reached(), now);
            }
        }
    }

    private int waitMillis(boolean drained) {
        if (snapshots.chunks().isReading()) {
            return snapshots.chunks().waitsForLog() ? 1 : 0; // its own turn waits for rows
        } else if (drained
                && catchUpAt == null
                && obstacle == null
                && batcher.scans().isEmpty()
                && batcher.isQuiet()) {
            return QUIET_WAIT_MILLIS;
        }
        return batcher.isEmpty() && (drained || batcher.scans().isEmpty()) ? IDLE_WAIT_MILLIS : drained ? 1 : 0;
    }

    /** Takes requests and watches the catalog. While something is in the way of a view, the log flows on. */
    private boolean mayOpenView(long nowNanos) throws SQLException {
        boolean asked = takeRequests();
        watch.lookIfDue(nowNanos);
        if ((batcher.scans().takeLookIsDue() || asked)
                && obstacle == null
                && !snapshots.due().isEmpty()) {
            obstacle = session.snapshotObstacle();
        } else if (obstacle == null || nowNanos - obstacleAskedNanos < OBSTACLE_POLL_NANOS) {
            return false;
        }
        obstacleAskedNanos = nowNanos;
        return obstacle.hasPassed();
    }

    /** Returns whether there were any. */
    private boolean takeRequests() throws SQLException {
        List<Request> requests = inbox.fresh();
        if (link.steering().wantsReconnect()) {
            return false; // the next connection takes them, since it may have other tables
        }
        if (!requests.isEmpty()) {
            if (link.steering().isAwaited(requests)) {
                catchUpAfter(session.askHead());
            }
            snapshots.carryOut(requests);
            inbox.applied(requests, batcher.batches());
            link.steering().carriedOut(requests);
        }
        return !requests.isEmpty();
    }

    private void catchUpIfThere(Position reached) throws SQLException {
        Position head = catchUpAt == null ? null : catchUpAt.poll();
        if (head == null || obstacle != null || !batcher.scans().isEmpty() || reached.compareTo(head) < 0) {
            return;
        }
        catchUpAt = null;
        batcher.scans().doneSkipping();
        if (settings.snapshots().mode() == SnapshotMode.ONLY) {
            batcher.cutIfAny();
            attachment.detachAll();
            finished = true;
        }
        batcher.cut(true);
    }
}
