package dev.tailrace.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Acknowledgement;
import dev.tailrace.Batch;
import dev.tailrace.Pipeline;
import dev.tailrace.Sink;
import dev.tailrace.SnapshotMode;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.testkit.internal.conformance.Follower;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** What may happen, with snapshots off, while a table has its place in the log and the sink has not been told of it. */
class UntoldTableTest {
    @RegisterExtension
    final SharedServer pg = new SharedServer();

    @Test
    void aNewMaskKeepsTheLoggedChanges() {
        Follower follower = refused();
        pg.execute("INSERT INTO t VALUES (1, 'secret'); DELETE FROM t");

        follower.from(pg.source("t").mask("t.odd").build()).with(builder -> builder.snapshot(SnapshotMode.NEVER));

        assertThat(follower.syncRows())
                .hasSize(2)
                .noneMatch(row -> row.contains("secret"))
                .first()
                .asString()
                .startsWith("INSERT");
    }

    @Test
    void aResnapshotGetsPastAShapeThatTheSinkRefuses() {
        Follower follower = refused();
        pg.execute("ALTER TABLE t RENAME odd TO even; INSERT INTO t VALUES (1, 'a')");

        follower.resnapshot();

        assertThat(follower.syncRows()).containsExactly("READ {id=1, even=a}");
    }

    @Test
    void aTableThatIsGoneIsAStopEvenIfSnapshotsAreTurnedOn() {
        Follower follower = refused();
        pg.execute("DROP TABLE t");

        follower.with(builder -> builder.snapshot(SnapshotMode.FIRST));

        assertThatThrownBy(follower::sync).hasMessageContaining("public.t");
    }

    @Test
    void aResnapshotOfARunningPipelineCoversIt() {
        pg.execute("CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE added (id int PRIMARY KEY)");
        Follower follower = pg.follow("a").with(builder -> builder.snapshot(SnapshotMode.NEVER));
        follower.sync();
        AtomicBoolean tried = new AtomicBoolean();
        follower.from(pg.source("a", "added").build())
                .with(builder -> builder.snapshot(SnapshotMode.NEVER).sink(batch -> {
                    tried.set(true);
                    throw new IOException("down");
                }));

        try (Pipeline unused = follower.builder().start()) {
            Follower.await("the sink's failure", tried::get);
            assertThat(follower.resnapshot()).map(TableId::name).containsExactly("a", "added");
        }
    }

    @Test
    void anAddedTableKeepsItsPlaceBehindABacklogThatTheSinkStillHolds() {
        pg.execute("CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE added (id int PRIMARY KEY)");
        Follower follower = pg.follow("a").with(builder -> builder.snapshot(SnapshotMode.NEVER));
        follower.sync();
        pg.execute("INSERT INTO a VALUES (1)");
        Sink buffering = new Sink() {
            private final List<Acknowledgement> held = new ArrayList<>();

            @Override
            public void write(Batch batch) {
                if (batch.rows().isEmpty()) {
                    throw new TailraceException("Stopped on being told of the table.");
                }
                held.add(batch.acknowledgeLater());
            }

            @Override
            public void flush() {
                held.forEach(Acknowledgement::durable);
                held.clear();
            }
        };
        follower.from(pg.source("a", "added").build())
                .with(builder -> builder.snapshot(SnapshotMode.NEVER).sink(buffering));
        assertThatThrownBy(follower::sync).hasMessage("Stopped on being told of the table.");
        pg.execute("INSERT INTO added VALUES (2)");

        follower.with(builder -> builder.snapshot(SnapshotMode.NEVER).sink(follower));

        assertThat(follower.syncRows()).containsExactly("INSERT {id=2}");
    }

    /** After a first start whose sink refused the table for one of its columns. */
    private Follower refused() {
        pg.execute("CREATE TABLE t (id int PRIMARY KEY, odd text)");
        Follower follower = pg.follow("t");
        follower.with(builder -> builder.snapshot(SnapshotMode.NEVER).sink(batch -> {
            if (batch.changes().stream().anyMatch(change -> change.schema().indexOf("odd") >= 0)) {
                throw new TailraceException("No such column fits.");
            }
            follower.write(batch);
        }));
        assertThatThrownBy(follower::sync).hasMessage("No such column fits.");
        return follower;
    }
}
