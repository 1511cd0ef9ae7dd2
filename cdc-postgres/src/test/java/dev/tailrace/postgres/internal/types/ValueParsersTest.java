package dev.tailrace.postgres.internal.types;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.ArrayValue;
import dev.tailrace.Interval;
import dev.tailrace.testkit.internal.value.PlainArray;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;

/** Random values are printed as the server prints them, and the parsers must give them back. */
class ValueParsersTest {
    @Property(seed = "1")
    void wholeNumbersAndDecimals(
            @ForAll long whole, @ForAll BigInteger unscaled, @ForAll @IntRange(max = 25) int scale) {
        assertThat(parse(ScalarText::whole, Long.toString(whole))).isEqualTo(whole);
        BigDecimal decimal = new BigDecimal(unscaled, scale);
        assertThat(parse(ScalarText::decimal, decimal.toPlainString())).isEqualTo(decimal);
    }

    @Property(seed = "2")
    void bytesAndUuids(@ForAll byte[] bytes, @ForAll long high, @ForAll long low) {
        assertThat(parse(ScalarText::bytes, "\\x" + HexFormat.of().formatHex(bytes)))
                .isEqualTo(bytes);
        assertThat(parse(ScalarText::uuid, new UUID(high, low).toString())).isEqualTo(new UUID(high, low));
    }

    @Property(seed = "3")
    void timestampsOfAnyEraAndOffset(
            @ForAll @LongRange(min = -2_440_000, max = 106_000_000) long day,
            @ForAll @LongRange(max = 86_399_999_999L) long micros,
            @ForAll @IntRange(min = -57_599, max = 57_599) int offsetSeconds) {
        LocalDateTime time = LocalDate.ofEpochDay(day).atTime(LocalTime.ofNanoOfDay(micros * 1000));
        ZoneOffset offset = ZoneOffset.ofTotalSeconds(offsetSeconds);
        String era = time.getYear() < 1 ? " BC" : "";
        String text = String.format(
                Locale.ROOT,
                "%04d-%02d-%02d %s",
                time.getYear() < 1 ? 1 - time.getYear() : time.getYear(),
                time.getMonthValue(),
                time.getDayOfMonth(),
                DateTimeFormatter.ISO_LOCAL_TIME.format(time));
        assertThat(parse(TemporalText::timestamp, text + era)).isEqualTo(time);
        assertThat(parse(TemporalText::instant, text + offset.getId().replace("Z", "+00") + era))
                .isEqualTo(time.toInstant(offset));
    }

    @Property(seed = "4")
    void intervalsWithAnySigns(@ForAll int months, @ForAll int days, @ForAll long micros) {
        BigInteger[] seconds = BigInteger.valueOf(micros).abs().divideAndRemainder(BigInteger.valueOf(1_000_000));
        long whole = seconds[0].longValueExact();
        String text = String.format(
                Locale.ROOT,
                "%d years %+d mons %+d days %s%02d:%02d:%02d.%06d",
                months / 12,
                months % 12,
                days,
                micros < 0 ? "-" : "+",
                whole / 3600,
                whole / 60 % 60,
                whole % 60,
                seconds[1]);
        assertThat(parse(TemporalText::interval, text)).isEqualTo(new Interval(months, days, micros));
    }

    @Property(seed = "5")
    void arraysOfAwkwardText(@ForAll("rows") List<List<String>> rows) {
        String text = rows.stream()
                .map(row -> row.stream().map(ValueParsersTest::element).collect(joining(",", "{", "}")))
                .collect(joining(",", "{", "}"));
        PgArray array = new PgArray(text, ScalarText::string, ',');
        assertThat(array.elements()).isEqualTo(rows);
        assertThat(array.lowerBounds()).containsExactly(1, 1);
        ArrayValue ofAnotherClass = new PlainArray(text, List.of(1, 1), List.copyOf(rows));
        assertThat((ArrayValue) array).isEqualTo(ofAnotherClass).hasSameHashCodeAs(ofAnotherClass);
        assertThat(ofAnotherClass).isEqualTo(array);
    }

    @Provide
    Arbitrary<List<List<String>>> rows() {
        return Arbitraries.oneOf(Arbitraries.strings().withChars("a{},\"\\ é").ofMaxLength(5), Arbitraries.just("NULL"))
                .injectNull(0.2)
                .list()
                .ofSize(2)
                .list()
                .ofMinSize(1)
                .ofMaxSize(3);
    }

    private static String element(String value) {
        if (value == null) {
            return "NULL";
        }
        return value.matches("[aé]+")
                ? value
                : '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    /** Parses from the middle of a buffer, between bytes that would spoil the value. */
    private static Object parse(ValueParser parser, String text) {
        byte[] bytes = ("9" + text + "9").getBytes(UTF_8);
        return parser.parse(bytes, 1, bytes.length - 1);
    }
}
