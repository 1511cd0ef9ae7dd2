package dev.tailrace.cli.completion;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A script for zsh, to be sourced or put on its {@code fpath} as {@code _cdc}. */
public final class ZshCompletion {
    private static final String SCRIPT = """
            #compdef cdc
            # Completes cdc in zsh. Printed by: cdc completion zsh
            _cdc() {
              local curcontext=$curcontext context state state_descr line
              local -A opt_args
              local -a subcommands=(%s
              )
              _arguments -C%s \\
                '1:command:->command' '*::option:->option' && return
              case $state:$line[1] in
                command:*) _describe command subcommands ;;
            %s  esac
            }
            if [[ $funcstack[1] == _cdc ]]; then _cdc "$@"; else compdef _cdc cdc; fi
            """;

    private ZshCompletion() {}

    public static String of(CommandSpec root) {
        List<CommandSpec> commands = Offers.commands(root);
        return SCRIPT.formatted(
                commands.stream()
                        .map(command -> "\n    "
                                + quoted(command.name() + ":"
                                        + text(command.usageMessage().description())))
                        .collect(joining()),
                arguments(root, "    "),
                commands.stream()
                        .map(command -> "    option:" + command.name() + ") _arguments" + arguments(command, "      ")
                                + " ;;\n")
                        .collect(joining()));
    }

    private static String arguments(CommandSpec command, String indent) {
        return Stream.concat(
                        Offers.options(command).stream().map(ZshCompletion::option),
                        command.positionalParameters().stream().map(ZshCompletion::value))
                .map(argument -> " \\\n" + indent + quoted(argument))
                .collect(joining());
    }

    private static String option(OptionSpec option) {
        String name = (option.isMultiValue() ? "*" : "") + option.longestName();
        String help = "[" + text(option.description()).replaceAll("[\\[\\]\\\\]", "\\\\$0") + "]";
        return Offers.takesValue(option) ? name + "=" + help + value(option) : name + help;
    }

    private static String value(ArgSpec argument) {
        String label = argument.paramLabel();
        List<String> values = Offers.values(argument);
        String files = label.contains("FILE") || label.contains("FOLDER") ? "_files" : " ";
        return ":" + label.replace(":", "\\:") + ":"
                + (values.isEmpty() ? files : "(" + String.join(" ", values) + ")");
    }

    private static String text(String[] lines) {
        return String.join(" ", lines).replace("%n", " ").replaceAll("\\s+", " ");
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
