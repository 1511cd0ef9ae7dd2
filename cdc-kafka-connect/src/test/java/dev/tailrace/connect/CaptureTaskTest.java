package dev.tailrace.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.testkit.CdcDatabase;
import dev.tailrace.testkit.TestDatabase;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

class CaptureTaskTest extends PostgresTasks {
    @Test
    void aBrokenConnectionIsMadeAgainWithNoRepeat() throws Exception {
        try (DrivenTasks tasks = start()) {
            tasks.await("sweep orders");
            tasks.flushes = false;
            db.execute("INSERT INTO orders VALUES (2)");
            tasks.await("insert orders 2");
            db.query("SELECT pg_terminate_backend(active_pid)" + OWN_SLOTS);
            db.execute("INSERT INTO orders VALUES (3)");
            tasks.flushes = true;
            tasks.await("insert orders 3");
            assertThat(tasks.changes()).doesNotHaveDuplicates();
        }
    }

    @Test
    void aLostSlotIsAStopAndANewResnapshotIdIsTheWayOnOnce() throws Exception {
        try (DrivenTasks tasks = start()) {
            tasks.await("sweep orders");
        }
        while (db.queryValue("SELECT active_pid" + OWN_SLOTS) != null) {
            Thread.sleep(10);
        }
        db.query("SELECT pg_drop_replication_slot(slot_name)" + OWN_SLOTS);
        try (DrivenTasks tasks = start()) {
            assertThatThrownBy(() -> tasks.await("sweep orders"))
                    .hasMessageContainingAll("is gone", "cdc resnapshot is a new resnapshot.id");
        }
        config.put("resnapshot.id", "monday");
        try (DrivenTasks tasks = start()) {
            tasks.await("read orders 1", "sweep orders");
        }
        db.execute("INSERT INTO orders VALUES (2)");
        try (DrivenTasks tasks = start()) {
            String end = logEnd();
            tasks.runUntil(() -> isReleased(end));
            assertThat(tasks.changes()).containsExactly("insert orders 2");
        }
    }

    @Test
    void anInterruptedSnapshotGoesOnWithNoRepeat() throws Exception {
        db.execute("INSERT INTO orders SELECT generate_series(2, 300)");
        config.put("batch.size", "50");
        List<String> before;
        try (DrivenTasks tasks = start()) {
            tasks.await("read orders 60");
            before = tasks.changes();
        }
        try (DrivenTasks tasks = start()) {
            tasks.await("sweep orders");
            assertThat(tasks.changes()).doesNotContainAnyElementsOf(before).hasSize(301 - before.size());
        }
    }

    @Test
    void aSnapshotAloneLeavesNothingAndIsNotTakenAgainUnasked() throws Exception {
        config.put("snapshot", "only");
        try (DrivenTasks tasks = start()) {
            tasks.await("sweep orders");
            tasks.runUntil(() -> slots() == 0);
        }
        try (DrivenTasks tasks = start()) {
            int[] polls = {0};
            tasks.runUntil(() -> ++polls[0] > 15);
            assertThat(tasks.changes()).isEmpty();
        }
        config.put("resnapshot.id", "2");
        try (DrivenTasks tasks = start()) {
            tasks.await("read orders 1", "sweep orders");
        }
    }

    @Test
    void kafkasTransactionsEndWhereTheSourcesDoUnlessThoseTakeTooLong() throws Exception {
        config.putAll(Map.of("transaction.boundary", "connector", "batch.size", "2", "transaction.max.ms", "3600000"));
        try (DrivenTasks tasks = start()) {
            tasks.await("sweep orders");
            db.execute("INSERT INTO orders SELECT generate_series(2, 8)");
            tasks.await("insert orders 8");
            assertThat(inserts(tasks.transactionEnds)).containsExactly("insert orders 8");
        }
        config.put("transaction.max.ms", "1");
        db.execute("INSERT INTO orders SELECT generate_series(9, 20)");
        try (DrivenTasks tasks = start()) {
            tasks.runUntil(() -> {
                LockSupport.parkNanos(2_000_000); // so that each poll outlasts the limit
                return tasks.changes().contains("insert orders 20");
            });
            assertThat(inserts(tasks.transactionEnds)).hasSizeGreaterThan(1).endsWith("insert orders 20");
        }
    }

    @Test
    void aTransactionThatIsCutByACrashGoesOnWithNoRepeat() throws Exception {
        config.put("batch.size", "3");
        List<String> changes = new ArrayList<>();
        try (DrivenTasks tasks = start()) {
            tasks.await("sweep orders");
            db.execute(
                    "INSERT INTO orders VALUES (2), (3); UPDATE orders SET id = 4 WHERE id = 1; INSERT INTO orders VALUES (5)");
            tasks.await("delete orders 1");
            assertThat(tasks.changes()).doesNotContain("insert orders 5");
            changes.addAll(tasks.changes());
        }
        try (DrivenTasks tasks = start()) {
            tasks.await("insert orders 5");
            changes.addAll(tasks.changes());
        }
        assertThat(changes)
                .containsExactly(
                        "read orders 1",
                        "sweep orders",
                        "insert orders 2",
                        "insert orders 3",
                        "delete orders 1",
                        "insert orders 4",
                        "insert orders 5");
    }

    private static List<String> inserts(List<SourceRecord> records) {
        return records.stream()
                .map(DrivenTasks::describe)
                .filter(text -> text.startsWith("insert"))
                .toList();
    }

    @Test
    void debeziumsFormatHasItsEnvelopeAndTombstonesAndSweepsApart() throws Exception {
        db.execute(
                "ALTER TABLE orders ADD total numeric(8,2) NOT NULL DEFAULT 12.5, ADD placed timestamp(3) NOT NULL DEFAULT '1970-01-02',"
                        + " ADD free numeric NOT NULL DEFAULT 1, ADD tags text[] NOT NULL DEFAULT '{}'");
        config.putAll(Map.of("format", "Debezium", "time.precision.mode", "connect", "skipped.operations", "none"));
        try (DrivenTasks tasks = start()) {
            tasks.await("sweep orders");
            db.execute("DELETE FROM orders; TRUNCATE orders");
            tasks.runUntil(() -> tasks.on("shop.public.orders").size() == 4);
            List<SourceRecord> records = tasks.on("shop.public.orders");
            assertThat(records)
                    .extracting(record -> record.value() instanceof Struct value ? value.get("op") : "tombstone")
                    .containsExactly("r", "d", "tombstone", "t");
            Struct read = (Struct) records.get(0).value();
            read.validate();
            ((Struct) records.get(1).value()).validate(); // its old row is a key alone
            assertThat(read.getStruct("after").schema().field("total").schema().defaultValue())
                    .isEqualTo(new BigDecimal("12.50"));
            assertThat(read.schema().name()).isEqualTo("shop.public.orders.Envelope");
            assertThat(read.getStruct("source").get("db")).isEqualTo(db.name());
            assertThat(read.getStruct("after").get("total")).isEqualTo(new BigDecimal("12.50"));
            assertThat(((java.util.Date) read.getStruct("after").get("placed")).toInstant())
                    .hasToString("1970-01-02T00:00:00Z");
            assertThat(tasks.on("__tailrace-sweeps.shop")).hasSize(1);
        }
        config.put("skipped.operations", "t");
        db.execute("TRUNCATE orders");
        try (DrivenTasks tasks = start()) {
            tasks.await("truncate orders");
            assertThat(tasks.sent)
                    .map(SourceRecord::topic)
                    .contains("__tailrace-sweeps.shop")
                    .doesNotContain("shop.public.orders");
        }
    }

    @Test
    void outboxRowsBecomeEventsOnTheirOwnTopics() throws Exception {
        db.execute(
                "CREATE TABLE outbox (id int PRIMARY KEY, aggregatetype text, aggregateid text, type text, payload jsonb)");
        config.putAll(Map.of("tables", "orders,outbox", "outbox.tables", "outbox"));
        try (DrivenTasks tasks = start()) {
            tasks.await("sweep orders");
            db.execute("INSERT INTO outbox VALUES (5, 'order', '2', 'Paid', '{\"n\": 1}'); DELETE FROM outbox;"
                    + " INSERT INTO orders VALUES (2)");
            tasks.await("insert orders 2");
            assertThat(tasks.on("shop.public.outbox")).isEmpty();
            assertThat(tasks.on("outbox.event.order")).singleElement().satisfies(event -> {
                assertThat(List.of(event.key(), event.value())).containsExactly("2", "{\"n\": 1}");
                assertThat(event.headers().lastWithName("id").value()).isEqualTo("5");
                assertThat(event.headers().lastWithName("type").value()).isEqualTo("Paid");
            });
        }
    }

    @Test
    void logicalMessagesBecomeEventsOnce() throws Exception {
        config.putAll(Map.of("postgres.messages", "order", "outbox.messages", "payload", "tasks.max", "2"));
        config.put("outbox.include.non.transactional", "true");
        try (DrivenTasks tasks = start()) {
            tasks.await("sweep orders");
            db.query("SELECT pg_logical_emit_message(true, 'order', 'paid')");
            db.query("SELECT pg_logical_emit_message(false, 'order', 'seen')");
            db.execute("INSERT INTO orders VALUES (2)");
            tasks.await("insert orders 2");
            assertThat(tasks.on("outbox.event.order")).hasSize(2);
        }
    }

    @Test
    void itTakesOverDebeziumsSlotWithNoSnapshot() throws Exception {
        db.execute("CREATE PUBLICATION dbz FOR TABLE orders");
        String slot = "dbz_" + db.name().replaceAll("\\W", "_");
        String lsn =
                db.queryValue("SELECT lsn - '0/0' FROM pg_create_logical_replication_slot('" + slot + "', 'pgoutput')");
        db.execute("INSERT INTO orders VALUES (2)");
        config.putAll(Map.of("postgres.slot", slot, "postgres.publication", "dbz"));
        config.put("from.debezium", "{\"lsn\":" + lsn + ",\"lsn_proc\":" + lsn + ",\"lsn_commit\":" + lsn + "}");
        try (DrivenTasks tasks = start()) {
            String end = logEnd();
            tasks.runUntil(() -> isReleased(end));
            assertThat(tasks.changes()).containsExactly("insert orders 2");
        }
    }

    @Test
    void mySqlIsSplitOverTasksAndRepeatsOnlyWhatWasNotStored(@CdcDatabase(CdcDatabase.Engine.MYSQL) TestDatabase mysql)
            throws Exception {
        mysql.execute("CREATE TABLE a (id int PRIMARY KEY)");
        mysql.execute("CREATE TABLE b (id int PRIMARY KEY)");
        config = DrivenTasks.config(mysql.url(), "a, b");
        config.put("tasks.max", "2");
        try (DrivenTasks tasks = start()) {
            tasks.await("sweep a", "sweep b");
            mysql.execute("INSERT INTO a VALUES (1)");
            tasks.await("insert a 1");
            tasks.flushes = false;
            mysql.execute("INSERT INTO b VALUES (2)");
            tasks.await("insert b 2");
        }
        mysql.execute("TRUNCATE a");
        try (DrivenTasks tasks = start()) {
            tasks.await("insert b 2", "truncate a");
            assertThat(tasks.changes()).hasSize(2);
        }
    }
}
