package dev.tailrace.cli.command;

import dev.tailrace.PipelineBuilder;
import dev.tailrace.Sink;
import dev.tailrace.cli.console.Console;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "stream",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Print one JSON line for each change.")
final class StreamCommand implements Callable<Integer> {
    private static final Path STDOUT = Path.of("/dev/stdout");

    @Mixin
    final PipelineOptions options = new PipelineOptions();

    @Mixin
    final RunOptions run = new RunOptions(2_000);

    @Mixin
    final LineFormatOptions lines = new LineFormatOptions();

    private final Console console;

    StreamCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws IOException {
        boolean toFile = Files.isRegularFile(STDOUT);
        if (toFile && endsInsideALine()) {
            console.data().write('\n');
        }
        PipelineBuilder pipeline = run.pipeline(options);
        Sink sink = lines.sink(options, console.data(), toFile);
        // Rows on the same terminal would run into a line that redraws itself.
        return run.run(pipeline.sink(sink), console, console.terminal() == Console.Terminal.STDERR);
    }

    /** A run that was killed may have cut its last line, and the first change appended to that would be unreadable. */
    private static boolean endsInsideALine() {
        try (RandomAccessFile file = new RandomAccessFile(STDOUT.toFile(), "r")) {
            file.seek(Math.max(0, file.length() - 1));
            int last = file.read();
            return last >= 0 && last != '\n';
        } catch (IOException writeOnly) {
            return false;
        }
    }
}
