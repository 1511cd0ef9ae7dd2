package dev.tailrace.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.cli.console.Console;
import dev.tailrace.cli.console.LogLines;
import dev.tailrace.cli.console.Secrets;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.RunLast;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses the arguments, runs one command, and turns its end into an exit code. */
@Command(
        name = "cdc",
        description = "Tailrace: change data capture from a database's log.",
        synopsisSubcommandLabel = "COMMAND",
        versionProvider = CdcCommand.Version.class,
        footer = "%nExit codes: 0 success, 1 a failure or finding, 2 bad usage.")
public final class CdcCommand {
    static final int SUCCESS = 0;
    static final int FAILURE = 1;
    static final int BAD_USAGE = 2;

    @Option(
            names = "--config",
            scope = ScopeType.INHERIT,
            order = 97,
            paramLabel = "FILE",
            description = "A YAML file of options, as key: value. The command line wins.")
    @Nullable
    String config;

    @Option(names = "--verbose", scope = ScopeType.INHERIT, order = 98, description = "Print logs and stack traces.")
    boolean verbose;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            order = 99,
            description = "Print this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Print the version.")
    boolean version;

    private final Console console;

    private CdcCommand(Console console) {
        this.console = console;
    }

    public static int execute(Console console, String... arguments) {
        return execute(console, System.getenv(), arguments);
    }

    public static int execute(Console console, Map<String, String> environment, String... arguments) {
        CommandLine line = lineFor(console, arguments);
        CdcCommand root = line.getCommand();
        line.setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setUsageHelpLongOptionsMaxWidth(26)
                .setOut(new PrintWriter(console.data(), true, UTF_8));
        try {
            return root.run(line, line.parseArgs(withConfig(line, console, environment, List.of(arguments))));
        } catch (ParameterException e) {
            console.say(usageError(e));
            return BAD_USAGE;
        } catch (CommandLine.ExecutionException e) {
            console.report(Objects.requireNonNullElse(e.getCause(), e));
            return FAILURE;
        } catch (RuntimeException | Error e) {
            console.report(e);
            return FAILURE;
        }
    }

    private static CommandLine lineFor(Console console, String... arguments) {
        CommandLine line = new CommandLine(new CdcCommand(console));
        commandsFor(console, arguments).forEach(line::addSubcommand);
        return line;
    }

    /** The file is read before the arguments are parsed, since it may hold options that are required. */
    private static String[] withConfig(
            CommandLine line, Console console, Map<String, String> environment, List<String> typed) {
        List<String> all = new ArrayList<>(typed);
        String file = null;
        CommandLine command = null;
        for (int i = 0; i < typed.size(); i++) {
            String argument = typed.get(i);
            if (argument.startsWith("--config=")) {
                file = argument.substring("--config=".length());
            } else if (i > 0 && typed.get(i - 1).equals("--config")) {
                file = argument;
            } else if (command == null) {
                command = line.getSubcommands().get(argument);
            }
        }
        if (file != null && command != null) {
            List<CommandSpec> others = commandsFor(console).stream()
                    .map(CommandSpec::forAnnotatedObject)
                    .collect(Collectors.toCollection(ArrayList::new));
            others.add(command.getCommandSpec());
            all.addAll(new ConfigFile(file, command, others, environment).arguments(typed));
            console.hide(Secrets.in(all, environment));
        }
        return all.toArray(String[]::new);
    }

    /** Reading a command's options takes time, so the others are left out when the first argument names one. */
    private static List<Object> commandsFor(Console console, String... arguments) {
        List<Object> all = List.of(
                new DemoCommand(console),
                new CheckCommand(console),
                new StreamCommand(console),
                new SyncCommand(console),
                new StatusCommand(console),
                new VerifyCommand(console),
                new ResnapshotCommand(console),
                new PauseCommand.Pause(console),
                new PauseCommand.Resume(console),
                new ReplayCommand(console),
                new CompactCommand(console),
                new SqlCommand(console),
                new PlanCommand(console),
                new DropCommand(console),
                new CompletionCommand(() -> lineFor(console)));
        for (Object command : all) {
            if (arguments.length > 0
                    && command.getClass().getAnnotation(Command.class).name().equals(arguments[0])) {
                return List.of(command);
            }
        }
        return all;
    }

    private int run(CommandLine line, ParseResult parsed) {
        if (!parsed.hasSubcommand() && !help && !version) {
            console.say(line.getUsageMessage(Ansi.OFF).stripTrailing());
            return BAD_USAGE;
        } else if (verbose) {
            console.beVerbose();
        }
        LogLines.install(console);
        return new RunLast().execute(parsed);
    }

    private static String usageError(ParameterException error) {
        String problem = error.getMessage();
        if (error instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            // Only the first is named: what follows an unknown option may be a password.
            String first = unmatched.getUnmatched().get(0).split("=", 2)[0];
            String name = first.matches("-[^-].+") ? first.substring(0, 2) : first;
            problem = (unmatched.isUnknownOption() ? "Unknown option '" : "Unexpected argument '") + name + "'.";
            List<String> close = unmatched.getSuggestions();
            problem += close.isEmpty() ? "" : " Did you mean " + String.join(" or ", close) + "?";
        }
        return problem + "\nSee: " + error.getCommandLine().getCommandSpec().qualifiedName() + " --help";
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = CdcCommand.class.getPackage().getImplementationVersion();
            return new String[] {"Tailrace " + Objects.requireNonNullElse(version, "(not packaged)")};
        }
    }
}
