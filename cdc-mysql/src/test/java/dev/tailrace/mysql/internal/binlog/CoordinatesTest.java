package dev.tailrace.mysql.internal.binlog;

import static org.assertj.core.api.Assertions.assertThat;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class CoordinatesTest {
    @Test
    void filesAreOrderedAsNumbers() {
        Coordinates earlier = new Coordinates("a.b.999999", 900);
        Coordinates later = Coordinates.startOf("a.b.1000000");
        assertThat(earlier).isLessThan(later);
        assertThat(earlier.position(1).toString()).isLessThan(later.position(1).toString());
    }

    @Property(seed = "1")
    void offsetsKeepRisingPastFourGigabytes(
            @ForAll @LongRange(min = 4, max = 1L << 36) long offset,
            @ForAll @IntRange(min = 19, max = 1 << 30) int size) {
        assertThat(EventStream.end(offset, size, (offset + size) & 0xFFFF_FFFFL))
                .isEqualTo(offset + size);
        assertThat(EventStream.end(offset, size, 0)).isEqualTo(offset + size);
    }
}
