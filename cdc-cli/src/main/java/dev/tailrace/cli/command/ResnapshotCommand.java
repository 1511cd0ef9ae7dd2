package dev.tailrace.cli.command;

import dev.tailrace.Outbox;
import dev.tailrace.PipelineAdmin;
import dev.tailrace.TableId;
import dev.tailrace.cli.console.Console;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "resnapshot",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Have the running or the next sync or stream read the given tables again.")
final class ResnapshotCommand implements Callable<Integer> {
    @Mixin
    final PipelineOptions options = new PipelineOptions();

    private final Console console;

    ResnapshotCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        PipelineAdmin admin = options.pipeline().admin();
        boolean running = admin.isRunning();
        for (TableId table : admin.resnapshot()) {
            if (table.equals(Outbox.MESSAGE_TABLE)) {
                console.print("Logical messages cannot be read again. If the log is lost, they go on after the gap.");
                continue;
            }
            console.print(
                    running
                            ? "Pipeline " + options.name + " is running, and reads " + table
                                    + " again while it streams."
                            : "The next run of pipeline " + options.name + " reads " + table + " again.");
        }
        return CdcCommand.SUCCESS;
    }
}
