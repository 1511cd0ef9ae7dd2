package dev.tailrace.postgres;

import dev.tailrace.testkit.PostgresServer;
import dev.tailrace.testkit.TestDatabase;
import dev.tailrace.testkit.internal.conformance.Follower;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Gives each test a fresh database on one server that all test classes share. */
final class SharedServer implements BeforeEachCallback, AfterEachCallback {
    private PostgresServer server;
    private TestDatabase database;

    @Override
    public void beforeEach(ExtensionContext context) {
        server = context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(
                        SharedServer.class,
                        unused -> PostgresServer.builder()
                                .setting("max_prepared_transactions", "4")
                                .hba("host all +with_password 127.0.0.1/32 scram-sha-256")
                                .start(),
                        PostgresServer.class);
        database = server.createDatabase();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        database.close();
    }

    PostgresServer server() {
        return server;
    }

    TestDatabase database() {
        return database;
    }

    void execute(String sql) {
        database.execute(sql);
    }

    /** A pipeline on these tables that has not run yet. */
    Follower follow(String... tables) {
        return new Follower(
                database, PostgresSource.builder(database.url()).tables(tables).build());
    }

    PostgresSource.Builder source(String... tables) {
        return PostgresSource.builder(database.url()).tables(tables);
    }

    /** Makes a role, whose name is unique on the server. */
    String role(String attributes) {
        String role = "r" + UUID.randomUUID().toString().substring(0, 8);
        execute("CREATE ROLE " + role + " LOGIN " + attributes);
        return role;
    }

    String urlAs(String role) {
        return database.url().replace("user=postgres", "user=" + role);
    }

    /** The slots and publications of the database. */
    List<String> leftovers() {
        return database
                .query("SELECT slot_name FROM pg_replication_slots WHERE database = current_database()"
                        + " UNION ALL SELECT pubname FROM pg_publication")
                .stream()
                .map(row -> row.get(0))
                .toList();
    }
}
