package dev.tailrace.postgres;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Credentials;
import dev.tailrace.Pipeline;
import dev.tailrace.PipelineListener;
import dev.tailrace.RetryableException;
import dev.tailrace.RowChange;
import dev.tailrace.Source;
import dev.tailrace.TailraceException;
import dev.tailrace.testkit.PostgresServer;
import dev.tailrace.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.Base64;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionTest {
    private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY)";

    @RegisterExtension
    final SharedServer pg = new SharedServer();

    private String roleWithPassword(String password) {
        pg.execute("DO $$ BEGIN CREATE ROLE with_password; EXCEPTION WHEN duplicate_object THEN END $$");
        return pg.role("SUPERUSER IN ROLE with_password PASSWORD '" + password + "'");
    }

    @Test
    void asksTheSupplierAtEachConnectSoThatAnExpiredTokenIsReplaced() throws Exception {
        pg.execute(TABLE);
        String role = roleWithPassword("first");
        AtomicReference<String> token = new AtomicReference<>("first");
        Follower follower = pg.follow()
                .from(PostgresSource.builder(pg.database().url())
                        .tables("t")
                        .credentials(() -> new Credentials(role, token.get()))
                        .build());
        try (Pipeline pipeline = follower.builder()
                .listener(new PipelineListener() {
                    @Override
                    public void onRetrying(TailraceException cause, Duration delay) {
                        if (cause.getMessage().contains("password authentication failed")) {
                            token.set("second");
                        }
                    }
                })
                .start()) {
            pipeline.awaitCaughtUp(Follower.PATIENCE);
            pg.execute("ALTER ROLE " + role + " PASSWORD 'second'");
            pg.execute("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = '" + role + "'");
            pg.execute("INSERT INTO t VALUES (1)");
            Follower.await("the insert", () -> follower.changes().stream().anyMatch(RowChange.class::isInstance));
        }
        assertThat(token).hasValue("second");
    }

    @Test
    void aWrongPasswordIsFinalAndIsNotPrinted() throws Exception {
        pg.execute(TABLE);
        String role = roleWithPassword("p@ss&word");
        Source wrong = PostgresSource.builder(pg.urlAs(role) + "&password=hunter2")
                .tables("t")
                .build();
        assertThatThrownBy(pg.follow().from(wrong).builder()::start)
                .isNotInstanceOf(RetryableException.class)
                .hasMessageContaining("password authentication failed")
                .satisfies(failure -> assertThat(org.assertj.core.util.Throwables.getStackTrace(failure) + wrong)
                        .doesNotContain("hunter2"));
        assertThat(pg.follow()
                        .from(PostgresSource.builder(pg.urlAs(role) + "&password=p%40ss%26word")
                                .tables("t")
                                .build())
                        .sync())
                .isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "postgres://me:hunter2@localhost/db",
                "jdbc:postgresql://localhost:5432?password=hunter2",
                "jdbc:postgresql://localhost:port/db?password=hunter2",
                "jdbc:mysql://localhost/db?password=hunter2",
                ""
            })
    void aMalformedUrlIsRefusedWithoutItsPassword(String url) {
        assertThatThrownBy(() -> PostgresSource.builder(url))
                .hasMessageContaining("jdbc:postgresql://host:5432/database")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void noticesAPooler() throws Exception {
        pg.execute(TABLE);
        try (Relay relay = new Relay(pg.server().port(), true)) {
            assertThat(pg.follow()
                            .from(PostgresSource.builder(relay.url(pg.database().url()))
                                    .tables("t")
                                    .build())
                            .builder()
                            .admin()
                            .check())
                    .singleElement()
                    .asString()
                    .contains("pooler");
        }
    }

    @Test
    void reconnectsWhenTheNetworkGoesSilent() throws Exception {
        pg.execute(TABLE);
        try (Relay relay = new Relay(pg.server().port(), false)) {
            Follower follower = pg.follow()
                    .from(PostgresSource.builder(relay.url(pg.database().url()))
                            .tables("t")
                            .networkTimeout(Duration.ofSeconds(2))
                            .build());
            try (Pipeline pipeline = follower.builder().start()) {
                pipeline.awaitCaughtUp(Follower.PATIENCE);
                relay.silence();
                pg.execute("INSERT INTO t VALUES (1)");
                Follower.await("the insert", () -> follower.changes().stream().anyMatch(RowChange.class::isInstance));
            }
        }
    }

    @Test
    void everyConnectionUsesTheUrlsTls(@TempDir Path folder) throws Exception {
        Path store = folder.resolve("keys.p12");
        assertThat(new ProcessBuilder(
                                Path.of(System.getProperty("java.home"), "bin", "keytool")
                                        .toString(),
                                "-genkeypair",
                                "-keyalg",
                                "RSA",
                                "-alias",
                                "db",
                                "-dname",
                                "CN=db",
                                "-ext",
                                "san=ip:127.0.0.1",
                                "-storepass",
                                "secret",
                                "-keystore",
                                store.toString())
                        .start()
                        .waitFor())
                .isZero();
        KeyStore keys = KeyStore.getInstance(store.toFile(), "secret".toCharArray());
        byte[] certificate = pem("CERTIFICATE", keys.getCertificate("db").getEncoded());
        Path root = Files.write(folder.resolve("root.crt"), certificate);
        try (PostgresServer server = PostgresServer.builder()
                        .setting("ssl", "on")
                        .file("server.crt", certificate)
                        .file(
                                "server.key",
                                pem(
                                        "PRIVATE KEY",
                                        keys.getKey("db", "secret".toCharArray())
                                                .getEncoded()))
                        .hba("hostnossl all strict all reject")
                        .start();
                TestDatabase database = server.createDatabase()) {
            database.execute(TABLE + "; INSERT INTO t VALUES (0); CREATE ROLE strict LOGIN SUPERUSER");
            String url = database.url().replace("user=postgres", "user=strict");
            Follower follower = new Follower(
                    database,
                    PostgresSource.builder(url + "&sslmode=disable").tables("t").build());
            assertThatThrownBy(follower::sync).hasMessageContaining("pg_hba.conf");

            follower.from(PostgresSource.builder(url + "&sslmode=verify-full&sslrootcert=" + root)
                            .tables("t")
                            .build())
                    .sync();
            database.execute("INSERT INTO t SELECT generate_series(1, 20000)");
            assertThat(follower.sync()).hasSize(20_000);
        }
    }

    private static byte[] pem(String label, byte[] der) {
        return ("-----BEGIN " + label + "-----\n"
                        + Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der) + "\n-----END " + label
                        + "-----\n")
                .getBytes(US_ASCII);
    }
}
