package dev.tailrace.jdbc.internal.session;

import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.internal.checkpoint.CaptureMark;
import dev.tailrace.internal.checkpoint.PipelineState;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives out positions where there is no log to take them from. They are the pipeline's birth, and then the session's
 * fencing token with a count. So no two sessions share one, and the clock has no say after the start.
 */
final class Timeline {

    private static final String LOOKED = "looked";
    private static final int COUNT_BITS = 36;

    private final Schedule schedule;
    private final int epoch;
    private final long birth;
    private long count;
    private @Nullable Instant looked;

    private Timeline(Schedule schedule, int epoch, long birth, long token, @Nullable Instant looked) {
        this.schedule = schedule;
        this.epoch = epoch;
        this.birth = birth;
        this.count = token << COUNT_BITS;
        this.looked = looked;
    }

    /** The birth keeps keys rising for a sink that outlives a lost checkpoint. One that keeps it needs none. */
    static Timeline start(Schedule schedule, int epoch, PipelineState state) {
        return new Timeline(
                schedule, epoch, state.keptBySink() ? 0 : schedule.clock().millis(), state.fencingToken(), null);
    }

    static Timeline resume(Schedule schedule, ResumePoint saved, PipelineState state) {
        Position at = saved.position();
        long token = Math.max(state.fencingToken(), (at.coordinate(1) >>> COUNT_BITS) + 1);
        return new Timeline(schedule, at.epoch(), at.coordinate(0), token, looked(saved));
    }

    /** All that was committed before this was seen by the looks up to the point. */
    static @Nullable Instant looked(ResumePoint point) {
        String millis = point.data().get(LOOKED);
        return millis == null ? null : Instant.ofEpochMilli(Long.parseLong(millis));
    }

    void allLookedAt(Instant time) {
        looked = time;
    }

    Position now() {
        return Position.of(epoch, birth, count);
    }

    /** Leaves room just below, for a snapshot's reads. */
    Position step() {
        count += 2;
        return now();
    }

    ResumePoint point() {
        return new ResumePoint(
                now(),
                looked == null
                        ? Map.of(CaptureMark.KEY, schedule.word())
                        : Map.of(CaptureMark.KEY, schedule.word(), LOOKED, Long.toString(looked.toEpochMilli())));
    }
}
