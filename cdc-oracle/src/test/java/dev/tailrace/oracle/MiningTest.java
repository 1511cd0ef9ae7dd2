package dev.tailrace.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Change;
import dev.tailrace.Credentials;
import dev.tailrace.Pipeline;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.internal.source.Pause;
import dev.tailrace.models.oracle.OracleModel;
import dev.tailrace.oracle.internal.session.OracleConnector;
import dev.tailrace.oracle.internal.sql.Grammar;
import dev.tailrace.testkit.internal.conformance.Follower;
import dev.tailrace.testkit.internal.jdbc.Statements;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** What is asked of the server, and how a silent or slow one is read. */
class MiningTest extends OnModel {
    /** A source that takes silence for proof at once, so that a stalled log writer needs no wait. */
    private Follower impatient() {
        OracleConnector usual = (OracleConnector) db().source("t").connector();
        Connector connector =
                new OracleConnector(usual.options(), usual.mining().withSilence(Duration.ZERO), usual.patience());
        db().execute(TABLE + "; CREATE TABLE other (n int)");
        model.silent(true);
        Follower follower = new Follower(db().database(), () -> connector);
        follower.sync();
        return follower;
    }

    @Test
    void aSilentServerGivesItsLastCommitAndItsHeadIsReached() {
        Follower follower = impatient();
        for (int id = 1; id <= 2; id++) {
            db().execute("INSERT INTO t (id) VALUES (" + id + ")");
            assertThat(follower.syncRows()).containsExactly("INSERT {ID=" + id + ", V=null}");
        }
        assertThat(follower.resumePoint().data()).containsKey("unproven");

        model.silent(false);
        assertThat(follower.from(db().source("t")).sync()).isEmpty();
        assertThat(follower.resumePoint().data()).doesNotContainKey("unproven");
    }

    @Test
    void aCapturedCommitThatIsWrittenTooLateIsAStopAndNotALoss() {
        Follower follower = impatient();
        model.holdLogWriter(1, true);
        db().execute("INSERT INTO t (id) VALUES (1)");
        assertThat(follower.sync()).isEmpty();
        model.holdLogWriter(1, false);

        follower.assertStops("log writer had stalled", "resnapshot");
        assertResnapshotMends(follower);
    }

    @Test
    void otherRedoThatIsWrittenTooLateIsTakenInWhileThePipelineRuns() throws SQLException {
        Follower follower = impatient();
        model.holdLogWriter(1, true);
        db().execute("INSERT INTO other VALUES (1)");
        try (Connection open = begin("INSERT INTO t (id) VALUES (1)");
                Pipeline pipeline = follower.builder().start()) {
            Follower.awaitCaughtUp(pipeline);
            model.holdLogWriter(1, false);
            Statements.run(open, "INSERT INTO t (id) VALUES (2)");
            open.commit();
            Follower.await("the commit", () -> !rows(follower).isEmpty());
        }
        assertThat(rows(follower)).containsExactly("INSERT {ID=1, V=null}", "INSERT {ID=2, V=null}");
    }

    @Test
    void aMinerThatIsSlowerThanTheNetworkTimeoutGetsMoreTime() {
        db().execute(TABLE);
        Follower follower = follow(builder -> builder.tables("t").networkTimeout(Duration.ofSeconds(1)));
        follower.sync();
        db().execute("INSERT INTO t (id) VALUES (1)");
        model.beforeStatement((user, sql) -> {
            if (sql.contains("V$LOGMNR_CONTENTS") && rows(follower).isEmpty()) {
                Pause.millis(1_200);
            }
        });

        assertThat(follower.syncRows()).containsExactly("INSERT {ID=1, V=null}");
    }

    /** A real server would need a wallet for it. */
    @Test
    void theStoredBytesOfAnEncryptedColumnAreNotItsValue() {
        Follower follower = db().following(
                        "CREATE TABLE t (id int PRIMARY KEY, v varchar2(9) ENCRYPT); INSERT INTO t VALUES (1, 'a')",
                        "t");
        db().execute("UPDATE t SET v = 'b'; DELETE FROM t; COMMENT ON TABLE t IS 'kept up'");

        assertThat(follower.syncRows()).containsExactly("UPDATE {ID=1, V=b}", "DELETE {ID=1}");
    }

    @Test
    void thePrePassLeavesOtherTransactionsOnTheServer() {
        db().execute(TABLE + "; CREATE TABLE other (n int)");
        Follower plain = db().follow("t");
        Follower withPrePass = follow(builder -> builder.tables("t").prePass(true));
        plain.sync();
        withPrePass.sync();
        db().database().execute("BEGIN FOR i IN 1..600 LOOP INSERT INTO other VALUES (i); COMMIT; END LOOP; END;");
        db().execute("INSERT INTO t (id) VALUES (1)");
        AtomicInteger fetches = new AtomicInteger();
        model.beforeFetch(sql -> fetches.addAndGet(sql.contains("V$LOGMNR_CONTENTS") ? 1 : 0));

        List<Change> few = withPrePass.sync();
        assertThat(fetches).as("further fetches of 1,000 rows").hasValue(0);
        assertThat(plain.sync())
                .extracting(Change::order)
                .containsExactly(few.get(0).order());
        assertThat(fetches).hasValue(1);
    }

    @Test
    void anotherPluggableDatabaseHasNoSayThoughItsNamesAndTransactionIdsAreTheSame() throws SQLException {
        Follower follower = db().following(TABLE, "t");
        String elsewhere = db().database().url().replace(OracleModel.PDB1, OracleModel.PDB2);
        Statements.run(elsewhere, TABLE + "; ALTER TABLE t ADD SUPPLEMENTAL LOG DATA (ALL) COLUMNS");
        try (Connection open = begin("INSERT INTO t (id) VALUES (0)")) {
            Statements.run(
                    elsewhere, "BEGIN FOR i IN 1..100 LOOP INSERT INTO t (id) VALUES (i); COMMIT; END LOOP; END;");
            Statements.run(elsewhere, "TRUNCATE TABLE t");
            open.rollback();
        }

        assertThat(follower.sync()).isEmpty();
        follower.from(db().source(elsewhere, builder -> builder.tables("t"))).assertStops("the URL now leads to");
    }

    /** This also covers what core puts together for chunks. */
    @Test
    void allThatAPipelineSendsOnlyReadsAndIsOraclesSql() {
        db().execute("""
                CREATE TABLE t (a int, b date, body clob, PRIMARY KEY (a, b)); CREATE TABLE bag (n int);
                INSERT INTO t SELECT MOD(LEVEL, 2), TO_DATE('2031-01-0' || LEVEL, 'YYYY-MM-DD'), 'text' FROM dual CONNECT BY LEVEL <= 5""");
        String user = db().createUser("secret");
        String owner = db().database().name();
        Follower follower = follow(builder ->
                        builder.tables(owner + ".*").prePass(true).credentials(() -> new Credentials(user, "secret")))
                .with(builder -> builder.snapshotChunkRows(2));
        Set<String> sent = ConcurrentHashMap.newKeySet();
        model.beforeStatement((sender, sql) -> sent.add(sender.equalsIgnoreCase(user) ? sql : "SELECT 1 FROM DUAL"));

        follower.sync();
        db().execute("UPDATE t SET a = a + 2");
        follower.builder().admin().status();
        follower.sync();

        assertThat(sent).anyMatch(sql -> sql.contains("FETCH NEXT")).allSatisfy(sql -> {
            assertThat(sql).matches("(SELECT|ALTER SESSION SET|BEGIN SYS\\.DBMS_LOGMNR\\.)(?!.*FOR UPDATE).*");
            assertThat(Grammar.errors(sql)).as(sql).isEmpty();
        });
    }
}
