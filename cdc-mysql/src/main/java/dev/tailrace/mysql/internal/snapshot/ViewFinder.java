package dev.tailrace.mysql.internal.snapshot;

import static java.util.stream.Collectors.joining;

import dev.tailrace.RetryableException;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.mysql.internal.binlog.Coordinates;
import dev.tailrace.mysql.internal.catalog.Catalog;
import dev.tailrace.mysql.internal.log.LogContext;
import dev.tailrace.mysql.internal.log.LogStatus;
import dev.tailrace.mysql.internal.log.Lookout;
import dev.tailrace.mysql.internal.sql.Names;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Opens a consistent view and finds its place in the log, with no lock.
 *
 * <p>MariaDB names the place. On MySQL the view lies between a head that was settled before it and the head after it.
 * That stretch is read: if applying it again over the view could do harm, the view is opened anew.
 */
final class ViewFinder {
    private static final long TRYING_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final int LEAST_TRIES = 20;
    private static final int TRIES_BEFORE_LOCK = 3;
    private static final int LOCK_WAIT_TIMEOUT = 1205;
    private static final Set<Integer> DENIED = Set.of(1044, 1142);

    private final LogContext context;
    private final Connection view;
    private final Lookout lookout;
    private final @Nullable Duration lockTimeout;

    ViewFinder(LogContext context, Connection view, Lookout lookout, @Nullable Duration lockTimeout) {
        this.context = context;
        this.view = view;
        this.lookout = lookout;
        this.lockTimeout = lockTimeout;
    }

    /** Returns a place at or after {@code earliest}, or null if the tables' definitions changed since then. */
    @Nullable
    Coordinates open(Coordinates earliest) throws SQLException, IOException {
        long deadline = System.nanoTime() + TRYING_NANOS;
        Set<TableId> busy = new TreeSet<>();
        for (int tries = 1; ; tries++) {
            Span span = context.server().mariaDb()
                    ? namedByServer()
                    : lockTimeout != null && tries > TRIES_BEFORE_LOCK
                            ? underLock(busy, lockTimeout)
                            : between(context.settledHead());
            lookout.readTo(span.to());
            if (!lookout.reshaped().isEmpty()) {
                return null;
            }
            List<TableId> harmed = lookout.unrepeatableFrom(span.from());
            if (harmed.isEmpty() && !span.from().isBefore(earliest)) {
                return span.from();
            }
            busy.addAll(harmed);
            if (tries >= LEAST_TRIES && System.nanoTime() - deadline > 0) {
                throw tooBusy(busy);
            }
        }
    }

    /** The view shows all below {@code from}, and nothing from {@code to} on. */
    private record Span(Coordinates from, Coordinates to) {}

    private Span between(Coordinates settled) throws SQLException {
        begin();
        return new Span(settled, context.status().head());
    }

    private Span namedByServer() throws SQLException {
        begin();
        // The server answers from one buffer for all sessions, so another's SHOW STATUS can spoil a reading.
        LogStatus status = new LogStatus(view, context.server());
        Coordinates exact = status.viewed();
        for (Coordinates again = status.viewed(); !again.equals(exact); again = status.viewed()) {
            exact = again;
        }
        return new Span(exact, exact);
    }

    private Span underLock(Set<TableId> tables, Duration timeout) throws SQLException, IOException {
        Connection locker = context.connections().open();
        try {
            Sql.execute(locker, "SET SESSION lock_wait_timeout = " + timeout.toSeconds());
            Sql.execute(
                    locker,
                    tables.stream()
                            .map(table -> Names.quote(table) + " READ")
                            .collect(joining(", ", "LOCK TABLES ", "")));
            return between(context.settledHead(timeout));
        } catch (SQLException e) {
            if (e.getErrorCode() == LOCK_WAIT_TIMEOUT) {
                throw new RetryableException(
                        "An open transaction kept " + tables + " from being locked for a snapshot.", e);
            } else if (DENIED.contains(e.getErrorCode())) {
                throw new TailraceException(
                        "This user may not lock " + tables + " for a snapshot.\nFix: GRANT LOCK TABLES ON "
                                + Names.quote(tables.iterator().next().schema()) + ".* TO "
                                + Catalog.account(context.connections().control()) + ";",
                        e);
            }
            throw e;
        } finally {
            context.connections().release(locker);
        }
    }

    private void begin() throws SQLException {
        Sql.execute(view, "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY");
    }

    private static TailraceException tooBusy(Set<TableId> tables) {
        if (tables.isEmpty()) {
            return new RetryableException("The source's snapshots stay behind its binary log.");
        }
        return new TailraceException(
                "No snapshot of " + tables + " can be placed exactly in the binary log, because writes never pause."
                        + " With no key, or with partial row images, a change that is applied twice would corrupt rows."
                        + "\nFix: add a primary key and keep binlog_row_image at FULL, or allow a brief lock with --snapshot-lock"
                        + " (snapshotLock(...) in the API).");
    }
}
