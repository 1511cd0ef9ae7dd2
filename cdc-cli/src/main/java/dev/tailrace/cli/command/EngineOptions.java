package dev.tailrace.cli.command;

import dev.tailrace.cli.database.EngineArguments;
import dev.tailrace.oracle.OracleSource;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that only some sources have. */
final class EngineOptions {
    @Option(
            names = "--slot",
            order = 20,
            paramLabel = "NAME",
            description = "PostgreSQL: use a replication slot that an administrator made.")
    @Nullable
    String slot;

    @Option(
            names = "--publication",
            order = 21,
            paramLabel = "NAME",
            description = "PostgreSQL: use a publication that an administrator made.")
    @Nullable
    String publication;

    @Option(
            names = "--no-transaction-streaming",
            order = 22,
            description =
                    "PostgreSQL: have the server keep a large transaction until its commit, instead of the spool.")
    boolean noTransactionStreaming;

    @Option(
            names = "--messages",
            order = 22,
            paramLabel = "PREFIX",
            split = ",",
            description = "PostgreSQL: capture the logical messages with this prefix, which may end in *. Repeatable.")
    List<String> messages = new ArrayList<>();

    @Option(
            names = "--server-id",
            order = 23,
            paramLabel = "N",
            description = "MySQL: read the binary log under this id, and not one of the pipeline's own.")
    @Nullable
    Long serverId;

    @Option(
            names = "--accept-cascade-drift",
            order = 24,
            description = "MySQL: capture tables whose foreign keys cascade, though the log lacks those changes.")
    boolean acceptCascadeDrift;

    @Option(
            names = "--snapshot-lock",
            order = 25,
            description =
                    "MySQL, SQL Server: let a snapshot lock a busy keyless table, waiting at most 2 seconds for it.")
    boolean snapshotLock;

    @Option(
            names = "--capture-timeout",
            order = 26,
            paramLabel = "TIME",
            converter = TimeSpan.class,
            description = "SQL Server: how long the capture job may be silent before it counts as stopped. Default: 1m")
    @Nullable
    Duration captureTimeout;

    @Option(
            names = "--accept-foreign-code-pages",
            order = 26,
            description =
                    "SQL Server: capture text in a code page other than the database's, though the server may garble it.")
    boolean acceptForeignCodePages;

    @Option(
            names = "--long-transaction",
            order = 27,
            paramLabel = "TIME",
            converter = TimeSpan.class,
            description = "Oracle: raise an alert for a transaction that is open for longer. Default: 1h")
    @Nullable
    Duration longTransaction;

    @Option(
            names = "--poll-interval",
            order = 27,
            paramLabel = "TIME",
            converter = TimeSpan.class,
            description = "Oracle: the longest pause between two looks at the redo. Default: 500ms")
    @Nullable
    Duration pollInterval;

    @Option(
            names = "--server-zone",
            order = 27,
            paramLabel = "ZONE",
            description = "Oracle: the zone of the server's clock, such as Europe/Paris. Default: its present offset")
    @Nullable
    ZoneId serverZone;

    @Option(
            names = "--table-filter",
            order = 28,
            paramLabel = "FORM",
            description =
                    "Oracle: name the tables in the mining query as a list or a pattern. Default: by their number")
    OracleSource.@Nullable TableFilter tableFilter;

    @Option(
            names = "--pre-pass",
            order = 29,
            description =
                    "Oracle, experimental: first find the transactions that touch the tables. Reads the redo twice.")
    boolean prePass;

    EngineArguments arguments() {
        return new EngineArguments(
                Optional.ofNullable(slot),
                Optional.ofNullable(publication),
                noTransactionStreaming,
                messages,
                Optional.ofNullable(serverId),
                acceptCascadeDrift,
                snapshotLock,
                Optional.ofNullable(captureTimeout),
                acceptForeignCodePages,
                Optional.ofNullable(longTransaction),
                Optional.ofNullable(pollInterval),
                Optional.ofNullable(tableFilter),
                prePass,
                Optional.ofNullable(serverZone));
    }
}
