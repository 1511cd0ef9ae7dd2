package dev.tailrace.internal.source;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DecimalTextTest {
    @Property(tries = 200, seed = "1")
    void keepsTheDigitsAndTheScale(
            @ForAll @LongRange(min = -9_999_999_999_999_999L, max = 9_999_999_999_999_999L) long unscaled,
            @ForAll @IntRange(max = 15) int scale) {
        BigDecimal number = BigDecimal.valueOf(unscaled, scale);
        assertThat(parse(number.toPlainString())).isEqualTo(number);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1e5", "+1", "1-", "--1", "1 ", "1/2", "1:2"})
    void refusesOtherCharacters(String text) {
        assertThat(parse(text)).isNull();
    }

    private static @Nullable BigDecimal parse(String text) {
        return DecimalText.parse(("7" + text + "7").getBytes(US_ASCII), 1, 1 + text.length());
    }
}
