package dev.tailrace;

import dev.tailrace.internal.checkpoint.CheckpointFormat;
import java.util.Optional;
import java.util.Set;

/**
 * All that a pipeline needs to go on: its id, the source's identity and resume point, and each table's shape and
 * snapshot state. It holds no passwords, and no row values but the keys at which snapshots stand.
 * Tailrace implements this; users do not.
 */
public interface Checkpoint {
    /**
     * Reads what {@link #format()} wrote, in this or any earlier release.
     *
     * @throws TailraceException if the text is damaged or from a later release
     */
    static Checkpoint parse(String text) {
        return CheckpointFormat.parse(text);
    }

    /** The checkpoint as versioned, checksummed ASCII text, to store. */
    String format();

    /** The name given to {@link Pipeline#builder}, under which this is stored. */
    String pipelineName();

    /** Random, and chosen when the pipeline first starts. */
    String pipelineId();

    /** Rises each time the pipeline connects. A sink can refuse a writer whose token is below one it has seen. */
    long fencingToken();

    /** Empty until the pipeline has a place in the source's log. */
    Optional<ResumePoint> resumePoint();

    /** The tables that the sink has been told of. */
    Set<TableId> tables();

    /** Whether a snapshot of the table is still to come or to finish, so that the sink may lack rows. */
    boolean isSnapshotPending(TableId table);

    /** Forgets a table, so that it is read from the start. For a sink that finds it has lost the table's rows. */
    Checkpoint withoutTable(TableId table);
}
