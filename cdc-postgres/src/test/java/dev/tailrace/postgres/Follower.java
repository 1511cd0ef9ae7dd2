package dev.tailrace.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.Checkpoint;
import dev.tailrace.CheckpointStore;
import dev.tailrace.Column;
import dev.tailrace.Operation;
import dev.tailrace.OrderKey;
import dev.tailrace.Pipeline;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.Sink;
import dev.tailrace.Source;
import dev.tailrace.testkit.TestDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;

/** A pipeline that keeps its checkpoint between runs, records all changes, and applies them in arrival order as a cache does. */
final class Follower implements Sink {
    static final Duration PATIENCE = Duration.ofSeconds(60);

    private final TestDatabase database;
    private final CheckpointStore store = CheckpointStore.inMemory();
    private final List<Change> changes = Collections.synchronizedList(new ArrayList<>());
    private Source source;
    private UnaryOperator<PipelineBuilder> options = UnaryOperator.identity();

    private record Cached(Map<String, String> values, OrderKey order) {}

    Follower(TestDatabase database, Source source) {
        this.database = database;
        this.source = source;
    }

    Follower with(UnaryOperator<PipelineBuilder> options) {
        this.options = options;
        return this;
    }

    Follower from(Source source) {
        this.source = source;
        return this;
    }

    PipelineBuilder builder() {
        return options.apply(Pipeline.builder("test")
                .source(source)
                .checkpoints(store)
                .backoff(Duration.ofMillis(20), Duration.ofMillis(500))
                .sink(this));
    }

    @Override
    public void write(Batch batch) {
        changes.addAll(batch.changes());
    }

    /** Runs until caught up, and returns what this run delivered. */
    List<Change> sync() throws InterruptedException {
        int before = changes.size();
        try (Pipeline pipeline = builder().start()) {
            assertThat(pipeline.awaitCaughtUp(PATIENCE)).isTrue();
        }
        return changes().subList(before, changes.size());
    }

    /** As {@link #sync}, with each change as its operation and row. */
    List<String> syncBriefly() throws InterruptedException {
        return sync().stream().map(Follower::brief).toList();
    }

    static String brief(Change change) {
        return change.operation() + " "
                + (change instanceof RowChange row
                        ? (row.after() != null ? row.after() : row.before())
                        : change.table());
    }

    List<Change> changes() {
        return List.copyOf(changes);
    }

    Checkpoint checkpoint() {
        return store.read("test").orElseThrow();
    }

    /** For tables with a key, and columns that print alike in Java and on the server. */
    void assertEqualTo(String table) {
        Map<Row, Cached> live = new HashMap<>();
        Map<Row, Cached> deleted = new HashMap<>();
        List<String> columns = List.of();
        for (Change change : changes()) {
            if (!change.table().name().equals(table)) {
                continue;
            }
            columns = change.schema().columns().stream().map(Column::name).toList();
            if (change instanceof RowChange row) {
                apply(row, live, deleted);
            } else if (change.operation() == Operation.SWEEP || change.operation() == Operation.TRUNCATE) {
                live.values().removeIf(cached -> cached.order().compareTo(change.order()) < 0);
            }
        }
        List<String> names = columns;
        Comparator<List<String>> byText = Comparator.comparing(Object::toString);
        assertThat(live.values().stream()
                        .map(cached -> names.stream().map(cached.values()::get).toList())
                        .sorted(byText))
                .isEqualTo(database.query("SELECT * FROM " + table).stream()
                        .sorted(byText)
                        .toList());
    }

    private static void apply(RowChange change, Map<Row, Cached> live, Map<Row, Cached> deleted) {
        Row after = change.after();
        if (after == null) {
            deleted.put(change.key(), live.remove(change.key()));
            return;
        }
        Cached base = change.oldKey() != null ? deleted.get(change.oldKey()) : live.get(change.key());
        Map<String, String> values = base == null ? new HashMap<>() : new HashMap<>(base.values());
        for (Column column : after.schema().columns()) {
            if (!after.isAbsent(column.name())) {
                values.put(column.name(), after.getString(column.name()));
            }
        }
        live.put(change.key(), new Cached(values, change.order()));
    }

    static void await(String what, BooleanSupplier condition) throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            assertThat(deadline - System.nanoTime())
                    .as("time left to wait for " + what)
                    .isPositive();
            Thread.sleep(10);
        }
    }
}
