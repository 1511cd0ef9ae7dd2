package dev.tailrace;

import java.time.Duration;

/** Hears of a pipeline's life, on the thread that calls the sink. An exception here counts as the sink's. Alerts differ. */
public interface PipelineListener {
    /** Another instance runs the pipeline. {@link #onConnected} follows when this one takes over. */
    default void onStandby() {}

    /** Preflight has passed and the sink is open: at the start, and after each retry. */
    default void onConnected() {}

    /**
     * The sink has taken more of a table's snapshot.
     *
     * @param estimatedRows the source's estimate for the whole table; 0 if it has none
     */
    default void onSnapshotProgress(TableId table, long rows, long estimatedRows) {}

    /** As {@link #onSnapshotProgress}, with the rate and the time left. */
    default void onProgress(SnapshotProgress progress) {}

    /** A table's snapshot is delivered and checkpointed. */
    default void onSnapshotDone(TableId table, long rows) {}

    /** All that was committed before this connect is delivered and checkpointed. */
    default void onCaughtUp() {}

    /** An ephemeral source, or a log that was lost, may have missed changes. All later ones will arrive, so a cache can be emptied now. */
    default void onGap() {}

    /** A try has failed in a way that may pass. The next begins after the delay. */
    default void onRetrying(TailraceException cause, Duration delay) {}

    /**
     * With {@link PipelineBuilder#spoolWhileSinkIsDown}, follows {@link #onRetrying} when the sink has failed and changes
     * go to disk. It is also called when the spool first has no more room, and the source must keep its log.
     */
    default void onSpooling(long spooledBytes, boolean full) {}

    /** The sink has all that was spooled, and the files are gone. */
    default void onSpoolDelivered() {}

    /**
     * An alert has gone up. This comes once for it, on a thread of its own, so also while the sink hangs. An exception here
     * is only logged.
     */
    default void onAlert(Alert alert) {}

    /** Its cause has passed, or another instance has taken over. It comes as {@link #onAlert} does, but not on closing. */
    default void onAlertCleared(Alert alert) {}

    /** Too many failures came without progress. Nothing more happens until {@link Pipeline#resume()}. */
    default void onParked(TailraceException cause) {}

    /** The pipeline has stopped for good. */
    default void onFailed(TailraceException cause) {}
}
