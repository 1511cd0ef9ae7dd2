package dev.tailrace.cli;

import dev.tailrace.testkit.PostgresServer;
import dev.tailrace.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A server for the class, and for each test a folder and a database with the table {@code items}. */
abstract class CommandFixture {
    static PostgresServer server;

    @TempDir
    Path folder;

    TestDatabase source;
    Cdc cdc;

    @BeforeAll
    static void startServer() {
        server = PostgresServer.builder()
                .hba("host all guarded 127.0.0.1/32 scram-sha-256")
                .start();
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    @BeforeEach
    void createSource() {
        cdc = new Cdc(folder);
        source = server.createDatabase();
        source.execute(
                "CREATE TABLE items (id int PRIMARY KEY, note text); INSERT INTO items VALUES (1, 'one'), (2, 'two')");
    }

    @AfterEach
    void dropSource() {
        cdc.close();
        source.close();
    }

    String warehouse() {
        return "jdbc:duckdb:" + folder.resolve("warehouse.duckdb");
    }

    List<List<String>> inWarehouse(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(warehouse());
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getString(column));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    List<List<String>> madeOnSource() {
        return source.query("SELECT slot_name FROM pg_replication_slots UNION ALL SELECT pubname FROM pg_publication");
    }
}
