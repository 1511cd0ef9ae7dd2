package dev.tailrace;

/** Whether a pipeline reads the rows that its tables already have. */
public enum SnapshotMode {
    /** Reads each table that is new to the pipeline, and follows the log. */
    FIRST,
    /**
     * Follows the log alone. A table is read only if that is asked for, or if a {@link CheckpointingSink} would
     * otherwise miss something that the log does not show.
     */
    NEVER,
    /**
     * Reads every table, with the changes that are committed meanwhile, so that all tables end as of one moment. Then
     * the pipeline closes, and leaves nothing on the source. An interrupted run goes on; after a finished one the next
     * reads all again.
     */
    ONLY
}
