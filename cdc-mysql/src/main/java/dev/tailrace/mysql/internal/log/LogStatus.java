package dev.tailrace.mysql.internal.log;

import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.mysql.internal.binlog.Coordinates;
import dev.tailrace.mysql.internal.bytes.Cursor;
import dev.tailrace.mysql.internal.connection.Server;
import dev.tailrace.mysql.internal.gtid.GtidSet;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What the server says of its binary log. */
public final class LogStatus {
    private final Connection connection;
    private final Server server;

    /** The end of the log, and the databases that are or are not logged. */
    public record Head(Coordinates end, List<String> only, List<String> ignored) {}

    public LogStatus(Connection connection, Server server) {
        this.connection = connection;
        this.server = server;
    }

    /** MySQL writes a transaction to the log before it shows, so a view opened later may still lack some below this. */
    public Coordinates head() throws SQLException {
        return status().end();
    }

    public Head status() throws SQLException {
        return Sql.one(
                connection,
                !server.mariaDb() && server.version() >= 80200 ? "SHOW BINARY LOG STATUS" : "SHOW MASTER STATUS",
                row -> new Head(
                        new Coordinates(row.getString(1), row.getLong(2)),
                        names(row.getString(3)),
                        names(row.getString(4))));
    }

    /** MariaDB's place for the connection's consistent view, or else for one that would open now. */
    public Coordinates viewed() throws SQLException {
        Map<String, String> status = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Sql.list(
                        connection,
                        "SHOW STATUS LIKE 'binlog\\_snapshot\\_%'",
                        row -> Map.entry(row.getString(1), row.getString(2)))
                .forEach(entry -> status.put(entry.getKey(), entry.getValue()));
        return Coordinates.parse(status.get("binlog_snapshot_file") + ":" + status.get("binlog_snapshot_position"));
    }

    /** MariaDB's XA transactions that are prepared and not finished, named as in the log. */
    List<String> unfinishedXa() throws SQLException {
        return Sql.list(
                connection,
                "XA RECOVER",
                row -> Transaction.xid(row.getLong(1), row.getInt(2), row.getInt(3), new Cursor(row.getBytes(4))));
    }

    /** The end of each file, oldest first. */
    List<Coordinates> files() throws SQLException {
        return Sql.list(connection, "SHOW BINARY LOGS", row -> new Coordinates(row.getString(1), row.getLong(2)));
    }

    public boolean usesGtids() throws SQLException {
        return server.mariaDb() || variable("gtid_mode").equals("ON");
    }

    public GtidSet executed() throws SQLException {
        return GtidSet.parse(variable(server.mariaDb() ? "gtid_binlog_state" : "gtid_executed"));
    }

    GtidSet purged() throws SQLException {
        return server.mariaDb() ? new GtidSet() : GtidSet.parse(variable("gtid_purged"));
    }

    /** MySQL's transactions that have a GTID and do not show yet. */
    GtidSet committing() throws SQLException {
        return GtidSet.parse(variable("gtid_owned").replaceAll("#\\d+", ""));
    }

    /** How many of MySQL's transactions without a GTID are in the log and do not show yet. */
    long committingAnonymously() throws SQLException {
        return Sql.one(
                connection, "SHOW GLOBAL STATUS LIKE 'Ongoing_anonymous_transaction_count'", row -> row.getLong(2));
    }

    boolean commitsInOrder() throws SQLException {
        return Sql.one(connection, "SELECT @@global.binlog_order_commits", row -> row.getBoolean(1));
    }

    private String variable(String name) throws SQLException {
        return Sql.one(connection, "SELECT @@global." + name, row -> Objects.toString(row.getString(1), ""));
    }

    private static List<String> names(@Nullable String list) {
        return list == null || list.isEmpty() ? List.of() : List.of(list.split(",", -1));
    }
}
