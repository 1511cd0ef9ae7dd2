package dev.tailrace.internal.jdbc;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.tailrace.RetryableException;
import dev.tailrace.internal.source.ConnectionLimitException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A HikariCP pool of a source's own connections, which starts when it is first needed. Any thread may use it. */
public final class SnapshotPool {
    private static final long WAIT_SLICE_MILLIS = 250;
    private static final long IDLE_MILLIS = 30_000;

    /** Long enough for a login that is under way to time out. */
    private static final long THREAD_END_MILLIS = 25_000;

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

    private record Refusal(long atNanos, Exception cause) {}

    private final String name;
    private final int size;
    private final Opener opener;
    private final Consumer<Connection> cutter;
    private @Nullable Running running;
    private boolean closed;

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

    /** As {@link #release}, but every later use fails. */
    public void close() {
        synchronized (this) {
            closed = true;
        }
        release();
    }

    private static RetryableException released() {
        return new RetryableException("The snapshot's connections were released.");
    }

    private synchronized Running started() {
        if (closed) {
            throw released();
        } else if (running == null) {
            running = new Running();
        }
        return running;
    }

    private final class Running extends PlainDataSource {
        private final Set<Connection> inUse = ConcurrentHashMap.newKeySet();
        private final List<Thread> threads = new CopyOnWriteArrayList<>();
        private final HikariDataSource pool;
        private volatile @Nullable Refusal refusal;
        private volatile boolean ended;

        Running() {
            HikariConfig config = new HikariConfig();
            config.setPoolName(name);
            config.setDataSource(this);
            config.setMaximumPoolSize(size);
            config.setMinimumIdle(0);
            config.setIdleTimeout(IDLE_MILLIS);
            config.setInitializationFailTimeout(-1);
            config.setConnectionTimeout(WAIT_SLICE_MILLIS);
            config.setThreadFactory(this::newThread);
            pool = new HikariDataSource(config);
        }

        private Thread newThread(Runnable task) {
            threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
            Thread thread = new Thread(task, name);
            thread.setDaemon(true);
            threads.add(thread);
            return thread;
        }

        /** The pool waits this many seconds at its end for a connect that is under way. */
        @Override
        public int getLoginTimeout() {
            return 1;
        }

        @Override
        public Connection getConnection() throws SQLException {
            try {
                Connection connection = opener.open();
                if (ended) {
                    connection.close();
                    throw released();
                }
                return connection;
            } catch (SQLException | RuntimeException e) {
                refusal = new Refusal(System.nanoTime(), e);
                throw new SQLException("Cannot connect."); // the pool logs this one
            }
        }

        <T extends @Nullable Object> T use(Work<T> work) throws SQLException {
            Connection pooled = borrow();
            Connection own = pooled.unwrap(Connection.class);
            inUse.add(own);
            boolean done = false;
            try {
                if (ended) {
                    throw released();
                }
                T result = work.with(own);
                done = true;
                return result;
            } finally {
                inUse.remove(own); // first, since the next borrower adds it again
                if (done) {
                    pooled.close();
                } else {
                    cutter.accept(own);
                    pool.evictConnection(pooled);
                }
            }
        }

        /** The pool would hide why it cannot connect until its timeout, so it is asked in slices. */
        private Connection borrow() throws SQLException {
            Refusal stale = refusal;
            while (true) {
                try {
                    return pool.getConnection();
                } catch (SQLException e) {
                    Refusal latest = refusal;
                    if (ended || Thread.currentThread().isInterrupted()) {
                        throw released();
                    } else if (latest != null && !latest.equals(stale)) {
                        throw Failures.isConnectionLimit(latest.cause())
                                ? new ConnectionLimitException(latest.cause())
                                : Failures.ofSource(latest.cause());
                    } else if (!(e instanceof SQLTransientConnectionException)) {
                        throw e;
                    }
                }
            }
        }

        void end() {
            ended = true;
            boolean interrupted = Thread.interrupted(); // or the pool would give up half way
            inUse.forEach(cutter);
            pool.close();
            for (Thread thread : threads) {
                thread.interrupt(); // it may be pausing between two tries to connect
                try {
                    thread.join(THREAD_END_MILLIS);
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
