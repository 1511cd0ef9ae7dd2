package dev.tailrace.internal.checkpoint;

import org.jspecify.annotations.Nullable;

/** A checkpoint as its difference from another, in format 2, for a store that keeps track of the other itself. */
public final class CheckpointDelta {
    private CheckpointDelta() {}

    /** Takes time for the tables that differ, not for all. With no base, the text holds the whole checkpoint. */
    public static String format(PipelineState state, @Nullable PipelineState base) {
        return PieceFormat.format(state, base == null ? PieceFormat.NOTHING : base, "", 0);
    }

    /** With no base, the result has the right progress, but only the tables that the text holds. */
    public static PipelineState apply(String text, @Nullable PipelineState base) {
        CheckpointFormat.Framed framed = CheckpointFormat.unframe(text);
        return CheckpointFormat.unlessDamaged(
                () -> PieceFormat.apply(framed.json(), base == null ? PieceFormat.NOTHING : base));
    }
}
