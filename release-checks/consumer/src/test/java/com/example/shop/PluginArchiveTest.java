package com.example.shop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The Kafka Connect plugin's archive. That module's own tests run the same jars in a worker. */
class PluginArchiveTest {
    @AutoClose
    private final FileSystem zip = FileSystems.newFileSystem(Release.file("cdc-kafka-connect", "-plugin.zip"));

    private final Path home = zip.getPath("tailrace-kafka-connect-" + Release.VERSION);

    PluginArchiveTest() throws IOException {}

    @Test
    void hasEverySourceAndNoJarOfTheWorkersOrOfOracles() throws IOException {
        assertThat(Notices.jarsIn(home))
                .map(jar -> jar.replaceFirst("-\\d.*", ""))
                .contains("cdc-kafka-connect", "cdc-postgres", "cdc-mysql", "cdc-sqlserver", "cdc-oracle")
                .contains("postgresql", "mariadb-java-client", "mssql-jdbc")
                .noneMatch(jar -> jar.matches("(kafka|connect|slf4j|ojdbc).*"));
    }

    @Test
    void theNoticesCoverEveryJarOfOthers() throws IOException {
        Notices.assertCompleteIn(home);
    }
}
