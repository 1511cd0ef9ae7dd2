package dev.tailrace.sqlserver.internal.snapshot;

import static java.util.stream.Collectors.toMap;

import dev.tailrace.RetryableException;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.source.Pause;
import dev.tailrace.sqlserver.internal.capture.Commit;
import dev.tailrace.sqlserver.internal.capture.Lsn;
import dev.tailrace.sqlserver.internal.capture.ServerTime;
import dev.tailrace.sqlserver.internal.catalog.Instance;
import dev.tailrace.sqlserver.internal.catalog.Table;
import dev.tailrace.sqlserver.internal.connection.Connections;
import dev.tailrace.sqlserver.internal.connection.ServerErrors;
import dev.tailrace.sqlserver.internal.log.LogContext;
import dev.tailrace.sqlserver.internal.sql.ChangeSql;
import dev.tailrace.sqlserver.internal.sql.ServerSql;
import dev.tailrace.sqlserver.internal.sql.TableSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Opens a view and finds its exact place in the log, for tables with no key, where a change that is applied twice
 * would corrupt rows.
 *
 * <p>The capture job lags, so the commits around the view are known only later, with their times. One that ended after
 * the view opened is not in it. One that ended before is, if no writer was still under way then. If any commit on these
 * tables is in doubt, the view is opened anew.
 */
final class ViewFinder {
    private static final int MOST_TRIES = 12;
    private static final int TRIES_BEFORE_LOCK = 2;
    private static final int LOOKS_FOR_PAUSE = 20;
    private static final long LOOK_MILLIS = 5;

    /** A commit's time tells nothing from one to the other, inclusive. */
    record Doubt(LocalDateTime from, LocalDateTime to) {}

    /** {@code time} is null if the server has none. */
    record Write(TableId table, Lsn lsn, @Nullable LocalDateTime time) {}

    private final LogContext context;
    private final Connections connections;
    private final Connection view;
    private final List<Table> tables;
    private final @Nullable Duration lockTimeout;

    /** {@code lockTimeout} is null if writers must not be held up. */
    ViewFinder(
            LogContext context,
            Connections connections,
            Connection view,
            List<Table> tables,
            @Nullable Duration lockTimeout) {
        this.context = context;
        this.connections = connections;
        this.view = view;
        this.tables = tables;
        this.lockTimeout = lockTimeout;
    }

    /** The view then shows the tables' commits up to the LSN that it returns, and no others. */
    Lsn open() throws SQLException {
        Set<TableId> busy = new TreeSet<>();
        for (int tries = 1; tries <= MOST_TRIES; tries++) {
            Doubt doubt;
            Connection locker = connections.open();
            try {
                doubt = (lockTimeout != null && tries > TRIES_BEFORE_LOCK)
                        ? underLock(locker, lockTimeout)
                        : inPause(locker);
            } finally {
                connections.release(locker);
            }

            Lsn shown = Commit.newestLsn(view);
            List<Write> writes = writes(shown, context.job().fence().await());
            Optional<Lsn> place = place(
                    shown, writes, doubt, ServerTime.now(context.control()).local());
            if (place.isPresent()) {
                return place.get();
            }
            writes.forEach(write -> busy.add(write.table()));
            view.rollback();
        }
        throw new TailraceException(
                "No snapshot of " + busy + " can be placed exactly in the log, because writes never pause."
                        + " With no key, a change that is applied twice would corrupt rows."
                        + "\nFix: add a primary key, or allow a brief lock with --snapshot-lock (snapshotLock(...) in the API).");
    }

    /** Empty if a write is in doubt. The view shows all up to {@code shown}, and the writes are those after it. */
    static Optional<Lsn> place(Lsn shown, List<Write> writes, Doubt doubt, LocalDateTime now) {
        Lsn place = shown;
        boolean past = false;
        for (Write write :
                writes.stream().sorted(Comparator.comparing(Write::lsn)).toList()) {
            LocalDateTime time = write.time();
            if (time == null
                    || time.isAfter(now.plus(ServerTime.BLUR))
                    || now.isBefore(doubt.to().minus(ServerTime.BLUR))) {
                return Optional.empty(); // the clock was put back
            } else if (time.isAfter(doubt.to())) {
                past = true;
            } else if (time.isBefore(doubt.from()) && !past) {
                place = write.lsn();
            } else {
                return Optional.empty();
            }
        }
        return Optional.of(place);
    }

    /** A lock that is asked for with no wait never queues, and this one ends with its statement. */
    private Doubt inPause(Connection locker) throws SQLException {
        Sql.execute(locker, ServerSql.lockTimeout(0));
        LocalDateTime from = LocalDateTime.MIN;
        for (int looks = 0; looks < LOOKS_FOR_PAUSE; looks++) {
            LocalDateTime before = ServerTime.now(locker).local();
            if (tryLock(locker)) {
                from = before.minus(ServerTime.BLUR);
                break;
            }
            Pause.millis(LOOK_MILLIS);
        }
        return new Doubt(from, begin().plus(ServerTime.BLUR));
    }

    /** The lock is held for long enough on both sides that no commit's time can be mistaken. */
    private Doubt underLock(Connection locker, Duration timeout) throws SQLException {
        Sql.execute(locker, ServerSql.lockTimeout(timeout.toMillis()));
        locker.setNetworkTimeout(Runnable::run, locker.getNetworkTimeout() + (int) timeout.toMillis());
        locker.setAutoCommit(false);
        if (!tryLock(locker)) {
            throw new RetryableException("An open transaction kept "
                    + tables.stream().map(Table::id).toList() + " from being locked for a snapshot.");
        }
        Pause.millis(ServerTime.BLUR.toMillis());
        LocalDateTime opened = begin();
        Pause.millis(ServerTime.BLUR.toMillis());
        locker.rollback();
        return new Doubt(opened, opened);
    }

    private boolean tryLock(Connection locker) throws SQLException {
        try {
            for (Table table : tables) {
                Sql.list(
                        locker,
                        TableSql.shareLock(
                                table.id(), table.schema().columns().get(0).name()),
                        row -> true);
            }
            return true;
        } catch (SQLException e) {
            if (ServerErrors.isLockTimeout(e)) {
                return false;
            }
            throw e;
        }
    }

    /** Returns a time at which the view was open. */
    private LocalDateTime begin() throws SQLException {
        Commit.newest(view);
        return ServerTime.now(view).local();
    }

    private List<Write> writes(Lsn after, Lsn upTo) throws SQLException {
        Map<Integer, TableId> names = tables.stream().collect(toMap(Table::objectId, Table::id));
        List<Write> writes = new ArrayList<>();
        for (Instance instance : context.catalog().instances()) {
            TableId table = names.get(instance.tableId());
            if (table != null) {
                writes.addAll(Sql.list(
                        context.control(),
                        ChangeSql.commitsOf(instance.name()),
                        row -> new Write(table, Lsn.of(row.getBytes(1)), row.getObject(2, LocalDateTime.class)),
                        after.bytes(),
                        upTo.bytes()));
            }
        }
        return writes;
    }
}
