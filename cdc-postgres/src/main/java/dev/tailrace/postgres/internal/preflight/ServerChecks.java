package dev.tailrace.postgres.internal.preflight;

import dev.tailrace.Finding;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.postgres.internal.connection.Hosting;
import dev.tailrace.postgres.internal.connection.Server;
import dev.tailrace.postgres.internal.replication.Slot;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The prerequisites of the server, the role and the slot. */
public final class ServerChecks {
    public static final int OLDEST_VERSION = 14;

    private static final Logger LOG = LoggerFactory.getLogger(ServerChecks.class);
    private static final String QUERY = """
            SELECT current_setting('wal_level'), current_setting('max_replication_slots')::int, current_setting('max_wal_senders')::int,
                   (SELECT count(*) FROM pg_replication_slots), (SELECT count(*) FROM pg_stat_replication),
                   (SELECT rolsuper OR rolreplication FROM pg_roles WHERE rolname = session_user)
                     OR EXISTS (SELECT FROM pg_roles WHERE rolname = 'rds_replication' AND pg_has_role(oid, 'MEMBER'))
            """;

    private record Facts(String walLevel, int maxSlots, int maxSenders, int slots, int senders, boolean mayReplicate) {}

    private final Connection control;
    private final Server server;
    private final List<Finding> findings = new ArrayList<>();

    public ServerChecks(Connection control, Server server) {
        this.control = control;
        this.server = server;
    }

    public static Finding tooOld(Server server) {
        return Finding.of(
                "The server is PostgreSQL " + server.majorVersion() + ".",
                "upgrade it to " + OLDEST_VERSION + " or later.");
    }

    /** A snapshot briefly needs a second slot once the pipeline has its own. */
    public List<Finding> run(Slot slot, boolean snapshotDue) throws SQLException {
        Facts facts = Sql.one(
                control,
                QUERY,
                row -> new Facts(
                        row.getString(1),
                        row.getInt(2),
                        row.getInt(3),
                        row.getInt(4),
                        row.getInt(5),
                        row.getBoolean(6)));
        Optional<Slot.Status> status = slot.status();
        Hosting hosting = Hosting.of(control);
        if (server.pooled()) {
            add(
                    "The URL leads to a connection pooler or proxy, such as PgBouncer. Replication and snapshots need"
                            + " sessions of their own.",
                    "use the server's own host and port in the source's URL.");
        }
        if (!facts.walLevel().equals("logical")) {
            add(
                    "wal_level is " + facts.walLevel() + ", so the log lacks what capture needs.",
                    hosting.enableDecoding());
        }
        if (server.standby() && server.majorVersion() < 16) {
            add(
                    "The server is a standby, which can decode its log only from PostgreSQL 16 on.",
                    "use the primary's URL.");
        } else if (server.standby() && !keepsItsRows()) {
            LOG.warn(
                    "A vacuum on the primary can invalidate this standby's slots, after which all tables must be read again. Set hot_standby_feedback = on and primary_slot_name on the standby.");
        }
        if (couldBeSynchronous()) {
            add(
                    "synchronous_standby_names matches this connection, so the server could take the pipeline for a synchronous standby. Every commit would then wait for the sink.",
                    "list the real standbys by name: ALTER SYSTEM SET synchronous_standby_names = '...'; SELECT pg_reload_conf();");
        }
        if (!facts.mayReplicate()) {
            add("Role " + server.user() + " may not use replication.", hosting.allowReplication(server.user()));
        }
        if ((status.isEmpty() || snapshotDue) && facts.slots() >= facts.maxSlots()) {
            add(
                    "All " + facts.maxSlots() + " replication slots are taken, and "
                            + (status.isEmpty() ? "the pipeline needs one." : "a snapshot briefly needs a second one."),
                    "drop an unused one from pg_replication_slots, or "
                            + hosting.setAndRestart("max_replication_slots", facts.maxSlots() + 4));
        }
        if (facts.senders() + (server.standby() ? 1 : 0) >= facts.maxSenders()
                && status.filter(found -> found.activePid() != 0).isEmpty()) {
            add(
                    server.standby()
                            ? facts.senders() + " of " + facts.maxSenders()
                                    + " WAL senders are taken, and on a standby the pipeline needs two."
                            : "All " + facts.maxSenders() + " WAL senders are taken, and the pipeline needs one.",
                    hosting.setAndRestart("max_wal_senders", facts.maxSenders() + 4));
        }
        if (!slot.isOwn()) {
            checkGivenSlot(slot, status);
        }
        return findings;
    }

    private boolean keepsItsRows() throws SQLException {
        return Sql.one(
                control,
                "SELECT count(*) = 0 FROM pg_settings WHERE name IN ('hot_standby_feedback', 'primary_slot_name') AND setting IN ('off', '')",
                row -> row.getBoolean(1));
    }

    private boolean couldBeSynchronous() throws SQLException {
        return Sql.one(control, """
                SELECT EXISTS (SELECT FROM regexp_split_to_table(current_setting('synchronous_standby_names'), '[,()]') name
                               WHERE lower(btrim(name, ' "')) IN ('*', lower(current_setting('application_name'))) AND name <> '')
                """, row -> row.getBoolean(1));
    }

    private void checkGivenSlot(Slot slot, Optional<Slot.Status> status) throws SQLException {
        String name = slot.name();
        String create = "SELECT pg_create_logical_replication_slot('" + name + "', 'pgoutput');";
        if (status.isEmpty()) {
            add(
                    "Replication slot " + name
                            + " does not exist. If the pipeline has run before, the log that the slot"
                            + " held is lost, and it will need `cdc resnapshot`.",
                    "after the publication exists, " + create);
        } else if (!status.get().usableHere()) {
            add(
                    "Replication slot " + name + " is no pgoutput slot of database " + server.database() + ".",
                    "name another slot, made in this database with pg_create_logical_replication_slot(name, 'pgoutput')."
                            + " To keep the place of one with another plugin, make that with"
                            + " pg_copy_logical_replication_slot('" + name + "', name, false, 'pgoutput').");
        } else if (status.get().invalidation() != null) {
            add(
                    "The server invalidated replication slot " + name + " ("
                            + status.get().invalidation() + ").",
                    "SELECT pg_drop_replication_slot('" + name + "'); " + create + " and then `cdc resnapshot`.");
        } else if (status.get().activePid() != 0 && slot.isReadByDebezium()) {
            add(
                    "Debezium is still reading replication slot " + name + ", as server process "
                            + status.get().activePid() + ".",
                    "stop Debezium, and see that it is not started again: each would take changes from the other.");
        }
    }

    private void add(String problem, String fix) {
        findings.add(Finding.of(problem, fix));
    }
}
