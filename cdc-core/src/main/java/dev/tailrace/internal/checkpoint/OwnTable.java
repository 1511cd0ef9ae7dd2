package dev.tailrace.internal.checkpoint;

import dev.tailrace.TailraceException;
import dev.tailrace.internal.jdbc.Engine;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;

/** Makes a table of ours in the user's database when it is needed, and takes it away again. */
final class OwnTable {
    private static final String OUR_COMMENT = "Made by Tailrace";

    private final Connection connection;
    private final Engine engine;
    private final String table;

    OwnTable(Connection connection, Engine engine, String table) {
        this.connection = connection;
        this.engine = engine;
        this.table = table;
    }

    boolean exists() throws SQLException {
        try {
            Sql.execute(connection, "SELECT 1 FROM " + table + " WHERE 1 = 0");
            return true;
        } catch (SQLException e) {
            if (engine.isMissingTable(e)) {
                return false;
            }
            throw e;
        }
    }

    /** MySQL refuses a user without rights before it says that a table is missing. */
    private boolean isMade() throws SQLException {
        try {
            return exists();
        } catch (SQLException e) {
            if (Failures.isPassing(e)) {
                throw e;
            }
            return false;
        }
    }

    void create(String ddl) throws SQLException {
        String comment =
                switch (engine) {
                    case POSTGRESQL -> "; COMMENT ON TABLE " + table + " IS '" + OUR_COMMENT + "'";
                    case MYSQL -> " COMMENT '" + OUR_COMMENT + "'";
                    default -> "";
                };
        try {
            Sql.execute(connection, ddl + comment);
        } catch (SQLException e) {
            if (Failures.isPassing(e)) {
                throw e;
            } else if (!isMade()) { // or another instance was first
                throw new TailraceException(
                        "Cannot create the table " + table + ": " + e.getMessage()
                                + "\nFix: let this user create it, or run this and grant it SELECT, INSERT, UPDATE and DELETE:\n"
                                + ddl + ";",
                        e);
            }
        }
    }

    /** Where the database may be a source, which `drop` leaves clean, drops the table if it is ours and empty. */
    void dropIfUnused() throws SQLException {
        if (engine == Engine.POSTGRESQL) {
            Sql.execute(connection, """
                    DO $$ BEGIN
                      SET LOCAL lock_timeout = '1s';
                      IF obj_description('%1$s'::regclass, 'pg_class') = '%2$s' THEN
                        LOCK TABLE %1$s;
                        IF NOT EXISTS (SELECT FROM %1$s) AND current_setting('transaction_isolation') = 'read committed' THEN
                          DROP TABLE %1$s;
                        END IF;
                      END IF;
                    END $$""".formatted(table, OUR_COMMENT));
        } else if (engine == Engine.MYSQL && isOursOnMySql()) {
            Sql.execute(connection, "LOCK TABLES " + table + " WRITE");
            try {
                if (Sql.one(connection, "SELECT count(*) FROM " + table, row -> row.getLong(1)) == 0) {
                    Sql.execute(connection, "DROP TABLE " + table);
                }
            } finally {
                Sql.execute(connection, "UNLOCK TABLES");
            }
        }
    }

    private boolean isOursOnMySql() throws SQLException {
        String query = "SELECT 1 FROM information_schema.tables"
                + " WHERE table_schema = DATABASE() AND table_name = ? AND table_comment = ?";
        return Sql.first(connection, query, row -> true, table, OUR_COMMENT).isPresent();
    }
}
