package dev.tailrace.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.tailrace.Change;
import dev.tailrace.RowChange;
import dev.tailrace.TableId;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.source.SourceSession;
import dev.tailrace.postgres.internal.connection.PgText;
import dev.tailrace.testkit.internal.conformance.Follower;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Where a pipeline starts, how far the log goes, and what stands in the way of a view. */
class PlacesInTheLogTest {
    private static final String TABLE = "CREATE TABLE t (id int PRIMARY KEY)";

    @RegisterExtension
    final SharedServer pg = new SharedServer();

    private Follower startingAt(PostgresSource.Builder source, String position) {
        return new Follower(pg.database(), source.build()).with(builder -> builder.startAt(position));
    }

    private String lsn() {
        return pg.database().queryValue("SELECT pg_current_wal_lsn()");
    }

    @Test
    void startsAtAnLsnOrAtAChangesPositionIfTheGivenSlotHoldsIt() {
        pg.execute(TABLE + "; CREATE PUBLICATION given FOR TABLE t");
        String tooEarly = lsn();
        String slot = pg.database().name();
        pg.execute("SELECT pg_create_logical_replication_slot('" + slot + "', 'pgoutput')");
        pg.execute("SELECT pg_copy_logical_replication_slot('" + slot + "', '" + slot + "_2')");
        pg.execute("INSERT INTO t VALUES (1)");
        String afterFirst = lsn();
        pg.execute("INSERT INTO t VALUES (2)");
        pg.execute("INSERT INTO t VALUES (3)");
        PostgresSource.Builder given = pg.source("t").publication("given").slot(slot);

        startingAt(pg.source("t"), afterFirst).assertStops("only through a slot that was made before it", "--slot");
        assertThat(pg.leftovers()).noneMatch(name -> name.startsWith("tailrace"));
        startingAt(given, tooEarly).assertStops("holds the log only from");
        startingAt(given, "FF/0").assertStops("log ends at");
        startingAt(given, "binlog.000001:4").assertStops("is no position", "0/16B3748");
        startingAt(given, "00000001-0000000000000001-0000000000000004").assertStops("is no position");

        List<RowChange> fromLsn = Follower.rows(startingAt(given, " '" + afterFirst.toLowerCase(Locale.ROOT) + "' ")
                .sync());
        assertThat(fromLsn).map(Follower::brief).containsExactly("INSERT {id=2}", "INSERT {id=3}");

        RowChange third = fromLsn.get(1);
        assertThat(Follower.rows(
                        startingAt(given.slot(slot + "_2"), third.position().toString())
                                .sync()))
                .map(Change::order)
                .containsExactly(third.order());
    }

    /** The older slot hands its horizon on, so that even the first entries of the publication look new. */
    @Test
    void aStartBeforeATableWasPublishedIsRefused() {
        String slot = pg.database().name();
        pg.execute("SELECT pg_create_logical_replication_slot('" + slot + "_older', 'pgoutput')");
        pg.execute(TABLE + "; CREATE TABLE late (id int PRIMARY KEY); CREATE PUBLICATION given FOR TABLE t");
        String start = pg.database()
                .queryValue("SELECT lsn FROM pg_create_logical_replication_slot('" + slot + "', 'pgoutput')");
        pg.execute("SELECT pg_copy_logical_replication_slot('" + slot + "', '" + slot + "_2')");
        pg.execute("INSERT INTO t VALUES (1); INSERT INTO late VALUES (1)");
        pg.execute("DO $$ BEGIN ALTER PUBLICATION given ADD TABLE late; EXCEPTION WHEN division_by_zero THEN END $$");
        pg.execute("INSERT INTO late VALUES (2)");

        PostgresSource.Builder both =
                pg.source("t", "late").publication("given").slot(slot);
        String advised = startingAt(both, start)
                .assertStops("public.late was added")
                .getMessage()
                .replaceAll("(?s).*Fix: start at (\\S+).*", "$1");

        assertThat(startingAt(both, advised).syncRows()).containsExactly("INSERT {id=2}");
        assertThat(startingAt(pg.source("t").publication("given").slot(slot + "_2"), start)
                        .syncRows())
                .containsExactly("INSERT {id=1}");
    }

    @Test
    void aStartBeforeASchemaWasPublishedIsRefused() {
        assumeTrue(Integer.parseInt(pg.database().queryValue("SHOW server_version_num")) >= 150000);
        String slot = pg.database().name();
        pg.execute(TABLE + "; CREATE PUBLICATION given");
        String start = pg.database()
                .queryValue("SELECT lsn FROM pg_create_logical_replication_slot('" + slot + "', 'pgoutput')");
        pg.execute("ALTER PUBLICATION given ADD TABLES IN SCHEMA public");

        startingAt(pg.source("t").publication("given").slot(slot), start).assertStops("schema public was added");
    }

    @Test
    void aPipelineThatTakesNoSnapshotKeepsNoViewOpen() throws SQLException, IOException {
        pg.execute(TABLE);
        try (SourceSession session = pg.source("t").build().connector().connect(PipelineState.unborn("p"))) {
            session.inspect();
            session.openLog(session.start(1), Map.of()).close();

            Follower.await(
                    "the view is closed",
                    () -> pg.database()
                            .query(
                                    "SELECT FROM pg_stat_activity WHERE datname = current_database() AND state = 'idle in transaction'")
                            .isEmpty());
        }
    }

    @Test
    void theObstacleIsTheWritersThatWereOpen() throws SQLException {
        pg.execute(TABLE);
        try (Chunks chunks = new Chunks(pg.source("t"));
                Connection reader = pg.database().connect();
                Connection writer = pg.database().connect();
                Connection later = pg.database().connect()) {
            Sql.execute(reader, "BEGIN ISOLATION LEVEL REPEATABLE READ; TABLE t");
            Sql.execute(writer, "BEGIN; INSERT INTO t VALUES (1)");
            SourceSession.Obstacle open = chunks.session.snapshotObstacle();
            assertThat(open.hasPassed()).isFalse();

            Sql.execute(writer, "PREPARE TRANSACTION 'obstacle'");
            SourceSession.Obstacle prepared = chunks.session.snapshotObstacle();
            assertThat(prepared.hasPassed()).isFalse();

            Sql.execute(later, "BEGIN; INSERT INTO t VALUES (2)");
            Sql.execute(writer, "COMMIT PREPARED 'obstacle'");
            Follower.await(
                    "both have passed", () -> assertDoesNotThrow(() -> open.hasPassed() && prepared.hasPassed()));
        }
    }

    @Test
    void theHeadCoversAnUnflushedCommitEvenIfTheRoleMayEmitNoMessage() throws SQLException {
        String role = pg.role("REPLICATION");
        pg.execute(TABLE + "; GRANT SELECT ON t TO " + role + "; CREATE PUBLICATION given FOR TABLE t");
        pg.database()
                .query("SELECT oid::regprocedure FROM pg_proc WHERE proname = 'pg_logical_emit_message'")
                .forEach(function -> pg.execute("REVOKE EXECUTE ON FUNCTION " + function.get(0) + " FROM PUBLIC"));
        for (String url : List.of(pg.database().url(), pg.urlAs(role))) {
            Follower follower = new Follower(
                    pg.database(),
                    PostgresSource.builder(url).tables("t").publication("given").build());
            follower.sync();
            try (SourceSession session = follower.openSession();
                    Connection writer = pg.database().connect()) {
                Sql.execute(writer, "SET synchronous_commit = off");
                long written = PgText.lsn(Sql.one(
                        writer,
                        "INSERT INTO t SELECT count(*) FROM t RETURNING pg_current_wal_insert_lsn()",
                        row -> row.getString(1)));

                assertThat(session.head().coordinate(0)).isGreaterThan(written);
            }
            assertThat(follower.syncRows()).hasSize(1);
        }
    }

    @Test
    void newTablesAreThoseThatAPatternHasComeToMatch() throws SQLException {
        pg.execute(TABLE);
        try (Chunks chunks = new Chunks(pg.source("t*").excludeTables("tmp"))) {
            assertThat(chunks.session.newTables()).isEmpty();

            pg.execute("CREATE TABLE t2 (id int) PARTITION BY LIST (id); CREATE TABLE t2_rest PARTITION OF t2 DEFAULT;"
                    + " CREATE TABLE tmp (); CREATE TABLE u (); CREATE VIEW tv AS SELECT");

            assertThat(chunks.session.newTables()).containsExactly(new TableId("public", "t2"));
        }
    }
}
