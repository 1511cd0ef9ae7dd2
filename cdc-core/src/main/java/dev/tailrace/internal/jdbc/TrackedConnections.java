package dev.tailrace.internal.jdbc;

import dev.tailrace.RetryableException;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.source.SourceOptions;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** All connections of one session to one server, each with credentials asked for anew. Any thread may use them. */
public final class TrackedConnections implements AutoCloseable {
    /** What a source adds to each connect. */
    public interface Setup {
        /** The vendor's own. A URL that it does not accept goes to {@link DriverManager}. */
        Driver driver();

        /** Adds the driver's properties, among them a timeout for the login, which no abort can end. */
        JdbcUrl configure(JdbcUrl url);

        /** Sets up the session. It comes in autocommit mode, with the network timeout set. */
        void prepare(Connection connection) throws SQLException;

        /** Sorts a failure to connect, which {@code sorted} words in the general way. */
        default TailraceException explain(SQLException failure, TailraceException sorted) {
            return sorted;
        }
    }

    private final SourceOptions options;
    private final Setup setup;
    private final Set<Connection> open = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    /** Does not connect yet. */
    public TrackedConnections(SourceOptions options, Setup setup) {
        this.options = options;
        this.setup = setup;
    }

    /** The caller hands it back to {@link #release} or {@link #cut}, or closes it. */
    public Connection open() throws SQLException {
        requireOpen();
        Connection connection = connect();
        open.removeIf(TrackedConnections::isClosed);
        open.add(connection);
        try {
            requireOpen();
            connection.setNetworkTimeout(
                    Runnable::run, (int) options.networkTimeout().toMillis());
            setup.prepare(connection);
            return connection;
        } catch (SQLException | RuntimeException e) {
            cut(connection);
            throw e;
        }
    }

    /** Logs off. No result may be open on it, since the driver would first read the rest. */
    public void release(Connection connection) {
        Failures.closeQuietly(connection);
        open.remove(connection); // only now, so that an abort can end the wait for a silent server
    }

    /** Drops the connection at once, while another thread may be waiting on it. */
    public void cut(Connection connection) {
        open.remove(connection);
        Abort.now(connection);
    }

    /** Makes the calls in progress and all later ones fail at once. */
    public void abort() {
        closed = true;
        open.forEach(this::cut);
    }

    /** As {@link #abort}. To log off in order, {@link #release} the idle connections first. */
    @Override
    public void close() {
        abort();
    }

    private Connection connect() {
        JdbcUrl url = setup.configure(options.urlToConnect());
        try {
            Driver own = setup.driver();
            String address = url.withoutSecrets();
            return own.acceptsURL(address)
                    ? own.connect(address, url.secrets())
                    : DriverManager.getDriver(address).connect(address, url.secrets());
        } catch (SQLException e) {
            String message = "Cannot connect to " + url + ": " + e.getMessage()
                    + "\nFix: check the source's URL and credentials, and that it is up.";
            // A supplier may have a fresher token next time.
            boolean passing = Failures.isPassing(e) || (options.renewsCredentials() && Failures.isRefusedLogin(e));
            throw setup.explain(e, passing ? new RetryableException(message, e) : new TailraceException(message, e));
        }
    }

    private void requireOpen() throws SQLException {
        if (closed) {
            throw new SQLException("The session is closed.", "08003");
        }
    }

    private static boolean isClosed(Connection connection) {
        try {
            return connection.isClosed();
        } catch (SQLException e) {
            return false;
        }
    }
}
