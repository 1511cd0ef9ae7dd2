package dev.tailrace.merge;

import static dev.tailrace.merge.Feed.DOCS;
import static dev.tailrace.merge.Feed.TALLY;
import static dev.tailrace.merge.Feed.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.Column;
import dev.tailrace.OrderKey;
import dev.tailrace.RetryableException;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.ScanState;
import dev.tailrace.merge.Warehouse.Engine;
import java.sql.SQLException;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Snapshots beside which the log flows. {@link ConvergenceTest} has the random ones. */
class ChunkedSnapshotTest extends SinkFixture {
    @ParameterizedTest
    @EnumSource
    void aBatchThatAlternatesBetweenReadsAndTheLogIsOneMerge(TableMode mode) throws SQLException {
        warehouse = Warehouse.of(Engine.DUCKDB);
        Traffic traffic = new Traffic();
        restart(
                MergeSink.builder(traffic.watching(warehouse.dataSource()))
                        .mode(mode)
                        .build(),
                DOCS);
        feed.beginScan(DOCS);
        for (int id = 0; id < 20; id++) {
            feed.betweenTransactions().read(DOCS, id, 0, "read").transaction().insert(DOCS, 100 + id, 0, "logged");
        }
        deliver();
        assertThat(traffic.statements())
                .filteredOn(sql -> sql.contains("TEMPORARY TABLE"))
                .hasSize(1);
        assertThat(warehouse.rows(DOCS)).hasSize(40);
    }

    @Test
    void aReplayedReadFillsNoColumnOfANewChange() throws SQLException {
        start(Engine.DUCKDB, DOCS);
        feed.beginScan(DOCS).read(DOCS, 1, 1, "old").transaction().update(DOCS, null, row(1, 2, "new"));
        deliver();
        feed.transaction().update(DOCS, null, row(1, 3));
        sink.write(feed.slice(0, feed.size()));
        assertThat(warehouse.rows(DOCS)).containsExactly("1|3|new");
    }

    @Test
    void aVersionThatAReadConfirmsIsEndedByTheUpdateAfterIt() throws SQLException {
        start(Engine.DUCKDB, options -> options.mode(TableMode.HISTORY), DOCS);
        sink.write(feed.snapshot(DOCS, row(1, 1, "a"), row(2, 1, "b")).take());
        feed.transaction().beginScan(DOCS).read(DOCS, 1, 1, "a");
        feed.transaction().update(DOCS, null, row(1, 2)).update(DOCS, null, row(2, 2));
        feed.betweenTransactions().read(DOCS, 2, 2, "b").endScan(DOCS);
        deliver();
        assertThat(select("SELECT id, rev, body, _cdc_ended_by FROM shop.docs"))
                .containsExactly("1|1|a|update", "1|2|a|null", "2|1|b|update", "2|2|b|null");
    }

    @ParameterizedTest
    @EnumSource
    void aTableThatLosesItsLastChunkIsReadFromItsStart(TableMode mode) throws SQLException {
        start(Engine.DUCKDB, options -> options.mode(mode), DOCS);
        sink.write(feed.beginScan(DOCS).read(DOCS, 1, 1, "a").take());
        sink.write(feed.transaction()
                .insert(DOCS, 9, 1, "z")
                .betweenTransactions()
                .read(DOCS, 2, 1, "b")
                .take());
        OrderKey now = feed.state().delivered();
        assertThat(PipelineState.from(stored()).isReadWholeAfter(DOCS.table(), now))
                .isFalse();

        warehouse.execute("DELETE FROM shop.docs WHERE id = 2");
        feed.read(DOCS, 3, 1, "c");
        assertThatThrownBy(this::deliver).isInstanceOf(RetryableException.class).hasMessageContaining("read again");
        assertThat(PipelineState.from(stored()).snapshots().scans()).containsEntry(DOCS.table(), ScanState.NOT_BEGUN);
    }

    @Test
    void aTableIsNotRebuiltForAScanThatReadsOnlyTheRest() throws SQLException {
        start(Engine.DUCKDB, DOCS);
        sink.write(feed.beginScan(DOCS).read(DOCS, 1, 1, "a").take());
        warehouse.execute("ALTER TABLE shop.docs DROP COLUMN body");
        feed.transaction()
                .relabel(Feed.table(
                        "docs",
                        List.of("id"),
                        Column.of("id", Feed.INT),
                        Column.of("rev", Feed.INT),
                        Column.of("body", Feed.TEXT.withDeclaration("relabelled"))));
        assertThatThrownBy(this::deliver).isInstanceOf(RetryableException.class).hasMessageContaining("read again");
        assertThat(stored().tables()).isEmpty();
    }

    @Test
    void aTableThatIsFollowedWithNoSnapshotIsCreated() throws SQLException {
        start(Engine.DUCKDB, DOCS);
        sink.write(feed.follow(DOCS).transaction().insert(DOCS, 1, 1, "a").take());
        assertThat(warehouse.rows(DOCS)).containsExactly("1|1|a");
        feed.transaction().update(DOCS, null, row(2, 2));
        assertThatThrownBy(this::deliver).hasMessageContainingAll("lacks a row", "resnapshot");
    }

    @Test
    void anAnnouncementThatOutlivedItsBatchDoesNotHideReadsWithLowerNumbers() throws SQLException {
        TableSchema last = Feed.table("last", List.of("id"), Column.of("id", Feed.INT));
        start(Engine.H2, TALLY, DOCS, last);
        Feed earlier = new Feed(feed.state().pipelineId())
                .beginScan(TALLY)
                .beginScan(DOCS)
                .beginScan(last);
        Batch failing = earlier.read(last, (Object) null).take();
        assertThatThrownBy(() -> sink.write(failing)).isInstanceOf(RuntimeException.class);
        assertThat(warehouse.tables()).contains("docs");

        restart(DOCS);
        sink.write(feed.snapshot(DOCS, row(1, 1, "a"), row(2, 1, "b")).take());
        assertThat(warehouse.rows(DOCS)).hasSize(2);
    }

    /** The sweep is loaded before each statement of a run in turn. */
    @Test
    void aScriptWithHardDeletesSweepsThoughItsFloorHasPassedTheSnapshotsBeginning() throws Exception {
        Batch before = feed.snapshot(DOCS, row(1, 1, "gone"), row(2, 1, "b"))
                .transaction()
                .beginScan(DOCS)
                .transaction()
                .update(DOCS, null, row(2, 2, "c"))
                .take();
        List<Change> sweep = feed.endScan(DOCS).take().changes();
        try (JdbcTarget target = JdbcTarget.of(Dialect.SQLITE)) {
            for (int loadedAt = 0, steps = 1; loadedAt < steps; loadedAt++) {
                ScheduledMerge merge = new ScheduledMerge(
                                target, MergeSql.builder(Dialect.SQLITE).mode(TableMode.HARD_DELETE), DOCS)
                        .pruning(true);
                merge.run(before);
                List<String> run = merge.steps(DOCS.table());
                steps = run.size();
                run.subList(0, loadedAt).forEach(target::execute);
                merge.land(sweep);
                run.subList(loadedAt, steps).forEach(target::execute);
                merge.lacksRowsInRun(DOCS.table());
                assertThat(merge.rows(DOCS)).containsExactly("2|2|c");
                assertThat(merge.waitingChanges(DOCS)).isEmpty();
            }
        }
    }

    @Test
    void aRowThatIsReadTwiceInOneBatchIsOneVersion() throws SQLException {
        start(Engine.DUCKDB, options -> options.mode(TableMode.HISTORY), DOCS);
        feed.beginScan(DOCS)
                .read(DOCS, 2, 1, "b")
                .read(DOCS, 1, 1, "a")
                .read(DOCS, 2, 1, "b")
                .endScan(DOCS);
        deliver();
        assertThat(select("SELECT id, _cdc_ended_by FROM shop.docs")).containsExactly("1|null", "2|null");
    }

    @Test
    void anInsertAmongTheReadsThatRepeatsANamedKeyIsAStop() throws SQLException {
        start(Engine.DUCKDB, options -> options.key("tally", "kind"), TALLY);
        sink.write(feed.beginScan(TALLY).read(TALLY, "a", 1).take());
        feed.transaction().insert(TALLY, "a", 2);
        assertThatThrownBy(this::deliver).isInstanceOf(TailraceException.class).hasMessageContaining("kind");
        assertThat(warehouse.rows(TALLY)).containsExactly("a|1");
    }

    @ParameterizedTest
    @EnumSource(names = {"SOFT_DELETE", "HARD_DELETE", "HISTORY"})
    void insertsAmongTheReadsOfAKeylessTableOutlastItsSweep(TableMode mode) throws SQLException {
        for (boolean named : List.of(false, true)) {
            TableSchema table = Feed.table(
                    named ? "named" : "bag", List.of(), TALLY.columns().toArray(Column[]::new));
            UnaryOperator<MergeSink.Builder> options =
                    builder -> named ? builder.mode(mode).key("named", "kind") : builder.mode(mode);
            if (named) {
                restart(options.apply(MergeSink.builder(warehouse.dataSource())).build(), table);
            } else {
                start(Engine.DUCKDB, options::apply, table);
            }
            sink.write(feed.snapshot(table, row("a", 1), row("b", 1), row("c", 1), row("d", 1))
                    .take());
            feed.transaction().beginScan(table).read(table, "a", 1);
            feed.transaction().insert(table, "b", 2).insert(table, named ? "e" : "c", 1);
            feed.betweenTransactions().read(table, "c", 1).endScan(table);
            deliver();
            assertThat(warehouse.rows(table)).containsExactlyInAnyOrder("a|1", "b|2", "c|1", named ? "e|1" : "c|1");
        }
    }
}
