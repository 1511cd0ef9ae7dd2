package dev.tailrace.cli;

import dev.tailrace.cli.command.CdcCommand;
import dev.tailrace.cli.console.Console;
import dev.tailrace.cli.console.Secrets;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.util.List;

/** The entry point of {@code ./cdc}. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        Console console = new Console(
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err),
                Secrets.in(List.of(args), System.getenv()),
                Console.Terminal.named(System.getProperty("cdc.terminal", "")));
        System.setOut(System.err); // a library's stray print must not pass for data
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> console.report(failure));
        System.exit(CdcCommand.execute(console, args));
    }
}
