package dev.tailrace.cli;

import static dev.tailrace.cli.Cdc.on;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SpoolWhenDownTest extends CommandFixture {
    @Test
    void theSlotAdvancesWhileTheTargetIsDownAndAKillLosesNothing() throws Exception {
        source.execute("ALTER TABLE items ADD tags numeric[] DEFAULT '{1.50,NULL}', ADD at timestamptz DEFAULT now()");
        cdc.run(sync("--until-caught-up")).assertSuccess();
        Path spool = folder.resolve(".tailrace/tailrace.spool");

        Cdc.Running second;
        try (Connection holdsTheFile = DriverManager.getConnection(warehouse())) {
            Cdc.Running first = cdc.start(sync("--spool-when-down", "--batch-size", "300", "--spool-limit", "1GiB"));
            first.awaitErr("Keeping changes in the spool");
            source.execute("INSERT INTO items SELECT i, 'new' FROM generate_series(3, 2000) i");
            source.execute("ALTER TABLE items ADD extra int; UPDATE items SET extra = id WHERE id % 3 = 0");
            awaitRelease(first);
            source.execute("DELETE FROM items WHERE id % 7 = 0; UPDATE items SET id = -id WHERE id < 900");
            assertThat(first.process().destroyForcibly().waitFor()).isEqualTo(137);
            assertThat(spool).isNotEmptyDirectory();

            second = cdc.start(sync("--spool-when-down", "--until-caught-up"));
            source.execute("UPDATE items SET note = 'last' WHERE id = 1000");
            awaitRelease(second);
            assertThat(Files.readString(second.err())).doesNotContain("Caught up");
            assertThat(holdsTheFile.isClosed()).isFalse();
        }

        assertThat(second.finish().assertSuccess().err()).contains("All that was spooled is delivered.");
        assertThat(spool).doesNotExist();
        assertThat(inWarehouse(
                        "SELECT id, note, extra, epoch_us(\"at\") FROM public.items WHERE NOT _cdc_deleted ORDER BY 1"))
                .isEqualTo(source.query(
                        "SELECT id, note, extra, (extract(epoch FROM at) * 1e6)::bigint FROM items ORDER BY 1"));
        assertThat(inWarehouse("SELECT DISTINCT tags::text FROM public.items WHERE NOT _cdc_deleted"))
                .hasSize(1);
    }

    @Test
    void refusesASharedStateAndASizeThatIsNone() throws Exception {
        cdc.run(sync("--spool-when-down", "--state", source.url())).assertRefusal(2, "--spool-when-down", "standby");
        cdc.run(sync("--spool-limit", "lots")).assertRefusal(2, "--spool-limit", "lots");
    }

    private String[] sync(String... more) {
        return on(
                source,
                "sync",
                Stream.concat(Stream.of("--target", warehouse()), Stream.of(more))
                        .toArray(String[]::new));
    }

    /** Waits until the slot has let go of all that is committed. */
    private void awaitRelease(Cdc.Running running) throws Exception {
        String written = source.queryValue("SELECT pg_current_wal_lsn()");
        source.execute("UPDATE items SET note = note WHERE id = 1000");
        while (source.query("SELECT FROM pg_replication_slots WHERE confirmed_flush_lsn >= '" + written + "'")
                .isEmpty()) {
            assertThat(running.process().waitFor(20, TimeUnit.MILLISECONDS))
                    .as(Files.readString(running.err()))
                    .isFalse();
        }
    }
}
