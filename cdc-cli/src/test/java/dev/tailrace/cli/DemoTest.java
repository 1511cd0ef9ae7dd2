package dev.tailrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
    @Test
    void showsBothSidesEqualAndCleansUp(@TempDir Path folder) throws Exception {
        // Under root the server runs as nobody, who must reach its folder.
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        try (Cdc cdc = new Cdc(folder)) {
            assertThat(cdc.run("demo").assertSuccess().out())
                    .containsPattern("2 +Grace +new +35.50 +true")
                    .endsWith("The 3 live rows in DuckDB equal those in PostgreSQL.\n");
        }
        assertThat(folder.resolve("tmp")).isEmptyDirectory();
    }
}
