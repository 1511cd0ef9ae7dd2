package dev.tailrace;

import java.time.Duration;
import java.util.List;

/** Upkeep of one pipeline. Tailrace implements this; users do not. */
public interface PipelineAdmin {
    /** Lists every unmet prerequisite of the source. It changes nothing, and the pipeline may be running. */
    List<Finding> check();

    /**
     * The selected tables as the source has them now, whether or not they are ready to be captured. It changes nothing.
     *
     * @throws PreflightException if a name or pattern gives no table that can be described
     */
    default List<TableSchema> tables() {
        throw new UnsupportedOperationException("Only Tailrace's own PipelineAdmin describes tables.");
    }

    /**
     * Has the running pipeline, or its next start, read the source's selected tables again. With all tables selected,
     * this is also the way on after a lost log. It needs a {@link CheckpointStore}; with one of your own, the pipeline
     * must be stopped.
     *
     * @return the tables that will be read
     */
    List<TableId> resnapshot();

    /**
     * Whether an instance has the pipeline's lease in one of Tailrace's stores. A JDBC store is watched for up to 5
     * seconds, to tell a live owner from a killed one.
     */
    default boolean isRunning() {
        throw new UnsupportedOperationException("Only Tailrace's own PipelineAdmin knows that.");
    }

    /**
     * How the pipeline stands, whether it is stopped or runs anywhere, with the alerts that the builder's limits give. It
     * reads the source's log for at most 5 seconds, and disturbs nothing. A source that is down is an alert. If the store
     * is lost, give the builder the {@link CheckpointingSink}: it is only read.
     *
     * @throws TailraceException if there is no state of the pipeline, or it cannot be read
     */
    default PipelineStatus status() {
        throw new UnsupportedOperationException("Only Tailrace's own PipelineAdmin has a status.");
    }

    /**
     * Compares every value of the selected tables on the target with the source, while writes go on and whether the
     * pipeline runs or not. The builder needs the pipeline's own source options and its {@code MergeSink}. It changes
     * nothing, and its memory is bounded.
     *
     * @param wait how long a row that does not match waits for the pipeline to catch up, before it counts as unsettled
     * @throws TailraceException if the target holds no such pipeline, or either side cannot be read
     */
    default Verification verify(Duration wait) {
        throw new UnsupportedOperationException("Only Tailrace's own PipelineAdmin verifies.");
    }

    /** As {@link #verify}, and mends on the target the rows that are sure to differ. The pipeline may be running. */
    default Verification repair(Duration wait) {
        throw new UnsupportedOperationException("Only Tailrace's own PipelineAdmin repairs.");
    }

    /** As {@link Pipeline#pauseSnapshots}, through the store as {@link #resnapshot} is. */
    default void pauseSnapshots() {
        throw new UnsupportedOperationException("Only Tailrace's own PipelineAdmin pauses snapshots.");
    }

    /** Ends a {@linkplain #pauseSnapshots pause}, in the running pipeline or at its next start. */
    default void resumeSnapshots() {
        throw new UnsupportedOperationException("Only Tailrace's own PipelineAdmin resumes snapshots.");
    }

    /**
     * Removes what the pipeline made on the source, and then its checkpoint from the store. The pipeline must be
     * stopped. If the store is lost, give the builder the {@link CheckpointingSink}: it is only read.
     *
     * @return a description of each thing removed
     */
    List<String> drop();
}
