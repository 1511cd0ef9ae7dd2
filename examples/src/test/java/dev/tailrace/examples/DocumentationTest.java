package dev.tailrace.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DocumentationTest {
    static final Path FIRST_PROGRAM = Path.of("PrintOrders.java");
    private static final Path README = Path.of("../README.md");

    @TempDir
    Path classes;

    @Test
    void theReadmeBeginsWithTheProgramThatIsTestedInAtMost15Lines() throws IOException {
        assertThat(Snippet.in(README)).isNotEmpty();
        String first = Snippet.in(README).get(0).code();
        assertThat(first).isEqualTo(Files.readString(FIRST_PROGRAM));
        assertThat(first.lines()).hasSizeLessThanOrEqualTo(15);
    }

    @ParameterizedTest
    @MethodSource("snippets")
    void everyJavaBlockCompiles(Snippet snippet) throws IOException {
        assertThat(snippet.compileErrors(classes)).as("%s", snippet).isEmpty();
    }

    @Test
    void aBlockMayDeclareAGivenNameButNotCallAMissingMethod() throws IOException {
        assertThat(new Snippet("good", "var url = Duration.ZERO;\nPipeline.builder(\"a\").source(source);")
                        .compileErrors(classes))
                .isEmpty();
        assertThat(new Snippet("bad", "Pipeline.builder(url).nonsense();").compileErrors(classes))
                .hasSize(1);
    }

    static List<Snippet> snippets() throws IOException {
        List<Snippet> snippets = new ArrayList<>(Snippet.in(README));
        try (Stream<Path> pages = Files.walk(Path.of("../docs"))) {
            for (Path page : pages.filter(path -> path.toString().endsWith(".md"))
                    .sorted()
                    .toList()) {
                snippets.addAll(Snippet.in(page));
            }
        }
        return snippets;
    }
}
