package dev.tailrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompletionTest {
    private static String bash;

    @TempDir
    Path folder;

    @BeforeAll
    static void generate() {
        bash = InProcess.run(Map.of("PGPASSWORD", "resnapshot"), "completion", "bash")
                .assertSuccess()
                .out();
    }

    @Test
    void bashOffersCommandsAndThenTheirOptions() throws Exception {
        assertThat(offers("res")).containsExactly("resnapshot", "resume");
        assertThat(offers("--verbose", "sync", "--until")).containsExactly("--until-caught-up");
        assertThat(offers("sync", "--name", "status", "--until")).containsExactly("--until-caught-up");
        assertThat(offers("status", "--until")).isEmpty();
        assertThat(offers("sql", "--")).contains("--dialect").doesNotContain("--history");
    }

    @Test
    void bashOffersFixedValuesAndLeavesOthersToTheFiles() throws Exception {
        assertThat(offers("sync", "--schema-changes", "")).containsExactly("freeze", "additive", "evolve");
        assertThat(offers("sync", "--schema-changes", "=", "e")).containsExactly("evolve");
        assertThat(offers("sql", "--dialect", "sn")).containsExactly("snowflake");
        assertThat(offers("completion", "z")).containsExactly("zsh");
        assertThat(offers("sync", "--config", "")).isEmpty();
    }

    @Test
    void everyOfferedValueIsAccepted() {
        var options = Pattern.compile("(\\w+):(--[\\w-]+)\\) words='([^']+)'")
                .matcher(bash)
                .results()
                .toList();
        assertThat(options).hasSizeGreaterThan(10);
        for (var option : options) {
            for (String value : option.group(3).split(" ", -1)) {
                // With its required options missing, the command gets no further than parsing.
                assertThat(InProcess.run(option.group(1), option.group(2), value)
                                .err())
                        .as(option.group())
                        .doesNotContain("Invalid value");
            }
        }
    }

    @Test
    void zshGetsDescriptionsValuesAndFiles() {
        assertThat(InProcess.run("completion", "zsh").assertSuccess().out())
                .startsWith("#compdef cdc\n")
                .contains(
                        "'demo:Start a throwaway",
                        "'*--table=[",
                        "]:POLICY:(freeze additive evolve)'",
                        "]:FILE:_files'")
                .contains("Prometheus'\\''s", "]:[HOST\\:]PORT: '");
    }

    private List<String> offers(String... words) throws Exception {
        Path script = Files.writeString(folder.resolve("cdc.bash"), bash);
        ProcessBuilder builder = new ProcessBuilder("bash", "-euc", """
                source "$0"; COMP_WORDS=(cdc "$@"); COMP_CWORD=$#
                _cdc; for offer in ${COMPREPLY[@]+"${COMPREPLY[@]}"}; do echo "$offer"; done
                """, script.toString());
        builder.command().addAll(List.of(words));
        return builder.redirectErrorStream(true)
                .start()
                .inputReader(UTF_8)
                .lines()
                .toList();
    }
}
