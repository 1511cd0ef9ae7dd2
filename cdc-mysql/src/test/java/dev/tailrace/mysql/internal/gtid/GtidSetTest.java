package dev.tailrace.mysql.internal.gtid;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class GtidSetTest {
    private static final String A = "3e11fa47-71ca-11e1-9e33-c80aa9429562";
    private static final String B = "aaaaaaaa-71ca-11e1-9e33-c80aa9429562";
    private static final List<String> ORIGINS = List.of(A, A + ":tag", A + ":_x1", B);

    @Provide
    Arbitrary<List<Gtid>> gtids() {
        return Combinators.combine(Arbitraries.of(ORIGINS), Arbitraries.longs().between(1, 20))
                .as(Gtid::new)
                .list()
                .ofMaxSize(60);
    }

    @Property(seed = "1")
    void holdsExactlyWhatWasAddedAlsoAfterPrinting(@ForAll("gtids") List<Gtid> added) {
        GtidSet set = GtidSet.parse(of(added).toString());
        for (String origin : ORIGINS) {
            LongStream.rangeClosed(1, 21)
                    .mapToObj(n -> new Gtid(origin, n))
                    .forEach(gtid -> assertThat(set.contains(gtid)).isEqualTo(added.contains(gtid)));
        }
    }

    @Property(seed = "2")
    void agreesWithPlainSets(@ForAll("gtids") List<Gtid> one, @ForAll("gtids") List<Gtid> other) {
        assertThat(of(one).containsAll(of(other))).isEqualTo(one.containsAll(other));
        assertThat(of(one).intersects(of(other))).isEqualTo(!Collections.disjoint(one, other));
        GtidSet union = of(one);
        union.addAll(of(other));
        assertThat(union.containsAll(of(other))).isTrue();
        assertThat(union)
                .hasToString(
                        of(Stream.concat(other.stream(), one.stream()).toList()).toString());
    }

    @Property(seed = "3")
    void aMariaDbNumberStandsForAllBeforeItOfItsDomainAndServer(
            @ForAll @Size(min = 1, max = 20) List<@IntRange(max = 5) Integer> writers) {
        List<Gtid> log = IntStream.range(0, writers.size())
                .mapToObj(i -> new Gtid(writers.get(i) % 2 + "-" + writers.get(i), i + 1))
                .toList();
        Gtid last = log.get(log.size() - 1);
        GtidSet set = GtidSet.parse(of(log).toString());

        assertThat(log).allMatch(set::contains);
        assertThat(set.contains(new Gtid(last.origin(), last.number() + 1))).isFalse();
        assertThat(set.latestOfEachDomain().toString().split(",", -1))
                .contains(last.toString())
                .hasSizeLessThan(3);
    }

    @Test
    void readsTheServersTextWithItsLineBreaksAndTags() {
        assertThat(GtidSet.parse(A.toUpperCase(Locale.ROOT) + ":1-3:5:4:9:tag:2-3:other:7,\n" + B + ":1"))
                .hasToString(A + ":1-5:9," + A + ":other:7," + A + ":tag:2-3," + B + ":1");
    }

    private static GtidSet of(List<Gtid> gtids) {
        GtidSet set = new GtidSet();
        gtids.forEach(set::add);
        return set;
    }
}
