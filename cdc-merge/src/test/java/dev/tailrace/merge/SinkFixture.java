package dev.tailrace.merge;

import dev.tailrace.Checkpoint;
import dev.tailrace.TableSchema;
import dev.tailrace.merge.Warehouse.Engine;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;

/** A warehouse, a feed and a sink between them. */
abstract class SinkFixture {
    final Feed feed = new Feed();
    Warehouse warehouse;
    MergeSink sink;

    void start(Engine engine, TableSchema... tables) throws SQLException {
        warehouse = Warehouse.of(engine);
        restart(tables);
    }

    void restart(TableSchema... tables) {
        restart(MergeSink.into(warehouse.dataSource()), tables);
    }

    void restart(MergeSink next, TableSchema... tables) {
        if (sink != null) {
            sink.close();
        }
        sink = next;
        feed.start(sink, tables);
    }

    void deliver() {
        sink.write(feed.take());
    }

    Checkpoint stored() {
        return sink.loadCheckpoint("shop").orElseThrow();
    }

    @AfterEach
    void closeAll() throws SQLException {
        if (sink != null) {
            sink.close();
        }
        if (warehouse != null) {
            warehouse.close();
        }
    }
}
