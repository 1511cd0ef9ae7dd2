package dev.tailrace.postgres.internal.pgoutput;

import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The server's own record of how transactions ended. */
@FunctionalInterface
interface CommitLog {
    /** Of a sub-transaction whose transaction has committed. */
    enum Outcome {
        KEPT,
        ROLLED_BACK,
        FORGOTTEN
    }

    /** The outcomes of {@code count} consecutive ids, all of which the server has given out. */
    List<Outcome> outcomes(int firstXid, int count) throws SQLException;

    static CommitLog of(Connection control) {
        // The log has the low 32 bits of an id. The rest are those of the nearest id that ends so.
        String query = """
                SELECT pg_xact_status((x + ((? - x + 2147483648) & 4294967295) - 2147483648 + n)::text::xid8)
                FROM (SELECT pg_snapshot_xmax(pg_current_snapshot())::text::bigint) now (x), generate_series(0, ? - 1) n
                ORDER BY n
                """;
        return (firstXid, count) -> {
            try {
                return Sql.list(
                        control, query, row -> outcome(row.getString(1)), Integer.toUnsignedLong(firstXid), count);
            } catch (SQLException e) {
                if (Failures.isPassing(e)) {
                    throw e;
                }
                throw new TransactionStreaming.Failure(
                        "Cannot ask which sub-transactions were rolled back: " + e.getMessage(), e);
            }
        };
    }

    /** One is still "in progress" while its commit waits for a synchronous standby. */
    private static Outcome outcome(@Nullable String status) {
        return status == null ? Outcome.FORGOTTEN : status.equals("aborted") ? Outcome.ROLLED_BACK : Outcome.KEPT;
    }
}
