package dev.tailrace.cli.command;

import dev.tailrace.Sink;
import dev.tailrace.cli.console.Console;
import dev.tailrace.cli.json.JsonLinesSink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "stream",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Print one JSON line for each change.")
final class StreamCommand implements Callable<Integer> {
    enum Format {
        JSON
    }

    @Mixin
    final PipelineOptions options = new PipelineOptions();

    @Mixin
    final RunOptions run = new RunOptions(10_000);

    @Option(names = "--format", order = 13, paramLabel = "FORMAT", description = "The form of a line: json.")
    Format format = Format.JSON;

    private final Console console;

    StreamCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws IOException {
        Sink sink =
                switch (format) {
                    case JSON -> new JsonLinesSink(console.data(), Files.isRegularFile(Path.of("/dev/stdout")));
                };
        // Rows on the same terminal would run into a line that redraws itself.
        return run.run(options.pipeline().sink(sink), console, console.terminal() == Console.Terminal.STDERR);
    }
}
