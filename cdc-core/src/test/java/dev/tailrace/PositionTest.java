package dev.tailrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Locale;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Size;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PositionTest {
    @Provide
    Arbitrary<Position> positions() {
        Arbitrary<Long> coordinate =
                Arbitraries.oneOf(Arbitraries.longs(), Arbitraries.longs().between(0, 2));
        return Combinators.combine(Arbitraries.of(0, 1, 16, Integer.MAX_VALUE), coordinate, coordinate)
                .as((epoch, file, offset) -> Position.of(epoch, file, offset));
    }

    @Property(seed = "1")
    void printsAtOneWidthSortsAsItsTextAndParsesBack(@ForAll("positions") Position a, @ForAll("positions") Position b) {
        assertThat(a.toString()).hasSameSizeAs(b.toString());
        assertThat(Integer.signum(a.compareTo(b)))
                .isEqualTo(Integer.signum(a.toString().compareTo(b.toString())));
        assertThat(Position.parse(" " + a.toString().toLowerCase(Locale.ROOT) + "\r\n"))
                .isEqualTo(a)
                .hasSameHashCodeAs(a);
    }

    @Property(seed = "2")
    void orderKeysAndResumePointsParseBack(
            @ForAll("positions") Position position,
            @ForAll long txSeq,
            @ForAll @Size(max = 3) Map<@StringLength(max = 9) String, String> data) {
        assertThat(OrderKey.parse(new OrderKey(position, txSeq).toString())).isEqualTo(new OrderKey(position, txSeq));
        assertThat(ResumePoint.parse(new ResumePoint(position, data).toString()))
                .isEqualTo(new ResumePoint(position, data));
    }

    @Test
    void holdsAnLsnBinlogCoordinatesAGtidSetAndAnScn() {
        assertThat(Position.of(1, 0x16B3748L)).hasToString("00000001-00000000016B3748");
        assertThat(Position.of(1, 999_999, 5000))
                .isLessThan(Position.of(1, 1_000_000, 4))
                .isLessThan(Position.of(2, 1, 4));
        assertThat(Position.of(1, Long.MAX_VALUE, 1, 7, 9)).isLessThan(Position.of(1, Long.MIN_VALUE, 1, 0, 0));
        String gtids = "3e11fa47-71ca-11e1-9e33-c80aa9429562:1-5:9,\n4e11fa47-71ca-11e1-9e33-c80aa9429562:tag:1";
        assertThat(ResumePoint.parse(new ResumePoint(Position.of(1, 3, 4), Map.of("gtids", gtids)).toString())
                        .data())
                .containsEntry("gtids", gtids);
        assertThat(new OrderKey(Position.of(1, 5), 10)).isGreaterThan(new OrderKey(Position.of(1, 5), 9));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0/16B3748", "00000001", "00000001-16B3748", "FFFFFFFF-00000000016B3748"})
    void refusesOtherText(String text) {
        assertThatThrownBy(() -> Position.parse(text)).hasMessageContaining("Not a position");
    }
}
