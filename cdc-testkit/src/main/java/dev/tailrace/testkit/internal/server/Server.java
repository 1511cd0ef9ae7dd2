package dev.tailrace.testkit.internal.server;

import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.pipeline.Threads;
import dev.tailrace.testkit.CdcDatabase.Engine;
import dev.tailrace.testkit.TestDatabase;
import dev.tailrace.testkit.internal.jdbc.Statements;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes databases on a server that others may use too, and drops only those. */
public final class Server implements AutoCloseable {
    static final Duration LONGEST_START = Duration.ofMinutes(5);
    static final long RETRY_MILLIS = 250;

    /** Longer than a server that answers waits for a database's sessions and locks. */
    private static final Duration LONGEST_DROP = Duration.ofSeconds(45);

    private static final Logger LOG = LoggerFactory.getLogger(Server.class);

    private final Admin admin;
    private final Duration longestDrop;
    private final Runnable stop;
    private final Set<String> databases = ConcurrentHashMap.newKeySet();
    private final Thread onExit = new Thread(this::dropAllQuietly, "tailrace-testkit-databases");

    Server(Admin admin, Runnable stop, Duration longestDrop) {
        this.longestDrop = longestDrop;
        this.admin = admin;
        this.stop = stop;
        Runtime.getRuntime().addShutdownHook(onExit);
    }

    /** A server that runs already, by its administrator's URL. */
    public static Server at(Engine engine, String url) {
        return on(engine, new Running(url, () -> {}), Duration.ZERO);
    }

    /** Waits up to the given time for it to take connections. If it is unfit, it is stopped. */
    static Server on(Engine engine, Running running, Duration patience) {
        try {
            Admin admin = Admin.of(engine, running.url());
            awaitConnection(admin, patience);
            admin.checkReady();
            return new Server(admin, running.stop(), LONGEST_DROP);
        } catch (RuntimeException e) {
            running.stop().run();
            throw e;
        }
    }

    /** It meets SQL Server's rule of three kinds of character, and needs no quoting. */
    static String newPassword() {
        return "Tr" + randomHex().substring(0, 24) + "0";
    }

    /** One that no other run will choose. */
    static String newName() {
        return "tailrace_test_" + randomHex().substring(20);
    }

    /** Returns its name. */
    public String createDatabase() {
        String name = admin.name(newName());
        admin.create(name);
        databases.add(name);
        return name;
    }

    /** A new database, which is dropped when it is closed. */
    public TestDatabase newDatabase() {
        String name = createDatabase();
        return TestDatabase.of(name, url(name), () -> drop(name));
    }

    public String url(String database) {
        return admin.url(database);
    }

    public void drop(String database) {
        if (databases.contains(database)) {
            admin.drop(database);
            databases.remove(database);
        }
    }

    @Override
    public void close() {
        dropAllQuietly();
        stop.run();
        try {
            Runtime.getRuntime().removeShutdownHook(onExit);
        } catch (IllegalStateException exiting) {
            // The hook finds nothing to do.
        }
    }

    /** A server that is stuck never answers, and no interrupt ends a driver's wait, so another thread does the waiting. */
    private void dropAllQuietly() {
        boolean interrupted = false;
        for (String database : databases) {
            Thread dropping = new Thread(() -> Failures.closeQuietly(() -> drop(database)), "tailrace-testkit-drop");
            dropping.setDaemon(true);
            dropping.start();
            interrupted |= Threads.join(dropping, longestDrop.toMillis());
            if (dropping.isAlive()) {
                LOG.warn("The test server does not answer, so these databases may be left on it: {}", databases);
                break;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private static String randomHex() {
        return UUID.randomUUID().toString().replace("-", "");
    }

    private static void awaitConnection(Admin admin, Duration patience) {
        long start = System.nanoTime();
        try {
            while (true) {
                try {
                    Statements.connect(admin.ownUrl()).close();
                    return;
                } catch (SQLException e) {
                    if (System.nanoTime() - start >= patience.toNanos()) {
                        throw new IllegalStateException("Cannot connect: " + e.getMessage(), e);
                    }
                }
                Thread.sleep(RETRY_MILLIS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for a server.", e);
        }
    }
}
