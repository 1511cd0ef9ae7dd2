package dev.tailrace.cli.command;

import dev.tailrace.TableId;
import dev.tailrace.cli.console.Console;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "resnapshot",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Have the next sync or stream read the given tables again. Stop the pipeline first.")
final class ResnapshotCommand implements Callable<Integer> {
    @Mixin
    final PipelineOptions options = new PipelineOptions();

    private final Console console;

    ResnapshotCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        for (TableId table : options.pipeline().admin().resnapshot()) {
            console.print("The next run of pipeline " + options.name + " reads " + table + " again.");
        }
        return CdcCommand.SUCCESS;
    }
}
