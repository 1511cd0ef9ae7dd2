package dev.tailrace.cli.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.internal.source.TimeText;
import java.time.Duration;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.TypeConversionException;

class TimeSpanTest {
    @ParameterizedTest
    @CsvSource({
        "500ms,PT0.5S",
        "4s,PT4S",
        "5m,PT5M",
        "90 min,PT1H30M",
        "1.5h,PT1H30M",
        ".5 H,PT30M",
        "' 2 Hours ',PT2H",
        "1h30m,PT1H30M",
        "1 d 12 h,PT36H",
        "1 week,PT168H",
        "pt5m,PT5M"
    })
    void readsTheUsualSpellings(String text, Duration time) {
        assertThat(new TimeSpan().convert(text)).isEqualTo(time);
        assertThat(TimeText.parse(text)).isEqualTo(time);
    }

    @ParameterizedTest
    @CsvSource({"0s,PT0S", "730 days,P730D"})
    void anAgeMayBeNothingOrYears(String text, Duration age) {
        assertThat(TimeSpan.parse(text)).contains(age);
    }

    @Property(tries = 1000, seed = "1")
    void aConfigurationFileReadsEachTextAlike(@ForAll("nearlyTimes") String text) {
        TimeSpan.parse(text)
                .ifPresentOrElse(
                        time -> assertThat(TimeText.parse(text)).isEqualTo(time),
                        () -> assertThatThrownBy(() -> TimeText.parse(text))
                                .isInstanceOf(IllegalArgumentException.class));
    }

    @Provide
    Arbitrary<String> nearlyTimes() {
        String units = "ms msec millis millisecond milliseconds s sec secs second seconds m min mins minute minutes"
                + " H hr hrs hour Hours d day days w week weeks ns us month y";
        return Combinators.combine(
                        Arbitraries.of("0", "7", "1.5", ".25", " 90", "9999999999999999999", "-1", "1,5", "PT2", "p3"),
                        Arbitraries.of("", " ", "\u00a0"),
                        Arbitraries.of(units.split(" ")),
                        Arbitraries.of("", " ", " 30s", "1"))
                .as((number, gap, unit, rest) -> number + gap + unit + rest);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "5",
                "m",
                "-1s",
                "0s",
                "1,5h",
                "1h30",
                "2 months",
                "366d",
                "9999999999999999999w",
                "P1Y",
                "PT-1S"
            })
    void refusesWhatIsNoTime(String text) {
        assertThatThrownBy(() -> new TimeSpan().convert(text)).isInstanceOf(TypeConversionException.class);
    }

    @Property(tries = 200, seed = "1")
    void partsAddUp(@ForAll @LongRange(min = 1, max = 31_536_000_000L) long millis) {
        Duration time = Duration.ofMillis(millis);
        String text = time.toHours() + "h " + time.toMinutesPart() + " min" + time.toSecondsPart() + "s"
                + time.toMillisPart() + "ms";
        assertThat(new TimeSpan().convert(text)).isEqualTo(time);
    }
}
