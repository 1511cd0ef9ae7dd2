package dev.tailrace.cli.completion;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A script for bash to source. Where it offers no word, bash offers files. */
public final class BashCompletion {
    private static final String SCRIPT = """
            # Completes cdc in bash. Printed by: cdc completion bash
            _cdc() {
              local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} command='' words='' i
              # Bash makes three words of --option=value.
              if [[ $word == = ]]; then word=''; elif [[ $previous == = ]]; then previous=${COMP_WORDS[COMP_CWORD - 2]}; fi
              for ((i = 1; i < COMP_CWORD; i++)); do
                case ${COMP_WORDS[i]} in %s)
                  command=${COMP_WORDS[i]}
                  break
                  ;;
                esac
              done
              case $command:$previous in
            %s  esac
              IFS=$'\\n' read -r -d '' -a COMPREPLY < <(IFS=' ' compgen -W "$words" -- "$word") || true
            }
            complete -o default -F _cdc cdc
            """;

    private BashCompletion() {}

    public static String of(CommandSpec root) {
        StringBuilder cases = new StringBuilder(cases("", root));
        Offers.commands(root).forEach(command -> cases.append(cases(command.name(), command)));
        return SCRIPT.formatted(String.join("|", root.subcommands().keySet()), cases);
    }

    private static String cases(String name, CommandSpec command) {
        StringBuilder cases = new StringBuilder();
        List<String> words = new ArrayList<>(command.subcommands().keySet());
        command.positionalParameters().forEach(parameter -> words.addAll(Offers.values(parameter)));
        for (OptionSpec option : Offers.options(command)) {
            words.add(option.longestName());
            if (Offers.takesValue(option)) {
                cases.append(line(name, option.longestName(), Offers.values(option)));
            }
        }
        return cases + line(name, "*", words);
    }

    private static String line(String command, String previous, List<String> words) {
        return "    " + command + ":" + previous + ") words='" + String.join(" ", words) + "' ;;\n";
    }
}
