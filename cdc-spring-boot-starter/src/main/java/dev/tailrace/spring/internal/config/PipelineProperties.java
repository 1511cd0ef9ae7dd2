package dev.tailrace.spring.internal.config;

import dev.tailrace.SchemaPolicy;
import dev.tailrace.SnapshotMode;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The keys of one pipeline. One that is not set leaves the builder's default.
 *
 * @param enabled Whether the pipeline starts.
 * @param sinks Names of the Sink beans that get the changes, beside the listener methods. By default the only
 *     pipeline has the only Sink bean.
 * @param outbox Name of the Outbox bean that makes the listeners' events, if there are several.
 * @param schemaChanges Which changes to a table's shape are let through.
 * @param startAt Position from which a new pipeline follows the log, with no snapshot.
 * @param fromDebezium Offset from which a new pipeline takes over from Debezium, as JSON or the path of its file.
 * @param debeziumConnector Which connector's offset to take, if there are several.
 * @param resnapshotOnLostLog Whether to read all tables again, instead of stopping, when the log no longer reaches back.
 * @param idleBeat How often the checkpoint moves while the tables are idle.
 * @param closeTimeout How long shutting down waits for a listener or sink before interrupting it.
 */
public record PipelineProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue SourceProperties source,
        @DefaultValue Checkpoints checkpoints,
        @Nullable List<String> sinks,
        @Nullable String outbox,
        @Nullable SchemaPolicy schemaChanges,
        @Nullable String startAt,
        @Nullable String fromDebezium,
        @Nullable String debeziumConnector,
        @DefaultValue Snapshot snapshot,
        @Nullable Boolean resnapshotOnLostLog,
        @DefaultValue Batch batch,
        @DefaultValue Retry retry,
        @DefaultValue Spool spool,
        @DefaultValue Alerts alerts,
        @Nullable Duration idleBeat,
        @Nullable Duration closeTimeout) {

    /**
     * Where the checkpoint is kept. A folder is text, since Spring would look for a relative path on the class path.
     *
     * @param folder Folder for the checkpoint, for a single instance.
     * @param dataSource Name of the DataSource bean for the checkpoint. One instance runs and the others stand by.
     * @param leaseTime How long a silent leader keeps the pipeline.
     */
    public record Checkpoints(
            @Nullable String folder,
            @Nullable String dataSource,
            @Nullable Duration leaseTime) {}

    /**
     * How tables are read.
     *
     * @param mode Whether the rows that the tables already have are read.
     * @param parallelism How many chunks are read at once.
     * @param rate Most rows to read in a second.
     * @param chunkRows Most rows in a chunk.
     */
    public record Snapshot(
            @Nullable SnapshotMode mode,
            @Nullable Integer parallelism,
            @Nullable Long rate,
            @Nullable Integer chunkRows) {}

    /**
     * How batches are cut.
     *
     * @param size Most changes in a batch.
     * @param memory Most heap that a batch takes.
     * @param delay How long a batch that is not full waits for more.
     */
    public record Batch(
            @Nullable Integer size,
            @Nullable DataSize memory,
            @Nullable Duration delay) {}

    /**
     * What follows a passing failure.
     *
     * @param firstDelay Wait after the first failure. It grows fivefold.
     * @param longestDelay Longest wait.
     * @param parkAfter Failures without progress after which the pipeline waits for resume().
     * @param parkWindow Time within which those failures count.
     */
    public record Retry(
            @DefaultValue("1s") Duration firstDelay,
            @DefaultValue("5m") Duration longestDelay,
            @DefaultValue("5") int parkAfter,
            @DefaultValue("30m") Duration parkWindow) {}

    /**
     * What is buffered on disk.
     *
     * @param folder Folder of the spool.
     * @param memory Heap that open transactions may take before they go to disk.
     * @param limit Most that the spool keeps on disk.
     * @param whileSinkIsDown Whether to go on reading into the spool while the sink fails.
     */
    public record Spool(
            @Nullable String folder,
            @Nullable DataSize memory,
            @Nullable DataSize limit,
            @Nullable Boolean whileSinkIsDown) {}

    /**
     * When a person is needed.
     *
     * @param owner Team or person to act on the alerts.
     * @param maxLag Lag above which an alert goes up.
     * @param maxRetained Retained log above which an alert goes up.
     * @param diskBudget Retained log that the source's disk can take.
     */
    public record Alerts(
            @Nullable String owner,
            @Nullable Duration maxLag,
            @Nullable DataSize maxRetained,
            @Nullable DataSize diskBudget) {}
}
