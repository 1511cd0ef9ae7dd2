package dev.tailrace.connect.cluster;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;

/**
 * Splits the tests' class path as a real installation is split: a plugin folder with the jars that the archive's
 * descriptor lists, and Kafka's own class path, which has none of Tailrace and no driver.
 */
record Installation(Path plugins, String kafkaClassPath) {
    private static final Pattern INCLUDE = Pattern.compile("<include>[^:<]+:([^<]+)</include>");
    private static final List<String> KAFKAS_TOO = List.of("jackson-core", "zstd-jni");

    /** {@code -Dtailrace.plugins=FOLDER} uses an unpacked archive instead. */
    static Installation in(Path folder) throws IOException {
        List<Path> kafka =
                new ArrayList<>(Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                        .map(Path::of)
                        .toList());
        Path lib = Files.createDirectories(folder.resolve("plugins/tailrace/lib"));
        List<String> packaged = INCLUDE.matcher(Files.readString(Path.of("src/assembly/plugin.xml")))
                .results()
                .map(include -> include.group(1))
                .toList();
        for (String artifact : packaged) {
            Path entry = kafka.stream()
                    .filter(path -> is(path, artifact))
                    .findFirst()
                    .orElseThrow();
            install(entry, lib.resolve(artifact + ".jar"));
            if (!KAFKAS_TOO.contains(artifact)) {
                kafka.remove(entry);
            }
        }
        kafka.removeIf(path -> !Files.isRegularFile(path) || is(path, "ojdbc11") || is(path, "cdc-testkit"));
        kafka.add(launcher(folder.resolve("launcher")));
        return new Installation(
                Path.of(System.getProperty(
                        "tailrace.plugins", folder.resolve("plugins").toString())),
                kafka.stream().map(Path::toString).collect(joining(File.pathSeparator)));
    }

    private static boolean is(Path entry, String artifact) {
        return entry.endsWith(Path.of(artifact, "target", "classes"))
                || String.valueOf(entry.getFileName()).matches(Pattern.quote(artifact) + "-\\d.*\\.jar");
    }

    private static void install(Path entry, Path jar) throws IOException {
        if (Files.isDirectory(entry)) {
            ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
            assertThat(tool.run(System.out, System.err, "-c0f", jar.toString(), "-C", entry.toString(), "."))
                    .isZero();
        } else {
            Files.copy(entry, jar);
        }
    }

    private static Path launcher(Path folder) throws IOException {
        String file = KafkaMain.class.getName().replace('.', '/') + ".class";
        Files.createDirectories(folder.resolve(file).getParent());
        Files.copy(Path.of("target/test-classes", file), folder.resolve(file));
        return folder;
    }
}
