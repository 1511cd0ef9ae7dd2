package dev.tailrace.cli.console;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SecretsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://h/d?password=s3cret&user=u   | jdbc:postgresql://h/d?password=***&user=u
            jdbc:postgresql://h/d?sslPassword=a b&c        | jdbc:postgresql://h/d?sslPassword=***
            jdbc:postgresql://h/d?password=postgres        | jdbc:postgresql://h/d?password=***
            jdbc:postgresql://h/d?password=d               | jdbc:postgresql://h/d?password=***
            postgres://u:p@ss/word@h:5432/d                | postgres://u:***@h:5432/d
            jdbc:postgresql://h:5432/d?user=me@example     | jdbc:postgresql://h:5432/d?user=me@example
            """)
    void aQuotedUrlLosesItsPasswordAndNothingElse(String url, String masked) {
        assertThat(Secrets.in(List.of(url), Map.of()).mask("Bad URL '" + url + "'."))
                .isEqualTo("Bad URL '" + masked + "'.");
    }

    @Test
    void aPasswordFromTheEnvironmentIsHiddenInItsEncodedFormToo() {
        assertThat(Secrets.in(List.of(), Map.of("PGPASSWORD", "a&b c")).mask("a&b c, a%26b+c"))
                .isEqualTo("***, ***");
    }
}
