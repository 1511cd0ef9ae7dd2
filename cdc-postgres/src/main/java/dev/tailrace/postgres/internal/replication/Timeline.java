package dev.tailrace.postgres.internal.replication;

import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.source.LogLostException;
import dev.tailrace.postgres.internal.connection.PgText;
import java.sql.Connection;
import java.sql.SQLException;

/** The branch of history that a server is on, and how far it has got. */
public record Timeline(int id, long end) {
    public static Timeline current(Connection replication) throws SQLException {
        return Sql.one(
                replication,
                "IDENTIFY_SYSTEM",
                row -> new Timeline(row.getInt("timeline"), PgText.lsn(row.getString("xlogpos"))));
    }

    /** Throws {@link LogLostException} if what was read up to the LSN is not part of this server's history. */
    public void checkContains(Connection replication, int savedId, long lsn) throws SQLException {
        long shared = savedId == id ? end : savedId > id ? 0 : leftAt(replication, savedId);
        if (Long.compareUnsigned(lsn, shared) > 0) {
            throw new LogLostException("The checkpoint is at " + PgText.lsn(lsn) + " on timeline " + savedId
                    + ", but the server is on timeline " + id + " and shares that history only up to "
                    + PgText.lsn(shared)
                    + ". It was restored, or promoted while behind, so it lacks changes that were delivered.");
        }
    }

    private long leftAt(Connection replication, int earlierId) throws SQLException {
        return Sql.one(replication, "TIMELINE_HISTORY " + id, row -> row.getString("content"))
                .lines()
                .map(line -> line.split("\t", -1))
                .filter(fields -> fields.length > 1 && fields[0].equals(Integer.toString(earlierId)))
                .mapToLong(fields -> PgText.lsn(fields[1]))
                .findFirst()
                .orElse(0);
    }
}
