package dev.tailrace.cli;

import static dev.tailrace.cli.Cdc.on;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.CheckpointStore;
import dev.tailrace.Pipeline;
import dev.tailrace.cli.database.Targets;
import dev.tailrace.merge.MergeSink;
import dev.tailrace.postgres.PostgresSource;
import dev.tailrace.testkit.Eventually;
import dev.tailrace.testkit.TestDatabase;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** A sync's state folder holds only a copy of its checkpoint, and any command may be pointed at it. */
class MisleadingStateTest extends CommandFixture {
    private Cdc.Result run(String state, String command, String... more) {
        Stream<String> inState = Stream.of("--state", folder.resolve(state).toString());
        return InProcess.run(
                on(source, command, Stream.concat(inState, Stream.of(more)).toArray(String[]::new)));
    }

    private void sync(String state, TestDatabase target) throws InterruptedException {
        String behind = "SELECT 1 FROM pg_replication_slots WHERE confirmed_flush_lsn < '"
                + source.queryValue("SELECT pg_current_wal_flush_lsn()") + "'";
        try (Pipeline pipeline = Pipeline.builder("tailrace")
                .source(PostgresSource.builder(source.url()).tables("items").build())
                .checkpoints(CheckpointStore.file(folder.resolve(state)))
                .sink(MergeSink.into(Targets.forWriting(target.url())))
                .start()) {
            assertThat(pipeline.awaitCaughtUp(Duration.ofMinutes(1))).isTrue();
            Eventually.assertRows(List.of(), () -> source.query(behind)); // a close waits for this only briefly
        }
        Eventually.assertRows(List.of(), () -> source.query("SELECT 1 FROM pg_replication_slots WHERE active"));
    }

    @Test
    void aFolderThatThePipelineHasLeftBehindShowsALostLogOnlyWhenItIsLost() throws Exception {
        try (TestDatabase target = server.createDatabase()) {
            sync("old", target);
            source.execute("INSERT INTO items VALUES (3, 'three')");
            sync("new", target);

            assertThat(run("old", "status", "--json", "--max-lag", "1ms")
                            .assertSuccess()
                            .out())
                    .contains(
                            "\"activity\":\"unknown\"", "\"lagSeconds\":0,", "is behind", "--target", "\"alerts\":[]");
            run("old", "check").assertSuccess();

            String publication =
                    source.query("SELECT pubname FROM pg_publication").get(0).get(0);
            source.execute("DROP PUBLICATION " + publication);
            assertThat(run("old", "status").out()).contains("Alert log_lost: The pipeline's publication");
            run("new", "resnapshot").assertSuccess();
            sync("new", target);
            run("old", "status").assertSuccess();

            source.execute("SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE NOT temporary");
            Cdc.Result lost = run("old", "status");
            assertThat(lost.exit()).isOne();
            assertThat(lost.out()).contains("Alert log_lost: ", "is gone").doesNotContain("--target");
        }
    }

    @Test
    void aStreamThatIsRefusedUnderASyncsNameIsNotThatSyncsLastError() throws Exception {
        try (TestDatabase target = server.createDatabase()) {
            sync("state", target);

            cdc.run(on(source, "stream", "--state", "state", "--until-caught-up"))
                    .assertRefusal(1, "keeps a target");

            assertThat(run("state", "status", "--json").assertSuccess().out()).contains("\"lastError\":null");
        }
    }

    @Test
    void aMisspeltTableGetsASuggestion() {
        assertThat(run("state", "check", "--table", "itmes").out()).contains("Fix: did you mean public.items?");
    }
}
