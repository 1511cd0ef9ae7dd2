package dev.tailrace.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManualLinksTest {
    private static final Path README = Path.of("../README.md");
    private static final Pattern CODE_BLOCK = Pattern.compile("(?ms)^ *```.*?^ *```");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)]+)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

    @Test
    void everyLinkLeadsToAFileAndItsHeading() throws IOException {
        List<String> broken = new ArrayList<>();
        for (Path page : pages()) {
            brokenLinks(page).forEach(link -> broken.add(page + ": " + link));
        }
        assertThat(broken).isEmpty();
    }

    @Test
    void everyPageIsNamedByTheReadmeOrTheTestkitsPage() throws IOException {
        Set<Path> named = new HashSet<>(Set.of(README));
        for (Path contents : List.of(README, Path.of("../docs/testkit.md"))) {
            links(contents).forEach(link -> named.add(file(contents, link)));
        }
        assertThat(pages()).isSubsetOf(named);
    }

    @Test
    void aMissingFileOrHeadingIsFound(@TempDir Path folder) throws IOException {
        Path page = Files.writeString(folder.resolve("page.md"), """
                # The `log_lost` alert, and set-up
                [a](#the-log_lost-alert-and-set-up) [b](page.md) [c](gone.md) [d](page.md#comment)
                ```sh
                # comment
                [e](code.md)
                ```
                """);
        assertThat(brokenLinks(page)).containsExactly("gone.md", "page.md#comment");
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(Path.of("../docs"))) {
            return Stream.concat(Stream.of(README, Path.of("../examples/README.md")), docs.sorted())
                    .filter(path -> path.toString().endsWith(".md"))
                    .toList();
        }
    }

    private static List<String> brokenLinks(Path page) throws IOException {
        List<String> broken = new ArrayList<>();
        for (String link : links(page)) {
            Path file = file(page, link);
            int hash = link.indexOf('#');
            if (!Files.exists(file) || (hash >= 0 && !anchors(file).contains(link.substring(hash + 1)))) {
                broken.add(link);
            }
        }
        return broken;
    }

    private static Path file(Path page, String link) {
        String path = link.replaceFirst("#.*", "");
        return path.isEmpty() ? page : page.resolveSibling(path).normalize();
    }

    private static List<String> links(Path page) throws IOException {
        return find(LINK, page).toList();
    }

    /** As GitHub spells them. */
    private static List<String> anchors(Path page) throws IOException {
        return find(HEADING, page)
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static Stream<String> find(Pattern pattern, Path page) throws IOException {
        String prose = CODE_BLOCK.matcher(Files.readString(page)).replaceAll("");
        return pattern.matcher(prose).results().map(match -> match.group(1));
    }
}
