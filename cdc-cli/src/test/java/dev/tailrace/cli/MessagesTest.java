package dev.tailrace.cli;

import static dev.tailrace.cli.Cdc.on;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Pipeline;
import dev.tailrace.Sinks;
import dev.tailrace.merge.MergeSink;
import dev.tailrace.parquet.Landing;
import dev.tailrace.parquet.ParquetSink;
import dev.tailrace.parquet.ReplaySource;
import dev.tailrace.postgres.PostgresSource;
import dev.tailrace.testkit.TestDatabase;
import dev.tailrace.testkit.internal.conformance.Follower;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class MessagesTest extends CommandFixture {
    @Test
    void aStreamOfMessagesNeedsNoTable() throws Exception {
        String[] stream = {"stream", "--source", source.url(), "--messages", "bill*,cart", "--until-caught-up"};
        cdc.run(stream).assertSuccess();
        emit(true, "hi");

        stream[4] = "billing,c*";
        Cdc.Result run = cdc.run(stream).assertSuccess();

        assertThat(run.out().lines())
                .singleElement()
                .asString()
                .contains("\"op\":\"insert\",\"table\":\"_cdc.logical_messages\"", "\"prefix\":\"cart\"");
        assertThat(run.err()).contains("prefix bill* are no longer").doesNotContain("cart");
        InProcess.run("plan", "--source", source.url(), "--messages", "cart").assertRefusal(2, "not for plan");
        InProcess.run("check", "--source", "jdbc:mysql://localhost/shop", "--messages", "cart")
                .assertRefusal(1, "--messages is for PostgreSQL");
    }

    @Test
    void aTargetAndALandingKeepMessagesThroughResnapshotVerifyAndReplay() throws Exception {
        try (TestDatabase target = server.createDatabase();
                TestDatabase rebuilt = server.createDatabase()) {
            Follower follower = new Follower(
                    source,
                    PostgresSource.builder(source.url())
                            .tables("items")
                            .messages("cart")
                            .build());
            Landing land = Landing.at(folder.resolve("land"));
            follower.with(builder -> builder.sink(MergeSink.into(target.dataSource())))
                    .sync();
            follower.with(
                    builder -> builder.sink(Sinks.fanOut(MergeSink.into(target.dataSource()), ParquetSink.into(land))));
            follower.sync();
            emit(false, "a");
            emit(true, "b");
            emit(true, "b");
            Instant time = Instant.now();
            emit(true, "c");
            follower.sync();
            follower.resnapshot();
            emit(true, "d");
            follower.sync();

            assertThat(contents(target)).containsExactly("a", "b", "b", "c", "d");
            String state = "--state=" + folder.resolve("state");
            InProcess.run(on(
                            source,
                            "verify",
                            "--messages=cart",
                            "--name=" + Follower.NAME,
                            state,
                            "--target",
                            target.url()))
                    .assertSuccess();
            replay(ReplaySource.builder(land).until(time).build(), rebuilt);
            assertThat(contents(rebuilt)).containsExactly("a", "b", "b");
            replay(ReplaySource.of(land), rebuilt);
            assertThat(contents(rebuilt)).isEqualTo(contents(target));

            target.execute("DROP TABLE _cdc.logical_messages");
            emit(true, "e");
            follower.sync();
            assertThat(contents(target)).containsExactly("e");
        }
    }

    private static void replay(ReplaySource landed, TestDatabase into) throws InterruptedException {
        try (Pipeline pipeline = Pipeline.builder("replay")
                .source(landed)
                .sink(MergeSink.into(into.dataSource()))
                .start()) {
            pipeline.await();
        }
    }

    private void emit(boolean transactional, String content) {
        source.execute("SELECT pg_logical_emit_message(" + transactional + ", 'cart', '" + content + "')");
    }

    private static List<String> contents(TestDatabase db) {
        return db
                .query(
                        "SELECT convert_from(content, 'UTF8') FROM _cdc.logical_messages WHERE NOT _cdc_deleted ORDER BY 1")
                .stream()
                .map(row -> row.get(0))
                .toList();
    }
}
