package dev.tailrace.postgres.internal.snapshot;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.postgres.internal.types.ValueParser;
import java.util.Collections;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CopyTextTest {
    private static final ValueParser TEXT = (text, start, end) -> new String(text, start, end - start, UTF_8);

    @Property(seed = "1")
    void undoesEveryEscapeAndTellsNullFromItsLookalikes(@ForAll("rows") List<String> values) {
        String line = values.stream()
                .map(value -> value == null
                        ? "\\N"
                        : value.replace("\\", "\\\\")
                                .replace("\t", "\\t")
                                .replace("\n", "\\n")
                                .replace("\r", "\\r"))
                .collect(joining("\t", "", "\n"));
        assertThat(new CopyText(Collections.nCopies(values.size(), TEXT)).parse(line.getBytes(UTF_8)))
                .containsExactlyElementsOf(values);
    }

    @Provide
    Arbitrary<List<String>> rows() {
        return Arbitraries.strings()
                .withChars("N\\\t\n\r.é")
                .ofMaxLength(4)
                .injectNull(0.2)
                .list()
                .ofMinSize(1)
                .ofMaxSize(4);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a\n", "a\tb\tc\n"})
    void refusesALineOfAnotherWidth(String line) {
        assertThatThrownBy(() -> new CopyText(List.of(TEXT, TEXT)).parse(line.getBytes(UTF_8)))
                .hasMessageContaining("values");
    }
}
