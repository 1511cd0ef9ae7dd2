package dev.tailrace.internal.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.tailrace.RetryableException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A HikariCP pool of a source's own connections, which starts when it is first needed. Any thread may use it. */
public final class SnapshotPool {
    private static final long WAIT_SLICE_MILLIS = 250;
    private static final long IDLE_MILLIS = 30_000;

    /** Opens a connection with the source's settings, in autocommit mode. */
    @FunctionalInterface
    public interface Opener {
        Connection open() throws SQLException;
    }

    /** Work that ends each transaction that it begins, unless it throws. */
    @FunctionalInterface
    public interface Work<T extends @Nullable Object> {
        T with(Connection connection) throws SQLException;
    }

    private final String name;
    private final int size;
    private final Opener opener;
    private final Consumer<Connection> cutter;
    private @Nullable Running running;

    /** {@code cutter} ends a connection of the opener's at once, with any statement that it has on the server. */
    public SnapshotPool(String pipeline, int size, Opener opener, Consumer<Connection> cutter) {
        this.name = "tailrace-" + pipeline + "-pool";
        this.size = size;
        this.opener = opener;
        this.cutter = cutter;
    }

    /** A connection whose work throws is cut, since closing it would read all that the server is still sending. */
    public <T extends @Nullable Object> T use(Work<T> work) throws SQLException {
        return started().use(work);
    }

    /** Cuts the connections in use, closes the others and ends the pool's threads. The next use starts it anew. */
    public void release() {
        Running ended;
        synchronized (this) {
            ended = running;
            running = null;
        }
        if (ended != null) {
            ended.end();
        }
    }

    private synchronized Running started() {
        if (running == null) {
            running = new Running();
        }
        return running;
    }

    private final class Running extends PlainDataSource {
        private final Set<Connection> inUse = ConcurrentHashMap.newKeySet();
        private final AtomicReference<@Nullable Exception> refusal = new AtomicReference<>();
        private final HikariDataSource pool;

        Running() {
            HikariConfig config = new HikariConfig();
            config.setPoolName(name);
            config.setDataSource(this);
            config.setMaximumPoolSize(size);
            config.setMinimumIdle(0);
            config.setIdleTimeout(IDLE_MILLIS);
            config.setInitializationFailTimeout(-1);
            config.setConnectionTimeout(WAIT_SLICE_MILLIS);
            pool = new HikariDataSource(config);
        }

        @Override
        public Connection getConnection() throws SQLException {
            try {
                return opener.open();
            } catch (SQLException | RuntimeException e) {
                refusal.set(e);
                throw new SQLException("Cannot connect."); // the pool logs this one
            }
        }

        <T extends @Nullable Object> T use(Work<T> work) throws SQLException {
            Connection pooled = borrow();
            Connection own = pooled.unwrap(Connection.class);
            inUse.add(own);
            try {
                if (pool.isClosed()) {
                    throw new RetryableException("The snapshot's connections were released.");
                }
                T result = work.with(own);
                inUse.remove(own);
                pooled.close();
                return result;
            } finally {
                if (inUse.remove(own)) {
                    cutter.accept(own);
                    pool.evictConnection(pooled);
                }
            }
        }

        /** The pool would hide why it cannot connect until its timeout, so it is asked in slices. */
        private Connection borrow() throws SQLException {
            while (true) {
                try {
                    return pool.getConnection();
                } catch (SQLTransientConnectionException notYet) {
                    Exception cause = refusal.getAndSet(null);
                    if (cause != null) {
                        throw Failures.ofSource(cause);
                    }
                }
            }
        }

        void end() {
            inUse.forEach(cutter);
            pool.close();
        }
    }
}
