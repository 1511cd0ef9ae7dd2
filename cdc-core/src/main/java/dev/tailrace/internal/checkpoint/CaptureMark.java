package dev.tailrace.internal.checkpoint;

import dev.tailrace.ResumePoint;
import org.jspecify.annotations.Nullable;

/**
 * The entry in which a source with no log says how it finds changes. It is in the resume point, and no trait of the
 * connector, since a sink must know it too, also of a batch that comes from a spool or a landing.
 */
public final class CaptureMark {
    public static final String KEY = "capture";
    public static final String RELOAD = "reload";

    private CaptureMark() {}

    /** Whether a sink should show each snapshot of a table all at once. */
    public static boolean swapsTables(@Nullable ResumePoint point) {
        return point != null && RELOAD.equals(point.data().get(KEY));
    }
}
