package dev.tailrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/** A JVM prepared as {@code cdc --prepare} does it, once for all tests, since loading classes is most of a short run. */
final class PreparedJvm {
    private static final List<String> COMMAND = prepare();

    private PreparedJvm() {}

    /** Further options and the main class follow. */
    static List<String> command() {
        return COMMAND;
    }

    private static List<String> prepare() {
        try {
            Path home = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "prepared-");
            List<String> java = List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "--enable-native-access=ALL-UNNAMED",
                    "-XX:TieredStopAtLevel=1",
                    "-XX:+UseSerialGC",
                    "-Xlog:disable",
                    "-cp",
                    String.join(File.pathSeparator, jarsIn(home)));
            UnpackDuckDb.main(new String[] {home.toString()});
            Path archive = home.resolve("classes.jsa");
            Path log = home.resolve("preload.log");
            int exit = new ProcessBuilder(with(
                            java,
                            "-XX:ArchiveClassesAtExit=" + archive,
                            Preload.class.getName(),
                            home.resolve("rehearsal").toString()))
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start()
                    .onExit()
                    .join()
                    .exitValue();
            assertThat(exit).as(Files.readString(log)).isZero();
            return with(java, "-XX:SharedArchiveFile=" + archive);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The JVM archives classes from jars alone, and DuckDB's must be a copy that can be changed. */
    private static List<String> jarsIn(Path home) throws IOException {
        List<String> jars = new ArrayList<>();
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            Path path = Path.of(entry);
            if (entry.isEmpty()) {
                continue; // Surefire ends the path with a separator
            }
            if (Files.isDirectory(path)) {
                String jar = home.resolve(jars.size() + ".jar").toString();
                ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
                assertThat(tool.run(System.out, System.err, "c0Mf", jar, "-C", entry, "."))
                        .isZero();
                jars.add(jar);
            } else if (entry.contains("duckdb_jdbc")) {
                jars.add(Files.copy(path, home.resolve(path.getFileName())).toString());
            } else if (!entry.contains("slf4j-simple")) { // an IDE adds it, and two loggers would add lines to stderr
                jars.add(entry);
            }
        }
        return jars;
    }

    private static List<String> with(List<String> command, String... more) {
        return Stream.concat(command.stream(), Stream.of(more)).toList();
    }
}
