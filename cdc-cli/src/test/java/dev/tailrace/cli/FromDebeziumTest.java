package dev.tailrace.cli;

import static dev.tailrace.cli.Cdc.on;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FromDebeziumTest extends CommandFixture {
    private String offset;

    @BeforeEach
    void leaveWhatDebeziumLeaves() {
        source.execute("CREATE PUBLICATION dbz_publication FOR ALL TABLES");
        offset = source.queryValue("SELECT json_build_object('lsn', lsn - '0/0')"
                + " FROM pg_create_logical_replication_slot('debezium', 'pgoutput')");
        source.execute("UPDATE items SET note = 'since' WHERE id = 2");
    }

    private String[] inSlot(String command, String... more) {
        return on(
                source,
                command,
                Stream.concat(Stream.of("--slot", "debezium", "--publication", "dbz_publication"), Stream.of(more))
                        .toArray(String[]::new));
    }

    @Test
    void aStreamGoesOnFromTheNamedConnectorAndDropLeavesItsSlot() throws Exception {
        Path file = Files.writeString(
                folder.resolve("offsets.txt"),
                "[\"a\",{\"server\":\"shop\"}]\t" + offset + "\n[\"b\",{\"server\":\"erp\"}]\t{\"lsn\":1}\n");

        assertThat(cdc.run(inSlot(
                                "stream",
                                "--from-debezium",
                                file.toString(),
                                "--debezium-connector",
                                "shop",
                                "--until-caught-up"))
                        .assertSuccess()
                        .out())
                .contains("\"since\"")
                .doesNotContain("\"op\":\"read\"");

        assertThat(cdc.run(on(source, "drop")).assertSuccess().err())
                .contains("Slot debezium stays", "pg_drop_replication_slot('debezium')");
        assertThat(madeOnSource()).containsExactly(List.of("debezium"), List.of("dbz_publication"));
    }

    @Test
    void aSyncKeepsUpTheTableThatDebeziumFilled() throws Exception {
        try (TestDatabase target = server.createDatabase()) {
            target.execute("CREATE TABLE items (id int PRIMARY KEY, note text);"
                    + " INSERT INTO items VALUES (1, 'by Debezium'), (2, 'two'), (3, 'three')");
            source.execute("INSERT INTO items VALUES (3, 'three'), (4, 'four'); DELETE FROM items WHERE id = 3");

            var run = cdc.run(inSlot(
                            "sync",
                            "--target",
                            target.url(),
                            "--adopt",
                            "items",
                            "--from-debezium",
                            offset,
                            "--until-caught-up"))
                    .assertSuccess();

            assertThat(run.err()).doesNotContain("only the changes");
            assertThat(target.query("SELECT note FROM items WHERE NOT _cdc_deleted ORDER BY id"))
                    .containsExactly(List.of("by Debezium"), List.of("since"), List.of("four"));
        }
    }

    @Test
    void aSyncIntoAnEmptyTargetSaysWhatItLacks() throws Exception {
        try (TestDatabase target = server.createDatabase()) {
            String[] sync = inSlot("sync", "--target", target.url(), "--from-debezium", offset, "--until-caught-up");
            assertThat(cdc.run(sync).assertSuccess().err())
                    .contains("public.items on the target gets only the changes", "cdc resnapshot");
        }
    }

    @Test
    void optionsThatContradictEachOtherAreBadUsage() {
        String state = folder.toString();
        InProcess.run(on(source, "stream", "--state", state, "--from-debezium", offset, "--from", "slot"))
                .assertRefusal(2, "either --from or --from-debezium");
        InProcess.run(on(source, "stream", "--state", state, "--from-debezium", offset, "--snapshot", "first"))
                .assertRefusal(2, "--from-debezium takes no snapshot");
        InProcess.run(on(source, "stream", "--state", state, "--debezium-connector", "a"))
                .assertRefusal(2, "needs --from-debezium");
        InProcess.run(on(source, "stream", "--state", state, "--from-debezium", " "))
                .assertRefusal(2, "is empty");
    }
}
