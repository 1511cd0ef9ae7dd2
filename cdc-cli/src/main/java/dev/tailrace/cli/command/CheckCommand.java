package dev.tailrace.cli.command;

import static java.util.stream.Collectors.joining;

import dev.tailrace.Finding;
import dev.tailrace.cli.console.Console;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "check",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "List every unmet prerequisite of the source, with its fix. Changes nothing.")
final class CheckCommand implements Callable<Integer> {
    @Mixin
    final PipelineOptions options = new PipelineOptions();

    private final Console console;

    CheckCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        List<Finding> findings = options.pipeline().admin().check();
        if (findings.isEmpty()) {
            console.print("The source is ready.");
            return CdcCommand.SUCCESS;
        }
        console.print(findings.stream().map(Finding::toString).collect(joining("\n\n")));
        return CdcCommand.FAILURE;
    }
}
