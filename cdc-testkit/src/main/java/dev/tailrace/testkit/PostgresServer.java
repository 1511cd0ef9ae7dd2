package dev.tailrace.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tailrace.testkit.internal.jdbc.Statements;
import dev.tailrace.testkit.internal.postgres.BaseBackup;
import dev.tailrace.testkit.internal.postgres.PostgresBinaries;
import dev.tailrace.testkit.internal.process.Sandbox;
import dev.tailrace.testkit.internal.server.PostgresAdmin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A throwaway PostgreSQL on a free loopback port, ready for logical replication. Its superuser {@code postgres} needs no
 * password. Its process and folder go when it is closed, or else when the JVM ends in any way.
 */
public final class PostgresServer implements AutoCloseable {
    private final Sandbox sandbox;
    private final PostgresBinaries binaries;
    private final Path data;
    private final AtomicInteger databases = new AtomicInteger();
    private final AtomicInteger standbys = new AtomicInteger();
    private volatile int port;
    private volatile @Nullable PostgresServer primary;
    private String slotOnPrimary = "";

    private PostgresServer(Sandbox sandbox, PostgresBinaries binaries) {
        this.sandbox = sandbox;
        this.binaries = binaries;
        this.data = sandbox.folder().resolve("data");
    }

    /** Starts a server with the default settings. */
    public static PostgresServer start() {
        return builder().start();
    }

    /** Begins a server with settings, access rules or binaries of its own. */
    public static Builder builder() {
        return new Builder();
    }

    /** Creates an empty database with a new name. Closing it drops it, with its replication slots. */
    public TestDatabase createDatabase() {
        return createDatabase("");
    }

    /** Creates a database with options in SQL, such as {@code ENCODING 'LATIN1' TEMPLATE template0} */
    public TestDatabase createDatabase(String options) {
        String name = "test_" + databases.incrementAndGet();
        Statements.run(url("postgres"), "CREATE DATABASE " + name + " " + options);
        return new TestDatabase(name, url(name), () -> drop(name));
    }

    /** Ends all sessions, shuts down and starts again on the same port. {@code ALTER SYSTEM} settings then apply. */
    public synchronized void restart() {
        // A clean shutdown waits for replication clients to confirm all that was sent, which a stalled one never does.
        Statements.run(url("postgres"), "CHECKPOINT");
        sandbox.stop("QUIT");
        serve();
    }

    /**
     * Starts a streaming hot standby with this server's settings. It has a physical slot here, named {@code standby_1}
     * for the first, and {@code hot_standby_feedback}. From PostgreSQL 17 on it syncs failover slots.
     */
    public PostgresServer startStandby() {
        String slot = "standby_" + standbys.incrementAndGet();
        Sandbox own = new Sandbox("tailrace-postgres-", "QUIT");
        try {
            PostgresServer standby = new PostgresServer(
                    own,
                    PostgresBinaries.find(
                            binaries.folder().startsWith(sandbox.folder()) ? null : binaries.folder(), own));
            standby.primary = this;
            standby.slotOnPrimary = slot;
            ask("SELECT pg_create_physical_replication_slot('" + slot + "', true)");
            BaseBackup.copy(url("postgres"), majorVersion(), data, standby.data, own);
            Path settings = standby.data.resolve("postgresql.auto.conf");
            own.write(
                    settings,
                    (Files.readString(settings)
                                    + "primary_conninfo = 'host=127.0.0.1 port=" + port
                                    + " user=postgres dbname=postgres application_name=" + slot + "'\n"
                                    + "primary_slot_name = " + slot
                                    + "\nhot_standby_feedback = on\nwal_retrieve_retry_interval = 100\n"
                                    + (majorVersion() >= 17
                                            ? "sync_replication_slots = on\nsynchronized_standby_slots = ''\n"
                                            : ""))
                            .getBytes(UTF_8));
            standby.serveOnFreePort();
            return standby;
        } catch (IOException | RuntimeException e) {
            own.close();
            throw new IllegalStateException("Cannot start a standby: " + e.getMessage(), e);
        }
    }

    /** A database of the primary as this standby has it, also after promotion. Closing it does nothing. */
    public TestDatabase copyOf(TestDatabase original) {
        return new TestDatabase(original.name(), url(original.name()), () -> {});
    }

    /** Waits until this standby shows all that its primary has committed so far. */
    public void awaitReplay() {
        // Committing a message flushes all before it, which is what the primary sends.
        String end = primary().ask("SELECT pg_logical_emit_message(true, 'tailrace-testkit', '')");
        ask("SET statement_timeout = '2min'; DO $$ BEGIN WHILE pg_last_wal_replay_lsn() <= '" + end
                + "' LOOP PERFORM pg_sleep(0.005); END LOOP; END $$; SELECT 1");
    }

    /** Makes this standby a primary with what it has received. Close the old primary first, to have it crash. */
    public void promote() {
        PostgresServer old = primary();
        if (!ask("SELECT pg_promote(true, 120)").equals("t")) {
            throw new IllegalStateException("The standby was not promoted within 120 seconds.");
        }
        primary = null;
        old.release(slotOnPrimary);
    }

    private PostgresServer primary() {
        PostgresServer upstream = primary;
        if (upstream == null) {
            throw new IllegalStateException("This server is no standby. Make one with startStandby().");
        }
        return upstream;
    }

    /** A slot with no standby would keep the log for ever. */
    private void release(String slot) {
        if (!sandbox.isClosed()) {
            String found = " FROM pg_replication_slots WHERE slot_name = '" + slot + "'";
            Statements.run(
                    url("postgres"),
                    "SELECT pg_terminate_backend(active_pid, 30000)" + found
                            + "; SELECT pg_drop_replication_slot(slot_name)" + found);
        }
    }

    private String ask(String query) {
        return String.valueOf(Statements.run(url("postgres"), query).get(0).get(0));
    }

    /** The port on 127.0.0.1, which stays the same over restarts. */
    public int port() {
        return port;
    }

    /** Like {@link #restart}, but shuts down in good order, which waits for replication clients to confirm or leave. */
    public synchronized void restartCleanly() {
        sandbox.stop("INT");
        serve();
    }

    /** Such as 18, for a test of what older servers lack. */
    public int majorVersion() {
        return binaries.majorVersion();
    }

    /** The path of one of this installation's programs, such as {@code pgbench}. */
    public Path binary(String name) {
        Path program = binaries.folder().resolve(name);
        if (!Files.isExecutable(program)) {
            throw new IllegalStateException(binaries.folder() + " has no " + name
                    + ".\nFix: set PG_BIN to the bin folder of a full PostgreSQL installation.");
        }
        return program;
    }

    @Override
    public void close() {
        sandbox.close();
        PostgresServer upstream = primary;
        primary = null;
        if (upstream != null) {
            upstream.release(slotOnPrimary);
        }
    }

    private String url(String database) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/" + database + "?user=postgres";
    }

    private void initialize(Builder options) {
        sandbox.run(List.of(
                binary("initdb").toString(),
                "-D",
                data.toString(),
                "-Upostgres",
                "-Atrust",
                "-EUTF8",
                "--no-locale",
                "--no-sync"));
        StringBuilder settings = new StringBuilder();
        options.settings.forEach((name, value) -> settings.append(name)
                .append(" = '")
                .append(value.replace("\\", "\\\\").replace("'", "''").replace("\n", "\\n"))
                .append("'\n"));
        sandbox.write(data.resolve("postgresql.auto.conf"), settings.toString().getBytes(UTF_8));
        String rules = String.join("\n", options.hba)
                + "\nhost all all 127.0.0.1/32 trust\nhost replication all 127.0.0.1/32 trust\n";
        sandbox.write(data.resolve("pg_hba.conf"), rules.getBytes(UTF_8));
        options.files.forEach((name, content) -> sandbox.write(data.resolve(name), content));
    }

    private void serveOnFreePort() {
        sandbox.onFreePort("could not bind", free -> {
            port = free;
            serve();
        });
    }

    private void serve() {
        sandbox.serve(
                List.of(
                        binary("postgres").toString(),
                        "-D",
                        data.toString(),
                        "-h",
                        "127.0.0.1",
                        "-k",
                        "",
                        "-p",
                        Integer.toString(port)),
                this::isReady);
    }

    /** Reads the status as pg_ctl does. Connecting could reach another server that took the port. */
    private boolean isReady() {
        try {
            return Files.readAllLines(data.resolve("postmaster.pid"), ISO_8859_1).stream()
                    .anyMatch(line -> line.strip().equals("ready"));
        } catch (IOException notYet) {
            return false;
        }
    }

    private void drop(String name) {
        if (!sandbox.isClosed()) {
            new PostgresAdmin(url("postgres")).drop(name);
        }
    }

    /** The settings of a server that is still to start. */
    public static final class Builder {
        private static final Pattern SETTING = Pattern.compile("[A-Za-z_][\\w.]*");
        private static final Pattern FILE = Pattern.compile("\\w[\\w.-]*");

        private final Map<String, String> settings = new TreeMap<>(Map.of(
                "wal_level", "logical",
                "fsync", "off",
                "full_page_writes", "off",
                "max_replication_slots", "64",
                "max_wal_senders", "64",
                "max_connections", "200",
                "max_prepared_transactions", "10",
                "dynamic_shared_memory_type", "mmap",
                "timezone", "UTC"));
        private final List<String> hba = new ArrayList<>();
        private final Map<String, byte[]> files = new LinkedHashMap<>();
        private @Nullable Path binaries;

        private Builder() {}

        /** Sets or overrides a server setting. The value needs no quotes. */
        public Builder setting(String name, String value) {
            if (!SETTING.matcher(name).matches()) {
                throw new IllegalArgumentException("'" + name + "' cannot name a PostgreSQL setting.");
            }
            settings.put(name.toLowerCase(Locale.ROOT), requireNonNull(value, "value"));
            return this;
        }

        /** Adds a {@code pg_hba.conf} line above the ones that trust everyone. It must leave {@code postgres} trusted. */
        public Builder hba(String line) {
            hba.add(requireNonNull(line, "line"));
            return this;
        }

        /** Puts a file in the data folder, such as {@code server.key}, that only the server can read. */
        public Builder file(String name, byte[] content) {
            if (!FILE.matcher(name).matches()) {
                throw new IllegalArgumentException("'" + name + "' is not a plain file name.");
            }
            files.put(name, content.clone());
            return this;
        }

        /** The folder with {@code initdb} and {@code postgres}. It overrides {@code PG_BIN}. */
        public Builder binaries(Path folder) {
            this.binaries = requireNonNull(folder, "folder");
            return this;
        }

        /** Starts the server, or throws {@link IllegalStateException} with the server's own words. */
        public PostgresServer start() {
            Sandbox sandbox = new Sandbox("tailrace-postgres-", "QUIT");
            try {
                PostgresServer server = new PostgresServer(sandbox, PostgresBinaries.find(binaries, sandbox));
                server.initialize(this);
                server.serveOnFreePort();
                return server;
            } catch (RuntimeException e) {
                sandbox.close();
                throw e;
            }
        }
    }
}
