package dev.tailrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the real scripts in a small project whose {@code mvn} and {@code java} only say how they were called. */
class LauncherTest {
    @TempDir
    Path folder;

    private Path project;
    private Path link;

    @BeforeEach
    void layOut() throws IOException {
        project = Files.createDirectories(folder.resolve("a project/cdc-cli/src/main"))
                .resolve("../../..")
                .normalize();
        for (String file : List.of("pom.xml", "cdc-cli/pom.xml", "cdc-cli/src/main/Main.java")) {
            Files.createFile(project.resolve(file));
        }
        Files.copy(Path.of("../cdc"), project.resolve("cdc"), StandardCopyOption.COPY_ATTRIBUTES);
        Path starter = Path.of("src/main/archive/bin/cdc");
        Path copy = project.resolve("cdc-cli").resolve(starter);
        Files.createDirectories(copy.getParent());
        Files.copy(starter, copy, StandardCopyOption.COPY_ATTRIBUTES);
        link = Files.createSymbolicLink(folder.resolve("link"), Path.of("a project/cdc"));
        program("java", "printf '%s\\n' \"$@\"");
        program(
                "mvn",
                "echo build >> builds; echo noise; sleep 0.2; mkdir -p cdc-cli/target/launcher.new/lib; touch cdc-cli/target/cdc-cli.jar");
    }

    @Test
    void buildsOnceForTwoCallersAndPassesArgumentsOn() throws Exception {
        for (Process process : List.of(start(), start())) {
            assertThat(process.inputReader(UTF_8).lines())
                    .contains("-Xmx1g", "-Dglob=*")
                    .doesNotContain("noise")
                    .endsWith("dev.tailrace.cli.Main", "two words", "*");
            assertThat(process.waitFor()).isZero();
        }
        assertThat(project.resolve("builds")).hasContent("build");
    }

    @Test
    void buildsAgainWhenASourceIsDeleted() throws Exception {
        start().waitFor();
        Files.delete(project.resolve("cdc-cli/src/main/Main.java"));
        start().waitFor();
        start().waitFor();
        assertThat(project.resolve("builds")).hasContent("build\nbuild");
    }

    @Test
    void aFailedBuildNeverRunsTheOldOne() throws Exception {
        start().waitFor();
        program("mvn", "echo does not compile; exit 1");
        Files.setLastModifiedTime(project.resolve("pom.xml"), FileTime.from(Instant.now()));

        Process process = start();
        assertThat(process.getInputStream()).isEmpty();
        assertThat(process.errorReader(UTF_8).lines()).contains("does not compile");
        assertThat(process.waitFor()).isEqualTo(1);
    }

    @Test
    void namesACollectorUnlessTheUserDoes() throws Exception {
        assertThat(start().inputReader(UTF_8).lines()).containsSubsequence("-XX:+UseSerialGC", "-Xmx1g");
        for (String variable : List.of("JAVA_OPTS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")) {
            for (String options : List.of("-Xmx1g -XX:+UseZGC", "-XX:+AggressiveHeap", "@options")) {
                assertThat(start(variable, options).inputReader(UTF_8).lines())
                        .contains("dev.tailrace.cli.Main")
                        .doesNotContain("-XX:+UseSerialGC");
            }
        }
    }

    @Test
    void leavesTheHeapWholeForRowsOfAnySize() throws Exception {
        assertThat(start("JAVA_OPTS", "", "stream", "--max-row-size=1GB")
                        .inputReader(UTF_8)
                        .lines())
                .contains("dev.tailrace.cli.Main")
                .doesNotContain("-XX:+UseSerialGC");
    }

    @Test
    void refusesAnOldJavaByItsVersion() throws Exception {
        Files.writeString(folder.resolve("release"), "JAVA_VERSION=\"17.0.15\"\n");
        assertThat(start().waitFor()).isZero();

        Files.writeString(folder.resolve("release"), "IMPLEMENTOR=\"x\"\nJAVA_VERSION=\"11.0.2\"\n");
        Process process = start();
        assertThat(process.errorReader(UTF_8).lines())
                .containsExactly(
                        folder.toRealPath() + "/bin/java is Java 11.0.2.",
                        "Fix: install Java 17 or later, or point JAVA_HOME at one.");
        assertThat(process.waitFor()).isEqualTo(1);
    }

    private Process start() throws IOException {
        return start("JAVA_OPTS", "-Xmx1g -Dglob=*", "two words", "*");
    }

    private Process start(String variable, String options, String... arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(link.toString()).directory(folder.toFile());
        builder.command().addAll(List.of(arguments));
        builder.environment().put("JAVA_HOME", folder.toString());
        builder.environment().keySet().removeIf(name -> name.contains("JAVA_") && !name.equals("JAVA_HOME"));
        builder.environment().put(variable, options);
        builder.environment().put("PATH", folder.resolve("bin") + ":" + System.getenv("PATH"));
        return builder.start();
    }

    private void program(String name, String body) throws IOException {
        Path file = Files.createDirectories(folder.resolve("bin")).resolve(name);
        assertThat(Files.writeString(file, "#!/bin/sh\n" + body + "\n").toFile().setExecutable(true))
                .isTrue();
    }
}
