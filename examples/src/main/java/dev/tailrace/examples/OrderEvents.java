package dev.tailrace.examples;

import dev.tailrace.CheckpointStore;
import dev.tailrace.Outbox;
import dev.tailrace.Pipeline;
import dev.tailrace.postgres.PostgresSource;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;

/** A transactional outbox: an order and its event commit together, so no order goes unannounced and none is made up. */
public final class OrderEvents {
    /** The tables that the program needs. The outbox has Debezium's columns. */
    public static final String TABLES = """
            CREATE TABLE orders (id bigint PRIMARY KEY, item text NOT NULL);
            CREATE TABLE outbox (id uuid PRIMARY KEY DEFAULT gen_random_uuid(), aggregatetype text NOT NULL,
                                 aggregateid text NOT NULL, type text NOT NULL, payload jsonb)""";

    private OrderEvents() {}

    /** Writes an order and its event in the caller's transaction. The log keeps the event, so its row can go at once. */
    public static void place(Connection transaction, long id, String item) throws SQLException {
        try (PreparedStatement statement = transaction.prepareStatement("""
                WITH placed AS (INSERT INTO orders VALUES (?, ?) RETURNING *)
                INSERT INTO outbox (aggregatetype, aggregateid, type, payload)
                SELECT 'order', id, 'OrderPlaced', to_jsonb(placed) FROM placed;
                DELETE FROM outbox WHERE aggregatetype = 'order' AND aggregateid = ?""")) {
            statement.setLong(1, id);
            statement.setString(2, item);
            statement.setString(3, Long.toString(id));
            statement.execute();
        }
    }

    /**
     * Starts to hand each placed order to the handler, which after a crash may get one again, with the same id. Place no
     * order until this has returned once: before that, nothing keeps the log for the pipeline.
     */
    public static Pipeline relay(String url, Path state, Outbox.Handler onPlaced) throws InterruptedException {
        Outbox outbox = Outbox.builder().tables("outbox").build();
        Pipeline pipeline = Pipeline.builder("order-events")
                .source(PostgresSource.builder(url).tables("outbox").build())
                .checkpoints(CheckpointStore.file(state))
                .sink(outbox.route().type("OrderPlaced", onPlaced).build())
                .start();
        boolean caughtUp = false;
        try {
            caughtUp = pipeline.awaitCaughtUp(Duration.ofMinutes(5));
            if (!caughtUp) {
                throw new IllegalStateException("The relay has not caught up.");
            }
            return pipeline;
        } finally {
            if (!caughtUp) {
                pipeline.close();
            }
        }
    }
}
