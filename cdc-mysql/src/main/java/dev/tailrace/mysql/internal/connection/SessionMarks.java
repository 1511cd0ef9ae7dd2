package dev.tailrace.mysql.internal.connection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tailrace.internal.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Named locks that show which sessions are a pipeline's. A new leader ends those of a paused one, whose open snapshot
 * would hold off DDL for days. The log's connection needs no mark: the next one with its server id replaces it.
 */
final class SessionMarks {
    private static final Logger LOG = LoggerFactory.getLogger(SessionMarks.class);
    /** A lock has one holder, so each session takes the first free name. An instance has up to about 70 sessions. */
    private static final int NAMES = 150;

    private static final int UNKNOWN_THREAD = 1094;
    private static final int KILL_DENIED = 1095;
    /** As on a Galera cluster. */
    private static final int NOT_SUPPORTED = 1235;

    private final List<String> names;

    SessionMarks(String pipelineId) {
        String prefix = "tailrace " + UUID.nameUUIDFromBytes(pipelineId.getBytes(UTF_8)) + " ";
        this.names = IntStream.range(0, NAMES).mapToObj(n -> prefix + n).toList();
    }

    void take(Connection connection) throws SQLException {
        ask(
                connection,
                names.stream()
                        .map(name -> "WHEN GET_LOCK('" + name + "', 0) THEN 1")
                        .collect(joining(" ", "CASE ", " END")));
    }

    void endHolders(Connection control) throws SQLException {
        String holders = names.stream()
                .map(name -> "NULLIF(IS_USED_LOCK('" + name + "'), CONNECTION_ID())")
                .collect(joining(", "));
        for (long holder : ask(control, holders)) {
            try {
                if (holder > 0) {
                    Sql.execute(control, "KILL " + holder);
                }
            } catch (SQLException e) {
                if (e.getErrorCode() == KILL_DENIED) {
                    LOG.warn(
                            "This user may not end session {} of the pipeline's former leader, which can hold off DDL."
                                    + " Fix: KILL it, and run all instances as one user.",
                            holder);
                } else if (e.getErrorCode() != UNKNOWN_THREAD) {
                    throw e;
                }
            }
        }
    }

    private static long[] ask(Connection connection, String expressions) throws SQLException {
        try {
            return Sql.one(connection, "SELECT " + expressions, row -> {
                long[] values = new long[row.getMetaData().getColumnCount()];
                for (int i = 0; i < values.length; i++) {
                    values[i] = row.getLong(i + 1);
                }
                return values;
            });
        } catch (SQLException e) {
            if (e.getErrorCode() == NOT_SUPPORTED) {
                return new long[0];
            }
            throw e;
        }
    }
}
