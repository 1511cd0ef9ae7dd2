package dev.tailrace.merge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Operation;
import dev.tailrace.TableId;
import dev.tailrace.merge.Warehouse.Engine;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.lifecycle.AfterContainer;

class ConvergenceTest {
    private static final Map<Engine, Warehouse> WAREHOUSES = new HashMap<>();

    @AfterContainer
    static void closeWarehouses() throws SQLException {
        for (Warehouse warehouse : WAREHOUSES.values()) {
            warehouse.close();
        }
    }

    @Property(seed = "20261225", tries = 80, shrinking = ShrinkingMode.OFF)
    void anyHistoryInAnyBatchesLeavesTheTargetEqual(@ForAll Engine engine, @ForAll long seed) throws SQLException {
        Warehouse warehouse = empty(engine);
        History history = new History(new Random(seed));
        MergeSink sink = MergeSink.into(warehouse.dataSource());
        try {
            sink.open(Feed.context(history.feed.state(), history.tables()));
            history.play(sink::write, warehouse);
        } finally {
            sink.close();
        }
        assertThat(sink.loadCheckpoint("shop").orElseThrow().format())
                .isEqualTo(history.feed.state().format());
    }

    @Property(seed = "20261226", tries = 48, shrinking = ShrinkingMode.OFF)
    void theGeneratedSqlAloneDoesTheSame(@ForAll Dialect dialect, @ForAll long seed) throws SQLException {
        boolean lacksMerge = dialect == Dialect.POSTGRESQL && !Warehouse.serverHasMerge();
        Warehouse warehouse = empty(lacksMerge ? Engine.DUCKDB : Engine.valueOf(dialect.name()));
        History history = new History(new Random(seed));
        ScheduledMerge merge = new ScheduledMerge(warehouse, seed % 2 == 0, history.tables());
        history.play(
                batch -> {
                    for (TableId table : merge.run(batch)) {
                        assertThat(history.feed.slice(0, history.feed.size()).changes())
                                .as("only an unfinished snapshot leaves rows missing")
                                .filteredOn(change ->
                                        change.table().equals(table) && change.operation() == Operation.SNAPSHOT_BEGUN)
                                .hasSizeGreaterThan(1);
                    }
                },
                warehouse);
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
