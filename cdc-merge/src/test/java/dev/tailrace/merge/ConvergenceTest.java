package dev.tailrace.merge;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Change;
import dev.tailrace.Column;
import dev.tailrace.Operation;
import dev.tailrace.OrderKey;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.SinkContext;
import dev.tailrace.TableSchema;
import dev.tailrace.merge.Warehouse.Engine;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.GenerationMode;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterContainer;

/** Each engine meets each mode with its own seeded histories. {@code -Dtailrace.histories=N} runs more of them. */
class ConvergenceTest {
    private static final Map<Engine, Warehouse> WAREHOUSES = new HashMap<>();

    @AfterContainer
    static void closeWarehouses() throws SQLException {
        for (Warehouse warehouse : WAREHOUSES.values()) {
            warehouse.close();
        }
    }

    @Provide
    Arbitrary<Integer> histories() {
        return Arbitraries.integers().between(1, Integer.getInteger("tailrace.histories", 3));
    }

    @Property(generation = GenerationMode.EXHAUSTIVE, shrinking = ShrinkingMode.OFF)
    void anyHistoryInAnyBatchesLeavesTheTargetEqual(
            @ForAll Engine engine, @ForAll TableMode mode, @ForAll("histories") int number) throws SQLException {
        Random random = new Random(new SplittableRandom((engine + " " + mode + " " + number).hashCode()).nextLong());
        boolean namedKey = number % 3 == 0;
        History history = new History(random, namedKey, number % 3 == 2 || number % 6 == 0);
        Warehouse warehouse = empty(engine);
        MergeSink.Builder builder = MergeSink.builder(warehouse.dataSource())
                .mode(mode)
                .clock(SinkFixture.at(0))
                .transactionLimit(1 + random.nextInt(6), 1 << 20);
        MergeSink sink = (namedKey ? builder.key("docs", "id") : builder).build();
        SinkContext context = Feed.context(history.feed.state(), history.tables());
        try {
            sink.open(context);
            history.play(sink::write, mode == TableMode.APPEND ? null : warehouse::rows, durable -> {
                int choice = random.nextInt(12);
                if (choice == 0) {
                    sink.open(context);
                } else if (choice < 5 && durable && mode == TableMode.SOFT_DELETE) {
                    sink.purgeTombstones("shop", Duration.ZERO);
                }
                return choice == 0;
            });
        } finally {
            sink.close();
        }

        assertThat(sink.loadCheckpoint("shop").orElseThrow().format())
                .isEqualTo(history.feed.state().format());
        for (TableSchema table : history.tables()) {
            switch (mode) {
                case SOFT_DELETE -> {}
                case HARD_DELETE ->
                    assertThat(warehouse.query("SELECT 1 FROM " + table.table() + " WHERE _cdc_deleted"))
                            .isEmpty();
                case HISTORY -> checkVersions(warehouse, history, table);
                case APPEND -> checkChanges(warehouse, history, table);
            }
        }
    }

    private static void checkVersions(Warehouse warehouse, History history, TableSchema table) {
        String from = " FROM " + table.table();
        assertThat(warehouse.query("SELECT 1" + from
                        + " WHERE _cdc_current = _cdc_deleted OR _cdc_valid_to < _cdc_valid_from"
                        + " OR _cdc_current <> (_cdc_valid_to IS NULL) OR _cdc_current <> (_cdc_ended_by IS NULL)"))
                .isEmpty();
        if (table.equals(history.keyed)) {
            assertThat(warehouse.query(
                            "SELECT id" + from + " GROUP BY id HAVING count(DISTINCT _cdc_version) <> count(*)"
                                    + " OR max(_cdc_version) <> count(*) OR sum(_cdc_version - _cdc_slot) <> count(*)"))
                    .as("keys whose versions are not numbered from 1, with the newest in slot 0")
                    .isEmpty();
        }
        if (!history.interrupted) {
            assertThat(SinkFixture.select(
                            warehouse,
                            "SELECT " + columns(table) + ", _cdc_valid_from, _cdc_valid_to,"
                                    + " CASE WHEN _cdc_ended_by IN ('read', 'sweep') THEN 'snapshot' ELSE _cdc_ended_by END"
                                    + from))
                    .isEqualTo(history.past.of(table));
        }
    }

    private static void checkChanges(Warehouse warehouse, History history, TableSchema table) {
        List<String> expected = new ArrayList<>();
        OrderKey truncated = null;
        for (Change change : history.feed.slice(0, history.feed.size())) {
            String operation = change.operation().name().toLowerCase(Locale.ROOT);
            if (!change.table().equals(table.table())
                    || operation.equals("schema")
                    || operation.equals("snapshot_begun")) {
                continue;
            }
            if (change.operation() == Operation.TRUNCATE) {
                truncated = change.order();
            } else if (truncated != null && change.order().compareTo(truncated) < 0) {
                continue; // the sweep of a snapshot that the truncate overtook
            }
            RowChange row = change instanceof RowChange about ? about : null;
            if (row != null
                    && row.before() != null
                    && row.after() != null
                    && table.key().isEmpty()) {
                expected.add(line(change, "delete", row.before()));
            }
            expected.add(
                    line(change, operation, row == null ? null : row.after() == null ? row.before() : row.after()));
        }
        assertThat(warehouse.query("SELECT _cdc_position, _cdc_tx_seq, _cdc_op, " + columns(table)
                        + ", _cdc_absent FROM " + table.table()))
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    private static String line(Change change, String operation, Row row) {
        StringJoiner line = new StringJoiner("|")
                .add(change.position() + "|" + change.txSeq())
                .add(operation);
        StringJoiner absent = new StringJoiner("\",\"", "[\"", "\"]").setEmptyValue("null");
        for (int i = 0; i < change.schema().columns().size(); i++) {
            line.add(row == null || row.isAbsent(i) ? "null" : String.valueOf(row.get(i)));
            if (row != null && row.isAbsent(i)) {
                absent.add(change.schema().columns().get(i).name());
            }
        }
        return line + "|" + absent;
    }

    private static String columns(TableSchema table) {
        return table.columns().stream().map(Column::name).collect(joining(", "));
    }

    private static Warehouse empty(Engine engine) throws SQLException {
        if (!WAREHOUSES.containsKey(engine)) {
            WAREHOUSES.put(engine, Warehouse.of(engine));
        }
        Warehouse warehouse = WAREHOUSES.get(engine);
        warehouse.empty();
        return warehouse;
    }
}
