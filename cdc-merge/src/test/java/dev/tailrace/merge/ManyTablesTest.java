package dev.tailrace.merge;

import static dev.tailrace.merge.Feed.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.TableSchema;
import dev.tailrace.merge.Warehouse.Engine;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Counts what tables cost that a batch does not touch. {@code -Dtailrace.tables=N} makes more of them. */
class ManyTablesTest extends SinkFixture {
    private static final int TABLES = Integer.getInteger("tailrace.tables", 40);

    private final Traffic traffic = new Traffic();

    /** Each has a type of its own. */
    private static TableSchema table(int number) {
        ColumnType text = ColumnType.of(ColumnType.Kind.TEXT, "character varying(" + (number + 9) + ")");
        return Feed.table(
                "t" + number,
                List.of("id"),
                Column.of("id", Feed.INT),
                Column.of("rev", Feed.INT),
                Column.of("body", text));
    }

    private MergeSink watchedSink() {
        return MergeSink.into(traffic.watching(warehouse.dataSource()));
    }

    @ParameterizedTest
    @EnumSource(names = "POSTGRESQL_WITHOUT_MERGE", mode = EnumSource.Mode.EXCLUDE)
    void idleTablesCostABatchNothing(Engine engine) throws SQLException {
        warehouse = Warehouse.of(engine);
        TableSchema[] tables =
                IntStream.range(0, TABLES).mapToObj(ManyTablesTest::table).toArray(TableSchema[]::new);
        restart(watchedSink(), tables);
        sink.write(feed.snapshot(tables[0], row(1, 0, "a")).take());
        updateFirstTable(0); // it now has both its witnesses
        updateFirstTable(1);
        int statements = traffic.statements().size();
        long chars = traffic.chars();

        traffic.reset();
        for (int number = 1; number < TABLES; number++) {
            feed.beginScan(tables[number]);
            if (number % 200 == 0 || number == TABLES - 1) {
                deliver();
            }
        }
        boolean asksInBulk = engine == Engine.DUCKDB || engine == Engine.POSTGRESQL;
        if (asksInBulk) {
            assertThat(traffic.statements().size())
                    .as("statements to create the tables")
                    .isLessThan(5 * TABLES);
        }
        Stream.of(tables).skip(1).forEach(table -> feed.read(table, 1, 0, "a").endScan(table));
        deliver();
        updateFirstTable(2);
        assertThat(traffic.statements()).hasSizeLessThanOrEqualTo(statements);
        assertThat(traffic.chars()).isLessThan(chars + 1000);
        assertThat(stored()).isEqualTo(feed.state());

        traffic.reset();
        restart(watchedSink(), tables);
        assertThat(feed.state().tables()).hasSize(TABLES);
        if (asksInBulk) {
            assertThat(traffic.statements().size())
                    .as("statements to start again")
                    .isLessThan(2 * TABLES);
        }
        feed.transaction();
        Stream.of(tables).forEach(table -> feed.update(table, null, row(1, 3)));
        deliver();
        assertThat(warehouse.rows(tables[TABLES - 1])).containsExactly("1|3|a");
        if (engine == Engine.POSTGRESQL) {
            assertThat(warehouse.query("SELECT relname FROM pg_class WHERE relname LIKE '\\_cdc\\_stage%'"))
                    .hasSizeBetween(1, 1 + TABLES / 100);
        }
    }

    @Test
    void theCheckpointStaysWholeThoughAnotherWriterHasTheSameToken() throws SQLException {
        TableSchema[] tables =
                IntStream.range(0, 40).mapToObj(ManyTablesTest::table).toArray(TableSchema[]::new);
        start(Engine.DUCKDB, tables);
        Stream.of(tables).forEach(feed::beginScan);
        deliver();
        MergeSink twin = MergeSink.into(warehouse.dataSource());
        twin.open(Feed.context(feed.state(), tables));
        twin.write(feed.read(tables[0], 1, 0, "a").take());
        twin.close();
        sink.write(feed.read(tables[0], 2, 0, "b").take());
        assertThat(stored()).isEqualTo(feed.state());
    }

    private void updateFirstTable(int rev) {
        traffic.reset();
        sink.write(feed.transaction().update(table(0), null, row(1, rev, "b")).take());
    }
}
