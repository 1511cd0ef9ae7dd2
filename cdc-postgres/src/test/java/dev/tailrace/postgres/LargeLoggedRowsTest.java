package dev.tailrace.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.RowChange;
import dev.tailrace.testkit.internal.conformance.Follower;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LargeLoggedRowsTest {
    private static final int LIMIT = 200_000;

    @RegisterExtension
    final SharedServer pg = new SharedServer();

    @BeforeEach
    void createTable() {
        pg.execute("ALTER DATABASE " + pg.database().name() + " SET logical_decoding_work_mem = '64kB'");
        pg.execute("""
                CREATE TABLE t (body text, data bytea, id int PRIMARY KEY, twice int GENERATED ALWAYS AS (id * 2) STORED);
                ALTER TABLE t ALTER body SET STORAGE EXTERNAL, ALTER data SET STORAGE EXTERNAL""");
    }

    private PostgresSource.Builder source(boolean streaming) {
        return PostgresSource.builder(pg.database().url())
                .tables("t")
                .maxRowBytes(LIMIT)
                .transactionStreaming(streaming);
    }

    private Follower following(PostgresSource.Builder source) {
        Follower follower = new Follower(pg.database(), source.build());
        follower.sync();
        return follower;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRowPastTheLimitIsRefusedByKeyAfterWhatCameBeforeAndPassesOnceItIsRaised(boolean streaming) {
        Follower follower = following(source(streaming));
        pg.execute("""
                INSERT INTO t (id) VALUES (1);
                INSERT INTO t VALUES (repeat('é', 70001), decode(repeat('0aff', 20000), 'hex'), 2);
                INSERT INTO t (id) VALUES (3)""");

        follower.assertStops("public.t", "Key: id=2\n", "the limit is " + LIMIT);
        assertThat(Follower.rows(follower.changes()))
                .map(row -> row.key().getInt("id"))
                .containsExactly(1);

        List<RowChange> rest = Follower.rows(
                follower.from(source(streaming).maxRowBytes(2 * LIMIT).build()).sync());
        assertThat(rest).map(Change::txSeq).containsExactly(6L, 9L);
        assertThat(rest.get(0).after().getString("body")).isEqualTo("é".repeat(70001));
        assertThat(rest.get(0).after().get("data")).isEqualTo(HexFormat.of().parseHex("0aff".repeat(20000)));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatIsRolledBackOrExcludedDoesNotCountAndTheOldRowCountsApart(boolean streaming) {
        pg.execute("ALTER TABLE t REPLICA IDENTITY FULL");
        Follower follower = following(source(streaming).excludeColumns("t.data"));
        String oversized = "INSERT INTO t VALUES (repeat('x', 900000), NULL, 1);";
        pg.execute("BEGIN;" + oversized + "ROLLBACK");
        pg.execute("BEGIN; SAVEPOINT a;" + oversized + """
                ROLLBACK TO a;
                INSERT INTO t VALUES (repeat('a', 190000), repeat('x', 900000)::bytea, 2);
                UPDATE t SET body = repeat('b', 190000);
                COMMIT""");

        List<RowChange> rows = Follower.rows(follower.sync());

        assertThat(rows).map(Change::operation).containsExactly(Operation.INSERT, Operation.UPDATE);
        assertThat(rows.get(1).before().getString("body")).isEqualTo("a".repeat(190000));
        assertThat(rows.get(1).after().getString("body")).isEqualTo("b".repeat(190000));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aResnapshotGetsPastARefusedRowThatIsGone(boolean streaming) {
        Follower follower = following(source(streaming));
        pg.execute(
                "INSERT INTO t (id, body) VALUES (1, 'a'), (2, repeat('x', 300000)), (3, repeat('y', 300000)), (4, 'b')");
        pg.execute("DELETE FROM t WHERE id IN (2, 3)");
        follower.assertStops("Key: id=2\n", "--max-row-size", "resnapshot");

        follower.resnapshot();
        follower.sync();

        follower.assertEqualTo("t");
    }
}
