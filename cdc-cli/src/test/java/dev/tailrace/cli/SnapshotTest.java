package dev.tailrace.cli;

import static dev.tailrace.cli.Cdc.on;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SnapshotTest extends CommandFixture {
    @Test
    void aRunningStreamIsPausedResumedAndAskedToReadAgain() throws Exception {
        source.execute("CREATE TABLE other (id int PRIMARY KEY)");
        Cdc.Running running = cdc.start(on(source, "stream", "--snapshot", "never", "--snapshot-chunk-rows", "1"));
        running.awaitErr("Caught up");
        assertThat(cdc.run("pause", "--source", source.url()).assertSuccess().out())
                .contains("is running, and pauses");
        assertThat(cdc.run(on(source, "resnapshot", "--table", "other"))
                        .assertSuccess()
                        .out())
                .isEqualTo("Pipeline tailrace is running, and reads public.items again while it streams.\n");
        running.awaitErr("Snapshots are paused until `cdc resume`");
        source.execute("INSERT INTO items VALUES (3, 'during the pause')");
        running.awaitOut("during the pause");
        assertThat(running.out()).content().doesNotContain("\"op\":\"read\"");

        cdc.run("resume", "--source", source.url()).assertSuccess();
        running.awaitErr("Read public.items: 3 rows.");
        running.process().destroy();
        Cdc.Result result = running.finish().assertSuccess();
        assertThat(result.out()).containsSubsequence("during the pause", "\"one\"", "\"two\"", "\"op\":\"sweep\"");
        assertThat(result.err()).doesNotContain("Hikari");
    }

    @Test
    void aSnapshotAloneEndsByItselfAndLeavesNothingOnTheSource() throws Exception {
        String[] sync = on(
                source,
                "sync",
                "--target",
                warehouse(),
                "--snapshot",
                "ONLY",
                "--until-caught-up",
                "--snapshot-parallelism",
                "2",
                "--snapshot-rate",
                "1000",
                "--verbose");
        assertThat(cdc.run(sync).assertSuccess().err())
                .contains("Read public.items: 2 rows.", "The snapshot is complete.")
                .doesNotContain("Hikari");
        assertThat(inWarehouse("SELECT note FROM public.items ORDER BY id"))
                .containsExactly(List.of("one"), List.of("two"));
        assertThat(madeOnSource()).isEmpty();
    }

    @Test
    void aLostLogHasTheTablesReadAgainOnRequestAndARowPastTheLimitStops() throws Exception {
        cdc.run(on(source, "stream", "--until-caught-up")).assertSuccess();
        source.execute("SELECT pg_terminate_backend(active_pid, 30000) FROM pg_replication_slots WHERE active;"
                + " SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots;"
                + " INSERT INTO items VALUES (3, repeat('x', 3000))");
        Cdc.Result result = cdc.run(
                on(source, "stream", "--until-caught-up", "--on-lost-log", "resnapshot", "--max-row-size", "2kB"));
        assertThat(result.exit()).isEqualTo(1);
        assertThat(result.err()).contains("public.items", "--max-row-size").doesNotContain("\tat ");
    }

    @Test
    void startsFromAnLsnThatAnAdministratorsSlotHolds() throws Exception {
        source.execute("CREATE PUBLICATION kept FOR TABLE items");
        source.execute("SELECT pg_create_logical_replication_slot('kept', 'pgoutput')");
        source.execute("INSERT INTO items VALUES (3, 'too early')");
        String from = source.queryValue("SELECT pg_current_wal_lsn()");
        source.execute("INSERT INTO items VALUES (4, 'wanted')");
        String[] stream =
                on(source, "stream", "--until-caught-up", "--slot", "kept", "--publication", "kept", "--from", from);
        assertThat(cdc.run(stream).assertSuccess().out())
                .contains("wanted")
                .doesNotContain("too early", "\"op\":\"read\"");
    }

    @Test
    void theReplicasPasswordComesFromTheEnvironmentAndIsNeverShown() throws Exception {
        source.execute("CREATE ROLE guarded LOGIN SUPERUSER PASSWORD 'right-horse'");
        String[] stream = on(
                source,
                "stream",
                "--snapshot",
                "only",
                "--verbose",
                "--snapshot-replica",
                source.url().replace("user=postgres", "user=guarded"));
        // Only a login tells that this server is the source itself.
        assertThat(cdc.with("CDC_REPLICA_PASSWORD", "right-horse").run(stream).err())
                .contains("is no standby")
                .doesNotContain("right-horse");
    }
}
