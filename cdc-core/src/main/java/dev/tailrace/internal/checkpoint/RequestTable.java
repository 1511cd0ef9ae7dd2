package dev.tailrace.internal.checkpoint;

import dev.tailrace.RetryableException;
import dev.tailrace.internal.jdbc.Engine;
import dev.tailrace.internal.jdbc.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** One pipeline's rows in the table of requests, which is made by the first post. */
public final class RequestTable {
    public static final String TABLE = "_cdc_requests";
    private static final int FORMAT = 1;
    private static final Set<String> REFUSED_STATES = Set.of("42501", "90096");
    private static final Set<Integer> REFUSED_MYSQL_CODES = Set.of(1142, 1143);

    private static final Set<Integer> TIMEOUT_MYSQL_CODES = Set.of(1969, 3024);

    private record Stored(int format, String id, String text) {}

    private final Connection connection;
    private final Engine engine;
    private final String pipeline;
    private final OwnTable own;

    RequestTable(Connection connection, Engine engine, String pipeline) {
        this.connection = connection;
        this.engine = engine;
        this.pipeline = pipeline;
        this.own = new OwnTable(connection, engine, TABLE);
    }

    /** Safe to run twice. A turn is above all that wait, so no clock orders them. */
    public void post(Request request) throws SQLException {
        if (!isListed()) {
            create();
        }
        remove(request);
        long turn = Sql.one(
                connection,
                "SELECT COALESCE(MAX(turn), 0) + 1 FROM " + TABLE + " WHERE pipeline_name = ?",
                row -> row.getLong(1),
                pipeline);
        Sql.update(
                connection,
                "INSERT INTO " + TABLE + " (pipeline_name, request_id, format_version, turn, request_text)"
                        + " VALUES (?, ?, CASE WHEN " + engine.durably() + " THEN " + FORMAT + " END, ?, ?)",
                pipeline,
                request.id(),
                turn,
                RequestFormat.format(pipeline, request));
    }

    private void create() throws SQLException {
        String ddl = """
                CREATE TABLE %s (
                  pipeline_name VARCHAR(63) NOT NULL,
                  request_id VARCHAR(100) NOT NULL,
                  format_version INTEGER NOT NULL,
                  turn BIGINT NOT NULL,
                  request_text %s NOT NULL,
                  PRIMARY KEY (pipeline_name, request_id)
                )%s""".formatted(TABLE, engine.longText(), engine.tableOptions());
        own.create(ddl);
    }

    /**
     * Lists what waits. The connection may be the lease's, so a lock on the table is not waited for any longer than this.
     *
     * @throws RetryableException if that time has passed; the connection is then still good
     */
    public List<Request> waiting(Duration patience, IgnoredRequests ignored) throws SQLException {
        List<Request> requests = new ArrayList<>();
        for (Stored row : stored(patience, ignored)) {
            try {
                if (row.format() > FORMAT) {
                    throw new IllegalArgumentException(
                            "it has format " + row.format() + ", and this release knows formats up to " + FORMAT);
                }
                requests.add(RequestFormat.parse(pipeline, row.id(), row.text()));
            } catch (IllegalArgumentException e) {
                ignored.warnOnce(
                        "request " + row.id() + " in " + TABLE, e.getMessage(), "delete its row, and ask again.");
            }
        }
        return requests;
    }

    private List<Stored> stored(Duration patience, IgnoredRequests ignored) throws SQLException {
        try {
            return isListed() ? selectWithin(patience.toMillis()) : List.of();
        } catch (SQLException e) {
            if (isTimeout(e)) {
                throw new RetryableException("The table " + TABLE + " of the checkpoint store is locked.", e);
            } else if (isRefusal(e)) {
                ignored.warnOnce("the table " + TABLE, "this user may not read it", "grant it SELECT and DELETE.");
            } else if (!engine.isMissingTable(e)) {
                throw e;
            }
            return List.of();
        }
    }

    private List<Stored> selectWithin(long millis) throws SQLException {
        String rest = " format_version, request_id, request_text FROM " + TABLE
                + " WHERE pipeline_name = ? ORDER BY turn, request_id";
        if (engine == Engine.MYSQL) { // the first comment is for MariaDB, and the second for MySQL
            return select("/*M! SET STATEMENT max_statement_time = " + millis / 1000.0
                    + " FOR */ SELECT /*+ MAX_EXECUTION_TIME(" + millis + ") */" + rest);
        } else if (engine != Engine.POSTGRESQL) {
            return select("SELECT" + rest);
        }
        connection.setAutoCommit(false);
        try (Rollback unused = this::endTransaction) {
            Sql.execute(connection, "SET LOCAL lock_timeout = " + millis);
            return select("SELECT" + rest);
        }
    }

    private interface Rollback extends AutoCloseable {
        @Override
        void close() throws SQLException;
    }

    private void endTransaction() throws SQLException {
        connection.rollback();
        connection.setAutoCommit(true);
    }

    private List<Stored> select(String sql) throws SQLException {
        return Sql.list(
                connection, sql, row -> new Stored(row.getInt(1), row.getString(2), row.getString(3)), pipeline);
    }

    public void remove(Request request) throws SQLException {
        if (isListed()) {
            Sql.update(
                    connection,
                    "DELETE FROM " + TABLE + " WHERE pipeline_name = ? AND request_id = ? AND " + engine.durably(),
                    pipeline,
                    request.id());
        }
    }

    /** A user who may not touch the table has never acted on what it holds. */
    public void clear() throws SQLException {
        try {
            if (isListed()) {
                Sql.update(connection, "DELETE FROM " + TABLE + " WHERE pipeline_name = ?", pipeline);
            }
        } catch (SQLException e) {
            if (!isRefusal(e)) {
                throw e;
            }
        }
    }

    public void dropIfUnused() throws SQLException {
        if (isListed()) {
            own.dropIfUnused();
        }
    }

    /** Asks the catalog: a query of a missing table would put an error in the server's log each second. */
    private boolean isListed() throws SQLException {
        String query =
                switch (engine) {
                    case POSTGRESQL -> "SELECT 1 WHERE to_regclass(?) IS NOT NULL";
                    case MYSQL ->
                        "SELECT 1 FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = ?";
                    case SQLITE -> "SELECT 1 FROM sqlite_master WHERE name = ?";
                    case H2 ->
                        "SELECT 1 FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA = CURRENT_SCHEMA AND LOWER(TABLE_NAME) = ?";
                    case DUCKDB ->
                        "SELECT 1 FROM information_schema.tables WHERE table_catalog = current_database()"
                                + " AND table_schema = current_schema() AND table_name = ?";
                };
        return Sql.first(connection, query, row -> true, TABLE).isPresent();
    }

    private boolean isRefusal(SQLException failure) {
        return engine == Engine.MYSQL
                ? REFUSED_MYSQL_CODES.contains(failure.getErrorCode())
                : REFUSED_STATES.contains(String.valueOf(failure.getSQLState()));
    }

    private boolean isTimeout(SQLException failure) {
        return engine == Engine.MYSQL
                ? TIMEOUT_MYSQL_CODES.contains(failure.getErrorCode())
                : "55P03".equals(failure.getSQLState());
    }
}
