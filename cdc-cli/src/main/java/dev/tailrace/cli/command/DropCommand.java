package dev.tailrace.cli.command;

import dev.tailrace.cli.console.Console;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "drop",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Remove what pipeline --name made on the source, and its state. Needs no --table.")
final class DropCommand implements Callable<Integer> {
    @Mixin
    final PipelineOptions options = new PipelineOptions();

    @Mixin
    final StateOptions state = new StateOptions();

    private final Console console;

    DropCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        List<String> removed = state.wholePipeline(options).admin().drop();
        removed.forEach(thing -> console.print("Removed " + thing + "."));
        if (removed.isEmpty()) {
            console.say("Pipeline " + options.name + " has nothing to remove. If you meant another, give the"
                    + " --name and the --state or --target that it ran with.");
        }
        return CdcCommand.SUCCESS;
    }
}
