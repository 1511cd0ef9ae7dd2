package com.example.shop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command line's archive, unpacked to a path with spaces, made read-only, and run through two links. */
class ArchiveTest {
    private static final String DEMO_ENDED_EQUAL = "The 3 live rows in DuckDB equal those in PostgreSQL.\n";

    @TempDir
    static Path folder;

    private static Path home;
    private static Path cdc;

    @BeforeAll
    static void install() throws Exception {
        home = unpack("my tools");
        Run.in(folder, "chmod", "-R", "a-w", home);
        Path first = Files.createSymbolicLink(folder.resolve("first link"), folder.relativize(home.resolve("bin/cdc")));
        cdc = Files.createSymbolicLink(
                Files.createDirectory(folder.resolve("bin")).resolve("cdc"), first);
    }

    @AfterAll
    static void allowRemoval() throws Exception {
        Run.in(folder, "chmod", "-R", "u+w", home);
    }

    @Test
    void saysItsVersion() throws Exception {
        assertThat(Run.in(folder, cdc, "--version")).isEqualTo(new Run("Tailrace " + Release.VERSION + "\n", ""));
    }

    @Test
    void runsTheDemoWithNoWarningAndWritesNothingToItsFolder() throws Exception {
        List<String> before = listing(); // root may write whatever the modes say

        Run demo = Run.in(folder, cdc, "demo");

        assertThat(demo.out()).endsWith(DEMO_ENDED_EQUAL);
        assertThat(demo.err()).doesNotContainIgnoringCase("warning");
        assertThat(listing()).isEqualTo(before);
    }

    @Test
    @Tag("slow")
    void runsTheDemoOncePrepared() throws Exception {
        Path prepared = unpack("prepared tools");
        Run.in(folder, prepared.resolve("bin/cdc"), "--prepare");

        assertThat(prepared.resolve("classes.jsa")).isNotEmptyFile();
        assertThat(prepared.resolve("lib")).isDirectoryContaining("glob:**/libduckdb_java*");
        assertThat(Run.in(folder, prepared.resolve("bin/cdc"), "demo").out()).endsWith(DEMO_ENDED_EQUAL);
    }

    @Test
    void hasCompletionForBothShells() {
        assertThat(home.resolve("completion/cdc.bash"))
                .content()
                .startsWith("# Completes")
                .contains("--until-caught-up");
        assertThat(home.resolve("completion/_cdc"))
                .content()
                .startsWith("#compdef cdc")
                .contains("--until-caught-up");
    }

    @Test
    void theNoticesCoverEveryJarOfOthers() throws IOException {
        Notices.assertCompleteIn(home);
        assertThat(home.resolve("licenses/postgresql-server").toFile().list())
                .contains("PostgreSQL.txt", "ICU.txt", "OpenSSL.txt");
    }

    @Test
    void oraclesTermsAreInItsJarAsTheNoticesSay() throws IOException {
        try (DirectoryStream<Path> drivers = Files.newDirectoryStream(home.resolve("lib"), "ojdbc*.jar");
                FileSystem jar = FileSystems.newFileSystem(drivers.iterator().next())) {
            assertThat(jar.getPath("META-INF/license.txt"))
                    .content(UTF_8)
                    .contains("Oracle Free Distribution, Hosting, and Use Terms and Conditions");
        }
    }

    private static Path unpack(String name) throws Exception {
        Path parent = Files.createDirectory(folder.resolve(name));
        Run.in(folder, "tar", "-xzf", Release.file("cdc-cli", "-bin.tar.gz"), "-C", parent);
        return parent.resolve("cdc-cli-" + Release.VERSION);
    }

    private static List<String> listing() throws IOException {
        try (Stream<Path> tree = Files.walk(home)) {
            return tree.map(path -> path + " " + path.toFile().lastModified())
                    .sorted()
                    .toList();
        }
    }
}
