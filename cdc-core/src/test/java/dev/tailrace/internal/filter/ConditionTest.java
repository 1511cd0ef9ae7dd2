package dev.tailrace.internal.filter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.internal.selection.NameRules;
import java.math.BigDecimal;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConditionTest {
    private static final NameRules NAMES = new NameRules("\"", true);

    @Provide
    Arbitrary<Condition> conditions() {
        Arbitrary<String> texts =
                Arbitraries.strings().withChars("aB '\"\\;-?é\n").ofMaxLength(5);
        Arbitrary<Object> literals = Arbitraries.oneOf(
                texts,
                Arbitraries.of(true, false),
                Arbitraries.longs().map(digits -> BigDecimal.valueOf(digits, 4).stripTrailingZeros()));
        Arbitrary<Condition> simple = Arbitraries.oneOf(
                Combinators.combine(texts, Arbitraries.of(Condition.Operator.class), literals)
                        .as(Condition.Compare::new),
                Combinators.combine(texts, literals.list().ofMinSize(1).ofMaxSize(3))
                        .as(Condition.In::new),
                texts.map(Condition.IsNull::new));
        return Arbitraries.recursive(
                () -> simple,
                inner -> Arbitraries.oneOf(
                        inner.map(Condition.Not::new),
                        Combinators.combine(
                                        Arbitraries.of(true, false),
                                        inner.list().ofMinSize(2).ofMaxSize(3))
                                .as(Condition.Junction::new)),
                0,
                3);
    }

    @Property(seed = "6", tries = 300)
    void aPrintedConditionParsesToItself(@ForAll("conditions") Condition condition) {
        assertThat(Condition.parse(condition.toString(), NAMES)).isEqualTo(condition);
    }

    @Provide
    Arbitrary<String> noise() {
        return Arbitraries.of(
                        "a",
                        " ",
                        "'",
                        "\"",
                        "(",
                        ")",
                        "=",
                        "<",
                        "1",
                        "e999",
                        "-",
                        ".",
                        ",",
                        " not ",
                        " in ",
                        " is ",
                        "null",
                        " and ",
                        " between ",
                        "date",
                        ";",
                        "\0",
                        "\uD800")
                .list()
                .ofMaxSize(9)
                .map(parts -> String.join("", parts));
    }

    @Property(seed = "6", tries = 2000)
    void anyTextParsesOrIsRefusedWithAFix(@ForAll("noise") String text) {
        Condition parsed;
        try {
            parsed = Condition.parse(text, NAMES);
        } catch (IllegalArgumentException refusal) {
            assertThat(refusal).hasMessageContaining("\nFix: ");
            return;
        }
        assertThat(Condition.parse(parsed.toString(), NAMES)).isEqualTo(parsed);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            WHERE A=1 or not b!=2.50 AnD "C" is null | ("a" = 1 OR (NOT "b" <> 2.5 AND "C" IS NULL))
            5 < n                                    | "n" > 5
            n not between -1 and 1e2 and paid        | (NOT ("n" >= -1 AND "n" <= 100) AND "paid" <> false)
            paid IS NOT TRUE                         | NOT (NOT "paid" IS NULL AND "paid" <> false)
            date in (date '2026-01-01','it''s')      | "date" IN ('2026-01-01', 'it''s')
            """)
    void ordinarySpellingsAreRead(String typed, String canonical) {
        assertThat(Condition.parse(typed, NAMES)).hasToString(canonical);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            a = 1; DROP TABLE t | at character 6
            a = 1 -- note       | at character 7
            lower(a) = 'x'      | before `(a)
            a = "eu"            | text in single quotes
            a = NULL            | use IS NULL
            a = 'x              | not closed
            a IN (SELECT 1)     | expected a number
            a = 1e40            | 35 digits
            ``                  | expected a column at its end
            """)
    void whatLiesOutsideTheSubsetIsRefused(String typed, String words) {
        assertThatThrownBy(() -> Condition.parse(typed, NAMES)).hasMessageContaining(words);
    }

    @Test
    void deepNestingIsRefusedAndALongChainIsNot() {
        assertThatThrownBy(() -> Condition.parse("(".repeat(50_000), NAMES)).hasMessageContaining("nested");
        assertThat(Condition.parse("a OR ".repeat(10_000) + "a", NAMES)).isInstanceOf(Condition.Junction.class);
    }
}
