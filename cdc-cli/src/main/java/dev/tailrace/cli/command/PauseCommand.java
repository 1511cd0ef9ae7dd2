package dev.tailrace.cli.command;

import dev.tailrace.PipelineAdmin;
import dev.tailrace.TailraceException;
import dev.tailrace.cli.console.Console;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Pauses a pipeline's snapshots, or lets them go on. */
abstract class PauseCommand implements Callable<Integer> {
    @Mixin
    final PipelineOptions options = new PipelineOptions();

    private final Console console;
    private final Consumer<PipelineAdmin> request;
    private final String effect;

    private PauseCommand(Console console, Consumer<PipelineAdmin> request, String effect) {
        this.console = console;
        this.request = request;
        this.effect = effect;
    }

    @Override
    public Integer call() {
        PipelineAdmin admin = options.wholePipeline().admin();
        boolean running = admin.isRunning();
        if (!running && !options.hasCheckpoint()) {
            throw new TailraceException("The state holds no pipeline " + options.name + "."
                    + "\nFix: give the --name and --state that its sync or stream has.");
        }
        request.accept(admin);
        console.print(
                running
                        ? "Pipeline " + options.name + " is running, and " + effect + "."
                        : "The next run of pipeline " + options.name + " " + effect + ".");
        return CdcCommand.SUCCESS;
    }

    @Command(
            name = "pause",
            sortOptions = false,
            abbreviateSynopsis = true,
            description = "Pause the snapshots of pipeline --name, while its log flows on. Needs no --table.")
    static final class Pause extends PauseCommand {
        Pause(Console console) {
            super(console, PipelineAdmin::pauseSnapshots, "pauses its snapshots until `cdc resume`");
        }
    }

    @Command(
            name = "resume",
            sortOptions = false,
            abbreviateSynopsis = true,
            description = "Let the paused snapshots of pipeline --name go on. Needs no --table.")
    static final class Resume extends PauseCommand {
        Resume(Console console) {
            super(console, PipelineAdmin::resumeSnapshots, "goes on with its snapshots");
        }
    }
}
