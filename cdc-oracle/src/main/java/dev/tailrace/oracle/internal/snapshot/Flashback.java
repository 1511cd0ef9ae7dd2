package dev.tailrace.oracle.internal.snapshot;

import dev.tailrace.RetryableException;
import dev.tailrace.TableId;
import dev.tailrace.internal.source.Pause;
import dev.tailrace.oracle.internal.connection.Ora;
import dev.tailrace.oracle.internal.sql.TableSql;
import java.sql.Connection;
import java.sql.SQLException;

/** One search for an SCN as of which tables can be read. The few seconds after their DDL have none. */
final class Flashback {
    private static final int MOST_TRIES = 40;
    private static final long PAUSE_STEP_MILLIS = 25;

    private int tries;

    /** If not, it pauses, and the caller goes on with a later SCN. */
    boolean shows(Connection connection, TableId table, long scn) throws SQLException {
        try {
            TableSql.probe(table, scn).forEach(connection, row -> {});
            return true;
        } catch (SQLException e) {
            if (!Ora.TOO_YOUNG.is(e) && !Ora.TOO_OLD.is(e)) {
                throw e;
            } else if (tries == MOST_TRIES) {
                throw new RetryableException(
                        "The server cannot show " + table + " as of a recent SCN: " + e.getMessage()
                                + "\nFix: pause the DDL on it. If there is none, the server's clock was set back to"
                                + " before its last DDL, and must pass that time again.",
                        e);
            }
            Pause.millis(PAUSE_STEP_MILLIS * tries++);
            return false;
        }
    }
}
