package dev.tailrace.testkit.internal.conformance;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.tailrace.Pipeline;
import dev.tailrace.PreflightException;
import dev.tailrace.SnapshotMode;
import dev.tailrace.TailraceException;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Which tables are read, and when: changes to a running pipeline, the modes, and a lost log. */
public interface SelectionScenarios extends Scenarios {
    @Test
    default void aRunningPipelineGainsLosesAndRereadsTablesWhileAnotherMissesNothing() {
        db().execute(TABLE + "; CREATE TABLE b (id int PRIMARY KEY); " + Scenarios.insertRange("b", 1, 50, ""));
        Follower follower = db().following("DELETE FROM t", "t");
        Writers writers = new Writers(db().database(), 1, new AtomicLong(), "INSERT INTO t VALUES (#)");
        try (writers;
                Pipeline pipeline = follower.builder().start()) {
            assertThrows(PreflightException.class, () -> pipeline.addTables("missing"));
            pipeline.addTables("b");
            Follower.awaitCaughtUp(pipeline);
            follower.assertEqualTo("b");

            assertEquals(1, pipeline.resnapshot("b").size());
            Follower.awaitCaughtUp(pipeline);

            pipeline.removeTables("b");
            Follower.awaitCaughtUp(pipeline);
            db().execute("DELETE FROM b WHERE id < 10");
            assertThrows(TailraceException.class, () -> pipeline.removeTables("t"));

            pipeline.addTables("b");
            Follower.awaitCaughtUp(pipeline);
        }
        follower.sync();
        follower.assertEqualTo("b");
        Map<String, Long> counts = Follower.rows(follower.changes()).stream()
                .collect(Collectors.groupingBy(
                        row -> row.operation() + " " + row.table().name(), Collectors.counting()));
        assertEquals(Map.of("INSERT " + name("t"), writers.commits(), "READ " + name("b"), 141L), counts);
    }

    @Test
    default void aTableThatIsCreatedLaterUnderAPatternIsPickedUp() {
        db().execute("CREATE TABLE t1 (id int PRIMARY KEY)");
        Follower follower = db().follow("t*").with(builder -> builder.snapshot(SnapshotMode.NEVER));
        try (Pipeline pipeline = follower.builder().start()) {
            Follower.awaitCaughtUp(pipeline);
            db().execute("CREATE TABLE t2 (id int PRIMARY KEY); INSERT INTO t2 VALUES (1)");
            Follower.await(
                    "its first row", () -> !Follower.rows(follower.changes()).isEmpty());
            db().execute("INSERT INTO t2 VALUES (2)");
            Follower.await("its second", () -> Follower.rows(follower.changes()).size() > 1);
        }
        follower.assertEqualTo("t2");
    }

    @Test
    default void streamOnlyGivesWhatIsCommittedFromNowOn() {
        db().execute(TABLE + "; INSERT INTO t VALUES (1)");
        Follower follower = db().follow("t").with(builder -> builder.snapshot(SnapshotMode.NEVER));
        assertEquals(List.of(), follower.syncRows());
        db().execute("INSERT INTO t VALUES (2)");
        assertEquals(expected("INSERT {id=2}"), follower.syncRows());
    }

    @Test
    default void streamOnlyMissesNothingWhileTheSinkFailsToBeToldOfItsTables() {
        db().execute(TABLE + "; CREATE TABLE t2 (id int PRIMARY KEY); INSERT INTO t VALUES (1)");
        Follower follower = db().follow("t", "t2");
        AtomicInteger batches = new AtomicInteger();
        follower.with(builder -> builder.snapshot(SnapshotMode.NEVER)
                .batchSize(1)
                .sink(batch -> {
                    int number = batches.incrementAndGet();
                    if (number == 1 || number == 3) { // before the first table, and between the two
                        db().execute("INSERT INTO t2 VALUES (" + number + ")");
                        throw new IOException("down");
                    }
                    follower.write(batch);
                }));
        assertEquals(expected("INSERT {id=1}", "INSERT {id=3}"), follower.syncRows());
        assertEquals(4, follower.changes().size(), "one schema event for each table");
    }

    @Test
    default void streamOnlyGoesOnOnceTheColumnThatTheSinkRefusedIsExcluded() {
        db().execute("CREATE TABLE t (id int PRIMARY KEY, odd int, v int)");
        Follower follower = db().follow("t");
        follower.with(builder -> builder.snapshot(SnapshotMode.NEVER).sink(batch -> {
            if (batch.changes().stream().anyMatch(change -> change.schema().indexOf(name("odd")) >= 0)) {
                throw new TailraceException("No such column fits.");
            }
            follower.write(batch);
        }));
        assertThrows(TailraceException.class, follower::sync);
        db().execute("INSERT INTO t VALUES (1, 2, 3)");

        follower.from(db().source(
                        db().database().url(), builder -> builder.tables("t").excludeColumns("t.odd")));
        assertEquals(expected("INSERT {id=1, v=3}", "READ {id=1, v=3}"), follower.syncRows());
    }

    @Test
    default void snapshotOnlyLeavesNothingOnTheSourceAndCanBeRunAgain() {
        db().execute(TABLE + "; INSERT INTO t VALUES (1), (2)");
        Follower follower = db().follow("t").with(builder -> builder.snapshot(SnapshotMode.ONLY));
        assertEquals(expected("READ {id=1}", "READ {id=2}"), follower.syncRows());
        db().execute("DELETE FROM t WHERE id = 1");
        assertEquals(expected("READ {id=2}"), follower.syncRows());
        follower.assertEqualTo("t");
        assertEquals(
                List.of("the checkpoint in " + follower.store()),
                follower.builder().admin().drop());
    }

    @Test
    default void aLostLogIsMendedWithNoStopIfTheUserAsksForThat() {
        Follower follower = db().following(TABLE + "; INSERT INTO t VALUES (1), (2)", "t");
        db().execute("DELETE FROM t WHERE id = 1");
        db().loseLog();
        assertEquals(
                expected("READ {id=2}"),
                follower.with(builder -> builder.resnapshotOnLostLog(true)).syncRows());
        follower.assertEqualTo("t");
    }

    @Test
    default void streamOnlyReadsNoTableAfterAnInterruptedStartAndReadsAnAddedOneIfAsked() {
        db().execute(
                        "CREATE TABLE t1 (id int PRIMARY KEY); CREATE TABLE t2 (id int PRIMARY KEY); CREATE TABLE b (id int PRIMARY KEY);"
                                + " INSERT INTO t2 VALUES (1); INSERT INTO b VALUES (2)");
        Follower follower = db().follow("t*");
        AtomicInteger batches = new AtomicInteger();
        follower.with(builder -> builder.snapshot(SnapshotMode.NEVER)
                .batchSize(1)
                .sink(batch -> {
                    if (batches.incrementAndGet() == 2) {
                        throw new IOException("interrupted");
                    }
                    follower.write(batch);
                }));
        try (Pipeline pipeline = follower.builder().start()) {
            Follower.awaitCaughtUp(pipeline);
            pipeline.addTables("b");
            pipeline.resnapshot("b");
            Follower.awaitCaughtUp(pipeline);
        }
        assertEquals(
                expected("READ {id=2}"),
                Follower.rows(follower.changes()).stream().map(Follower::brief).toList());
    }
}
