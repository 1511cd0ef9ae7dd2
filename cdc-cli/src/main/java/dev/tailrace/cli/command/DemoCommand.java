package dev.tailrace.cli.command;

import dev.tailrace.TailraceException;
import dev.tailrace.cli.console.Console;
import dev.tailrace.cli.demo.Demo;
import dev.tailrace.cli.run.StopSignals;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(
        name = "demo",
        description = "Start a throwaway PostgreSQL, change rows, merge them into DuckDB, and show both.")
final class DemoCommand implements Callable<Integer> {
    private final Console console;

    DemoCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws IOException, SQLException {
        StopSignals.interruptThisThread();
        try {
            new Demo(console).run();
        } catch (TailraceException e) {
            throw wasInterrupted(e) ? new TailraceException("The demo was stopped.", e) : e;
        }
        return CdcCommand.SUCCESS;
    }

    private static boolean wasInterrupted(@Nullable Throwable failure) {
        return failure != null && (failure instanceof InterruptedException || wasInterrupted(failure.getCause()));
    }
}
