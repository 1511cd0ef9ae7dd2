package dev.tailrace.cli;

import static dev.tailrace.cli.Cdc.on;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.testkit.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;

class MessagesTest extends CommandFixture {
    @Test
    void aStreamOfMessagesNeedsNoTable() throws Exception {
        String[] stream = {"stream", "--source", source.url(), "--messages", "cart", "--until-caught-up"};
        cdc.run(stream).assertSuccess();
        emit(true, "hi");

        assertThat(cdc.run(stream).assertSuccess().out().lines())
                .singleElement()
                .asString()
                .contains("\"op\":\"insert\",\"table\":\"_cdc.logical_messages\"", "\"prefix\":\"cart\"");
        InProcess.run("check", "--source", "jdbc:mysql://localhost/shop", "--messages", "cart")
                .assertRefusal(1, "--messages is for PostgreSQL");
    }

    @Test
    void aTargetAndALandingKeepMessagesThroughResnapshotVerifyAndReplay() throws Exception {
        try (TestDatabase target = server.createDatabase();
                TestDatabase rebuilt = server.createDatabase()) {
            String state = "--state=" + folder.resolve("state");
            String into = "--target=" + target.url();
            String[] sync = on(source, "sync", "--messages=cart", state, into, "--land=land", "--until-caught-up");
            cdc.run(on(source, "sync", state, into, "--land=land", "--until-caught-up"))
                    .assertSuccess();
            emit(false, "a");
            emit(true, "b");
            emit(true, "b");
            String time = source.queryValue("SELECT clock_timestamp()");
            emit(true, "c");
            cdc.run(sync).assertSuccess();
            assertThat(InProcess.run(on(source, "resnapshot", "--messages=cart", state))
                            .assertSuccess()
                            .out())
                    .contains("Logical messages cannot be read again");
            emit(true, "d");
            cdc.run(sync).assertSuccess();

            assertThat(contents(target)).containsExactly("a", "b", "b", "c", "d");
            InProcess.run(on(source, "verify", "--messages=cart", state, into)).assertSuccess();
            cdc.run("replay", "--land=land", "--target", rebuilt.url(), "--until", time)
                    .assertSuccess();
            assertThat(contents(rebuilt)).containsExactly("a", "b", "b");
            cdc.run("replay", "--land=land", "--target", rebuilt.url()).assertSuccess();
            assertThat(contents(rebuilt)).isEqualTo(contents(target));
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
