package dev.tailrace.cli.command;

import dev.tailrace.Checkpoint;
import dev.tailrace.CheckpointStore;
import dev.tailrace.Pipeline;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.Source;
import dev.tailrace.SourceBuilder;
import dev.tailrace.TailraceException;
import dev.tailrace.cli.database.FilterArguments;
import dev.tailrace.cli.database.SourceArguments;
import dev.tailrace.cli.database.Sources;
import dev.tailrace.cli.database.Targets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that name a pipeline and its source. */
final class PipelineOptions {
    private static final Pattern URL = Pattern.compile("(?i)\\s*(jdbc:|[a-z]+://)");

    @Spec(Spec.Target.MIXEE)
    @SuppressWarnings("NullAway.Init") // picocli sets it
    CommandSpec command;

    @Option(
            names = "--source",
            required = true,
            order = 1,
            paramLabel = "URL",
            description = "The database to read, as a JDBC URL. Its password may be in CDC_SOURCE_PASSWORD.")
    @SuppressWarnings("NullAway.Init") // picocli sets it
    String source;

    @Option(
            names = "--table",
            order = 3,
            paramLabel = "TABLE",
            description = "A table as in SQL, such as orders or sales.orders; * matches any characters. Repeatable.")
    List<String> tables = new ArrayList<>();

    @Option(
            names = "--exclude-table",
            order = 4,
            paramLabel = "TABLE",
            description = "Leave out a table that --table matches. Repeatable.")
    List<String> excludedTables = new ArrayList<>();

    @Option(
            names = "--exclude-column",
            order = 5,
            paramLabel = "TABLE.COLUMN",
            description = "Leave out a column. Repeatable.")
    List<String> excludedColumns = new ArrayList<>();

    @Mixin
    FilterOptions filters = new FilterOptions();

    @Option(
            names = "--name",
            order = 6,
            paramLabel = "NAME",
            description = "The pipeline's name. Default: ${DEFAULT-VALUE}")
    String name = "tailrace";

    @Option(
            names = "--state",
            order = 7,
            paramLabel = "FOLDER|URL",
            description = "Where checkpoints are kept. With a JDBC URL, one of several instances runs and the others"
                    + " stand by; its password may be in CDC_STATE_PASSWORD. Default: ${DEFAULT-VALUE}")
    String state = ".tailrace";

    @Mixin
    EngineOptions engine = new EngineOptions();

    @Mixin
    CaptureOptions capture = new CaptureOptions();

    PipelineBuilder pipeline() {
        return pipeline(builder -> {});
    }

    PipelineBuilder pipeline(Consumer<SourceBuilder<?>> tuning) {
        if (tables.isEmpty() && engine.messages.isEmpty()) {
            throw badUsage("Missing required option: '--table=TABLE'");
        }
        return wholePipeline(filters.arguments(), tuning);
    }

    /** For a command that acts on the whole pipeline, whatever its tables. */
    PipelineBuilder wholePipeline() {
        return wholePipeline(filters.withoutSecret(), builder -> {});
    }

    boolean hasCheckpoint() {
        return checkpoints().read(name).isPresent();
    }

    private PipelineBuilder wholePipeline(FilterArguments rules, Consumer<SourceBuilder<?>> tuning) {
        return named().checkpoints(checkpoints()).source(source(rules, tuning));
    }

    /** For look-ups beside the pipeline's own sessions. */
    Source source() {
        return source(filters.withoutSecret(), builder -> {});
    }

    private Source source(FilterArguments rules, Consumer<SourceBuilder<?>> tuning) {
        return Sources.of(
                new SourceArguments(
                        source,
                        tables,
                        excludedTables,
                        excludedColumns,
                        rules,
                        engine.arguments(),
                        capture.arguments(this)),
                tuning);
    }

    /** Empty if it followed the log, or if only a server could tell, which may be down. */
    Optional<String> lastCapture() {
        try {
            return hasSharedState()
                    ? Optional.empty()
                    : checkpoints()
                            .read(name)
                            .flatMap(Checkpoint::resumePoint)
                            .map(point -> point.data().get("capture"));
        } catch (TailraceException unreadable) {
            return Optional.empty(); // the command itself says so
        }
    }

    boolean hasSharedState() {
        return URL.matcher(state).lookingAt();
    }

    ParameterException badUsage(String problem) {
        return new ParameterException(command.commandLine(), problem);
    }

    private PipelineBuilder named() {
        try {
            return Pipeline.builder(name);
        } catch (IllegalArgumentException e) {
            throw badUsage("Invalid value for option '--name': " + e.getMessage());
        }
    }

    private CheckpointStore checkpoints() {
        if (hasSharedState()) {
            return CheckpointStore.jdbc(Targets.forState(state));
        } else if (state.isBlank()) {
            throw badUsage("Invalid value for option '--state': it is empty.");
        }
        try {
            return CheckpointStore.file(Path.of(state));
        } catch (InvalidPathException e) {
            throw badUsage("Invalid value for option '--state': " + e.getMessage());
        }
    }
}
