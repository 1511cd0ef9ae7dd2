package dev.tailrace.connect;

import dev.tailrace.testkit.CdcDatabase;
import dev.tailrace.testkit.TestDatabase;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;

/** A table with one row, and a connector's configuration and offsets for it. */
abstract class PostgresTasks {
    static final String OWN_SLOTS = " FROM pg_replication_slots WHERE database = current_database() AND NOT temporary";

    @CdcDatabase(CdcDatabase.Engine.POSTGRESQL)
    TestDatabase db;

    final MemoryOffsets offsets = new MemoryOffsets();
    Map<String, String> config;

    @BeforeEach
    void createOrders() {
        db.execute("CREATE TABLE orders (id int PRIMARY KEY, note text); INSERT INTO orders VALUES (1, 'first')");
        config = DrivenTasks.config(db.url(), "orders");
    }

    DrivenTasks start() {
        return new DrivenTasks(config, offsets);
    }

    int slots() {
        return Integer.parseInt(db.queryValue("SELECT count(*)" + OWN_SLOTS));
    }

    String logEnd() {
        return db.queryValue("SELECT pg_current_wal_lsn()");
    }

    boolean isReleased(String lsn) {
        return "1".equals(db.queryValue("SELECT min((confirmed_flush_lsn >= '" + lsn + "')::int)" + OWN_SLOTS));
    }
}
