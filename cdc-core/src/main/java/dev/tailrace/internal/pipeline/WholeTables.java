package dev.tailrace.internal.pipeline;

import dev.tailrace.Operation;
import dev.tailrace.TableId;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.change.CapturedRow;
import dev.tailrace.internal.checkpoint.CaptureMark;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.snapshot.Scan;
import dev.tailrace.internal.snapshot.Scans;
import dev.tailrace.internal.snapshot.Throttle;
import dev.tailrace.internal.source.Snapshot;
import dev.tailrace.internal.source.SourceTable;
import java.io.IOException;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the tables that cannot be read in chunks, each in one view.
 *
 * <p>Inserts commute with a view's rows, so the log takes turns with a long read. An update or a delete does not: it
 * must find its row among equal ones. After one, the table is read again while the log waits.
 */
final class WholeTables {
    private static final Logger LOG = LoggerFactory.getLogger(WholeTables.class);
    private static final int ROWS_PER_TURN = 1_000;
    private static final long TURN_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    /** A read that ends within this is not worth the risk of reading it twice. */
    private static final long LOG_WAITS_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** See {@link #firstTxSeq}. */
    private static final int TOKEN_SHIFT = 32;

    /** Unwinds the source's read. */
    private static final class GivenUp extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    private final Link link;
    private final Batcher batcher;
    private final Scans scans;
    private final Inbox inbox;
    private final Throttle throttle;

    /** The tables whose read a logged change has spoilt. */
    private final Set<TableId> busy = new HashSet<>();

    /** The tables that would be read but for the pause. */
    private final Set<TableId> postponed = new HashSet<>();

    WholeTables(Link link, Inbox inbox, Throttle throttle) {
        this.link = link;
        this.batcher = link.batcher();
        this.scans = batcher.scans();
        this.inbox = inbox;
        this.throttle = throttle;
    }

    boolean isPostponed(TableId table) {
        return postponed.contains(table);
    }

    void lookAgain(TableId table) {
        postponed.remove(table);
    }

    void resume() {
        postponed.clear();
    }

    /** Once the log has moved, the view is of no use for the remaining tables, and they stay due. */
    void copy(Snapshot view, SnapshotCopier copier, List<SourceTable> tables) throws SQLException {
        long start = System.nanoTime();
        for (int i = 0; i < tables.size(); i++) {
            List<SourceTable> rest = tables.subList(i, tables.size());
            if (scans.isPaused()) {
                rest.forEach(copier::postpone);
                rest.forEach(table -> postponed.add(table.schema().table()));
                return;
            }
            try (Reading reading = new Reading(view, copier, rest, start)) {
                if (!reading.run()) {
                    return;
                }
            }
        }
    }

    /**
     * A keyless row's identity is its order key. A try that the checkpoint does not cover may have used keys at this
     * position, and each connection's lie above those of all before, so that its sweep removes them.
     */
    private long firstTxSeq() {
        return (link.initial().fencingToken() - 1) << TOKEN_SHIFT;
    }

    /** The first of some tables. */
    private final class Reading implements Snapshot.Rows, AutoCloseable {
        private final Snapshot view;
        private final SnapshotCopier copier;
        private final SourceTable table;
        private final TableId id;
        private final List<SourceTable> later;
        private final boolean mayFlow;
        private final boolean swaps = CaptureMark.swapsTables(batcher.pinResumePoint());
        private final Scan scan;
        private SnapshotKeys keys;
        private @Nullable OpenLog log;
        private long logDueNanos;
        private int rowsLeftInTurn;

        Reading(Snapshot view, SnapshotCopier copier, List<SourceTable> tables, long viewOpenedNanos) {
            this.view = view;
            this.copier = copier;
            this.table = tables.get(0);
            this.id = table.schema().table();
            this.later = tables.subList(1, tables.size());
            this.mayFlow = view.letsLogFlow(id) && !busy.remove(id);
            this.scan = copier.beginWhole(table, view.letsLogFlow(id) ? firstTxSeq() : 0);
            this.keys = new SnapshotKeys(batcher, view.position());
            this.logDueNanos = viewOpenedNanos + LOG_WAITS_NANOS;
        }

        /** Returns whether the view can serve the next table. */
        boolean run() throws SQLException {
            LOG.info("Reading {}.", id);
            try {
                view.read(id, this);
            } catch (GivenUp e) {
                scans.startOver(id);
                announceLater();
                return false;
            }
            scans.remove(id);
            new ChunkOutlet(batcher).sweep(id, scan.begun(), view.drops(id) ? -1 : scan.rows());
            if (swaps) {
                batcher.cutIfAny(); // where DDL commits, that of the next table would commit part of this one
            }
            return log == null;
        }

        @Override
        public void add(ArrayRow row, int bytes) {
            link.handoff().throwIfClosed();
            if (rowsLeftInTurn-- == 0) {
                awaitTurn();
            }
            if (batcher.screen().admits(row)) {
                // The first read shares the beginning's key. So if an earlier try reached the sink under the same keys,
                // each of its reads is replaced or swept.
                boolean first = scan.rows() == 0 && log == null;
                long txSeq = first ? scan.begun().txSeq() : keys.next();
                scan.count();
                batcher.add(new CapturedRow(Operation.READ, keys.origin(), txSeq, null, row, null, false), bytes);
            }
        }

        private void awaitTurn() {
            do {
                link.handoff().throwIfClosed();
                link.pushDown().lookIfDue();
                if (!swaps && inbox.asksForPause()) {
                    throw new GivenUp();
                } else if (mayFlow && System.nanoTime() - logDueNanos >= 0) {
                    letLogFlow();
                }
                LockSupport.parkNanos(Math.min(throttle.nanosToWait(), TURN_NANOS));
            } while (throttle.nanosToWait() > 0);
            int rows = throttle.rowsPerTurn(ROWS_PER_TURN);
            throttle.charge(rows);
            rowsLeftInTurn = rows - 1;
        }

        private void letLogFlow() {
            try {
                if (log == null) {
                    announceLater();
                    log = new OpenLog(link, null);
                }
                takeTurn(log);
            } catch (SQLException | IOException e) {
                throw Failures.ofSource(e);
            }
        }

        private void takeTurn(OpenLog open) throws SQLException, IOException {
            long start = System.nanoTime();
            open.keepAliveIfDue(start);
            boolean came;
            do {
                came = open.read(0);
            } while (came && System.nanoTime() - start < TURN_NANOS);
            if (!scan.equals(scans.of(id))) {
                LOG.warn(
                        "{} has no key and changed while it was read. It is read again, and the log waits meanwhile.",
                        id);
                busy.add(id);
                throw new GivenUp();
            } else if (open.reached().compareTo(view.position()) > 0) {
                keys = new SnapshotKeys(batcher, open.reached());
            }
            logDueNanos = System.nanoTime() + TURN_NANOS;
            batcher.cutIfDue(false, open.reached(), System.nanoTime());
        }

        /** So that their changes are delivered from the view's position on. */
        private void announceLater() {
            if (log == null) {
                later.forEach(copier::postpone);
            }
        }

        @Override
        public void close() {
            if (log != null) {
                log.close();
            }
        }
    }
}
