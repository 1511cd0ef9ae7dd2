package dev.tailrace.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.RowChange;
import dev.tailrace.TableId;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ChangesTest {
    private static final String DOCS = """
            CREATE TABLE docs (id int PRIMARY KEY, rev int, body text);
            ALTER TABLE docs ALTER body SET STORAGE EXTERNAL;
            INSERT INTO docs VALUES (1, 0, repeat('x', 9000));
            """;

    @RegisterExtension
    final SharedServer pg = new SharedServer();

    private Follower following(String ddl, String... tables) throws InterruptedException {
        pg.execute(ddl);
        Follower follower = pg.follow(tables);
        follower.sync();
        return follower;
    }

    @Test
    void deliversTheSnapshotAndThenEachCommittedChangeOnce() throws Exception {
        pg.execute("CREATE TABLE t (id int PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'a')");
        Follower follower = pg.follow("t");
        assertThat(follower.syncBriefly())
                .containsExactly("SCHEMA public.t", "SNAPSHOT_BEGUN public.t", "READ {id=1, v=a}", "SWEEP public.t");

        pg.execute("""
                BEGIN; INSERT INTO t VALUES (2, 'b'); SAVEPOINT s; DELETE FROM t; ROLLBACK TO s; UPDATE t SET v = NULL WHERE id = 1; COMMIT;
                BEGIN; INSERT INTO t VALUES (9, 'never'); ROLLBACK;
                BEGIN; DELETE FROM t WHERE id = 2; TRUNCATE t; COMMIT""");
        List<Change> changes = follower.sync();

        assertThat(changes)
                .map(Follower::brief)
                .containsExactly("INSERT {id=2, v=b}", "UPDATE {id=1, v=null}", "DELETE {id=2}", "TRUNCATE public.t");
        assertThat(changes).map(Change::endsTransaction).containsExactly(false, true, false, true);
        assertThat(changes).map(Change::order).isSorted().doesNotHaveDuplicates();
        assertThat(changes.get(0).transactionId())
                .isEqualTo(changes.get(1).transactionId())
                .isNotEqualTo(changes.get(2).transactionId());
        assertThat(follower.sync()).isEmpty();
    }

    @Test
    void carriesTheServersTransactionIdAndCommitTime() throws Exception {
        Follower follower = following("CREATE TABLE t (id int PRIMARY KEY)", "t");
        Instant before = Instant.now().truncatedTo(ChronoUnit.MICROS);
        pg.execute("INSERT INTO t VALUES (1)");
        Instant after = Instant.now();
        Change change = follower.sync().get(0);
        assertThat(change.transactionId()).isEqualTo(pg.database().queryValue("SELECT xmin FROM t"));
        assertThat(change.commitTime()).isBetween(before, after);
    }

    @Test
    void ordersTransactionsByCommitAndWaitsForPreparedOnes() throws Exception {
        Follower follower = following("CREATE TABLE t (id int PRIMARY KEY)", "t");
        pg.execute("BEGIN; INSERT INTO t VALUES (1); PREPARE TRANSACTION 'first'");
        pg.execute("INSERT INTO t VALUES (2)");
        assertThat(follower.syncBriefly()).containsExactly("INSERT {id=2}");
        pg.execute("COMMIT PREPARED 'first'");
        assertThat(follower.syncBriefly()).containsExactly("INSERT {id=1}");
    }

    @Test
    void catchesUpWithACommitThatIsNotYetFlushed() throws Exception {
        Follower follower = following("CREATE TABLE t (id int PRIMARY KEY)", "t");
        pg.execute("ALTER SYSTEM SET wal_writer_delay = '10s'");
        try {
            pg.execute("SELECT pg_reload_conf()");
            for (int id = 0; id < 3; id++) {
                pg.execute("SET synchronous_commit = off; INSERT INTO t VALUES (" + id + ")");
                assertThat(follower.syncBriefly()).containsExactly("INSERT {id=" + id + "}");
            }
        } finally {
            pg.execute("ALTER SYSTEM RESET wal_writer_delay");
            pg.execute("SELECT pg_reload_conf()");
        }
    }

    @Test
    void anUnchangedLargeValueIsAbsentAndAChangedKeyNamesTheOldOne() throws Exception {
        Follower follower = following(DOCS, "docs");
        pg.execute("UPDATE docs SET rev = 1; UPDATE docs SET id = 2");
        List<Change> changes = follower.sync();

        assertThat(changes)
                .map(Follower::brief)
                .containsExactly("UPDATE {id=1, rev=1}", "DELETE {id=1}", "INSERT {id=2, rev=1}");
        RowChange insert = (RowChange) changes.get(2);
        assertThat(insert.after().isAbsent("body")).isTrue();
        assertThat(insert.after().isNull("body")).isFalse();
        assertThat(insert.oldKey().getInt("id")).isEqualTo(1);
        follower.assertEqualTo("docs");
    }

    @Test
    void fullIdentityGivesWholeRowsUnderThePrimaryKey() throws Exception {
        Follower follower = following(DOCS + "ALTER TABLE docs REPLICA IDENTITY FULL", "docs");
        pg.execute("UPDATE docs SET rev = 1");
        RowChange update = (RowChange) follower.sync().get(0);
        assertThat(update.key()).hasToString("{id=1}");
        assertThat(update.before().getInt("rev")).isZero();
        assertThat(update.after().getString("body")).hasSize(9000);
    }

    @Test
    void aKeyStoredOutOfLineIsNoKeyChange() throws Exception {
        Follower follower = following("""
                CREATE TABLE t (k text PRIMARY KEY, n int); ALTER TABLE t ALTER k SET STORAGE EXTERNAL;
                INSERT INTO t VALUES (repeat('k', 2300), 0)""", "t");
        pg.execute("UPDATE t SET n = 1");
        assertThat(follower.syncBriefly()).containsExactly("UPDATE {k=" + "k".repeat(2300) + ", n=1}");
    }

    @Test
    void theIdentityIndexIsTheKey() throws Exception {
        Follower follower = following("""
                CREATE TABLE t (id int PRIMARY KEY, code text NOT NULL, extra int); CREATE UNIQUE INDEX by_code ON t (code) INCLUDE (extra);
                ALTER TABLE t REPLICA IDENTITY USING INDEX by_code; INSERT INTO t VALUES (1, 'a', 0)""", "t");
        pg.execute("UPDATE t SET id = 2; DELETE FROM t");
        assertThat(follower.syncBriefly()).containsExactly("UPDATE {id=2, code=a, extra=0}", "DELETE {code=a}");
    }

    @Test
    void aDeferrableKeyIsNoKey() throws Exception {
        Follower follower = following("""
                CREATE TABLE t (id int PRIMARY KEY DEFERRABLE); ALTER TABLE t REPLICA IDENTITY FULL; INSERT INTO t VALUES (1), (2)""", "t");
        pg.execute("UPDATE t SET id = id + 1");
        assertThat(follower.sync()).hasSize(2).allSatisfy(change -> {
            assertThat(change.operation()).isEqualTo(Operation.UPDATE);
            assertThat(change.schema().key()).isEmpty();
        });
    }

    @Test
    void takesQuotedAndNonAsciiNames() throws Exception {
        String table = "\"Odd Schéma\".\"Order.\"\"v2\"\" ?{fn x}'\"";
        Follower follower = following(
                "CREATE SCHEMA \"Odd Schéma\"; CREATE TABLE " + table
                        + " (\"größe?\" int PRIMARY KEY, \"a\"\"b\\\" text); INSERT INTO " + table + " VALUES (1, 'é')",
                table);
        pg.execute("UPDATE " + table + " SET \"größe?\" = 2");
        follower.sync();
        assertThat(follower.changes())
                .map(Follower::brief)
                .contains("READ {größe?=1, a\"b\\=é}", "INSERT {größe?=2, a\"b\\=é}");
        assertThat(follower.changes().get(0).table()).isEqualTo(new TableId("Odd Schéma", "Order.\"v2\" ?{fn x}'"));
    }

    @Test
    void selectsByPatternAndLeavesOutExcludedColumns() throws Exception {
        pg.execute("""
                CREATE TABLE order_a (id int PRIMARY KEY, secret text, v int); INSERT INTO order_a VALUES (1, 's', 1);
                CREATE TABLE order_b (id int PRIMARY KEY); CREATE TABLE other (id int); CREATE VIEW order_view AS SELECT 1""");
        Follower follower = pg.follow()
                .from(PostgresSource.builder(pg.database().url())
                        .tables("PUBLIC.Order_*")
                        .excludeTables("order_b")
                        .excludeColumns("*.secret")
                        .build());
        assertThat(follower.syncBriefly()).hasSize(4).contains("READ {id=1, v=1}");
        pg.execute("UPDATE order_a SET secret = 't', v = 2; INSERT INTO order_b VALUES (1)");
        assertThat(follower.syncBriefly()).containsExactly("UPDATE {id=1, v=2}");

        pg.execute("ALTER TABLE order_a RENAME secret TO hidden; UPDATE order_a SET v = 3");
        assertThatThrownBy(follower::sync).hasMessageContaining("*.secret matches no column");
    }

    @Test
    void inheritanceChildrenAreNeitherReadNorPublished() throws Exception {
        Follower follower = following("""
                CREATE TABLE t (id int PRIMARY KEY); CREATE TABLE child () INHERITS (t); INSERT INTO child VALUES (1)""", "t");
        pg.execute("UPDATE child SET id = 2");
        follower.sync();
        assertThat(follower.changes()).noneMatch(RowChange.class::isInstance);
    }

    @Test
    void generatedColumnsHaveTheirValuesInTheLogToo() throws Exception {
        Follower follower = following("""
                CREATE TABLE t (id int PRIMARY KEY, w int, area int GENERATED ALWAYS AS (w * h) STORED, h int,
                                body text, size int GENERATED ALWAYS AS (length(body)) STORED);
                ALTER TABLE t ALTER body SET STORAGE EXTERNAL;
                CREATE TABLE names (id int PRIMARY KEY, a text, b jsonb, ab text GENERATED ALWAYS AS (upper(a) || (b ? 'k')::text) STORED);
                ALTER TABLE names REPLICA IDENTITY FULL;
                INSERT INTO t (id, w, h, body) VALUES (1, 2, 3, repeat('x', 9000))""", "t", "names");
        pg.execute("""
                BEGIN;
                INSERT INTO t (id, w, h, body) SELECT g, g, nullif(g, 5), 'it''s' FROM generate_series(2, 700) g;
                INSERT INTO names (id, a, b) VALUES (1, 'x\\', '{"k": 1}'), (2, NULL, NULL);
                UPDATE t SET w = 10, id = 0 WHERE id = 1;
                UPDATE names SET b = '{}';
                DELETE FROM t WHERE id = 9;
                COMMIT""");
        assertThat(follower.sync()).map(Change::order).isSorted().hasSize(706);
        follower.assertEqualTo("t");
        follower.assertEqualTo("names");
    }

    @Test
    void virtualColumnsAreWorkedOutWhereTheServerHasThem() throws Exception {
        String kind = pg.server().majorVersion() >= 18 ? "VIRTUAL" : "STORED";
        Follower follower = following(
                "CREATE TABLE t (id int PRIMARY KEY, twice int GENERATED ALWAYS AS (id * 2) " + kind
                        + ", v text); INSERT INTO t (id) VALUES (1)",
                "t");
        pg.execute("INSERT INTO t (id, v) VALUES (4, 'a')");
        assertThat(follower.syncBriefly()).containsExactly("INSERT {id=4, twice=8, v=a}");
        follower.assertEqualTo("t");
    }

    @Test
    void resumesInsideATransactionWithoutRepeatingOrRenumbering() throws Exception {
        Follower follower = following("CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (0)", "t");
        pg.execute("BEGIN; UPDATE t SET id = 1; INSERT INTO t SELECT generate_series(2, 4); COMMIT");
        List<Change> accepted = new ArrayList<>();
        List<Change> rejected = new ArrayList<>();
        follower.with(builder -> builder.batchSize(1)
                        .parkAfter(2, Duration.ofHours(1))
                        .sink(batch -> {
                            if (rejected.size() == accepted.size()) {
                                rejected.addAll(batch.changes());
                                throw new IOException("each change fails once");
                            }
                            accepted.addAll(batch.changes());
                        }))
                .sync();
        assertThat(accepted)
                .map(Follower::brief)
                .containsExactly("DELETE {id=0}", "INSERT {id=1}", "INSERT {id=2}", "INSERT {id=3}", "INSERT {id=4}");
        assertThat(accepted)
                .map(Change::order)
                .isEqualTo(rejected.stream().map(Change::order).toList());
    }
}
