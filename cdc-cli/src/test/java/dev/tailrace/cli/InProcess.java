package dev.tailrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.cli.command.CdcCommand;
import dev.tailrace.cli.console.Console;
import dev.tailrace.cli.console.Secrets;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Map;

/** Runs a command in this JVM, for those that end by themselves and whose logs do not matter. */
final class InProcess {
    private InProcess() {}

    static Cdc.Result run(String... arguments) {
        return run(Map.of(), arguments);
    }

    static Cdc.Result run(Map<String, String> environment, String... arguments) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Console console = new Console(out, err, Secrets.in(List.of(arguments), environment), Console.Terminal.NONE);
        int exit = CdcCommand.execute(console, environment, arguments);
        return new Cdc.Result(exit, out.toString(UTF_8), err.toString(UTF_8));
    }
}
