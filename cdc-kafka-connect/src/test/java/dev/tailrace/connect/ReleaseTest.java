package dev.tailrace.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.testkit.internal.process.Sandbox;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.connect.errors.ConnectException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When the source may let go of its log. */
class ReleaseTest extends PostgresTasks {
    @Test
    void nothingIsMadeOnTheSourceBeforeItsIdIsStored() throws Exception {
        try (DrivenTasks tasks = start()) {
            tasks.flushes = false;
            int[] polls = {0};
            tasks.runUntil(() -> tasks.heartbeats() > 0 && ++polls[0] > 10);
            assertThat(slots()).isZero();
            tasks.flushes = true;
            tasks.await("read orders 1");
            assertThat(slots()).isOne();
        }
    }

    @Test
    void logStaysUntilItsOffsetIsStoredSoACrashLosesNothing() throws Exception {
        String end;
        try (DrivenTasks tasks = start()) {
            tasks.await("sweep orders");
            tasks.flushes = false;
            db.execute("INSERT INTO orders VALUES (2)");
            end = logEnd();
            tasks.await("insert orders 2");
            beatWhileOthersWrite(tasks);
            assertThat(isReleased(end)).isFalse();
        }
        try (DrivenTasks tasks = start()) {
            tasks.runUntil(() -> isReleased(end));
            assertThat(tasks.changes()).containsExactly("insert orders 2");
        }
    }

    @ParameterizedTest
    @CsvSource({"snapshot, never", "format, debezium", "postgres.messages, order"})
    void whereNoSweepWouldMendACrashNothingIsSentBeforeTheFirstPlaceIsStored(String key, String value)
            throws Exception {
        config.put(key, value);
        try (DrivenTasks tasks = start()) {
            tasks.runUntil(() -> tasks.heartbeats() == 3); // the plan's two, and the run's first
            tasks.flushes = false;
            tasks.runUntil(() -> tasks.heartbeats() > 3);
            db.execute("INSERT INTO orders VALUES (2)");
            tasks.pollAWhile();
            assertThat(tasks.on("shop.public.orders")).isEmpty();
            tasks.flushes = true;
            tasks.runUntil(() -> !tasks.on("shop.public.orders").isEmpty());
        }
    }

    @Test
    void theRowsOfATableWithNoKeyWaitForThePlaceOfMessagesToo() throws Exception {
        db.execute("ALTER TABLE orders DROP CONSTRAINT orders_pkey, REPLICA IDENTITY FULL");
        whereNoSweepWouldMendACrashNothingIsSentBeforeTheFirstPlaceIsStored("postgres.messages", "order");
    }

    @Test
    void withSnapshotsOffAnAddedTableWaitsForItsPlaceToBeStored() throws Exception {
        db.execute("CREATE TABLE users (id int PRIMARY KEY)");
        config.put("snapshot", "never");
        try (DrivenTasks tasks = start()) {
            tasks.runUntil(() -> tasks.sharesWithUntoldTables() == 1);
            db.execute("INSERT INTO orders VALUES (2)");
            tasks.await("insert orders 2");
        }
        config.put("tables", "orders, users");
        try (DrivenTasks tasks = start()) {
            tasks.flushes = false;
            tasks.runUntil(() -> tasks.sharesWithUntoldTables() == 1);
            db.execute("INSERT INTO users VALUES (1)");
            tasks.pollAWhile();
            assertThat(tasks.changes())
                    .as("a crash would leave a gap after these")
                    .isEmpty();
            tasks.flushes = true;
            tasks.await("insert users 1");
        }
    }

    @Test
    void logOfOtherTablesIsLetGo() throws Exception {
        try (DrivenTasks tasks = start()) {
            tasks.await("sweep orders");
            db.execute("CREATE TABLE other AS SELECT generate_series(1, 100) n");
            String end = logEnd();
            tasks.runUntil(() -> isReleased(end));
            assertThat(tasks.changes()).containsExactly("read orders 1", "sweep orders");
        }
    }

    @Test
    void aRecordThatATransformDropsDoesNotTakeItsBatchsOffsetWithIt() throws Exception {
        config.put("transforms", "filter");
        config.put("heartbeat.interval.ms", "3600000");
        try (DrivenTasks tasks = start()) {
            tasks.drops = record -> DrivenTasks.describe(record).equals("insert orders 3");
            tasks.await("sweep orders");
            db.execute("INSERT INTO orders VALUES (2), (3)");
            tasks.await("insert orders 2");
        }
        db.execute("INSERT INTO orders VALUES (4)");
        try (DrivenTasks tasks = start()) {
            tasks.await("insert orders 4");
            assertThat(tasks.changes()).containsExactly("insert orders 4");
        }
    }

    @Test
    void aDroppedHeartbeatIsAStop() {
        try (DrivenTasks tasks = start()) {
            tasks.drops = record -> true;
            assertThatThrownBy(() -> tasks.await("read orders 1")).hasMessageContaining("dropped a heartbeat");
        }
    }

    @Test
    void aZombieLetsNothingGoAndItsLateOffsetsDoNoHarm() throws Exception {
        try (DrivenTasks zombie = start()) {
            zombie.await("sweep orders");
            zombie.flushes = false;
            db.execute("INSERT INTO orders VALUES (2)");
            zombie.await("insert orders 2");
            try (DrivenTasks successor = start()) {
                db.execute("INSERT INTO orders VALUES (3)");
                String end = logEnd();
                successor.runUntil(() -> isReleased(end));
                assertThat(successor.changes()).containsExactly("insert orders 2", "insert orders 3");
            }
            db.execute("INSERT INTO orders VALUES (4)");
            String end = logEnd();
            zombie.flushes = true;
            assertThatThrownBy(() -> zombie.await("insert orders 4"))
                    .isInstanceOf(ConnectException.class)
                    .hasMessageContaining("has taken over");
            assertThat(isReleased(end)).isFalse();
        }
        try (DrivenTasks tasks = start()) {
            tasks.await("insert orders 4");
            assertThat(tasks.changes()).containsExactly("insert orders 4");
        }
    }

    @Test
    void aSuccessorGoesOnFromWhatAZombieStoredAsItBegan() throws Exception {
        try (DrivenTasks zombie = start();
                DrivenTasks successor = start()) {
            zombie.await("sweep orders");
            successor.flushes = false;
            successor.runUntil(() -> successor.heartbeats() > 0); // it has read the offsets, and not yet connected
            db.execute("INSERT INTO orders VALUES (2)");
            String end = logEnd();
            zombie.runUntil(() -> isReleased(end));
            db.execute("INSERT INTO orders VALUES (3)");
            successor.flushes = true;
            successor.await("insert orders 3");
            assertThat(successor.changes()).containsExactly("insert orders 3");
        }
    }

    @Test
    void resettingTheOffsetsDropsTheSlotAndThePublication() throws Exception {
        try (DrivenTasks tasks = start()) {
            tasks.await("sweep orders");
        }
        TailraceSourceConnector connector = new TailraceSourceConnector();
        assertThat(connector.alterOffsets(config, offsets.all())).isTrue();
        Map<Map<String, ?>, Map<String, ?>> reset = new HashMap<>();
        offsets.all().keySet().forEach(partition -> reset.put(partition, null));
        Map<Map<String, ?>, Map<String, ?>> part = new HashMap<>(reset);
        part.remove(Map.of("tailrace", "plan"));
        assertThatThrownBy(() -> connector.alterOffsets(config, part)).hasMessageContaining("DELETE all");
        assertThatThrownBy(() -> connector.alterOffsets(config, Map.of(Map.of("server", "shop"), Map.of("lsn", 7))))
                .hasMessageContaining("from.debezium");
        assertThat(slots()).isOne();

        Map<String, String> down =
                DrivenTasks.config("jdbc:postgresql://127.0.0.1:" + Sandbox.freePort() + "/shop?user=a", "orders");
        assertThatThrownBy(() -> connector.alterOffsets(down, reset)).hasMessageContaining("The offsets stay");
        down.put("preflight", "false");
        assertThat(connector.alterOffsets(down, reset)).isTrue();

        config.put("preflight", "false"); // it still drops what it can reach
        connector.alterOffsets(config, reset);
        assertThat(slots()).isZero();
        assertThat(db.queryValue("SELECT count(*) FROM pg_publication")).isEqualTo("0");
    }

    /** Long enough for a task that would release too early to have done so. */
    private void beatWhileOthersWrite(DrivenTasks tasks) throws InterruptedException {
        db.execute("CREATE TABLE other (n int)");
        long enough = tasks.heartbeats() + 12;
        tasks.runUntil(() -> {
            db.execute("INSERT INTO other VALUES (1)");
            return tasks.heartbeats() >= enough;
        });
    }
}
