package dev.tailrace.cli;

import static dev.tailrace.cli.Cdc.on;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.testkit.TestDatabase;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadInputTest extends CommandFixture {
    private static final String PASSWORD = "hunter2";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2 | Did you mean stream  | straem
            2 | --table              | check --source SOURCE
            2 | --password           | check --source SOURCE --table items --password hunter2
            2 | Unexpected argument  | check --source SOURCE --table items postgres://app:hunter2@127.0.0.1:PORT/x
            2 | --batch-size         | stream --source SOURCE --table items --batch-size SOURCE
            2 | 1 or more            | stream --source SOURCE --table items --batch-size 0
            2 | it must be between 1 and 64 | stream --source SOURCE --table items --snapshot-parallelism 65
            2 | cannot go with       | stream --source SOURCE --table items --snapshot only --from 0/1
            1 | --snapshot-replica   | stream --source SOURCE --table items --snapshot-replica postgres://app:hunter2@127.0.0.1:PORT/x
            1 | no pipeline tailrace | pause --source SOURCE
            2 | --name               | stream --source SOURCE --table items --name a/b
            1 | jdbc:postgresql:     | stream --source postgres://app:hunter2@127.0.0.1:PORT/x --table items
            1 | jdbc:db2             | stream --source jdbc:db2://127.0.0.1:PORT/x:password=hunter2; --table items
            1 | URL                  | stream --source jdbc:postgresql://127.0.0.1:port/x?password=hunter2 --table items
            1 | absent               | stream --source jdbc:postgresql://127.0.0.1:PORT/absent?user=postgres&password=hunter2 --table items
            1 | itemz                | stream --source SOURCE --table itemz
            1 | --state              | stream --source SOURCE --table items --state postgres://me:hunter2@127.0.0.1/x
            1 | checkpoint store     | stream --source SOURCE --table items --state jdbc:postgresql://127.0.0.1:PORT/absent?user=postgres&password=hunter2
            1 | --target             | sync --source SOURCE --table items --target jdbc:postgresql://127.0.0.1:port/x?password=hunter2
            1 | absent               | sync --source SOURCE --table items --target jdbc:postgresql://postgres:hunter2@127.0.0.1:PORT/absent
            1 | parenthesis          | sync --source SOURCE --table items --target jdbc:mariadb://address=(
            1 | in memory            | sync --source SOURCE --table items --target jdbc:duckdb:
            1 | missing/w.duckdb     | sync --source SOURCE --table items --target jdbc:duckdb:missing/w.duckdb
            """)
    void getsOneMessageWithoutThePassword(int exit, String word, String line) throws Exception {
        Cdc.Result result = cdc.run(line.replace("SOURCE", source.url() + "&password=" + PASSWORD)
                .replace("PORT", Integer.toString(server.port()))
                .split(" ", -1));

        result.assertRefusal(exit, word);
        assertThat(result.err()).doesNotContain(PASSWORD);
        assertThat(madeOnSource()).isEmpty();
    }

    @Test
    void aDataFileThatDuckDbWouldOpenInMemoryIsNoTarget() throws Exception {
        Path csv = Files.writeString(folder.resolve("x.csv"), "a,b\n1,2\n");
        cdc.run(on(source, "sync", "--until-caught-up", "--target", "jdbc:duckdb:" + csv))
                .assertRefusal(1, "in memory");
        assertThat(madeOnSource()).isEmpty();
    }

    @Test
    void anotherStateFolderStartsAnewAndWarnsOfTheFirstSlot() throws Exception {
        assertThat(cdc.run(on(source, "stream", "--until-caught-up")).err()).doesNotContain("another pipeline");
        assertThat(cdc.run(on(source, "stream", "--until-caught-up", "--state", "typo"))
                        .err())
                .contains("belongs to another pipeline named tailrace");
    }

    @Test
    void appendingToACutLineBeginsANewOne() throws Exception {
        Path out = Files.writeString(folder.resolve("changes.jsonl"), "{\"op\":\"ins");
        cdc.startAppending(out, on(source, "stream", "--until-caught-up"))
                .finish()
                .assertSuccess();
        assertThat(Files.readString(out)).startsWith("{\"op\":\"ins\n{\"op\":\"schema\"");
    }

    @Test
    void noCommandIsBadUsage() throws Exception {
        Cdc.Result result = cdc.run();
        assertThat(result.exit()).isEqualTo(2);
        assertThat(result.err()).contains("Usage: cdc");
    }

    @Test
    void aServerThatHangsUpAtTheStartIsAnExitAndNoRetry() throws Exception {
        try (ServerSocket rude = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            Cdc.Running running = cdc.start(
                    "stream",
                    "--table",
                    "items",
                    "--source",
                    "jdbc:postgresql://127.0.0.1:" + rude.getLocalPort() + "/x?sslmode=disable");
            rude.accept().close();
            running.finish().assertRefusal(1, Integer.toString(rude.getLocalPort()));
        }
    }

    @Test
    void verboseShowsTheStackTraceButNotThePassword() throws Exception {
        Cdc.Result result = cdc.run(on(
                source, "sync", "--verbose", "--target", "jdbc:postgresql://127.0.0.1:1:2/a/b?password=" + PASSWORD));
        assertThat(result.err()).contains("\tat ", "password=***").doesNotContain(PASSWORD);
    }

    @Test
    void passwordsComeFromTheEnvironment() throws Exception {
        source.execute("CREATE ROLE guarded LOGIN SUPERUSER PASSWORD 'a&b +%c'");
        try (TestDatabase target = server.createDatabase()) {
            String[] sync = {
                "sync",
                "--table",
                "items",
                "--until-caught-up",
                "--source",
                source.url().replace("=postgres", "=guarded"),
                "--target",
                target.url().replace("=postgres", "=guarded")
            };
            cdc.with("PGPASSWORD", PASSWORD).run(sync).assertRefusal(1, "password authentication failed");

            cdc.with("CDC_SOURCE_PASSWORD", "a&b +%c")
                    .with("CDC_TARGET_PASSWORD", "a&b +%c")
                    .run(sync)
                    .assertSuccess();
            assertThat(target.queryValue("SELECT count(*) FROM items")).isEqualTo("2");
        }
    }

    @Test
    void aDamagedStateFileIsNamedAndKept() throws Exception {
        Path file = Files.createDirectory(folder.resolve(".tailrace")).resolve("tailrace.checkpoint");
        Files.writeString(file, "damaged");

        cdc.run(on(source, "stream")).assertRefusal(1, "tailrace.checkpoint", "Fix:");
        assertThat(file).hasContent("damaged");
    }

    @Test
    void checkListsFindingsUntilTheyAreFixedAndChangesNothing() throws Exception {
        source.execute("ALTER TABLE items REPLICA IDENTITY NOTHING");
        Cdc.Result unready = cdc.run(on(source, "check"));
        assertThat(unready.exit()).isEqualTo(1);
        assertThat(unready.out()).contains("public.items", "Fix: ALTER TABLE");

        source.execute("ALTER TABLE items REPLICA IDENTITY DEFAULT");
        cdc.run(on(source, "check")).assertSuccess();
        assertThat(madeOnSource()).isEmpty();
        assertThat(folder.resolve(".tailrace")).doesNotExist();
    }
}
