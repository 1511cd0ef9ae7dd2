package dev.tailrace.postgres.internal.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.internal.source.LogEvents;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class VisibilityTest {
    private static final long EPOCH = 1L << 32;

    @Property(seed = "1", tries = 200)
    void aLoggedIdIsJudgedRightOnBothSidesOfAWraparound(
            @ForAll @IntRange(min = -20, max = 20) int xmaxOffset,
            @ForAll @IntRange(min = -20, max = 20) int distance) {
        long xmax = 7 * EPOCH + xmaxOffset;
        XidSnapshot view = XidSnapshot.parse((xmax - 9) + ":" + xmax + ":" + (xmax - 9) + "," + (xmax - 4));

        assertThat(view.hasEnded((xmax + distance) % EPOCH))
                .isEqualTo(distance < 0 && distance != -9 && distance != -4);
    }

    @Test
    void anExportedViewCanShowCommitsOnBothSidesOfThePresentsXmax() {
        assertThat(XidSnapshot.parse("10:18:10,16").endedBeyond(XidSnapshot.parse("10:15:10,12")))
                .containsExactlyInAnyOrder(12L, 15L, 17L);
    }

    /** A default method that it did not pass on would be lost only during snapshots. */
    @Test
    void theTapPassesOnEveryKindOfEvent() {
        assertThat(Stream.of(TappedLog.Tap.class.getMethods()))
                .noneMatch(method -> method.getDeclaringClass() == LogEvents.class);
    }

    @Test
    void whileNoChunkAsksOnlyHiddenCommitsPileUp() {
        LoggedCommits commits = new LoggedCommits();
        for (long xid = 10; xid < 10_000; xid++) {
            if (commits.add(xid)) {
                commits.forgetShownBy(XidSnapshot.parse("10:" + xid + ":10"));
            }
        }
        assertThat(commits.unseen()).contains(10L, 9_999L).hasSizeLessThanOrEqualTo(LoggedCommits.UNCHECKED + 2);
    }
}
