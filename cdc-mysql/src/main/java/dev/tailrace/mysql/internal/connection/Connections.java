package dev.tailrace.mysql.internal.connection;

import static java.util.stream.Collectors.joining;

import dev.tailrace.RetryableException;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.jdbc.Abort;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.source.SourceOptions;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Driver;
import org.mariadb.jdbc.export.SslMode;

/** All connections of one session. Each goes to the same server, with credentials asked for anew. */
public final class Connections implements AutoCloseable {
    /** How long the server is asked to wait for us while the sink is behind. */
    static final int PATIENCE_SECONDS = 7 * 24 * 3600;

    private final SourceOptions options;
    private final Set<TableId> partlyVisible = ConcurrentHashMap.newKeySet();
    private final Set<Connection> connections = ConcurrentHashMap.newKeySet();
    private final Set<DumpConnection> dumps = ConcurrentHashMap.newKeySet();
    private final Configuration ofUrl;
    private final Connection control;
    private final Server server;
    private volatile boolean closed;
    private volatile boolean serverLacksTls;
    private volatile @Nullable SessionMarks marks;
    private boolean leader;

    public Connections(SourceOptions options) throws SQLException {
        this.options = options;
        this.ofUrl = DriverOptions.of(options.url(), options.networkTimeout());
        this.control = connect();
        try {
            this.server = Server.of(control);
            prepare(control);
        } catch (SQLException | RuntimeException e) {
            close();
            throw e;
        }
    }

    /** The tables of which the catalog may hide columns from this user. The preflight finds them. */
    public Set<TableId> partlyVisible() {
        return partlyVisible;
    }

    /** The database that the URL names, if any. */
    public @Nullable String database() {
        return ofUrl.database();
    }

    public Server server() {
        return server;
    }

    /** For the catalog and the server's state. It is never in a transaction. */
    public Connection control() {
        return control;
    }

    /** Marks the sessions as this pipeline's from now on. */
    public void mark(String pipelineId) throws SQLException {
        marks = new SessionMarks(pipelineId);
        marks.take(control);
    }

    /** As {@link #mark}, for all but the control connection. */
    public void markOthers(String pipelineId) {
        marks = new SessionMarks(pipelineId);
    }

    /** Ends the sessions that other instances of the pipeline have marked. */
    public void takeOver(String pipelineId) throws SQLException {
        leader = true;
        new SessionMarks(pipelineId).endHolders(control);
    }

    /** Whether a lease makes this the pipeline's one rightful reader. */
    public boolean isLeader() {
        return leader;
    }

    /** From any thread. The caller hands it back to {@link #release}, or closes it. */
    public Connection open() throws SQLException {
        Connection connection = connect();
        try {
            if (!Server.of(connection).equals(server)) {
                throw new RetryableException("The address " + options.url() + " now leads to another server.");
            }
            prepare(connection);
            SessionMarks own = marks;
            if (own != null) {
                own.take(connection);
            }
            return connection;
        } catch (SQLException | RuntimeException e) {
            release(connection);
            throw e;
        }
    }

    /** Drops the connection at once. An orderly close would first read the rest of a result. */
    public void release(Connection connection) {
        if (connections.remove(connection)) {
            Failures.closeQuietly(() -> connection.abort(Runnable::run));
        }
    }

    /** As {@link #release}, while another thread may be waiting on it. */
    public void cut(Connection connection) {
        connections.remove(connection);
        Abort.now(connection);
    }

    private static boolean isClosed(Connection connection) {
        try {
            return connection.isClosed();
        } catch (SQLException e) {
            return false;
        }
    }

    public DumpConnection dump(long serverId, String file, long offset) throws IOException {
        DumpConnection dump = new DumpConnection(dumps::remove);
        dumps.add(dump);
        try {
            if (closed) {
                throw new IOException("the session is closed");
            }
            dump.open(settings(), server, serverId, file, offset);
            return dump;
        } catch (IOException | RuntimeException e) {
            dump.close();
            throw e;
        }
    }

    /** From another thread, while this session's may be waiting for the server. */
    public void abort() {
        closed = true;
        dumps.forEach(DumpConnection::close);
        connections.forEach(Abort::now);
        close();
    }

    /** From any thread. */
    @Override
    public void close() {
        closed = true;
        dumps.forEach(DumpConnection::close);
        connections.forEach(this::release);
    }

    /** The driver searches the class path each time that it makes these, so only fresh credentials get new ones. */
    private Configuration settings() {
        return options.credentials() == null
                ? ofUrl
                : DriverOptions.of(options.urlToConnect(), options.networkTimeout());
    }

    private Connection connect() throws SQLException {
        Connection connection;
        try {
            connection = connect(settings());
        } catch (SQLException e) {
            TailraceException failure = Failures.sql("Cannot connect to " + options.url(), e);
            // A supplier may have a fresher token next time.
            throw options.renewsCredentials() && "28000".equals(e.getSQLState())
                    ? new RetryableException(failure.getMessage(), e)
                    : failure;
        }
        connections.removeIf(Connections::isClosed);
        connections.add(connection);
        if (closed) {
            release(connection);
            throw new SQLException("The session is closed.", "08003");
        }
        return connection;
    }

    /** The driver's own optional mode refuses the self-signed certificate that every MySQL has by default. */
    private Connection connect(Configuration settings) throws SQLException {
        if (!Tls.isOptional(settings)) {
            return Driver.connect(settings);
        } else if (!serverLacksTls) {
            try {
                return Driver.connect(settings);
            } catch (SQLException e) {
                if (!String.valueOf(e.getMessage()).contains("ssl not enabled in the server")) {
                    throw e;
                }
                serverLacksTls = true;
            }
        }
        return Driver.connect(Tls.withMode(settings, SslMode.DISABLE));
    }

    /** Undoes each server default that would bend, cut short or time out what we read. */
    private void prepare(Connection connection) throws SQLException {
        Sql.execute(connection, preparation(server));
    }

    /** Prepares a connection that may be a pool's, and returns the statement that undoes it. */
    public static String prepareBorrowed(Connection connection, Server server) throws SQLException {
        List<String> names = Pattern.compile("(\\w+) = ")
                .matcher(preparation(server))
                .results()
                .map(setting -> setting.group(1))
                .toList();
        Sql.execute(
                connection,
                names.stream()
                        .map(name -> "@_cdc_" + name + " = @@session." + name)
                        .collect(joining(", ", "SET ", "")));
        Sql.execute(connection, preparation(server));
        return names.stream().map(name -> name + " = @_cdc_" + name).collect(joining(", ", "SET SESSION ", ""));
    }

    private static String preparation(Server server) {
        return "SET SESSION sql_mode = '', time_zone = '+00:00', sql_select_limit = 18446744073709551615,"
                + " sql_big_selects = 1, sql_quote_show_create = 1, lock_wait_timeout = 30, wait_timeout = "
                + PATIENCE_SECONDS
                + ", net_write_timeout = " + PATIENCE_SECONDS
                + (server.mariaDb()
                        ? ", max_statement_time = 0, idle_transaction_timeout = 0, idle_readonly_transaction_timeout = 0"
                        : ", max_execution_time = 0")
                + (!server.mariaDb() && server.version() >= 80030
                        ? ", show_gipk_in_create_table_and_information_schema = ON"
                        : "");
    }
}
