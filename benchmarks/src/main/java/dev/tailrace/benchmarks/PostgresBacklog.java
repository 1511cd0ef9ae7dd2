package dev.tailrace.benchmarks;

import dev.tailrace.Source;
import dev.tailrace.postgres.PostgresSource;
import dev.tailrace.testkit.PostgresServer;
import dev.tailrace.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Map;
import java.util.Properties;

/** The backlog behind a saved replication slot, which is copied for each run. */
final class PostgresBacklog implements Backlog {
    private static final String NAME = "bench";
    private static final String TABLE = """
            CREATE TABLE orders (
              id bigint PRIMARY KEY, customer_id bigint NOT NULL, quantity int NOT NULL, amount numeric(12,2) NOT NULL,
              status varchar(16) NOT NULL, currency varchar(3) NOT NULL, sku varchar(24) NOT NULL, note text,
              gift boolean NOT NULL, ship_date date, updated_at timestamptz NOT NULL, token uuid NOT NULL)""";
    private static final String INSERT = """
            INSERT INTO orders
            SELECT id, id * 7919 % 1000003, id % 20 + 1, id * 104729 % 10000000 * 0.01, 'NEW',
                   CASE id % 3 WHEN 0 THEN 'USD' WHEN 1 THEN 'EUR' ELSE 'GBP' END, concat('SKU-', id * 31 % 100000),
                   concat('note ', encode(sha384(int8send(id)), 'hex')), id % 7 = 0,
                   make_date(2025, 1, 1) + (id % 365)::int, to_timestamp(1735689600 + id * 1.000003), md5(id::text)::uuid
            FROM generate_series(?::bigint, ?::bigint) AS id""";
    private static final String UPDATE = """
            UPDATE orders SET status = 'SHIPPED', quantity = quantity + 1, updated_at = updated_at + '1 hour'
            WHERE id >= ? AND id <= ?""";
    private static final String DELETE = "DELETE FROM orders WHERE id >= ? AND id <= ?";

    private final PostgresServer server = PostgresServer.builder()
            .setting("shared_buffers", "1GB")
            .setting("max_wal_size", "8GB")
            .setting("autovacuum", "off")
            .start();
    private final TestDatabase database = server.createDatabase();
    private final Path savedState;

    PostgresBacklog(Path folder) {
        savedState = folder.resolve("saved");
    }

    static Source source(String url) {
        return PostgresSource.builder(url)
                .tables("public.orders")
                .slot(NAME)
                .publication(NAME)
                .build();
    }

    @Override
    public String server() {
        return "PostgreSQL " + database.queryValue("SHOW server_version");
    }

    @Override
    public void write(int changes) throws Exception {
        database.execute(TABLE + "; CREATE PUBLICATION " + NAME + " FOR TABLE orders");
        database.execute("SELECT pg_create_logical_replication_slot('" + NAME + "', 'pgoutput')");
        TailraceDrain.takeEmptySnapshot(database.url(), savedState);
        copySlot(NAME, "saved");
        try (Connection connection = database.connect()) {
            Orders.write(changes, new RangeStatements(connection, INSERT, UPDATE, DELETE));
        }
        database.execute("CHECKPOINT");
    }

    @Override
    public Properties rewind(Path state) throws IOException {
        copySlot("saved", NAME);
        Scratch.copyFiles(savedState, state);
        Properties settings = new Properties();
        settings.putAll(Map.of(
                Job.URL,
                database.url(),
                "connector.class",
                "io.debezium.connector.postgresql.PostgresConnector",
                "database.hostname",
                "127.0.0.1",
                "database.port",
                Integer.toString(server.port()),
                "database.user",
                "postgres",
                "database.dbname",
                database.name(),
                "plugin.name",
                "pgoutput",
                "slot.name",
                NAME,
                "publication.name",
                NAME,
                "publication.autocreate.mode",
                "disabled"));
        return settings;
    }

    @Override
    public void close() {
        server.close();
    }

    private void copySlot(String from, String to) {
        database.execute("SELECT pg_terminate_backend(active_pid, 30000) FROM pg_replication_slots WHERE active;"
                + " SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = '" + to
                + "';"
                + " SELECT pg_copy_logical_replication_slot('" + from + "', '" + to + "')");
    }
}
