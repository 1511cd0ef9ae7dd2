package dev.tailrace.cli.command;

import dev.tailrace.Sink;
import dev.tailrace.cli.console.Console;
import dev.tailrace.cli.database.Targets;
import dev.tailrace.merge.MergeSink;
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
            description = "A DuckDB, PostgreSQL, MySQL, MariaDB, SQLite or H2 database, as a JDBC URL."
                    + " Its password may be in CDC_TARGET_PASSWORD.")
    @SuppressWarnings("NullAway.Init") // picocli sets it
    String target;

    @Mixin
    final TableOptions tables = new TableOptions();

    private final Console console;

    SyncCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        return run.run(run.pipeline(options).sink(sink()), console, console.terminal() != Console.Terminal.NONE);
    }

    private Sink sink() {
        var sink = MergeSink.builder(Targets.forWriting(target));
        tables.applyTo(sink);
        return sink.build();
    }
}
