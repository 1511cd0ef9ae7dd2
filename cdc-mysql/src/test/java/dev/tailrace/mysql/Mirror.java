package dev.tailrace.mysql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.CheckpointStore;
import dev.tailrace.Finding;
import dev.tailrace.Operation;
import dev.tailrace.Pipeline;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.SchemaPolicy;
import dev.tailrace.TableSchema;
import dev.tailrace.mysql.internal.sql.Names;
import dev.tailrace.testkit.TestDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A pipeline whose sink applies changes in their order of arrival, as a cache would. It keeps its checkpoint. */
final class Mirror {
    private static final Duration PATIENCE = Duration.ofSeconds(90);

    final CheckpointStore store = CheckpointStore.inMemory();
    final List<Change> changes = Collections.synchronizedList(new ArrayList<>());
    String url;
    SchemaPolicy policy = SchemaPolicy.ADDITIVE;
    UnaryOperator<MySqlSource.Builder> options = builder -> builder;
    Consumer<Batch> onBatch = batch -> {};

    private final String[] tables;

    Mirror(TestDatabase db, String... tables) {
        this.url = db.url();
        this.tables = tables;
    }

    PipelineBuilder builder() {
        return Pipeline.builder("mirror")
                .source(options.apply(MySqlSource.builder(url).tables(tables)).build())
                .checkpoints(store)
                .schemaChanges(policy)
                .backoff(Duration.ofMillis(20), Duration.ofMillis(200))
                .parkAfter(5, Duration.ofMinutes(1))
                .sink(batch -> {
                    onBatch.accept(batch);
                    changes.addAll(batch.changes());
                });
    }

    /** Runs until caught up, and returns what this run delivered. */
    List<Change> sync() {
        int from = changes.size();
        try (Pipeline pipeline = builder().start()) {
            awaitCaughtUp(pipeline);
        }
        return List.copyOf(changes.subList(from, changes.size()));
    }

    /** The rows of a run, each as its operation and values. */
    List<String> syncRows() {
        return rows(sync()).stream()
                .map(row -> row.operation() + " " + (row.after() != null ? row.after() : row.before()))
                .toList();
    }

    void resnapshot() {
        builder().admin().resnapshot();
    }

    String findings() {
        return builder().admin().check().stream().map(Finding::toString).collect(joining("\n"));
    }

    /** Compares as text, so the table's columns must print alike in Java and SQL. */
    void assertEqualTo(TestDatabase db, String table) {
        Map<Object, List<RowChange>> live = new HashMap<>();
        TableSchema schema = null;
        for (Change change : List.copyOf(changes)) {
            if (!change.table().name().equals(table)) {
                continue;
            }
            schema = change.schema();
            if (change instanceof RowChange row) {
                apply(row, live);
            } else if (change.operation() == Operation.SWEEP || change.operation() == Operation.TRUNCATE) {
                live.values().forEach(rows -> rows.removeIf(row -> row.order().compareTo(change.order()) < 0));
            }
        }
        String columns = schema.columns().stream()
                .map(column -> Names.quote(column.name()))
                .collect(joining(", "));
        assertThat(live.values().stream()
                        .flatMap(List::stream)
                        .map(row -> texts(row.after()).toString())
                        .sorted()
                        .toList())
                .isEqualTo(db.query("SELECT " + columns + " FROM " + Names.quote(table)).stream()
                        .map(List::toString)
                        .sorted()
                        .toList());
    }

    private static void apply(RowChange change, Map<Object, List<RowChange>> live) {
        if (!change.schema().key().isEmpty()) {
            live.put(texts(change.key()), new ArrayList<>(change.after() == null ? List.of() : List.of(change)));
            return;
        }
        if (change.before() != null) {
            live.get(texts(change.before())).remove(0);
        }
        if (change.after() != null) {
            live.computeIfAbsent(texts(change.after()), unused -> new ArrayList<>())
                    .add(change);
        }
    }

    static List<String> texts(Row row) {
        return IntStream.range(0, row.schema().columns().size())
                .mapToObj(row::getString)
                .toList();
    }

    static List<RowChange> rows(List<Change> changes) {
        return changes.stream()
                .filter(RowChange.class::isInstance)
                .map(RowChange.class::cast)
                .toList();
    }

    static void awaitCaughtUp(Pipeline pipeline) {
        try {
            assertThat(pipeline.awaitCaughtUp(PATIENCE)).as("caught up").isTrue();
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    static void await(String what, BooleanSupplier condition) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            assertThat(System.nanoTime() - deadline).as("waiting until " + what).isNegative();
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
        }
    }
}
