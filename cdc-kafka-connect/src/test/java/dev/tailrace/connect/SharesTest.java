package dev.tailrace.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.TableId;
import dev.tailrace.connect.internal.offset.Plan;
import dev.tailrace.connect.internal.offset.StoredShare;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.connect.data.Struct;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tables that are split over tasks. */
class SharesTest extends PostgresTasks {
    @BeforeEach
    void splitTwoTables() {
        db.execute("CREATE TABLE users (id int PRIMARY KEY, email text); INSERT INTO users VALUES (1, 'a@b.example')");
        config.put("tables", "orders, users");
        config.put("tasks.max", "2");
    }

    @Test
    void noChangeIsLostOrRepeatedWhenTheNumberOfTasksChanges() throws Exception {
        try (DrivenTasks tasks = start()) {
            tasks.await("sweep orders", "sweep users");
            assertThat(db.query("SELECT count(*) FROM pg_publication_tables GROUP BY pubname")
                            .toString())
                    .isEqualTo("[[1], [1]]");
        }
        int id = 1;
        for (String most : new String[] {"1", "3"}) {
            id++;
            db.execute("INSERT INTO orders VALUES (" + id + "); INSERT INTO users VALUES (" + id + ")");
            String end = logEnd();
            config.put("tasks.max", most);
            try (DrivenTasks tasks = start()) {
                tasks.runUntil(() -> isReleased(end));
                assertThat(tasks.changes()).containsExactlyInAnyOrder("insert orders " + id, "insert users " + id);
                assertThat(slots()).isEqualTo(2);
            }
        }
    }

    @Test
    void aShareDropsItsSlotWithItsLastTableAndReadsOneThatComesBack() throws Exception {
        try (DrivenTasks tasks = start()) {
            tasks.await("sweep orders", "sweep users");
        }
        config.put("tables", "orders");
        db.execute("INSERT INTO orders VALUES (2); INSERT INTO users VALUES (2)");
        try (DrivenTasks tasks = start()) {
            tasks.await("insert orders 2");
            tasks.runUntil(() -> slots() == 1);
        }
        config.put("tables", "orders, users");
        try (DrivenTasks tasks = start()) {
            tasks.await("sweep users");
            assertThat(tasks.changes()).containsExactly("read users 1", "read users 2", "sweep users");
        }
    }

    @Test
    void aNewTableThatMatchesAPatternIsReadByOneShare() throws Exception {
        config.put("tables", "public.*");
        try (DrivenTasks tasks = start()) {
            tasks.await("sweep orders", "sweep users");
            db.execute("CREATE TABLE items (id int PRIMARY KEY); INSERT INTO items VALUES (1)");
            tasks.await("sweep items");
            db.execute("INSERT INTO items VALUES (2); INSERT INTO orders VALUES (2); INSERT INTO users VALUES (2)");
            tasks.await("insert items 2", "insert orders 2", "insert users 2");
            assertThat(tasks.changes()).contains("read items 1").doesNotHaveDuplicates();
        }
    }

    @Test
    void withSnapshotsOffEachShareGoesOnFromThePlaceOfItsUntoldTables() throws Exception {
        config.put("snapshot", "never");
        try (DrivenTasks tasks = start()) {
            tasks.runUntil(() -> Plan.read(offsets).isPresent());
            tasks.flushes = false;
            tasks.runUntil(() -> tasks.sharesWithUntoldTables() == 2);
            tasks.sent.stream()
                    .filter(record -> String.valueOf(record.sourceOffset()).contains("UNTOLD"))
                    .forEach(record -> offsets.put(record.sourcePartition(), record.sourceOffset()));
        }
        db.execute("INSERT INTO orders VALUES (2); INSERT INTO users VALUES (2)");
        try (DrivenTasks tasks = start()) {
            tasks.await("insert orders 2", "insert users 2");
            assertThat(tasks.changes()).hasSize(2);
        }
    }

    @Test
    void withSnapshotsOffANewMatchOfAPatternIsReadByAShareThatHadNoTable() throws Exception {
        config.putAll(Map.of("snapshot", "never", "tables", "public.order*"));
        String added;
        try (DrivenTasks tasks = start()) {
            tasks.runUntil(() -> Plan.read(offsets).isPresent());
            Plan plan = Plan.read(offsets).orElseThrow();
            tasks.runUntil(() -> IntStream.of(0, 1)
                    .allMatch(share ->
                            StoredShare.read(offsets, plan, share).state().isBorn()));
            int busy = plan.shareOf(new TableId("public", "orders"));
            added = IntStream.iterate(0, n -> n + 1)
                    .mapToObj(n -> "orders_" + n)
                    .filter(name -> plan.shareOf(new TableId("public", name)) != busy)
                    .findFirst()
                    .orElseThrow();
        }
        db.execute("CREATE TABLE " + added + " (id int PRIMARY KEY); INSERT INTO " + added + " VALUES (1)");
        try (DrivenTasks tasks = start()) {
            tasks.await("read " + added + " 1");
        }
    }

    @Test
    void aMaskNeedMatchInOneShareOnlyAndAMisspeltOneIsStillAStop() throws Exception {
        config.put("columns.mask", "*.email");
        config.put("columns.exclude", "orders.note");
        try (DrivenTasks tasks = start()) {
            tasks.await("sweep orders", "sweep users");
            Struct user = (Struct) tasks.on("shop.public.users").get(0).value();
            assertThat(user.getStruct("after").get("email")).isEqualTo("****");
        }
        config.put("columns.mask", "*.emial");
        try (DrivenTasks tasks = start()) {
            assertThatThrownBy(() -> tasks.await("sweep users")).hasMessageContaining("matches no captured column");
        }
    }

    @Test
    void aNamedPublicationAllowsOneTaskAndIsRefusedOnceTheTablesAreSplit() throws Exception {
        try (DrivenTasks tasks = start()) {
            tasks.runUntil(() -> Plan.read(offsets).isPresent());
        }
        config.put("postgres.publication", "given");
        try (DrivenTasks tasks = start()) {
            assertThat(tasks.tasks).hasSize(1);
            assertThatThrownBy(() -> tasks.await("sweep users"))
                    .hasMessageContaining("postgres.publication allows only one");
        }
    }

    @Test
    void theFirstTablesAreSpreadEvenly() {
        var tables = IntStream.range(0, 6)
                .mapToObj(n -> new TableId("public", "t" + n))
                .toList();
        assertThat(tables.stream().map(Plan.create("shop", 6, tables)::shareOf)).doesNotHaveDuplicates();
    }
}
