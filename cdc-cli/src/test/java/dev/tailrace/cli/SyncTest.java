package dev.tailrace.cli;

import static dev.tailrace.cli.Cdc.on;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SyncTest extends CommandFixture {
    @Test
    void aKillInMidBacklogLosesNothing() throws Exception {
        Cdc.Running running = cdc.start(on(source, "sync", "--target", warehouse(), "--batch-size", "500"));
        running.awaitErr("Caught up");
        source.execute("INSERT INTO items SELECT i, 'new' FROM generate_series(3, 2000) i");
        String firstCommit = source.queryValue("SELECT pg_current_wal_lsn()");
        source.execute("INSERT INTO items SELECT i, 'new' FROM generate_series(2001, 40000) i;"
                + " UPDATE items SET note = 'changed' WHERE id % 3 = 0; DELETE FROM items WHERE id % 7 = 0");
        while (source.query("SELECT FROM pg_stat_replication WHERE sent_lsn > '" + firstCommit + "'")
                .isEmpty()) {
            assertThat(running.process().waitFor(10, TimeUnit.MILLISECONDS)).isFalse();
        }
        assertThat(running.process().destroyForcibly().waitFor()).isEqualTo(137);
        source.execute("UPDATE items SET id = -id WHERE id < 100");

        assertThat(cdc.run(on(source, "sync", "--target", warehouse(), "--until-caught-up"))
                        .assertSuccess()
                        .out())
                .isEmpty();
        assertEqual("id, note", "items");
    }

    @Test
    void pgbenchEndsWithEqualRowsInItsKeyedTables() throws Exception {
        pgbench("--initialize", "--quiet");
        List<String> sync = List.of(
                "sync",
                "--source",
                source.url(),
                "--target",
                warehouse(),
                "--table",
                "pgbench_*",
                "--exclude-table",
                "pgbench_history");
        Cdc.Running running = cdc.start(sync.toArray(String[]::new));
        do {
            pgbench("--client=4", "--transactions=250", "--no-vacuum");
        } while (running.process().isAlive() && !Files.readString(running.err()).contains("Caught up"));
        pgbench("--client=4", "--transactions=500", "--no-vacuum");
        running.process().destroy();
        running.finish().assertSuccess();
        cdc.run(Stream.concat(sync.stream(), Stream.of("--until-caught-up")).toArray(String[]::new))
                .assertSuccess();

        assertEqual("aid, bid, abalance, filler", "pgbench_accounts");
        assertEqual("tid, bid, tbalance, filler", "pgbench_tellers");
        assertEqual("bid, bbalance, filler", "pgbench_branches");
    }

    @Test
    void asTextKeepsAValueThatTheTargetsTypeCannotHold() throws Exception {
        source.execute("ALTER TABLE items ADD price numeric(6,2) DEFAULT 'NaN'");
        cdc.run(on(source, "sync", "--target", warehouse(), "--until-caught-up", "--as-text", "items.price"))
                .assertSuccess();
        assertEqual("id, price", "items");
    }

    @Test
    void dropFindsAPipelineThroughItsTargetWhenTheStateIsLost() throws Exception {
        cdc.run(on(source, "sync", "--target", warehouse(), "--until-caught-up", "--state", "lost"))
                .assertSuccess();
        assertThat(madeOnSource()).isNotEmpty();

        assertThat(cdc.run("drop", "--source", source.url(), "--target", warehouse())
                        .assertSuccess()
                        .out())
                .contains("slot");
        assertThat(madeOnSource()).isEmpty();
    }

    @Test
    void dropCreatesNoDuckDbFile() throws Exception {
        cdc.run("drop", "--source", source.url(), "--target", warehouse()).assertRefusal(1, "warehouse.duckdb");
        assertThat(folder.resolve("warehouse.duckdb")).doesNotExist();
    }

    private void assertEqual(String columns, String table) throws SQLException {
        String select = "SELECT " + columns + " FROM public." + table;
        assertThat(inWarehouse(select + " WHERE NOT _cdc_deleted ORDER BY 1"))
                .isNotEmpty()
                .isEqualTo(source.query(select + " ORDER BY 1"));
    }

    private void pgbench(String... options) throws Exception {
        List<String> command = new ArrayList<>(
                List.of(server.binary("pgbench").toString(), "-h127.0.0.1", "-p" + server.port(), "-Upostgres"));
        command.addAll(List.of(options));
        command.add(source.name());
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }
}
