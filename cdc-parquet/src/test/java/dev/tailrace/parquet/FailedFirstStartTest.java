package dev.tailrace.parquet;

import static dev.tailrace.ColumnType.Kind.BIGINT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.Sink;
import dev.tailrace.Sinks;
import dev.tailrace.SnapshotMode;
import dev.tailrace.TailraceException;
import dev.tailrace.merge.MergeSink;
import dev.tailrace.parquet.Runs.Warehouse;
import dev.tailrace.testkit.ScriptedSource;
import dev.tailrace.testkit.ScriptedTable;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** With snapshots off and no store, only the sink can keep the first place in the log. */
class FailedFirstStartTest {
    private final ScriptedSource shop = ScriptedSource.create();
    private final ScriptedTable orders = shop.table("orders").key("id", BIGINT).create();

    @Test
    void aMergeKeepsThePlaceOfATableThatItNeverGot() {
        try (Warehouse warehouse = new Warehouse()) {
            failThenGoOn(MergeSink.into(warehouse.dataSource()));
            assertThat(warehouse.rows(orders.schema())).containsExactly(List.of("2"));
        }
    }

    @Test
    void aLandingKeepsThePlaceOfATableThatItNeverGot(@TempDir Path folder) {
        Landing landing = Landing.at(folder);
        failThenGoOn(ParquetSink.into(landing));
        assertThat(Runs.replayed(landing)).map(Change::operation).containsExactly(Operation.SCHEMA, Operation.INSERT);
    }

    @Test
    void aReplayFillsATargetThatHasOnlyThePlaceOfTheTable(@TempDir Path folder) {
        Landing landing = Landing.at(folder);
        try (Warehouse warehouse = new Warehouse()) {
            fail(Sinks.fanOut(warehouse.sink(), ParquetSink.into(landing)));
            sync(ParquetSink.into(landing));

            Runs.replay(ReplaySource.of(landing), warehouse.sink());
            assertThat(warehouse.rows(orders.schema())).containsExactly(List.of("2"));

            orders.insert(3L);
            sync(Sinks.fanOut(warehouse.sink(), ParquetSink.into(landing)));
            assertThat(warehouse.rows(orders.schema())).containsExactlyInAnyOrder(List.of("2"), List.of("3"));
        }
    }

    private void failThenGoOn(Sink keeper) {
        fail(keeper);
        sync(keeper);
    }

    private void fail(Sink keeper) {
        Sink broken = batch -> {
            throw new TailraceException("Stopped by the test.");
        };
        orders.insert(1L);
        assertThatThrownBy(() -> sync(Sinks.fanOut(broken, keeper))).hasMessage("Stopped by the test.");
        orders.insert(2L);
    }

    private void sync(Sink sink) {
        Runs.catchUp(Runs.pipeline(shop, sink).snapshot(SnapshotMode.NEVER));
    }
}
