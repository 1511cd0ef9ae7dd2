package dev.tailrace.benchmarks;

import dev.tailrace.Source;
import dev.tailrace.mysql.MySqlSource;
import dev.tailrace.testkit.MySqlServer;
import dev.tailrace.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Map;
import java.util.Properties;

/** The backlog in the binary log, which reading does not use up. Each run gets a copy of both readers' first checkpoints. */
final class MySqlBacklog implements Backlog {
    private static final String TABLE = """
            CREATE TABLE orders (
              id bigint PRIMARY KEY, customer_id bigint NOT NULL, quantity int NOT NULL, amount decimal(12,2) NOT NULL,
              status varchar(16) NOT NULL, currency varchar(3) NOT NULL, sku varchar(24) NOT NULL, note text,
              gift boolean NOT NULL, ship_date date, updated_at datetime(6) NOT NULL, token char(36) NOT NULL)""";
    private static final String INSERT = """
            INSERT INTO orders
            WITH RECURSIVE ids(id) AS (SELECT CAST(? AS SIGNED) UNION ALL SELECT id + 1 FROM ids WHERE id < ?)
            SELECT id, id * 7919 % 1000003, id % 20 + 1, id * 104729 % 10000000 * 0.01, 'NEW',
                   CASE id % 3 WHEN 0 THEN 'USD' WHEN 1 THEN 'EUR' ELSE 'GBP' END, CONCAT('SKU-', id * 31 % 100000),
                   CONCAT('note ', SHA2(id, 384)), id % 7 = 0, MAKEDATE(2025, 1 + id % 365),
                   TIMESTAMPADD(MICROSECOND, id * 1000003, '2025-01-01'), BIN_TO_UUID(UNHEX(LEFT(SHA2(id, 256), 32)))
            FROM ids""";
    private static final String UPDATE = """
            UPDATE orders SET status = 'SHIPPED', quantity = quantity + 1, updated_at = updated_at + INTERVAL 1 HOUR
            WHERE id >= ? AND id <= ?""";
    private static final String DELETE = "DELETE FROM orders WHERE id >= ? AND id <= ?";

    private final MySqlServer server = MySqlServer.mysql()
            .setting("innodb-buffer-pool-size", "1G")
            .setting("cte-max-recursion-depth", "10000")
            .start();
    private final TestDatabase database = server.createDatabase();
    private final String url = database.url() + "&sslMode=DISABLED";
    private final Path savedState;

    MySqlBacklog(Path folder) {
        savedState = folder.resolve("saved");
    }

    static Source source(String url) {
        return MySqlSource.builder(url).tables("orders").build();
    }

    @Override
    public String server() {
        return "MySQL " + database.queryValue("SELECT VERSION()");
    }

    @Override
    public void write(int changes) throws Exception {
        database.execute(TABLE);
        TailraceDrain.takeEmptySnapshot(url, savedState);
        DebeziumDrain.takeEmptySnapshot(settings(savedState), savedState);
        try (Connection connection = database.connect()) {
            Orders.write(changes, new RangeStatements(connection, INSERT, UPDATE, DELETE));
        }
    }

    @Override
    public Properties rewind(Path state) throws IOException {
        Scratch.copyFiles(savedState, state);
        return settings(state);
    }

    @Override
    public void close() {
        server.close();
    }

    private Properties settings(Path state) {
        Properties settings = new Properties();
        settings.putAll(Map.of(
                Job.URL,
                url,
                "connector.class",
                "io.debezium.connector.mysql.MySqlConnector",
                "database.hostname",
                "127.0.0.1",
                "database.port",
                Integer.toString(server.port()),
                "database.user",
                "root",
                "database.password",
                "",
                "database.server.id",
                "4242",
                "database.ssl.mode",
                "disabled"));
        settings.putAll(Map.of(
                "table.include.list",
                database.name() + ".orders",
                "include.schema.changes",
                "false",
                "schema.history.internal",
                "io.debezium.storage.file.history.FileSchemaHistory",
                "schema.history.internal.file.filename",
                state.resolve("history").toString()));
        return settings;
    }
}
