package dev.tailrace.postgres.internal.connection;

import dev.tailrace.internal.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import org.postgresql.PGConnection;

/**
 * The facts of a server and database that do not change within a session.
 *
 * @param pooled whether a connection pooler answered in the server's place
 */
public record Server(
        int majorVersion,
        String identity,
        String database,
        String user,
        String defaultSchema,
        boolean standby,
        boolean pooled) {
    private static final String QUERY = """
            SELECT pg_catalog.current_setting('server_version_num')::int / 10000,
                   pg_catalog.format('database %s of PostgreSQL system %s', d.oid, s.system_identifier),
                   d.datname, current_user, coalesce(pg_catalog.current_schema(), 'public'),
                   pg_catalog.pg_is_in_recovery(), pg_catalog.pg_backend_pid()
            FROM pg_catalog.pg_database d, pg_catalog.pg_control_system() s
            WHERE d.datname = pg_catalog.current_database()
            """;

    /** Must run before the search path is pinned. */
    public static Server read(Connection connection) throws SQLException {
        int announcedPid = connection.unwrap(PGConnection.class).getBackendPID(); // a pooler makes one up
        return Sql.one(
                connection,
                QUERY,
                row -> new Server(
                        row.getInt(1),
                        row.getString(2),
                        row.getString(3),
                        row.getString(4),
                        row.getString(5),
                        row.getBoolean(6),
                        row.getInt(7) != announcedPid));
    }
}
