package dev.tailrace.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresServerTest {
    private static PostgresServer server;

    @BeforeAll
    static void start() {
        server = PostgresServer.builder()
                .setting("cluster_name", "it's a \\ test")
                .hba("host all guarded 127.0.0.1/32 scram-sha-256")
                .file("note.txt", "hello".getBytes(UTF_8))
                .start();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void appliesSettingsAndFiles() {
        try (TestDatabase database = server.createDatabase()) {
            assertThat(database.query("SELECT current_setting('wal_level'), current_setting('listen_addresses'),"
                            + " current_setting('cluster_name'), pg_read_file('note.txt')"))
                    .containsExactly(List.of("logical", "127.0.0.1", "it's a \\ test", "hello"));
        }
    }

    @Test
    void addedAccessRulesComeBeforeTrust() throws SQLException {
        try (TestDatabase database = server.createDatabase()) {
            database.execute("CREATE ROLE guarded LOGIN PASSWORD 'right'");
            database.dataSource().getConnection("guarded", "right").close();
            assertThatThrownBy(() -> database.dataSource().getConnection("guarded", "wrong"))
                    .hasMessageContaining("password authentication failed");
        }
    }

    @Test
    void runsSeveralStatementsAndReturnsTheLastRows() {
        try (TestDatabase database = server.createDatabase("ENCODING 'LATIN1' TEMPLATE template0")) {
            assertThat(database.query("CREATE TABLE t (a text); SELECT 1; INSERT INTO t VALUES (NULL);"
                            + " SELECT a, '{\"k\":1}'::jsonb ? 'k', current_setting('server_encoding') FROM t"))
                    .containsExactly(Arrays.asList(null, "t", "LATIN1"));
        }
    }

    @Test
    void closingADatabaseDropsItDespiteSlotsSessionsAndPreparedTransactions() throws SQLException {
        try (TestDatabase other = server.createDatabase()) {
            TestDatabase database = server.createDatabase();
            database.execute("SELECT pg_create_logical_replication_slot('kept', 'pgoutput')");
            database.execute("BEGIN; CREATE TABLE t (a int); PREPARE TRANSACTION 'open'");
            try (Connection session = database.connect();
                    Statement statement = session.createStatement()) {
                statement.execute("SELECT pg_copy_logical_replication_slot('kept', 'in_use', true)");
                database.close();
            }
            assertThat(other.query("SELECT slot_name FROM pg_replication_slots"))
                    .isEmpty();
            assertThat(other.query("SELECT datname FROM pg_database")).doesNotContain(List.of(database.name()));
        }
    }

    @Test
    void restartKeepsRowsAndAppliesAlteredSettings() {
        try (TestDatabase database = server.createDatabase()) {
            database.execute("CREATE TABLE t AS SELECT 7 AS n");
            database.execute("ALTER SYSTEM SET max_replication_slots = 9");
            server.restart();
            assertThat(database.query("SELECT n, current_setting('max_replication_slots') FROM t"))
                    .containsExactly(List.of("7", "9"));
        }
    }

    @Test
    void aRefusedSettingIsReportedInTheServersWords() {
        assertThatThrownBy(PostgresServer.builder().setting("wal_level", "sideways")::start)
                .hasMessageContaining("sideways");
    }

    @Test
    void aFolderWithoutBinariesIsNamed(@TempDir Path empty) {
        assertThatThrownBy(PostgresServer.builder().binaries(empty)::start)
                .hasMessageContainingAll(empty.toString(), "Fix:");
    }

    @ParameterizedTest
    @ValueSource(strings = {"close", "terminate", "kill"})
    void leavesNoProcessOrFolderHoweverTheJvmEnds(String ending) throws Exception {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        Process jvm =
                new ProcessBuilder(java, "-cp", System.getProperty("java.class.path"), Owner.class.getName()).start();
        try (BufferedReader out = jvm.inputReader(UTF_8)) {
            Path data = Path.of(out.readLine());
            int port = Integer.parseInt(out.readLine());
            assertThat(isListening(port)).isTrue();
            switch (ending) {
                case "close" -> jvm.getOutputStream().close();
                case "terminate" -> jvm.toHandle().destroy();
                default -> jvm.toHandle().destroyForcibly();
            }
            jvm.waitFor();
            while (ending.equals("kill") && Files.exists(data.getParent())) {
                Thread.sleep(20);
            }
            assertThat(data.getParent()).doesNotExist();
            assertThat(isListening(port)).isFalse();
        } finally {
            jvm.destroyForcibly();
        }
    }

    private static boolean isListening(int port) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.isConnected();
        } catch (IOException refused) {
            return false;
        }
    }

    /** Holds a server until its input ends. */
    public static final class Owner {
        public static void main(String[] args) throws IOException {
            try (PostgresServer owned = PostgresServer.start()) {
                System.out.println(owned.createDatabase().queryValue("SHOW data_directory"));
                System.out.println(owned.port());
                System.in.transferTo(OutputStream.nullOutputStream());
            }
        }

        private Owner() {}
    }
}
