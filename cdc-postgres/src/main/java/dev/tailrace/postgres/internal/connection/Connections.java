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
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGConnection;
import org.postgresql.core.BaseConnection;

/** Opens one session's connections, with every setting that shapes a value's text pinned, and can abort them all. */
public final class Connections implements AutoCloseable {
    private static final Pattern ADDRESS = Pattern.compile("jdbc:postgresql:(//[^/]*/)?[^/]*");
    private static final String SERVER_TYPE = "targetServerType";
    private static final int CANCEL_SECONDS = 2;
    private static final long CANCEL_PERIOD_NANOS = TimeUnit.SECONDS.toNanos(30);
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
    private String serverType = "preferPrimary";
    private boolean overridesServerType;
    /** Of the URL's hosts, the one that the first connection reached. All later ones must lead to the same server. */
    private volatile @Nullable String chosenAddress;

    private volatile @Nullable String serverStart;
    private volatile @Nullable Long mark;
    private long cancelPeriodBegan = System.nanoTime();
    private long cancelNanos;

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

    /** Connections of their own to whichever of the URL's hosts is the primary. */
    public Connections toPrimary() {
        Connections primary = new Connections(options, pipeline);
        primary.serverType = "primary";
        primary.overridesServerType = true;
        return primary;
    }

    /** Of several hosts, takes a standby unless the URL says otherwise. Call it before the first connect. */
    public Connections preferringStandby() {
        serverType = "preferSecondary";
        return this;
    }

    public boolean hasSeveralHosts() {
        Matcher address = ADDRESS.matcher(options.url().address());
        return address.matches() && String.valueOf(address.group(1)).contains(",");
    }

    /** Whether the URL lists several hosts and leaves the choice to us, so that a standby is only a fallback. */
    public boolean wantsPrimary() {
        return hasSeveralHosts()
                && options.url()
                        .option(SERVER_TYPE)
                        .filter(type -> !type.equals("preferPrimary"))
                        .isEmpty();
    }

    /** From now on each connection holds this advisory lock, shared, which shows a later leader whose it is. */
    public void mark(long key) throws SQLException {
        mark = key;
        for (Connection connection : open) {
            takeMark(connection);
        }
    }

    private void takeMark(Connection connection) throws SQLException {
        try {
            if (mark != null) {
                Sql.execute(
                        connection, "SELECT pg_catalog.pg_try_advisory_lock_shared('" + mark + "'::pg_catalog.int8)");
            }
        } catch (SQLException e) {
            if (!"42501".equals(e.getSQLState())) { // a role without advisory locks can still read
                throw e;
            }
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

    /** As {@link #pin}, until the open transaction ends. */
    public static void pinTransaction(Connection connection) throws SQLException {
        Sql.execute(connection, PINNED.replace("SET ", "SET LOCAL ").replace("'0', false)", "'0', true)"));
    }

    public boolean setsReceiveBuffer() {
        return options.url().option("receiveBufferSize").isPresent();
    }

    public int timeoutMillis() {
        return (int) options.networkTimeout().toMillis();
    }

    private Connection connect(JdbcUrl url) throws SQLException {
        JdbcUrl aimed = chosenAddress != null
                ? url.withAddress(chosenAddress).withOption(SERVER_TYPE, "any")
                : overridesServerType || wantsPrimary() ? url.withOption(SERVER_TYPE, serverType) : url;
        Connection connection = open(aimed);
        if (hasSeveralHosts() && chosenAddress == null) {
            chosenAddress = "jdbc:postgresql://"
                    + connection.unwrap(BaseConnection.class).getQueryExecutor().getHostSpec()
                    + url.address().substring(url.address().lastIndexOf('/'));
        }
        // One name can stand for several servers too.
        String start = Sql.one(
                connection,
                "SELECT EXTRACT(epoch FROM pg_catalog.pg_postmaster_start_time())::pg_catalog.text",
                row -> row.getString(1));
        if (serverStart != null && !serverStart.equals(start)) {
            finish(connection);
            throw new RetryableException(
                    "The address " + url + " now leads to another server, or the server restarted.");
        }
        serverStart = start;
        takeMark(connection);
        return connection;
    }

    private Connection open(JdbcUrl url) throws SQLException {
        Properties properties = url.secrets();
        properties.setProperty("hostRecheckSeconds", "0"); // or the driver remembers a promoted standby as a standby
        properties.setProperty("ApplicationName", "tailrace " + pipeline);
        properties.setProperty("tcpKeepAlive", "true");
        properties.setProperty("cancelSignalTimeout", Integer.toString(CANCEL_SECONDS));
        properties.setProperty("socketTimeout", "10"); // for the login; replaced below
        Connection connection;
        try {
            connection = requireNonNull(new Driver().connect(url.withoutSecrets(), properties));
        } catch (SQLException e) {
            throw cannotConnect(url, e);
        }
        for (Connection other : List.copyOf(open)) {
            if (other.isClosed()) { // by the snapshot's pool
                open.remove(other);
            }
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
        boolean passing = login ? options.renewsCredentials() : Failures.isPassing(cause);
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
    public void cancel(Connection connection) {
        if (mayCancel()) {
            long start = System.nanoTime();
            Failures.closeQuietly(() -> connection.unwrap(PGConnection.class).cancelQuery());
            chargeCancel(System.nanoTime() - start);
        }
        release(connection);
    }

    /** Each request waits for the server, so all of a period share one timeout. The lock timeout ends what they miss. */
    private synchronized boolean mayCancel() {
        if (System.nanoTime() - cancelPeriodBegan > CANCEL_PERIOD_NANOS) {
            cancelPeriodBegan = System.nanoTime();
            cancelNanos = 0;
        }
        return cancelNanos < TimeUnit.SECONDS.toNanos(CANCEL_SECONDS) * 9 / 10;
    }

    private synchronized void chargeCancel(long nanos) {
        cancelNanos += nanos;
    }

    public void abort() {
        aborted = true;
        open.forEach(this::cancel);
    }

    @Override
    public void close() {
        open.forEach(this::finish);
    }
}
