package dev.tailrace.connect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.Operation;
import dev.tailrace.Position;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.connect.internal.config.Formats;
import dev.tailrace.connect.internal.config.Settings;
import dev.tailrace.connect.internal.record.Outgoing;
import dev.tailrace.connect.internal.record.SizeLimit;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.change.CapturedRow;
import dev.tailrace.internal.change.Origin;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;

/** Shows records of any size to a configuration's limits, with no database. */
public final class LimitProbe implements AutoCloseable {
    private static final TableSchema ORDERS = TableSchema.of(
            "postgresql",
            new TableId("public", "orders"),
            List.of(Column.of("id", ColumnType.of(ColumnType.Kind.INTEGER, "int"))),
            List.of("id"));
    private static final RowChange INSERT = new CapturedRow(
            Operation.INSERT,
            new Origin(Position.of(1, 100), "1", Instant.EPOCH),
            0,
            null,
            (ArrayRow) Row.of(ORDERS, 7),
            null,
            true);

    private final SizeLimit limit;

    public LimitProbe(Map<String, String> keys) {
        Map<String, String> config = new HashMap<>(keys);
        config.putAll(Map.of("connection.url", "unused", "topic.prefix", "shop"));
        limit = new Formats(new Settings(config)).sizeLimit();
    }

    /** The stop's message, or nothing if the record passes. */
    public String stop(String topic, int characters) {
        SchemaAndValue text = new SchemaAndValue(Schema.STRING_SCHEMA, "x".repeat(characters));
        try {
            limit.check(new Outgoing(topic, SchemaAndValue.NULL, text, Map.of()), INSERT);
            return "";
        } catch (TailraceException stop) {
            return stop.getMessage();
        }
    }

    /** Runs a whole task until it has sent the change, and stops it. */
    public static void runTask(Map<String, String> config, String change) throws InterruptedException {
        try (DrivenTasks tasks = new DrivenTasks(config, new MemoryOffsets())) {
            tasks.await(change);
        }
    }

    public static Set<Thread> adminThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("kafka-admin-client"))
                .collect(toSet());
    }

    public static String logOf(Runnable work) {
        PrintStream stderr = System.err;
        ByteArrayOutputStream log = new ByteArrayOutputStream();
        System.setErr(new PrintStream(log, true, UTF_8));
        try {
            work.run();
        } finally {
            System.setErr(stderr);
        }
        return log.toString(UTF_8);
    }

    @Override
    public void close() {
        limit.close();
    }
}
