package com.example.shop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What either archive owes to the makers of its jars. */
final class Notices {
    private Notices() {}

    /** A new dependency fails this until somebody has read its licence. */
    static void assertCompleteIn(Path home) throws IOException {
        List<String> named = Files.readAllLines(home.resolve("THIRD-PARTY.txt")).stream()
                .filter(line -> line.startsWith("  Jars: "))
                .flatMap(line -> Stream.of(line.substring("  Jars: ".length()).split(" ")))
                .map(name -> name.replace("*", ".*") + "-\\d.*\\.jar")
                .toList();
        assertThat(jarsIn(home))
                .filteredOn(jar -> !jar.startsWith("cdc-") && named.stream().noneMatch(jar::matches))
                .as("jars that cdc-cli/src/main/archive/THIRD-PARTY.txt does not name")
                .isEmpty();
        assertThat(Files.readString(home.resolve("LICENSE"))).contains("Apache License");
        assertThat(home.resolve("licenses/LGPL-2.1.txt")).isNotEmptyFile();
    }

    static List<String> jarsIn(Path home) throws IOException {
        try (Stream<Path> jars = Files.list(home.resolve("lib"))) {
            return jars.map(jar -> jar.getFileName().toString()).toList();
        }
    }
}
