package com.example.shop;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The release under test, as it lies in the Maven repository. */
final class Release {
    static final String VERSION = System.getProperty("tailrace.version");
    static final Path GROUP = Path.of(System.getProperty("tailrace.repository"), "dev", "tailrace");

    /** Users write these module names in their code, so none may change. */
    static final Map<String, String> LIBRARIES = Map.ofEntries(
            Map.entry("cdc-core", "dev.tailrace.core"),
            Map.entry("cdc-postgres", "dev.tailrace.postgres"),
            Map.entry("cdc-mysql", "dev.tailrace.mysql"),
            Map.entry("cdc-sqlserver", "dev.tailrace.sqlserver"),
            Map.entry("cdc-oracle", "dev.tailrace.oracle"),
            Map.entry("cdc-jdbc", "dev.tailrace.jdbc"),
            Map.entry("cdc-merge", "dev.tailrace.merge"),
            Map.entry("cdc-parquet", "dev.tailrace.parquet"),
            Map.entry("cdc-testkit", "dev.tailrace.testkit"),
            Map.entry("cdc-debezium", "dev.tailrace.debezium"),
            Map.entry("cdc-kafka-connect", "dev.tailrace.connect"),
            Map.entry("cdc-spring-boot-starter", "dev.tailrace.spring"));

    private Release() {}

    static Path file(String artifact, String ending) {
        return GROUP.resolve(artifact).resolve(VERSION).resolve(artifact + "-" + VERSION + ending);
    }

    /** The jars that Maven resolved for a module of this project to run with. */
    static List<Path> jarsOf(String module) throws IOException {
        String classPath = Files.readString(Path.of("..", module, "target", "classpath"));
        return Stream.of(classPath.split(File.pathSeparator)).map(Path::of).toList();
    }
}
