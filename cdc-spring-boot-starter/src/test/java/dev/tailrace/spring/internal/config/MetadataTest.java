package dev.tailrace.spring.internal.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.PipelineBuilder;
import dev.tailrace.SourceBuilder;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.springframework.boot.configurationprocessor.ConfigurationMetadataAnnotationProcessor;

/** Holds the completion metadata, the manual and the keys to the code. */
class MetadataTest {
    private static final Path SOURCES = Path.of("src/main/java/dev/tailrace/spring/internal/config");
    private static final String METADATA = "META-INF/spring-configuration-metadata.json";

    @Test
    void theMetadataIsWhatSpringsProcessorMakesOfTheCode() throws IOException {
        Path out = Files.createDirectories(Path.of("target/metadata"));
        Files.deleteIfExists(out.resolve(METADATA));
        int status = ToolProvider.getSystemJavaCompiler()
                .run(
                        null,
                        null,
                        null,
                        "-proc:only",
                        "-processor",
                        ConfigurationMetadataAnnotationProcessor.class.getName(),
                        "-Aorg.springframework.boot.configurationprocessor.additionalMetadataLocations=src/test/metadata",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "-d",
                        out.toString(),
                        SOURCES.resolve("TailraceProperties.java").toString());
        assertThat(status).isZero();
        assertThat(Files.readString(Path.of("src/main/resources", METADATA)))
                .as("To renew it, copy %s", out.resolve(METADATA).toAbsolutePath())
                .isEqualToNormalizingNewlines(Files.readString(out.resolve(METADATA)));
    }

    @Test
    void theManualListsExactlyThePipelinesKeys() throws IOException {
        String manual = Files.readString(Path.of("../docs/spring.md"));
        String table = manual.substring(manual.indexOf("| Key |")).split("\n\n", 2)[0];
        List<String> listed = table.lines()
                .flatMap(row -> Pattern.compile("`([^`]+)`")
                        .matcher(row.split("\\|", 3)[1])
                        .results())
                .map(key -> key.group(1))
                .toList();
        assertThat(listed)
                .containsExactlyInAnyOrderElementsOf(
                        keys("", PipelineProperties.class).toList());
    }

    private static Stream<String> keys(String prefix, Class<?> type) {
        return BindingErrors.keysOf(type).entrySet().stream()
                .flatMap(key -> key.getValue().toClass().isRecord()
                                && key.getValue().toClass() != OwnOptions.class
                        ? keys(prefix + key.getKey() + ".", key.getValue().toClass())
                        : Stream.of(prefix + key.getKey()));
    }

    @Test
    void everyOptionOfTheBuildersHasAKey() throws IOException {
        String code = Files.readString(SOURCES.resolve("PipelineOptions.java"))
                + Files.readString(SOURCES.resolve("ConfiguredSource.java"));
        Set<String> fromBeans = Set.of("source", "sink", "listener");
        assertThat(Stream.of(PipelineBuilder.class, SourceBuilder.class)
                        .flatMap(builder ->
                                Stream.of(builder.getMethods()).filter(method -> method.getReturnType() == builder))
                        .map(Method::getName)
                        .filter(option -> !fromBeans.contains(option)))
                .hasSizeGreaterThan(30)
                .allMatch(option -> code.contains("::" + option + ")") || code.contains("." + option + "("));
    }
}
