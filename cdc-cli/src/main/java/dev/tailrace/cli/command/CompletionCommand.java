package dev.tailrace.cli.command;

import dev.tailrace.cli.completion.BashCompletion;
import dev.tailrace.cli.completion.ZshCompletion;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "completion", description = "Print the script with which a shell completes commands and options.")
final class CompletionCommand implements Callable<Integer> {
    enum Shell {
        BASH,
        ZSH
    }

    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it
    CommandSpec command;

    @Parameters(paramLabel = "SHELL", description = "bash or zsh.")
    @SuppressWarnings("NullAway.Init") // picocli sets it
    Shell shell;

    private final Supplier<CommandLine> allCommands;

    CompletionCommand(Supplier<CommandLine> allCommands) {
        this.allCommands = allCommands;
    }

    @Override
    public Integer call() {
        CommandSpec root = allCommands.get().getCommandSpec();
        // The console would mask a word that happens to be a password in the environment.
        command.commandLine()
                .getOut()
                .append(shell == Shell.BASH ? BashCompletion.of(root) : ZshCompletion.of(root))
                .flush();
        return CdcCommand.SUCCESS;
    }
}
