package dev.tailrace.internal.pipeline;

import dev.tailrace.SnapshotMode;
import dev.tailrace.TableId;
import dev.tailrace.internal.change.LogOnly;
import dev.tailrace.internal.checkpoint.Request;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.checkpoint.TableState.Snapshotted;
import dev.tailrace.internal.snapshot.ChunkCopier;
import dev.tailrace.internal.snapshot.Scan;
import dev.tailrace.internal.snapshot.Scans;
import dev.tailrace.internal.snapshot.Throttle;
import dev.tailrace.internal.source.ChunkedTable;
import dev.tailrace.internal.source.Inspection;
import dev.tailrace.internal.source.Snapshot;
import dev.tailrace.internal.source.SourceSession;
import dev.tailrace.internal.source.SourceTable;
import dev.tailrace.internal.source.UnseenStep;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides which tables need reading and how, and starts that. The reading thread drives it. */
final class Snapshots implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Snapshots.class);

    private final Settings settings;
    private final SourceSession session;
    private final Inspection inspection;
    private final Batcher batcher;
    private final Runnable placed;

    private final Scans scans;

    private final ChunkCopier chunks;
    private final WholeTables wholeTables;
    private final boolean keptBySink;

    Snapshots(Link link, Inbox inbox) {
        this.settings = link.settings();
        this.session = link.session();
        this.inspection = link.inspection();
        this.batcher = link.batcher();
        this.placed = link::placed;

        this.scans = batcher.scans();
        Throttle throttle = new Throttle(settings.snapshots().rowsPerSecond(), System::nanoTime);
        this.wholeTables = new WholeTables(link, inbox, throttle);
        this.chunks = new ChunkCopier(
                settings.name(),
                settings.snapshots(),
                2 * settings.snapshotBytes(),
                session,
                scans,
                throttle,
                new ChunkOutlet(batcher));
        this.keptBySink = link.initial().keptBySink();
    }

    ChunkCopier chunks() {
        return chunks;
    }

    /** The tables that need a view: new ones, stale ones, and unfinished ones that this connection has not looked at. */
    List<TableId> due() {
        return inspection.tableIds().stream().filter(this::isDue).toList();
    }

    private boolean isDue(TableId id) {
        TableState table = batcher.tables().get(id);
        Scan scan = scans.of(id);
        if (table != null && table.snapshot() == Snapshotted.PENDING) {
            return !wholeTables.isPostponed(id) && (scan == null || !scan.isPlanned());
        }
        return table == null || table.snapshot() == Snapshotted.DETACHED;
    }

    /** Carries out what was asked through the mailbox, and cuts a batch whose checkpoint shows it. */
    void carryOut(List<Request> requests) {
        for (Request request : requests) {
            if (request.kind() == Request.Kind.RESNAPSHOT) {
                request.tables().stream()
                        .filter(Set.copyOf(inspection.tableIds())::contains)
                        .forEach(this::request);
            } else {
                pause(request.kind() == Request.Kind.PAUSE_SNAPSHOTS);
            }
        }
        batcher.cut(false);
    }

    private void request(TableId table) {
        wholeTables.lookAgain(table);
        batcher.request(table);
        batcher.markStale(table, "a resnapshot was asked for");
    }

    private void pause(boolean paused) {
        if (paused != scans.isPaused()) {
            LOG.info("Snapshots of pipeline {} {}.", settings.name(), paused ? "are paused" : "go on");
            scans.pause(paused);
            chunks.close();
        }
        if (!paused) {
            wholeTables.resume();
        }
    }

    /** The log must have been delivered up to the view's position. */
    void start(Snapshot view, List<TableId> tables) throws SQLException {
        SnapshotCopier copier = new SnapshotCopier(batcher, view.position());
        List<SourceTable> whole = new ArrayList<>();
        for (TableId id : beginUnread(view, tables)) {
            if (LogOnly.is(id)) { // there is nothing to read, and a sweep would take the sink's rows
                scans.remove(id);
                copier.announce(inspection.table(id));
                continue;
            }
            SourceTable table = view.table(id);
            TableState known = batcher.tables().get(id);
            List<UnseenStep> replaced = known == null ? List.of() : view.replacedSince(known);
            if (known != null) {
                batcher.screen().requireStillMasked(known.schema(), table.schema());
                SchemaRules.check(
                        settings.schemaPolicy(),
                        known.schema(),
                        table.schema(),
                        batcher.isRequested(id) ? List.of() : replaced);
            }
            if (known != null && !isToBeRead(id, true)) {
                copier.announce(table);
                continue;
            }
            ChunkedTable chunked =
                    view.chunked(id, settings.snapshots().connections()).orElse(null);
            Scan scan = scans.of(id);
            boolean same = known != null && known.schema().equals(table.schema()) && replaced.isEmpty();
            if (chunked == null) {
                whole.add(table);
            } else if (same && scan != null && scan.canGoOnWith(chunked)) {
                // The notes stay as they were, so that the next watch finds what happened in between.
                LOG.debug("The snapshot of {} goes on after {} rows.", id, scan.rows());
                scans.plan(scan, chunked);
            } else {
                copier.begin(table, chunked);
            }
        }
        wholeTables.copy(view, copier, whole);
        if (scans.isPaused() && !scans.isEmpty()) {
            LOG.warn(
                    "Snapshots of pipeline {} are paused until `cdc resume` (resumeSnapshots in the API).",
                    settings.name());
        }
    }

    /** Begins the new tables that are not to be read, and returns the others. */
    private List<TableId> beginUnread(Snapshot view, List<TableId> tables) {
        List<SourceTable> unread = new ArrayList<>();
        List<TableId> others = new ArrayList<>();
        for (TableId id : tables) {
            if (LogOnly.is(id) || batcher.tables().containsKey(id) || isToBeRead(id, false)) {
                others.add(id);
            } else {
                unread.add(view.table(id));
            }
        }
        scans.doneSkipping();
        if (unread.isEmpty()) {
            placed.run();
        } else {
            UntoldTables.begin(batcher, view.position(), unread, placed);
        }
        return others;
    }

    private boolean isToBeRead(TableId id, boolean known) {
        if (settings.snapshots().mode() != SnapshotMode.NEVER || scans.of(id) != null) {
            return true;
        } else if (!known) {
            // The log lacks the first rows of a table that was created under a pattern.
            return !scans.isSkipping() && !inspection.selection().namesExactly(id);
        } else if (!keptBySink) {
            LOG.warn(
                    "{} is not read again, since snapshots are off. Run `cdc resnapshot` if the sink needs its rows.",
                    id);
        }
        return keptBySink;
    }

    @Override
    public void close() {
        chunks.close();
    }
}
