package dev.tailrace.merge;

import dev.tailrace.Sink;
import dev.tailrace.merge.Warehouse.Engine;
import dev.tailrace.testkit.SinkContract;
import dev.tailrace.testkit.SinkContract.Attack;
import java.sql.SQLException;
import java.util.Collection;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The contract that users' sinks are held to, on every target. */
class MergeContractTest {
    @ParameterizedTest
    @EnumSource
    void endsWithTheSourcesRows(Engine engine) throws SQLException {
        try (Warehouse warehouse = Warehouse.of(engine)) {

            contract(warehouse, builder -> builder, 3).check(Attack.values());
        }
    }

    @OnEachEngine
    void soDoHardDeletesAndAHistory(Engine engine) throws SQLException {
        try (Warehouse warehouse = Warehouse.of(engine)) {
            contract(warehouse, builder -> builder.mode(TableMode.HARD_DELETE), 1)
                    .check(Attack.values());
            contract(warehouse, builder -> builder.mode(TableMode.HISTORY), 1).check(Attack.values());
        }
    }

    private static SinkContract contract(Warehouse warehouse, UnaryOperator<MergeSink.Builder> options, int histories) {
        return new SinkContract() {
            @Override
            protected Sink makeSink(boolean empty) {
                if (empty) {
                    warehouse.empty();
                }
                return options.apply(MergeSink.builder(warehouse.dataSource())).build();
            }

            @Override
            protected boolean changesDuringSnapshots() {
                return true;
            }

            @Override
            protected Collection<?> readRows() {
                return warehouse.rows(table()).stream()
                        .map(row -> Stream.of(row.split("\\|", -1))
                                .map(cell -> cell.equals("null") ? null : cell)
                                .toList())
                        .toList();
            }

            @Override
            protected boolean repeatsBehindOwnCheckpoint() {
                return true;
            }

            @Override
            protected int histories() {
                return histories;
            }
        };
    }
}
