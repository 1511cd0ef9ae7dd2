package dev.tailrace.testkit;

import static java.util.Objects.requireNonNull;

import dev.tailrace.testkit.internal.jdbc.Statements;
import dev.tailrace.testkit.internal.mysql.DataTemplates;
import dev.tailrace.testkit.internal.mysql.MySqlBinaries;
import dev.tailrace.testkit.internal.process.Sandbox;
import dev.tailrace.testkit.internal.server.MySqlAdmin;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * A throwaway MySQL or MariaDB on a free loopback port, with a row-format binary log and GTIDs. Its {@code root} needs
 * no password. Its process and folder go when it is closed, or else when the JVM ends in any way.
 */
public final class MySqlServer implements AutoCloseable {
    /** Settings that must be the same when the data folder is made. */
    private static final Set<String> FROM_THE_START =
            Set.of("lower-case-table-names", "innodb-page-size", "innodb-log-file-size");

    private final Sandbox sandbox;
    private final MySqlBinaries binaries;
    private final Map<String, String> settings;
    private final Path data;
    private final AtomicInteger databases = new AtomicInteger();
    private volatile int port;

    private MySqlServer(Sandbox sandbox, MySqlBinaries binaries, Map<String, String> settings) {
        this.sandbox = sandbox;
        this.binaries = binaries;
        this.settings = new TreeMap<>(settings);
        this.data = sandbox.folder().resolve("data");
    }

    /** Begins a MySQL, from {@code MYSQL_BIN} or else an installed one. */
    public static Builder mysql() {
        return new Builder(false);
    }

    /** Begins a MariaDB, from {@code MARIADB_BIN} or else an installed one. */
    public static Builder mariadb() {
        return new Builder(true);
    }

    /** Creates an empty database with a new name. Closing it drops it. */
    public TestDatabase createDatabase() {
        String name = "test_" + databases.incrementAndGet();
        execute("CREATE DATABASE " + name);
        return new TestDatabase(name, url(name), () -> drop(name));
    }

    /** Runs statements as {@code root}, outside any database. */
    public void execute(String sql) {
        Statements.run(url(""), sql);
    }

    /** The URL of a database for {@code root}. MariaDB Connector/J serves it, whichever the server is. */
    public String url(String database) {
        return (isMariaDb() ? "jdbc:mariadb" : "jdbc:mysql") + "://127.0.0.1:" + port + "/" + database
                + "?permitMysqlScheme=true&allowMultiQueries=true&user=root";
    }

    /** Shuts down in good order and starts again on the same port, in a new binary log file. */
    public synchronized void restart() {
        sandbox.stop("TERM");
        serve();
    }

    /** The port on 127.0.0.1, which stays the same over restarts. */
    public int port() {
        return port;
    }

    /** Whether it came from {@link #mariadb()}. */
    public boolean isMariaDb() {
        return binaries.mariaDb();
    }

    /** It holds the binary log, and MySQL's own {@code ca.pem}. */
    public Path dataFolder() {
        return data;
    }

    @Override
    public void close() {
        sandbox.close();
    }

    private void serveOnFreePort() {
        sandbox.onFreePort("Bind on TCP/IP port", free -> {
            port = free;
            serve();
        });
    }

    private void serve() {
        List<String> command = new ArrayList<>(List.of(
                binaries.server().toString(),
                "--no-defaults",
                "--datadir=" + data,
                "--socket=socket",
                "--tmpdir=" + sandbox.folder(),
                "--bind-address=127.0.0.1",
                "--port=" + port));
        command.addAll(options(name -> true));
        sandbox.serve(command, () -> sandbox.log().contains("ready for connections"));
    }

    private List<String> options(Predicate<String> wanted) {
        return settings.entrySet().stream()
                .filter(setting -> wanted.test(setting.getKey()))
                .map(setting ->
                        "--" + setting.getKey() + (setting.getValue().isEmpty() ? "" : "=" + setting.getValue()))
                .toList();
    }

    private void drop(String name) {
        if (!sandbox.isClosed()) {
            new MySqlAdmin(url(""), isMariaDb()).drop(name);
        }
    }

    /** The settings of a server that is still to start. */
    public static final class Builder {
        private static final Pattern SETTING = Pattern.compile("[A-Za-z][\\w.-]*");

        private final boolean mariaDb;
        private final Map<String, String> settings = new TreeMap<>(Map.of(
                "server-id", "1",
                "log-bin", "binlog",
                "sync-binlog", "0",
                "innodb-flush-log-at-trx-commit", "0",
                "character-set-server", "utf8mb4",
                "max-allowed-packet", "1G",
                "performance-schema", "OFF"));

        private Builder(boolean mariaDb) {
            this.mariaDb = mariaDb;
            settings.putAll(
                    mariaDb
                            ? Map.of("binlog-format", "ROW", "innodb-log-file-size", "32M")
                            : Map.of(
                                    "gtid-mode",
                                    "ON",
                                    "enforce-gtid-consistency",
                                    "ON",
                                    "mysqlx",
                                    "OFF",
                                    "innodb-doublewrite",
                                    "OFF"));
        }

        /** Sets or overrides a server option. An empty value gives a bare one, as for {@code skip-log-bin}. */
        public Builder setting(String name, String value) {
            if (!SETTING.matcher(name).matches()) {
                throw new IllegalArgumentException("'" + name + "' cannot name a server option.");
            }
            settings.put(name.toLowerCase(Locale.ROOT).replace('_', '-'), requireNonNull(value, "value"));
            return this;
        }

        /** Starts the server, or throws {@link IllegalStateException} with the server's own words. */
        public MySqlServer start() {
            MySqlBinaries binaries = MySqlBinaries.find(mariaDb);
            Sandbox sandbox = new Sandbox("tailrace-mysql-", "KILL");
            try {
                MySqlServer server = new MySqlServer(sandbox, binaries, settings);
                DataTemplates.configured()
                        .fill(server.data, binaries, server.options(FROM_THE_START::contains), sandbox);
                server.serveOnFreePort();
                return server;
            } catch (RuntimeException e) {
                sandbox.close();
                throw e;
            }
        }
    }
}
