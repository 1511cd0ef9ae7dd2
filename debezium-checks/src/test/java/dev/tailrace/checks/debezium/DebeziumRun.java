package dev.tailrace.checks.debezium;

import dev.tailrace.testkit.MySqlServer;
import dev.tailrace.testkit.PostgresServer;
import dev.tailrace.testkit.TestDatabase;
import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.RecordChangeEvent;
import io.debezium.engine.format.ChangeEventFormat;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.kafka.connect.source.SourceRecord;

/** Real Debezium in this JVM. It keeps its offsets in a file, and stores them after each batch. */
final class DebeziumRun implements AutoCloseable {
    static final String PREFIX = "shop";

    private static final long PATIENCE_SECONDS = 80;
    private static final AtomicInteger RUNS = new AtomicInteger();
    private static final Logger BINLOG_CLIENT = Logger.getLogger("com.github.shyiko"); // it logs past SLF4J

    private final DebeziumEngine<RecordChangeEvent<SourceRecord>> engine;
    private final Thread thread;
    private final List<SourceRecord> records = new ArrayList<>();
    private boolean streaming;
    private boolean stopping;
    private IllegalStateException ended;

    private DebeziumRun(Map<String, String> settings) {
        BINLOG_CLIENT.setLevel(Level.WARNING);
        Properties properties = new Properties();
        properties.putAll(settings);
        engine = DebeziumEngine.create(ChangeEventFormat.of(Connect.class))
                .using(properties)
                .using((success, message, error) -> end(new IllegalStateException(message, error)))
                .notifying(this::takeBatch)
                .build();
        thread = new Thread(engine, "debezium");
    }

    /** Settings to add to. The slot is {@code debezium_} and the database's name; the publication is {@code dbz_publication}. */
    static Map<String, String> postgres(PostgresServer server, TestDatabase database, Path state) {
        Map<String, String> settings = common(server.port(), state);
        settings.put("connector.class", "io.debezium.connector.postgresql.PostgresConnector");
        settings.put("database.user", "postgres");
        settings.put("database.dbname", database.name());
        settings.put("plugin.name", "pgoutput");
        settings.put("slot.name", "debezium_" + database.name());
        return settings;
    }

    /** Settings to add to. */
    static Map<String, String> mysql(MySqlServer server, TestDatabase database, Path state) {
        Map<String, String> settings = common(server.port(), state);
        settings.put("connector.class", "io.debezium.connector.mysql.MySqlConnector");
        settings.put("database.user", "root");
        settings.put("database.password", "");
        settings.put("database.server.id", Integer.toString(4242 + RUNS.incrementAndGet()));
        settings.put("database.ssl.mode", "disabled");
        settings.put("database.include.list", database.name());
        settings.put("include.schema.changes", "false");
        settings.put("schema.history.internal", "io.debezium.storage.file.history.FileSchemaHistory");
        settings.put("schema.history.internal.store.only.captured.databases.ddl", "true");
        settings.put(
                "schema.history.internal.file.filename",
                state.resolve("history").toString());
        return settings;
    }

    static Path offsetFile(Path state) {
        return state.resolve("offsets");
    }

    private static Map<String, String> common(int port, Path state) {
        Map<String, String> settings = new HashMap<>(Map.of(
                "name", PREFIX,
                "topic.prefix", PREFIX,
                "database.hostname", "127.0.0.1",
                "database.port", Integer.toString(port),
                "offset.storage", "org.apache.kafka.connect.storage.FileOffsetBackingStore",
                "offset.storage.file.filename", offsetFile(state).toString(),
                "offset.flush.interval.ms", "0",
                "heartbeat.interval.ms", "100",
                "poll.interval.ms", "20",
                "errors.max.retries", "0"));
        for (String step : List.of("offset.flush", "task.management", "snapshot.lock", "executor.shutdown")) {
            settings.put(step + ".timeout.ms", Long.toString(TimeUnit.SECONDS.toMillis(PATIENCE_SECONDS)));
        }
        return settings;
    }

    static DebeziumRun start(Map<String, String> settings) {
        DebeziumRun run = new DebeziumRun(settings);
        run.thread.start();
        return run;
    }

    /** Waits until the snapshot is over, which a heartbeat shows. */
    void awaitStreaming() throws InterruptedException {
        waitFor(() -> streaming);
    }

    /** Waits until {@link #records()} meets the condition, and returns them. */
    synchronized List<SourceRecord> await(Predicate<List<SourceRecord>> condition) throws InterruptedException {
        waitFor(() -> condition.test(records));
        return records();
    }

    /** All that it has delivered but heartbeats. */
    synchronized List<SourceRecord> records() {
        return List.copyOf(records);
    }

    private synchronized void waitFor(BooleanSupplier condition) throws InterruptedException {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
        while (!condition.getAsBoolean()) {
            if (ended != null) {
                throw ended;
            } else if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("Debezium did not get there, after " + records.size() + " records.");
            }
            TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
        }
    }

    /** The engine stops by interrupting this, and then stores what is marked. So none is under way by then. */
    private synchronized void takeBatch(
            List<RecordChangeEvent<SourceRecord>> events,
            DebeziumEngine.RecordCommitter<RecordChangeEvent<SourceRecord>> committer)
            throws InterruptedException {
        if (stopping) {
            return;
        }
        for (RecordChangeEvent<SourceRecord> event : events) {
            committer.markProcessed(event);
        }
        committer.markBatchFinished();
        events.forEach(event -> take(event.record()));
    }

    private synchronized void take(SourceRecord record) {
        streaming |= !record.sourceOffset().containsKey("snapshot");
        if (!record.topic().startsWith("__debezium-heartbeat")) {
            records.add(record);
        }
        notifyAll();
    }

    private synchronized void end(IllegalStateException how) {
        ended = how;
        notifyAll();
    }

    /** Returns whether the engine still runs. */
    private synchronized boolean takeNoMore() {
        stopping = true;
        return ended == null;
    }

    /** Stops it cleanly, and returns once it has. */
    @Override
    public void close() throws IOException {
        if (takeNoMore()) {
            engine.close();
        }
        try {
            thread.join(TimeUnit.SECONDS.toMillis(PATIENCE_SECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
