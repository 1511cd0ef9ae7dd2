package dev.tailrace.postgres.internal.connection;

import static java.util.Objects.requireNonNull;

import dev.tailrace.RetryableException;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.jdbc.JdbcUrl;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.source.SourceOptions;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.postgresql.Driver;
import org.postgresql.PGConnection;

/** Opens one session's connections, with every setting that shapes a value's text pinned, and can abort them all. */
public final class Connections implements AutoCloseable {
    private static final Pattern ADDRESS = Pattern.compile("jdbc:postgresql:(//[^/]*/)?[^/]*");
    private static final String PINNED = """
            SET search_path = pg_catalog; SET DateStyle = 'ISO, MDY'; SET TimeZone = 'UTC'; SET IntervalStyle = postgres;
            SET bytea_output = hex; SET extra_float_digits = 3; SET lc_monetary = 'C'; SET quote_all_identifiers = off;
            SET standard_conforming_strings = on; SET array_nulls = on; SET xmloption = content;
            SET default_transaction_read_only = off; SET default_transaction_isolation = 'read committed';
            SET row_security = off; SET synchronous_commit = local; SET jit = off; SET client_min_messages = warning;
            SET lock_timeout = '10s'; SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0;
            SELECT set_config(name, '0', false) FROM pg_settings WHERE name IN ('idle_session_timeout', 'transaction_timeout')
            """;

    private final SourceOptions options;
    private final String pipeline;
    private final Set<Connection> open = ConcurrentHashMap.newKeySet();
    private volatile boolean aborted;

    public Connections(SourceOptions options, String pipeline) {
        this.options = options;
        this.pipeline = pipeline;
    }

    public static void checkUrl(JdbcUrl url) {
        if (!ADDRESS.matcher(url.address()).matches()
                || Driver.parseURL(url.withoutSecrets(), new Properties()) == null) {
            throw new IllegalArgumentException("'" + url + "' is no PostgreSQL JDBC URL. One reads like"
                    + " jdbc:postgresql://host:5432/database?user=name");
        }
    }

    /** A connection as the user's own settings leave it. */
    public Connection unpinned() throws SQLException {
        return connect(options.urlToConnect().withOption("preferQueryMode", "extended"));
    }

    public Connection ordinary() throws SQLException {
        return pin(unpinned());
    }

    public Connection replication() throws SQLException {
        Connection connection = pin(connect(options.urlToConnect()
                .withOption("replication", "database")
                .withOption("assumeMinServerVersion", "10")
                .withOption("preferQueryMode", "simple")));
        // The server then asks for a sign of life, and so gives one, well within our own timeout.
        Sql.execute(connection, "SET wal_sender_timeout = " + Math.max(timeoutMillis() * 2 / 3, 2_000));
        return connection;
    }

    public static Connection pin(Connection connection) throws SQLException {
        Sql.execute(connection, PINNED);
        return connection;
    }

    public int timeoutMillis() {
        return (int) options.networkTimeout().toMillis();
    }

    private Connection connect(JdbcUrl url) throws SQLException {
        Properties properties = url.secrets();
        properties.setProperty("ApplicationName", "tailrace " + pipeline);
        properties.setProperty("tcpKeepAlive", "true");
        properties.setProperty("socketTimeout", "10"); // for the login; replaced below
        Connection connection;
        try {
            connection = requireNonNull(new Driver().connect(url.withoutSecrets(), properties));
        } catch (SQLException e) {
            throw cannotConnect(url, e);
        }
        open.add(connection);
        if (aborted) {
            release(connection);
        }
        connection.setNetworkTimeout(Runnable::run, timeoutMillis());
        return connection;
    }

    private TailraceException cannotConnect(JdbcUrl url, SQLException cause) {
        String state = String.valueOf(cause.getSQLState());
        boolean login = state.startsWith("28") || state.equals("08004");
        String message = "Cannot connect to the source " + url + ": " + cause.getMessage() + "\nFix: "
                + (login
                        ? "check the user, the password, the TLS options and pg_hba.conf."
                        : "check the host, port, database and TLS options in the URL, and that the server is up.");
        // A supplier may have a fresher token next time.
        boolean passing = login ? options.credentials() != null : Failures.isPassing(cause);
        return passing ? new RetryableException(message, cause) : new TailraceException(message, cause);
    }

    /** Closes a connection that is between statements. */
    public void finish(Connection connection) {
        open.remove(connection);
        Failures.closeQuietly(connection);
    }

    /** Cuts a connection without reading what the server is still sending. */
    public void release(Connection connection) {
        open.remove(connection);
        Failures.closeQuietly(() -> connection.abort(Runnable::run));
    }

    /** Also cancels a statement, since a server process that waits for a lock does not notice a cut connection. */
    public void abort() {
        aborted = true;
        for (Connection connection : open) {
            Failures.closeQuietly(() -> connection.unwrap(PGConnection.class).cancelQuery());
            release(connection);
        }
    }

    @Override
    public void close() {
        open.forEach(this::finish);
    }
}
