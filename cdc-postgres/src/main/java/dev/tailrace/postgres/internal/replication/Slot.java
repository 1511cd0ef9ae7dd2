package dev.tailrace.postgres.internal.replication;

import static java.util.Objects.requireNonNull;

import dev.tailrace.RetryableException;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.source.LogLostException;
import dev.tailrace.postgres.internal.connection.Connections;
import dev.tailrace.postgres.internal.connection.PgText;
import dev.tailrace.postgres.internal.connection.Server;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The replication slot that holds a pipeline's place in the log. */
public final class Slot {
    private static final Logger LOG = LoggerFactory.getLogger(Slot.class);
    private static final String EXPORTING = " LOGICAL pgoutput EXPORT_SNAPSHOT";
    private static final Duration RELEASE_WAIT = Duration.ofSeconds(10);
    private static final Duration DEBEZIUM_WAIT = Duration.ofSeconds(1);
    private static final Duration WRITERS_WAIT = Duration.ofMinutes(10);

    /**
     * A row of {@code pg_replication_slots}.
     *
     * @param usableHere whether it is a {@code pgoutput} slot of this database
     * @param invalidation why the server gave it up; null if it has not
     * @param synced whether it is a copy of the primary's, which cannot be read until the standby is promoted
     */
    public record Status(
            boolean usableHere,
            int activePid,
            long confirmed,
            @Nullable String invalidation,
            boolean failover,
            boolean synced) {}

    private final Connection control;
    private final Connections connections;
    private final Server server;
    private final String name;
    private final boolean own;

    public Slot(Connection control, Connections connections, Server server, String name, boolean own) {
        this.server = server;
        this.control = control;
        this.connections = connections;
        this.name = name;
        this.own = own;
    }

    public String name() {
        return name;
    }

    public boolean isOwn() {
        return own;
    }

    public Optional<Status> status() throws SQLException {
        return Sql.first(
                control,
                """
                SELECT plugin = 'pgoutput' AND database = current_database(), active_pid, confirmed_flush_lsn,
                       coalesce(to_jsonb(s) ->> 'invalidation_reason',
                                CASE WHEN to_jsonb(s) ->> 'conflicting' = 'true' AND pg_is_in_recovery() THEN 'conflict with recovery'
                                     WHEN wal_status = 'lost' THEN 'wal_removed' END),
                       to_jsonb(s) ->> 'failover' = 'true', to_jsonb(s) ->> 'synced' = 'true'
                FROM pg_replication_slots s WHERE slot_name = ?
                """,
                row -> new Status(
                        row.getBoolean(1),
                        row.getInt(2),
                        PgText.lsn(row.getString(3)),
                        row.getString(4),
                        row.getBoolean(5),
                        row.getBoolean(6)),
                name);
    }

    /** The server takes a moment to notice that the last reader is gone. */
    public void awaitInactive() throws SQLException {
        long deadline = System.nanoTime() + RELEASE_WAIT.toNanos();
        for (int pid = activePid(); pid != 0; pid = activePid()) {
            if (System.nanoTime() - deadline > 0) {
                throw new RetryableException("Slot " + name + " is in use by server process " + pid
                        + ".\nFix: stop the other instance of this pipeline"
                        + (own ? "" : ", or whatever else reads the slot")
                        + ". If there is none, run"
                        + " SELECT pg_terminate_backend(" + pid + ");");
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
        }
    }

    /** Whether Debezium has the slot, and is not just leaving. Any role may see the name that its sessions give. */
    public boolean isReadByDebezium() throws SQLException {
        long deadline = System.nanoTime() + DEBEZIUM_WAIT.toNanos();
        while (Sql.one(
                control,
                "SELECT count(*) > 0 FROM pg_replication_slots JOIN pg_stat_activity ON pid = active_pid"
                        + " WHERE slot_name = ? AND application_name LIKE 'Debezium%'",
                row -> row.getBoolean(1),
                name)) {
            if (System.nanoTime() - deadline > 0) {
                return true;
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
        }
        return false;
    }

    private int activePid() throws SQLException {
        return status().map(Status::activePid).orElse(0);
    }

    /** Throws {@link LogLostException} unless the slot can still give every change from the LSN on. */
    public void checkHolds(long lsn) throws SQLException {
        Status status = status().orElseThrow(
                        () -> LogLostException.total(
                                "Replication slot " + name
                                        + " is gone: it was dropped, or did not survive a failover. The log that it held is lost. A slot survives from PostgreSQL 17 on, once the standby has synced it (sync_replication_slots)."));
        if (status.invalidation() != null) {
            throw LogLostException.total(
                    "The server invalidated replication slot " + name + " (" + status.invalidation()
                            + "), so the log that it held is lost. " + prevention(status.invalidation()));
        } else if (Long.compareUnsigned(status.confirmed(), lsn) > 0) {
            throw new LogLostException("Replication slot " + name + " is at " + PgText.lsn(status.confirmed())
                    + ", past the checkpoint at " + PgText.lsn(lsn) + ". Something else read or recreated it, or the"
                    + " target or state was restored from a backup.");
        }
    }

    private static String prevention(String invalidation) {
        return switch (invalidation) {
            case "wal_removed" -> "See max_slot_wal_keep_size.";
            case "idle_timeout" -> "See idle_replication_slot_timeout.";
            case "wal_level_insufficient" -> "The primary needs wal_level = logical.";
            default -> "A standby needs hot_standby_feedback = on, and a physical slot in primary_slot_name.";
        };
    }

    /** Lets standbys copy our own slot, if it was made by an earlier release, before 17 or on a standby. */
    public void enableFailover(Connection replication) throws SQLException {
        if (canFailOver() && status().filter(found -> !found.failover()).isPresent()) {
            Sql.execute(replication, "ALTER_REPLICATION_SLOT " + name + " (FAILOVER)");
        }
    }

    private boolean canFailOver() {
        return own && server.majorVersion() >= 17 && !server.standby();
    }

    /** As {@link #checkHolds}, once the link has the slot. The next connect then reports the loss in full. */
    public void checkStillHolds(long lsn, AutoCloseable link) throws SQLException {
        try {
            checkHolds(lsn);
        } catch (LogLostException lost) {
            Failures.closeQuietly(link);
            throw new RetryableException(lost.getMessage(), lost);
        }
    }

    /** Makes sure that the slot holds the log from now on, and returns a view of the present. */
    public ExportedView createOrReuse(Connection replication) throws SQLException {
        Optional<Status> status = status();
        if (status.isPresent() && status.get().invalidation() == null) {
            enableFailover(replication);
            return export(replication, OwnNames.temporary() + " TEMPORARY" + EXPORTING);
        } else if (status.isPresent()) {
            drop();
        }
        return export(
                replication, name + (canFailOver() ? " LOGICAL pgoutput (SNAPSHOT 'export', FAILOVER)" : EXPORTING));
    }

    /** A view of the present that fits the log exactly, by way of a slot that lives only until it is imported. */
    public ExportedView exportView() throws SQLException {
        Connection replication = connections.replication();
        ExportedView view = export(replication, OwnNames.temporary() + " TEMPORARY" + EXPORTING);
        connections.finish(replication);
        return view;
    }

    /** Makes the slot for as long as the connection lasts, and returns where it starts. */
    public long createTemporary(Connection replication) throws SQLException {
        return PgText.lsn(create(replication, name + " TEMPORARY LOGICAL pgoutput NOEXPORT_SNAPSHOT")
                .lsn());
    }

    private ExportedView export(Connection replication, String definition) throws SQLException {
        Created created = create(replication, definition);
        Connection view = connections.ordinary();
        Sql.execute(view, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
        Sql.execute(view, "SET TRANSACTION SNAPSHOT " + PgText.literal(requireNonNull(created.snapshot())));
        return new ExportedView(view, PgText.lsn(created.lsn()));
    }

    private record Created(String lsn, @Nullable String snapshot) {}

    /** Waits for the transactions that are writing now. That blocks none of them, so it may take long. */
    private Created create(Connection replication, String definition) throws SQLException {
        List<String> writers = Sql.list(control, """
                SELECT 'process ' || pid FROM pg_stat_activity WHERE backend_xid IS NOT NULL AND xact_start < now() - interval '2s'
                UNION ALL SELECT 'prepared transaction ' || transaction FROM pg_prepared_xacts WHERE prepared < now() - interval '2s'
                """, row -> row.getString(1));
        if (!writers.isEmpty()) {
            LOG.warn("Taking a place in the log waits for open transactions to end: {}.", String.join(", ", writers));
        }
        Sql.execute(replication, "SET lock_timeout = " + WRITERS_WAIT.toMillis());
        replication.setNetworkTimeout(Runnable::run, (int) WRITERS_WAIT.toMillis() + connections.timeoutMillis());
        PrimaryNudge nudge = server.standby() ? PrimaryNudge.start(connections) : null;
        try {
            return Sql.one(
                    replication,
                    "CREATE_REPLICATION_SLOT " + definition,
                    row -> new Created(row.getString("consistent_point"), row.getString("snapshot_name")));
        } catch (SQLException e) {
            throw Failures.sql("Cannot create a replication slot, which waits for open transactions to end", e);
        } finally {
            Failures.closeQuietly(nudge);
        }
    }

    /** The other slots that a pipeline of this name made in this database. */
    List<String> namesakes(String pipeline) throws SQLException {
        return Sql.list(
                control,
                "SELECT slot_name FROM pg_replication_slots WHERE database = current_database() AND slot_name ~ ? AND slot_name <> ?",
                row -> row.getString(1),
                OwnNames.anyOwnPattern(pipeline),
                name);
    }

    /** Names may repeat, but more often the state was mistyped or lost, and the old slot is about to be forgotten. */
    public void warnOfNamesakes(String pipeline) throws SQLException {
        for (String other : namesakes(pipeline)) {
            LOG.warn(
                    "Slot {} belongs to another pipeline named {}, and holds the server's log. If that one is yours, use its state (--state), or drop the slot.",
                    other,
                    pipeline);
        }
    }

    /** Says that nothing reads the slot, if so. */
    public void warnIfUnread() throws SQLException {
        if (status().filter(found -> found.activePid() == 0).isPresent()) {
            LOG.warn(
                    "Slot {} stays, since the pipeline did not make it. It holds the server's log until it is read or dropped: SELECT pg_drop_replication_slot('{}');",
                    name,
                    name);
        }
    }

    void drop() throws SQLException {
        awaitInactive();
        Sql.one(control, "SELECT pg_drop_replication_slot(?)", row -> true, name);
    }
}
