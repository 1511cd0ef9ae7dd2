package dev.tailrace.cli.command;

import dev.tailrace.PipelineBuilder;
import dev.tailrace.SnapshotMode;
import dev.tailrace.SourceBuilder;
import dev.tailrace.cli.database.Sources;
import dev.tailrace.debezium.DebeziumOffset;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that say whether and how a run reads the rows that its tables already have. */
final class SnapshotOptions {
    enum OnLostLog {
        STOP,
        RESNAPSHOT
    }

    @Spec(Spec.Target.MIXEE)
    @SuppressWarnings("NullAway.Init") // picocli sets it
    CommandSpec command;

    @Option(
            names = "--snapshot",
            order = 30,
            paramLabel = "MODE",
            description = "first (default) reads the tables and follows the log; never only follows the log; only reads"
                    + " the tables and exits.")
    @Nullable
    SnapshotMode mode;

    @Option(
            names = "--from",
            order = 31,
            paramLabel = "POSITION",
            description = "Have a new pipeline follow the log from here, with no snapshot: a change's position, an LSN,"
                    + " FILE:OFFSET, a GTID set, an SCN, or the word slot for where --slot stands.")
    @Nullable
    String from;

    @Option(
            names = "--from-debezium",
            order = 31,
            paramLabel = "OFFSET",
            description = "Have a new pipeline go on where a stopped Debezium left off: its offset file, or its offset"
                    + " as JSON. PostgreSQL also needs its --slot and --publication.")
    @Nullable
    String debeziumOffset;

    @Option(
            names = "--debezium-connector",
            order = 31,
            paramLabel = "NAME",
            description = "The connector's name or topic prefix, if --from-debezium holds the offsets of several.")
    @Nullable
    String debeziumConnector;

    @Option(
            names = "--snapshot-parallelism",
            order = 32,
            paramLabel = "N",
            description = "Read N chunks at once, from 1 to 64. Default: the number of cores, at most 8")
    @Nullable
    Integer parallelism;

    @Option(names = "--snapshot-rate", order = 33, paramLabel = "N", description = "Read at most N rows a second.")
    @Nullable
    Long rate;

    @Option(
            names = "--snapshot-chunk-rows",
            order = 34,
            paramLabel = "N",
            description = "At most N rows a chunk, which is one transaction. Default: 100000")
    @Nullable
    Integer chunkRows;

    @Option(
            names = "--snapshot-replica",
            order = 35,
            paramLabel = "URL",
            description = "Read keyed tables from this replica. Its password may be in CDC_REPLICA_PASSWORD, or be the"
                    + " source's in CDC_SOURCE_PASSWORD.")
    @Nullable
    String replica;

    @Option(
            names = "--on-lost-log",
            order = 36,
            paramLabel = "ACTION",
            description =
                    "If the log no longer reaches back to the checkpoint: stop (default), or resnapshot all tables.")
    OnLostLog onLostLog = OnLostLog.STOP;

    @Option(
            names = "--max-row-size",
            order = 37,
            paramLabel = "SIZE",
            converter = ByteSize.class,
            description = "Stop at a larger row, such as 100MB or 1GiB. Default: 400MB, or an eighth of a smaller heap")
    @Nullable
    Long maxRowBytes;

    boolean isSnapshotOnly() {
        return mode == SnapshotMode.ONLY;
    }

    void applyTo(PipelineBuilder pipeline) {
        if (from != null && debeziumOffset != null) {
            throw new ParameterException(command.commandLine(), "Give either --from or --from-debezium.");
        } else if (debeziumConnector != null && debeziumOffset == null) {
            throw new ParameterException(command.commandLine(), "--debezium-connector needs --from-debezium.");
        } else if ((from != null || debeziumOffset != null) && mode != null && mode != SnapshotMode.NEVER) {
            throw new ParameterException(
                    command.commandLine(),
                    (from != null ? "--from" : "--from-debezium")
                            + " takes no snapshot, so it cannot go with --snapshot "
                            + mode.name().toLowerCase(Locale.ROOT) + ".");
        }
        set("--snapshot", mode, pipeline::snapshot);
        set("--from", from, pipeline::startAt);
        set("--from-debezium", debeziumOffset, text -> {
            DebeziumOffset offset = DebeziumOffset.of(text);
            pipeline.startAt(offset);
            set("--debezium-connector", debeziumConnector, name -> pipeline.startAt(offset.forConnector(name)));
        });
        set("--snapshot-parallelism", parallelism, pipeline::snapshotParallelism);
        set("--snapshot-rate", rate, pipeline::snapshotRate);
        set("--snapshot-chunk-rows", chunkRows, pipeline::snapshotChunkRows);
        pipeline.resnapshotOnLostLog(onLostLog == OnLostLog.RESNAPSHOT);
    }

    void applyTo(SourceBuilder<?> source, String sourceUrl) {
        set("--snapshot-replica", replica, url -> source.snapshotReplica(Sources.replicaUrl(url, sourceUrl)));
        set("--max-row-size", maxRowBytes, source::maxRowBytes);
    }

    /** The builders know the limits. Their messages begin with the method's name, which means nothing here. */
    private <T> void set(String option, @Nullable T value, Consumer<T> setter) {
        try {
            if (value != null) {
                setter.accept(value);
            }
        } catch (IllegalArgumentException e) {
            String problem = String.valueOf(e.getMessage()).replaceFirst("^[a-z]\\w+ must ", "it must ");
            throw new ParameterException(
                    command.commandLine(), "Invalid value for option '" + option + "': " + problem);
        }
    }
}
