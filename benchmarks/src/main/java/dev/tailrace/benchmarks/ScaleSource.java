package dev.tailrace.benchmarks;

import dev.tailrace.testkit.MySqlServer;
import dev.tailrace.testkit.PostgresServer;
import dev.tailrace.testkit.TestDatabase;
import java.util.function.Supplier;

/** A throwaway server with room to cache the largest table, so that its disk is not what grows. */
record ScaleSource(String name, Supplier<TestDatabase> databases, Runnable stop) implements AutoCloseable {
    private static final String POSTGRES = "PostgreSQL";

    static ScaleSource start(String kind) {
        if (kind.equals("postgres")) {
            PostgresServer server = PostgresServer.builder()
                    .setting("shared_buffers", "2GB")
                    .setting("max_wal_size", "8GB")
                    .setting("autovacuum", "off")
                    .start();
            return new ScaleSource(POSTGRES, server::createDatabase, server::close);
        }
        MySqlServer server = MySqlServer.mysql()
                .setting("innodb-buffer-pool-size", "2G")
                .setting("innodb-redo-log-capacity", "2G")
                .setting("cte-max-recursion-depth", "10000")
                .start();
        return new ScaleSource("MySQL", server::createDatabase, server::close);
    }

    TestDatabase createDatabase() {
        return databases.get();
    }

    String url(TestDatabase database) {
        return database.url() + (name.equals(POSTGRES) ? "" : "&sslMode=DISABLED");
    }

    /** Inserts the rows of {@link ScaleRows} in one transaction. */
    void fill(TestDatabase database, int rows) {
        String values = "id, " + ScaleRows.CUSTOMER + ", " + ScaleRows.AMOUNT + ", " + ScaleRows.NOTE;
        if (name.equals(POSTGRES)) {
            database.execute("INSERT INTO orders SELECT " + values + ", " + ScaleRows.SHIPPED
                    + " FROM generate_series(1::bigint, " + rows + ") AS id");
            // Otherwise the first snapshot would pay for marking every row as committed.
            database.execute("VACUUM (ANALYZE) orders");
            return;
        }
        database.execute("""
                CREATE TABLE counts (n bigint PRIMARY KEY);
                INSERT INTO counts
                WITH RECURSIVE c(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM c WHERE n < 9999) SELECT n FROM c""");
        // Nested loops give the ids in order, which InnoDB takes fastest.
        database.execute("INSERT INTO orders SELECT " + values + ", DATE '2025-01-01' + INTERVAL id % 365 DAY"
                + " FROM (SELECT /*+ NO_BNL() */ a.n * 10000 + b.n + 1 AS id FROM counts a STRAIGHT_JOIN counts b"
                + " WHERE a.n <= " + (rows - 1) / 10_000 + ") AS ids WHERE id <= " + rows + "; ANALYZE TABLE orders");
    }

    @Override
    public void close() {
        stop.run();
    }
}
