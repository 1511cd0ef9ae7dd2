package dev.tailrace.internal.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Duration;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** A connection that is given back as it came, since it may be a pool's. It starts in auto-commit. */
public final class Borrowed implements AutoCloseable {
    /** MySQL's default. */
    private static final Duration LEAST_IDLE_TIME = Duration.ofHours(8);

    private final Connection connection;
    private final boolean wasAutoCommit;
    private int wasTimeoutMillis = -1;
    private @Nullable String restoreIdleTimeout;

    private Borrowed(Connection connection) throws SQLException {
        this.connection = connection;
        this.wasAutoCommit = connection.getAutoCommit();
        connection.setAutoCommit(true);
    }

    /**
     * Connects.
     *
     * @param what reads like "the target"
     * @param timeout how long the server may be silent, unless the connection already has a limit
     */
    public static Borrowed from(DataSource dataSource, String what, Duration timeout) {
        Connection connection = null;
        try {
            connection = H2Recovery.connect(dataSource);
            Borrowed borrowed = new Borrowed(connection);
            borrowed.limitSilence(timeout);
            return borrowed;
        } catch (SQLException e) {
            Failures.closeQuietly(connection);
            throw Failures.connecting(what, e);
        } catch (RuntimeException e) {
            Failures.closeQuietly(connection);
            // A pool reports a missing driver unchecked, which would count as a sink's passing failure.
            throw e.getCause() instanceof SQLException sql && Failures.isMissingDriver(sql)
                    ? Failures.connecting(what, sql)
                    : e;
        }
    }

    private void limitSilence(Duration timeout) throws SQLException {
        try {
            if (connection.getNetworkTimeout() == 0) {
                connection.setNetworkTimeout(Runnable::run, (int) timeout.toMillis());
                wasTimeoutMillis = 0;
            }
        } catch (SQLFeatureNotSupportedException inProcess) {
            // A database in this process has no network to go silent.
        }
    }

    /**
     * Raises the server's limit on this session's idle time, if it is short. A source can take long over its first
     * batch, and would take as long after each retry. Call it before leaving auto-commit.
     */
    public void outlastIdleness(Engine engine) throws SQLException {
        if (engine == Engine.POSTGRESQL) {
            raise(
                    "SELECT setting FROM pg_catalog.pg_settings WHERE name = 'idle_session_timeout'",
                    "SET idle_session_timeout = ",
                    LEAST_IDLE_TIME.toMillis());
        } else if (engine == Engine.MYSQL) {
            raise("SELECT @@session.wait_timeout LIMIT 1", "SET SESSION wait_timeout = ", LEAST_IDLE_TIME.toSeconds());
        }
    }

    private void raise(String query, String set, long least) throws SQLException {
        long limit = Sql.first(connection, query, row -> row.getLong(1)).orElse(0L);
        if (limit > 0 && limit < least) {
            Sql.execute(connection, set + least);
            restoreIdleTimeout = set + limit;
        }
    }

    public Connection connection() {
        return connection;
    }

    @Override
    public void close() {
        Failures.closeQuietly(() -> {
            if (!connection.getAutoCommit()) {
                connection.rollback(); // or leaving manual commit would commit
            }
            if (restoreIdleTimeout != null) {
                connection.setAutoCommit(true);
                Sql.execute(connection, restoreIdleTimeout);
            }
            connection.setAutoCommit(wasAutoCommit);
            if (wasTimeoutMillis >= 0) {
                connection.setNetworkTimeout(Runnable::run, wasTimeoutMillis);
            }
        });
        Failures.closeQuietly(connection);
    }
}
