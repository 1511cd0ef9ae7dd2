package dev.tailrace.cli.command;

import dev.tailrace.Sink;
import dev.tailrace.cli.console.Console;
import dev.tailrace.cli.database.Targets;
import dev.tailrace.merge.MergeSink;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "sync",
        sortOptions = false,
        abbreviateSynopsis = true,
        description = "Keep tables in --target equal to the source's.")
final class SyncCommand implements Callable<Integer> {
    @Mixin
    final PipelineOptions options = new PipelineOptions();

    @Mixin
    final RunOptions run = new RunOptions(50_000);

    @Option(
            names = "--target",
            required = true,
            order = 2,
            paramLabel = "URL",
            description = "A DuckDB, PostgreSQL, MySQL or MariaDB database, as a JDBC URL."
                    + " Its password may be in CDC_TARGET_PASSWORD.")
    @SuppressWarnings("NullAway.Init") // picocli sets it
    String target;

    @Option(
            names = "--as-text",
            order = 13,
            paramLabel = "TABLE.COLUMN",
            description = "Store a column as text, for values that the target's own type cannot hold. Repeatable.")
    List<String> asText = new ArrayList<>();

    private final Console console;

    SyncCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        return run.run(options.pipeline().sink(sink()), console, console.terminal() != Console.Terminal.NONE);
    }

    private Sink sink() {
        var sink = MergeSink.builder(Targets.forWriting(target));
        try {
            asText.forEach(sink::storeAsText);
        } catch (IllegalArgumentException e) {
            throw options.badUsage("Invalid value for option '--as-text': " + e.getMessage());
        }
        return sink.build();
    }
}
