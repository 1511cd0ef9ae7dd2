package dev.tailrace.faults.takeover;

import static dev.tailrace.faults.takeover.Instances.catchUp;
import static dev.tailrace.faults.takeover.Instances.pipeline;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Change;
import dev.tailrace.Pipeline;
import dev.tailrace.RetryableException;
import dev.tailrace.Sink;
import dev.tailrace.TailraceException;
import dev.tailrace.TransactionalSink;
import dev.tailrace.faults.takeover.Keeper.Database;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.pipeline.CutBatch;
import dev.tailrace.testkit.internal.jdbc.UrlDataSource;
import dev.tailrace.testkit.internal.net.LoopbackProxy;
import dev.tailrace.testkit.internal.net.Trigger;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TransactionalSinkTest {
    @TempDir
    Path folder;

    private Database source;
    private Database target;

    /** Ids 1 to 6 are then in the log, in two transactions. */
    private void create(Keeper kind) throws InterruptedException {
        source = Keeper.POSTGRESQL.create(folder);
        target = kind.create(folder);
        source.execute("CREATE TABLE events (id int PRIMARY KEY, writer text)");
        target.execute("CREATE TABLE events (id int CHECK (id < 100), writer varchar(10))");
        run(TransactionalSink.into(target.dataSource(), Instances::append));
        source.execute("INSERT INTO events VALUES (1, 'a'), (2, 'a'), (3, 'marked'), (4, 'a')");
        source.execute("INSERT INTO events VALUES (5, 'a'), (6, 'a')");
    }

    private void run(Sink sink) throws InterruptedException {
        catchUp(pipeline(source.url()).batchSize(3).sink(sink));
    }

    private String ids() {
        return String.join(" ", target.column("SELECT id FROM events ORDER BY id"));
    }

    @ParameterizedTest
    @EnumSource
    void eachChangeTakesEffectOnceThoughEveryBatchFailsAfterItsWrites(Keeper kind) throws Exception {
        create(kind);
        Set<List<Change>> failed = new HashSet<>();
        Sink sink = TransactionalSink.into(target.dataSource(), (connection, batch) -> {
            try (connection) {
                Instances.append(connection, batch);
            }
            if (failed.add(batch.changes())) {
                throw new IOException("after the writes");
            }
        });
        run(sink);
        run(sink);
        assertThat(failed).hasSizeGreaterThan(1);
        assertThat(ids()).isEqualTo("1 2 3 4 5 6");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL"})
    void aCommitWhoseAnswerIsLostIsNotRepeated(Keeper kind) throws Exception {
        create(kind);
        try (LoopbackProxy proxy = LoopbackProxy.to(kind.port())) {
            var trap = proxy.loseAnswerTo(Trigger.clientSends("marked").thenCommit());
            run(TransactionalSink.into(
                    new UrlDataSource(proxy.url(target.url()) + "&prepareThreshold=0"), Instances::append));
            assertThat(trap.hasStruck()).isTrue();
        }
        assertThat(ids()).isEqualTo("1 2 3 4 5 6");
    }

    @Test
    void aWriterThatReturnsWhenInterruptedCommitsNothing() throws Exception {
        create(Keeper.POSTGRESQL);
        CountDownLatch entered = new CountDownLatch(1);
        try (Pipeline pipeline = pipeline(source.url())
                .sink(TransactionalSink.into(target.dataSource(), (connection, batch) -> {
                    Thread.currentThread().interrupt();
                    entered.countDown();
                }))
                .start()) {
            entered.await();
        }
        run(TransactionalSink.into(target.dataSource(), Instances::append));
        assertThat(ids()).isEqualTo("1 2 3 4 5 6");
    }

    @Test
    void aWriterThatSwallowsAnErrorOrCommitsIsStoppedAndLosesNothing() throws Exception {
        create(Keeper.POSTGRESQL);
        assertThatThrownBy(() -> run(TransactionalSink.into(target.dataSource(), (connection, batch) -> {
                    Instances.append(connection, batch);
                    assertThatThrownBy(() -> connection.createStatement().execute("SELECT 1 / 0"))
                            .isInstanceOf(SQLException.class);
                })))
                .hasMessageContaining("rolled the batch back");
        assertThatThrownBy(() -> run(TransactionalSink.into(target.dataSource(), (connection, batch) -> {
                    Instances.append(connection, batch);
                    connection.commit();
                })))
                .hasMessageContaining("called commit");
        run(TransactionalSink.into(target.dataSource(), Instances::append));
        assertThat(ids()).isEqualTo("1 2 3 4 5 6");
    }

    @Test
    void aRollbackThatMySqlGoesOnAfterIsNoticed() throws Exception {
        create(Keeper.MYSQL);
        assertThatThrownBy(() -> run(TransactionalSink.into(target.dataSource(), (connection, batch) -> {
                    Instances.append(connection, batch);
                    connection.createStatement().execute("ROLLBACK"); // as a swallowed deadlock does
                })))
                .hasMessageContaining("rolled the batch back");
        run(TransactionalSink.into(target.dataSource(), Instances::append));
        assertThat(ids()).isEqualTo("1 2 3 4 5 6");
    }

    @Test
    void h2IsKeptFromWritingInTheBackground() throws Exception {
        create(Keeper.H2);
        source.execute("INSERT INTO events VALUES (7, 'a')");
        List<String> delays = new CopyOnWriteArrayList<>();
        run(TransactionalSink.into(
                target.dataSource(), (connection, batch) -> delays.addAll(target.column(Keeper.H2_WRITE_DELAY))));
        assertThat(delays).containsOnly("0");
    }

    @Test
    void aWriterWhoseCheckpointMovedSinceItWasReadIsSentBackToReadIt() throws Exception {
        create(Keeper.H2);
        TransactionalSink late = TransactionalSink.into(target.dataSource(), Instances::append);
        PipelineState read = PipelineState.from(late.loadCheckpoint("events").orElseThrow());
        run(TransactionalSink.into(target.dataSource(), Instances::append));
        assertThatThrownBy(() -> late.write(new CutBatch(List.of(), read.withOwner(100, true), false, false)))
                .isInstanceOf(RetryableException.class);
        assertThatThrownBy(() -> late.write(new CutBatch(List.of(), read, false, false)))
                .hasMessageContaining("has taken over");
        late.close();
        run(late);
        assertThat(ids()).isEqualTo("1 2 3 4 5 6");
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "DUCKDB")
    void aRejectedChangeStopsThePipelineUntilThereIsAHandlerForIt(Keeper kind) throws Exception {
        create(kind);
        source.execute("INSERT INTO events VALUES (7, 'a'), (100, 'a'), (8, 'a')");
        target.execute("CREATE TABLE rejected (id int)");
        TransactionalSink sink = TransactionalSink.into(target.dataSource(), Instances::append);
        assertThatThrownBy(() -> run(sink))
                .isInstanceOf(TailraceException.class)
                .hasCauseInstanceOf(SQLException.class);
        assertThat(ids()).doesNotContain("7");

        run(sink.withDeadLetters((connection, change, cause) -> {
            try (Statement statement = connection.createStatement()) {
                statement.execute("INSERT INTO rejected VALUES (" + change.key().getInt("id") + ")");
            }
        }));
        assertThat(ids()).isEqualTo("1 2 3 4 5 6 7 8");
        assertThat(target.column("SELECT id FROM rejected")).containsExactly("100");
    }
}
