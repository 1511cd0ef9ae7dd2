package dev.tailrace.postgres.internal.replication;

import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.postgres.internal.connection.PgText;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Finds a place in the log above every commit so far, which the log reader is sure to reach. */
public final class Head {
    private static final String SETTLED = """
            SELECT CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn()
                        ELSE (SELECT inserted FROM pg_current_wal_insert_lsn() inserted WHERE inserted <= pg_current_wal_flush_lsn()) END
            """;

    private final Connection control;
    private @Nullable Boolean mayEmit;

    public Head(Connection control) {
        this.control = control;
    }

    /** Writes nothing if the whole log is flushed. Only flushed log is decoded, and an asynchronous commit may not be. */
    public long lsn() throws SQLException {
        long settled = query(SETTLED);
        if (settled != 0) {
            return settled;
        } else if (mayEmit == null) {
            mayEmit = Sql.one(control, """
                    SELECT bool_and(has_function_privilege(oid, 'EXECUTE')) FROM pg_proc WHERE proname = 'pg_logical_emit_message'
                    """, row -> row.getBoolean(1));
        }
        // Committing a message flushes all before it. An empty commit has the WAL writer do so a moment later.
        return query(
                mayEmit
                        ? "SELECT pg_logical_emit_message(true, 'tailrace', '')"
                        : "SELECT pg_current_wal_insert_lsn(), pg_current_xact_id()");
    }

    private long query(String sql) throws SQLException {
        return Sql.one(control, sql, row -> PgText.lsn(row.getString(1)));
    }
}
