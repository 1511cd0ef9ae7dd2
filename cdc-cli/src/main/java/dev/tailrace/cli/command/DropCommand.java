package dev.tailrace.cli.command;

import dev.tailrace.PipelineBuilder;
import dev.tailrace.cli.console.Console;
import dev.tailrace.cli.database.Targets;
import dev.tailrace.merge.MergeSink;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "drop",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Remove what pipeline --name made on the source, and its state. Needs no --table.")
final class DropCommand implements Callable<Integer> {
    @Mixin
    final PipelineOptions options = new PipelineOptions();

    @Option(
            names = "--target",
            order = 2,
            paramLabel = "URL",
            description = "The pipeline's target, to identify it when its state is lost. It is only read.")
    @Nullable
    String target;

    @Option(names = "--bookkeeping", order = 2, paramLabel = "NAME", description = "As it was given to sync.")
    @Nullable
    String bookkeeping;

    @Option(
            names = "--spool-dir",
            order = 40,
            paramLabel = "FOLDER",
            description = "As it was given to sync or stream.")
    @Nullable
    Path spoolFolder;

    private final Console console;

    DropCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        PipelineBuilder pipeline = options.wholePipeline();
        Optional.ofNullable(spoolFolder).ifPresent(pipeline::spoolFolder);
        if (target != null) {
            MergeSink.Builder sink = MergeSink.builder(Targets.forReading(target));
            try {
                pipeline.sink((bookkeeping == null ? sink : sink.bookkeeping(bookkeeping)).build());
            } catch (IllegalArgumentException e) {
                throw options.badUsage("Invalid value for option '--bookkeeping': " + e.getMessage());
            }
        }
        List<String> removed = pipeline.admin().drop();
        removed.forEach(thing -> console.print("Removed " + thing + "."));
        if (removed.isEmpty()) {
            console.say("Pipeline " + options.name + " has nothing to remove.");
        }
        return CdcCommand.SUCCESS;
    }
}
