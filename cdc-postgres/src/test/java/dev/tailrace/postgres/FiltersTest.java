package dev.tailrace.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tailrace.Change;
import dev.tailrace.Pipeline;
import dev.tailrace.SchemaPolicy;
import dev.tailrace.Sink;
import dev.tailrace.SnapshotMode;
import dev.tailrace.Source;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.testkit.internal.conformance.FilterAgreement;
import dev.tailrace.testkit.internal.conformance.Follower;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FiltersTest {
    private static final String ORDERS = """
            CREATE TABLE t (id int PRIMARY KEY, region text, card text);
            INSERT INTO t VALUES (1, 'eu', 'card-1'), (20, 'us', 'card-20');
            """;
    private static final String FULL = "ALTER TABLE t REPLICA IDENTITY FULL;";

    @RegisterExtension
    final SharedServer pg = new SharedServer();

    private Source source(UnaryOperator<PostgresSource.Builder> options) {
        return options.apply(PostgresSource.builder(pg.database().url()).tables("t"))
                .build();
    }

    private Follower following(String setUp, UnaryOperator<PostgresSource.Builder> options) {
        pg.execute(setUp);
        Follower follower = new Follower(pg.database(), source(options));
        follower.sync();
        return follower;
    }

    private void assumePushDown() {
        assumeTrue(Integer.parseInt(pg.database().queryValue("SHOW server_version_num")) >= 150_000);
    }

    /** Whether the publication has a row filter, and its column list. */
    private String pushed() {
        return pg.database().queryValue("SELECT concat_ws(' ', prqual IS NOT NULL, prattrs) FROM pg_publication_rel");
    }

    @Test
    void coreAndTheServerPickTheSameRows() throws SQLException {
        String texts = "'a'|'A'|'a '|''|' '|'é'|'e\u0301'|'it''s'|'\\'|'?'|'🦊'";
        String reals = "0|-0.0|0.1|0.5|-1.5|1e30|16777217";
        FilterAgreement agreement = new FilterAgreement()
                .column("boolean", "true|false", "TRUE|FALSE")
                .column("smallint", "0|-32768|1|2", "0|1.5|-32768|99999999999999999999")
                .column("bigint", "9007199254740993|9007199254740992|-1", "9007199254740993|9007199254740992.5|-1")
                .column("numeric", "'NaN'|'Infinity'|'-Infinity'|1.50|1.5|0", "1.5|0|-1e-30")
                .column("real", reals + "|'NaN'|'-0'|'Infinity'", reals)
                .column("float8", reals + "|'NaN'|'-0'|'-Infinity'", reals)
                .column("text", texts, texts)
                .column("varchar(4) COLLATE loose", texts, texts)
                .column("char(4)", texts, texts)
                .column("name", texts, texts)
                .column("mood", "'sad'|'ok'", "'sad'|'no such label'")
                .column("positive", "1|2", "1|-1")
                .column(
                        "uuid",
                        "'ffffffff-0000-0000-0000-00000000000a'|gen_random_uuid()",
                        "'FFFFFFFF-0000-0000-0000-00000000000A'")
                .column(
                        "date",
                        "'infinity'|'-infinity'|'1582-10-10'|'0001-01-01 BC'|'12000-01-01'",
                        "'1582-10-10'|DATE '0001-01-01'")
                .column(
                        "timestamp(0)",
                        "'infinity'|'2021-03-14 02:30'|'2021-03-14'",
                        "'2021-03-14T02:30'|'2021-03-14'|'2021-03-14 02:29:59.9'")
                .column(
                        "timestamptz",
                        "'-infinity'|'2021-01-01 00:00+00'|'2021-01-01 00:00:00.000001+00'",
                        "'2021-01-01 05:30+05:30'|'2021-01-01T00:00:00.000001Z'")
                .column("pair", "'(,)'|'(1,)'", "")
                .column("json", "'null'", "")
                .column("int[]", "'{NULL}'", "");
        Follower follower = following("""
                CREATE TYPE mood AS ENUM ('sad', 'ok'); CREATE TYPE pair AS (a int, b int); CREATE DOMAIN positive AS int CHECK (VALUE > 0);
                DO $$ BEGIN CREATE COLLATION loose (provider = icu, locale = '@colStrength=primary', deterministic = false);
                EXCEPTION WHEN feature_not_supported THEN CREATE COLLATION loose FROM "C"; END $$;
                """ + agreement.setUp(), builder -> builder);
        try (Connection server = pg.database().connect()) {
            Sql.execute(server, "SET TimeZone = 'Asia/Kathmandu'");
            agreement.check(follower.changes(), server);
        }
    }

    @Test
    void aFilterOutsideTheReplicaIdentityIsRefusedAndThenPassesOverTheBacklogItCannotJudge() {
        Follower follower = following(ORDERS, builder -> builder);
        pg.execute("UPDATE t SET card = 'new'");
        follower.from(source(builder -> builder.where("t", "region = 'eu'")));

        follower.assertStops("outside the replica identity", "ALTER TABLE \"public\".\"t\" REPLICA IDENTITY FULL;");

        pg.execute(FULL);
        assertThat(follower.syncRows()).containsExactly("READ {id=1, region=eu, card=new}");
    }

    @Test
    void aChangeLoggedWithoutItsOldRowStops() {
        Follower follower = following(ORDERS + FULL, builder -> builder.where("t", "region = 'eu'"));
        pg.execute("ALTER TABLE t REPLICA IDENTITY DEFAULT; UPDATE t SET region = 'us';" + FULL);

        follower.assertStops("without the values that its row filter needs", "resnapshot");

        follower.resnapshot();
        assertThat(follower.syncBriefly()).containsExactly("SNAPSHOT_BEGUN public.t", "SWEEP public.t");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRowThatEntersByItsKeyGetsItsLargeValue(boolean pushDown) {
        Follower follower = following(
                ORDERS + "ALTER TABLE t ALTER card SET STORAGE EXTERNAL; UPDATE t SET card = repeat('x', 9000)",
                builder -> (pushDown ? builder.pushDown() : builder).where("t", "id < 10"));
        pg.execute("UPDATE t SET id = 2 WHERE id = 20; UPDATE t SET id = 10 WHERE id = 1");

        assertThat(follower.syncRows())
                .containsExactly(
                        "INSERT {id=2, region=us}",
                        "DELETE {id=1}",
                        "READ {id=2, region=us, card=" + "x".repeat(9000) + "}");
    }

    @Test
    void theServerSendsNoFilteredRowOrExcludedColumnAndSnapshotsAskForNone() {
        assumePushDown();
        Follower follower = following(
                ORDERS + "UPDATE t SET region = repeat('x', 5000) WHERE id = 20",
                builder -> builder.where("t", "id < 10")
                        .excludeColumns("t.card")
                        .pushDown()
                        .maxRowBytes(1000));
        pg.execute(
                "UPDATE t SET card = 'card-new'; INSERT INTO t VALUES (2, 'kept', 'card-2'), (30, 'filtered', 'card-30')");

        String sent = pg.database().queryValue("""
                SELECT string_agg(encode(data, 'escape'), '') FROM pg_replication_slots, pg_publication,
                pg_logical_slot_peek_binary_changes(slot_name, NULL, NULL, 'proto_version', '1', 'publication_names', pubname)
                WHERE database = current_database()""");

        assertThat(sent).contains("kept").doesNotContain("filtered", "card");
        assertThat(follower.syncRows()).containsExactly("UPDATE {id=1, region=eu}", "INSERT {id=2, region=kept}");
    }

    @Test
    void onlyWhatCannotBreakWritesIsPushedAndAChangedIdentityTakesItBack() {
        assumePushDown();
        Follower follower = following(
                ORDERS + FULL,
                builder -> builder.where("t", "region IN ('eu', 'a\\''b') AND region IS NOT NULL")
                        .excludeColumns("t.card")
                        .pushDown());
        assertThat(pushed()).isEqualTo("t");
        pg.execute("UPDATE t SET region = CASE id WHEN 1 THEN 'us' ELSE 'eu' END");
        assertThat(follower.syncRows()).containsExactly("DELETE {id=1, region=eu}", "INSERT {id=20, region=eu}");

        follower.from(source(builder -> builder.excludeColumns("t.card").pushDown()));
        pg.execute("ALTER TABLE t REPLICA IDENTITY DEFAULT");
        follower.sync();
        assertThat(pushed()).isEqualTo("f 1 2");

        pg.execute(FULL);
        follower.sync();
        assertThat(pushed()).isEqualTo("f");
        pg.execute("DELETE FROM t WHERE id = 1");
        assertThat(follower.syncBriefly()).containsExactly("DELETE {id=1, region=us}");
    }

    @Test
    void partitionsAndUsersTypesAreFilteredInCore() {
        assumePushDown();
        Follower follower = following(
                """
                CREATE TYPE mood AS ENUM ('sad', 'ok'); CREATE TABLE u (m mood PRIMARY KEY);
                CREATE TABLE t (id int PRIMARY KEY, card text) PARTITION BY HASH (id);
                CREATE TABLE t0 PARTITION OF t FOR VALUES WITH (MODULUS 1, REMAINDER 0)""",
                builder -> builder.tables("u")
                        .where("t", "id < 10")
                        .where("u", "m = 'ok'")
                        .excludeColumns("t.card")
                        .pushDown());
        pg.execute("INSERT INTO t VALUES (1, 'a'), (10, 'b'); INSERT INTO u VALUES ('sad'), ('ok')");

        assertThat(follower.syncRows()).containsExactly("INSERT {id=1}", "INSERT {m=ok}");
        assertThat(pg.database()
                        .query("SELECT FROM pg_publication_rel WHERE prqual IS NOT NULL OR prattrs IS NOT NULL"))
                .isEmpty();
    }

    @Test
    void aColumnListDoesNotHideAnAddedColumn() {
        assumePushDown();
        Follower follower =
                following(ORDERS, builder -> builder.excludeColumns("t.card").pushDown());
        try (Pipeline pipeline = follower.builder().start()) {
            Follower.awaitCaughtUp(pipeline);
            pg.execute("ALTER TABLE t ADD n int DEFAULT 7; INSERT INTO t VALUES (2, 'eu', 'card-2', 8)");
            Follower.await(
                    "the table is read again",
                    () -> follower.changes().stream()
                            .map(Follower::brief)
                            .anyMatch("READ {id=2, region=eu, n=8}"::equals));
        }
        follower.sync();
        pg.execute("UPDATE t SET n = 9 WHERE id = 2");

        assertThat(follower.syncBriefly()).containsExactly("UPDATE {id=2, region=eu, n=9}");
        assertThat(pushed()).isEqualTo("f 1 2 4");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCutTransactionKeepsItsNumbersWhenPushDownIsSwitched(boolean first) {
        assumePushDown();
        Source plain = source(builder -> builder.where("t", "id < 0"));
        Source pushed = source(builder -> builder.where("t", "id < 0").pushDown());
        pg.execute(ORDERS);
        Follower follower = new Follower(pg.database(), first ? pushed : plain);
        follower.sync();
        pg.execute("INSERT INTO t (id) VALUES (2), (3), (-1), (4), (-2), (5), (-3)");
        follower.with(builder -> builder.batchSize(1).sink(batch -> {
            if (batch.changes().stream().map(Follower::brief).anyMatch(change -> change.contains("id=-2"))) {
                throw new TailraceException("cut");
            }
            follower.write(batch);
        }));
        assertThatThrownBy(follower::sync).hasMessageContaining("cut");

        follower.with(builder -> builder).from(first ? plain : pushed).sync();

        assertThat(Follower.rows(follower.changes()))
                .map(row -> row.key().getInt(0))
                .containsExactly(-1, -2, -3);
        assertThat(follower.sync()).isEmpty();
        assertThat(pushed()).isEqualTo(first ? "f" : "t");
    }

    @Test
    void aRoleThatMayReadOnlyTheIncludedColumnsIsEnough() {
        assumePushDown();
        String role = pg.role("REPLICATION");
        pg.execute(ORDERS
                + "CREATE TABLE bag (n int, card text); ALTER TABLE bag REPLICA IDENTITY FULL; INSERT INTO bag VALUES (1, 'c'), (2, 'c');"
                + " CREATE PUBLICATION given FOR TABLE t (id, region), bag; GRANT SELECT (n) ON bag TO " + role);
        Follower follower = new Follower(
                pg.database(),
                PostgresSource.builder(pg.urlAs(role))
                        .tables("t", "bag")
                        .excludeColumns("*.card")
                        .where("bag", "n = 1")
                        .publication("given")
                        .pushDown()
                        .build());
        assertThat(follower.findings()).contains("GRANT SELECT (\"id\", \"region\") ON");
        pg.execute("GRANT SELECT (id, region) ON t TO " + role);

        assertThat(follower.syncRows())
                .containsExactlyInAnyOrder("READ {n=1}", "READ {id=1, region=eu}", "READ {id=20, region=us}");
        pg.execute("UPDATE t SET region = 'uk' WHERE id = 1; DELETE FROM bag");
        assertThat(follower.syncRows()).containsExactly("UPDATE {id=1, region=uk}", "DELETE {n=1}");

        pg.execute("ALTER TABLE t ADD n int; GRANT SELECT (n) ON t TO " + role);
        follower.assertStops("column list on public.t");
    }

    @Test
    void aRenamedTableDoesNotComeBackWithoutItsMask() {
        Follower follower = following(
                        ORDERS + "CREATE TABLE other (id int PRIMARY KEY)", builder -> builder.mask("t.card"))
                .from(PostgresSource.builder(pg.database().url())
                        .tables("*")
                        .mask("t.card")
                        .build())
                .with(builder -> builder.schemaChanges(SchemaPolicy.EVOLVE));
        pg.execute("ALTER TABLE t RENAME TO t2");

        follower.assertStops("public.t2 may hold its rows");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mask", "t.card", "*.card"})
    void anEphemeralPipelineStopsAtAColumnThatWasRenamedInAGap(String rule) {
        pg.execute(ORDERS + "CREATE TABLE u (id int PRIMARY KEY, card text)");
        Source source = source(builder -> (rule.equals("mask") ? builder.mask("t.card") : builder.excludeColumns(rule))
                .tables("u")
                .ephemeral());
        Sink wary = batch -> batch.forEach(change -> {
            if (change.schema().indexOf("pan") >= 0) {
                throw new TailraceException("The sink saw the column.");
            }
        });
        try (Pipeline pipeline = Pipeline.builder("cache")
                .source(source)
                .sink(wary)
                .backoff(Duration.ofMillis(20), Duration.ofMillis(200))
                .start()) {
            Follower.awaitCaughtUp(pipeline);
            pg.execute("ALTER TABLE t RENAME card TO pan");
            pg.execute(
                    "SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots WHERE database = current_database()");

            assertThatThrownBy(pipeline::await).hasMessageContaining("pan of public.t may hold its values");
        }
    }

    @Test
    void anEphemeralPipelineOutlivesADroppedExcludedColumn() {
        pg.execute(ORDERS);
        List<Change> seen = new CopyOnWriteArrayList<>();
        try (Pipeline pipeline = Pipeline.builder("cache")
                .source(source(builder -> builder.excludeColumns("t.card").ephemeral()))
                .sink(batch -> seen.addAll(batch.changes()))
                .backoff(Duration.ofMillis(20), Duration.ofMillis(200))
                .start()) {
            Follower.awaitCaughtUp(pipeline);
            pg.execute("ALTER TABLE t DROP card");
            pg.execute(
                    "SELECT pg_terminate_backend(active_pid) FROM pg_replication_slots WHERE database = current_database()");

            Follower.await("the table is announced again", () -> seen.size() == 2);
        }
    }

    @Test
    void aStartEndsFailingWritesEvenIfItsPreflightFails() {
        assumePushDown();
        Follower follower = following(
                ORDERS + FULL, builder -> builder.where("t", "region = 'eu'").pushDown());
        assertThat(follower.findings()).isEmpty();
        pg.execute("ALTER TABLE t REPLICA IDENTITY DEFAULT");

        assertThat(follower.findings()).contains("UPDATE and DELETE on public.t fail now", "ALTER PUBLICATION");
        assertThatThrownBy(() -> pg.execute("DELETE FROM t WHERE id = 0")).hasStackTraceContaining("replica identity");

        follower.assertStops("outside the replica identity");
        pg.execute("DELETE FROM t WHERE id = 0;" + FULL + "DELETE FROM t WHERE id = 1");
        assertThat(follower.syncBriefly()).containsExactly("DELETE {id=1, region=eu, card=card-1}");
        assertThat(pushed()).isEqualTo("t");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            UNIQUE (id, region) INCLUDE (card) | false
            UNIQUE (id, card)                  | true
            UNIQUE (region) INCLUDE (id)       | true
            """)
    void checkTellsWhetherAnIdentityIndexMakesWritesFail(String index, boolean fails) {
        assumePushDown();
        Follower follower = following(
                ORDERS,
                builder ->
                        builder.where("t", "id < 10").excludeColumns("t.card").pushDown());
        pg.execute("ALTER TABLE t ALTER region SET NOT NULL, ALTER card SET NOT NULL, ADD CONSTRAINT i " + index
                + "; ALTER TABLE t REPLICA IDENTITY USING INDEX i");

        assertThat(catchThrowable(() -> pg.execute("DELETE FROM t")) != null).isEqualTo(fails);
        assertThat(follower.findings().contains("fail now")).isEqualTo(fails);
    }

    @Test
    void failingWritesAreEndedWhileTheSinkIsStalled() {
        assumePushDown();
        Follower follower =
                following(ORDERS, builder -> builder.excludeColumns("t.card").pushDown());
        CompletableFuture<Boolean> stalled = new CompletableFuture<>();
        CompletableFuture<Boolean> released = new CompletableFuture<>();
        follower.with(builder -> builder.batchSize(1)
                .sink(batch -> batch.forEach(change -> {
                    stalled.complete(true);
                    released.join();
                })));
        try (Pipeline pipeline = follower.builder().start()) {
            Follower.awaitCaughtUp(pipeline);
            try {
                pg.execute("INSERT INTO t (id) SELECT generate_series(100, 120)");
                Follower.await("the sink is stalled", stalled::isDone);
                pg.execute(FULL);

                Follower.await("the column list is gone", () -> pushed().equals("f"));
                pg.execute("DELETE FROM t");
            } finally {
                released.complete(true);
            }
        }
    }

    @Test
    void withSnapshotsOffChangedRulesAndChangesPassedOverStillHaveTheTableRead() {
        pg.execute(ORDERS + FULL);
        Follower follower = new Follower(pg.database(), source(builder -> builder))
                .with(builder -> builder.snapshot(SnapshotMode.NEVER));
        follower.sync();

        follower.from(source(builder -> builder.where("t", "region = 'eu'")));
        assertThat(follower.syncRows()).containsExactly("READ {id=1, region=eu, card=card-1}");

        pg.execute("ALTER TABLE t ADD n int, REPLICA IDENTITY DEFAULT; UPDATE t SET n = 1;" + FULL);
        assertThat(follower.syncRows()).endsWith("READ {id=1, region=eu, card=card-1, n=1}");
    }
}
