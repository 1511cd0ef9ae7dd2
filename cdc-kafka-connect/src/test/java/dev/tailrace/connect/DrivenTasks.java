package dev.tailrace.connect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.connect.internal.task.CaptureTask;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.source.SourceTask;
import org.apache.kafka.connect.source.SourceTaskContext;
import org.apache.kafka.connect.source.TransactionContext;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/** A connector's tasks, called as an at-least-once worker calls them. Closing it is a crash: no offset is flushed. */
final class DrivenTasks implements AutoCloseable, SourceTaskContext, TransactionContext {
    private static final Duration PATIENCE = Duration.ofSeconds(80);
    private static final RecordMetadata SENT = new RecordMetadata(new TopicPartition("", 0), 0, 0, 0, 0, 0);

    final List<SourceRecord> sent = new ArrayList<>();
    final List<SourceRecord> transactionEnds = new ArrayList<>();
    final List<SourceTask> tasks = new ArrayList<>();
    boolean flushes = true;
    Predicate<SourceRecord> drops = record -> false;

    private final Map<String, String> config;
    private final MemoryOffsets offsets;
    private final Map<Map<String, ?>, Map<String, ?>> unflushed = new HashMap<>();

    DrivenTasks(Map<String, String> config, MemoryOffsets offsets) {
        this.config = Map.copyOf(config);
        this.offsets = offsets;
        TailraceSourceConnector connector = new TailraceSourceConnector();
        connector.start(config);
        for (Map<String, String> own : connector.taskConfigs(Integer.parseInt(config.getOrDefault("tasks.max", "1")))) {
            SourceTask task = new CaptureTask();
            task.initialize(this);
            task.start(own);
            tasks.add(task);
        }
    }

    static Map<String, String> config(String url, String tables) {
        Map<String, String> config = new HashMap<>();
        config.put("name", "shop");
        config.put("connection.url", url);
        config.put("topic.prefix", "shop");
        config.put("tables", tables);
        config.put("heartbeat.interval.ms", "100");
        config.put("retry.backoff.ms", "20");
        return config;
    }

    void runUntil(BooleanSupplier condition) throws InterruptedException {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            assertThat(Duration.ofNanos(System.nanoTime() - start))
                    .as(() -> "the wait, with " + changes())
                    .isLessThan(PATIENCE);
            for (SourceTask task : tasks) {
                send(task, task.poll());
            }
            if (flushes) {
                flush();
            }
            for (SourceTask task : tasks) {
                task.commit(); // a worker calls it whether or not it has stored anything
            }
        }
    }

    void await(String... changes) throws InterruptedException {
        runUntil(() -> changes().containsAll(List.of(changes)));
    }

    private void send(SourceTask task, List<SourceRecord> records) throws InterruptedException {
        for (SourceRecord record : records == null ? List.<SourceRecord>of() : records) {
            boolean dropped = drops.test(record);
            if (!dropped) {
                sent.add(record);
                unflushed.put(record.sourcePartition(), record.sourceOffset());
            }
            task.commitRecord(record, dropped ? null : SENT);
        }
    }

    void flush() {
        unflushed.forEach(offsets::put);
        unflushed.clear();
    }

    List<SourceRecord> on(String topic) {
        return sent.stream().filter(record -> record.topic().equals(topic)).toList();
    }

    /** How many shares have given Connect an offset with the place of a table that is not read. */
    long sharesWithUntoldTables() {
        return sent.stream()
                .filter(record -> String.valueOf(record.sourceOffset()).contains("UNTOLD"))
                .map(SourceRecord::sourcePartition)
                .distinct()
                .count();
    }

    /** Gives the tasks time to send what they should not. */
    void pollAWhile() throws InterruptedException {
        int[] polls = {0};
        runUntil(() -> ++polls[0] > 8);
    }

    long heartbeats() {
        return on("__tailrace-heartbeat.shop").size();
    }

    /** Each reads like "insert orders 7" or "sweep orders". */
    List<String> changes() {
        return sent.stream()
                .map(DrivenTasks::describe)
                .filter(text -> !text.isEmpty())
                .toList();
    }

    static String describe(SourceRecord record) {
        if (!(record.value() instanceof Struct value) || value.schema().field("txSeq") == null) {
            return "";
        }
        Object id = record.key() instanceof Struct key && key.schema().field("id") != null ? key.get("id") : null;
        return value.get("op") + " " + value.getString("table").replaceAll(".*\\.", "") + (id == null ? "" : " " + id);
    }

    @Override
    public void close() {
        tasks.forEach(SourceTask::stop);
    }

    @Override
    public Map<String, String> configs() {
        return config;
    }

    @Override
    public OffsetStorageReader offsetStorageReader() {
        return offsets;
    }

    @Override
    public TransactionContext transactionContext() {
        return "connector".equals(config.get("transaction.boundary")) ? this : null;
    }

    @Override
    public PluginMetrics pluginMetrics() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void commitTransaction(SourceRecord record) {
        transactionEnds.add(record);
    }

    @Override
    public void commitTransaction() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void abortTransaction() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void abortTransaction(SourceRecord record) {
        throw new UnsupportedOperationException();
    }
}
