package dev.tailrace.cli.command;

import dev.tailrace.merge.MergeSink;
import dev.tailrace.merge.TableMode;
import dev.tailrace.merge.TruncatePolicy;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that say how a target keeps its tables. */
final class TableOptions {
    /** Splits at the first separator outside quotes. */
    private static final String OUTSIDE_QUOTES = "((?:\"[^\"]*+\"|`[^`]*+`|\\[(?:[^\\]]|]])*+]|[^\"`%1$s])*+)%1$s(.*)";

    private static final Pattern PAIR = Pattern.compile(OUTSIDE_QUOTES.formatted("="), Pattern.DOTALL);
    private static final Pattern LIST = Pattern.compile(OUTSIDE_QUOTES.formatted(","), Pattern.DOTALL);

    @Spec(Spec.Target.MIXEE)
    @SuppressWarnings("NullAway.Init") // picocli sets it
    CommandSpec command;

    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it
    CommandSpec own;

    @Option(
            names = "--deletes",
            order = 13,
            paramLabel = "soft|hard",
            description = "soft (default) keeps a deleted row with _cdc_deleted true; hard removes it.")
    @Nullable
    String deletes;

    @Option(names = "--history", order = 13, description = "Keep every version of each row, with when it was valid.")
    boolean history;

    @Option(names = "--append", order = 13, description = "Keep every change as a row.")
    boolean append;

    @Option(
            names = "--mode",
            order = 13,
            paramLabel = "TABLE=MODE",
            description = "soft, hard, history or append, for one table. Repeatable.")
    List<String> modes = new ArrayList<>();

    @Option(
            names = "--purge-after",
            order = 14,
            paramLabel = "AGE",
            description = "Remove tombstones this old, such as 7d, 12h or 0s: on starting, on catching up, and hourly.")
    @Nullable
    String purgeAfter;

    @Option(
            names = "--key",
            order = 14,
            paramLabel = "TABLE=COLUMN,...",
            description = "Keep a table that has no key by these columns. Repeatable.")
    List<String> keys = new ArrayList<>();

    @Option(
            names = "--truncates",
            order = 14,
            paramLabel = "[TABLE=]POLICY",
            description = "follow (default), ignore or fail. Repeatable.")
    List<String> truncates = new ArrayList<>();

    @Option(names = "--target-schema", order = 15, paramLabel = "NAME", description = "Put all tables in this schema.")
    @Nullable
    String targetSchema;

    @Option(
            names = "--map-schema",
            order = 15,
            paramLabel = "SCHEMA=NAME",
            description = "Give a schema another name on the target. Repeatable.")
    List<String> schemaNames = new ArrayList<>();

    @Option(
            names = "--map-table",
            order = 15,
            paramLabel = "TABLE=NAME",
            description = "Give a table another name on the target. Repeatable.")
    List<String> tableNames = new ArrayList<>();

    @Option(
            names = "--bookkeeping",
            order = 15,
            paramLabel = "NAME",
            description = "The schema of Tailrace's own tables on the target. Default: _cdc_tailrace")
    @Nullable
    String bookkeeping;

    @Option(
            names = "--adopt",
            order = 16,
            paramLabel = "TABLE",
            description = "Take over the table that the target already has for this one. Repeatable.")
    List<String> adopted = new ArrayList<>();

    @Option(
            names = "--as-text",
            order = 16,
            paramLabel = "TABLE.COLUMN",
            description = "Store a column as text, for values that the target's own type cannot hold. Repeatable.")
    List<String> asText = new ArrayList<>();

    @Option(
            names = "--transaction-changes",
            order = 17,
            paramLabel = "N",
            description = "Apply a source transaction of more changes in pieces. Default: ${DEFAULT-VALUE}")
    long transactionChanges = 1_000_000;

    @Option(
            names = "--transaction-mib",
            order = 17,
            paramLabel = "N",
            description = "The same for more MiB of values. Default: ${DEFAULT-VALUE}")
    int transactionMib = 512;

    /** The name of one of these options that is on the command line. */
    Optional<String> firstGiven() {
        return own.options().stream()
                .map(OptionSpec::longestName)
                .filter(command.commandLine().getParseResult()::hasMatchedOption)
                .findFirst();
    }

    void applyTo(MergeSink.Builder sink) {
        if ((deletes != null ? 1 : 0) + (history ? 1 : 0) + (append ? 1 : 0) > 1) {
            throw new ParameterException(
                    command.commandLine(),
                    "Give only one of --deletes, --history and --append. Use --mode TABLE=MODE for single tables.");
        }
        sink.mode(history ? TableMode.HISTORY : append ? TableMode.APPEND : TableMode.SOFT_DELETE);
        one("--deletes", deletes, value -> sink.mode(mode(oneOf(value, "soft", "hard"))));
        pairs(
                "--mode",
                modes,
                (table, value) -> sink.mode(table, mode(oneOf(value, "soft", "hard", "history", "append"))));
        one("--purge-after", purgeAfter, value -> sink.purgeTombstonesAfter(age(value)));
        pairs("--key", keys, (table, columns) -> sink.key(table, list(columns)));
        for (String value : truncates) {
            if (PAIR.matcher(value).matches()) {
                pairs("--truncates", List.of(value), (table, word) -> sink.onTruncate(table, policy(word)));
            } else {
                one("--truncates", value, word -> sink.onTruncate(policy(word)));
            }
        }
        one("--target-schema", targetSchema, sink::targetSchema);
        pairs("--map-schema", schemaNames, sink::mapSchema);
        pairs("--map-table", tableNames, sink::mapTable);
        one("--bookkeeping", bookkeeping, sink::bookkeeping);
        adopted.forEach(table -> one("--adopt", table, sink::adopt));
        asText.forEach(column -> one("--as-text", column, sink::storeAsText));
        one(
                transactionChanges < 1 ? "--transaction-changes" : "--transaction-mib",
                "",
                unused -> sink.transactionLimit(transactionChanges, (long) transactionMib << 20));
    }

    private void one(String option, @Nullable String value, Consumer<String> use) {
        try {
            if (value != null) {
                use.accept(value);
            }
        } catch (IllegalArgumentException e) {
            throw new ParameterException(
                    command.commandLine(), "Invalid value for option '" + option + "': " + e.getMessage());
        }
    }

    private void pairs(String option, List<String> values, BiConsumer<String, String> use) {
        for (String value : values) {
            one(option, value, text -> {
                Matcher pair = PAIR.matcher(text);
                if (!pair.matches()) {
                    throw new IllegalArgumentException("'" + text + "' is not of the form "
                            + command.findOption(option).paramLabel() + ".");
                }
                use.accept(pair.group(1), pair.group(2));
            });
        }
    }

    private static String[] list(String text) {
        List<String> items = new ArrayList<>();
        String rest = text;
        for (Matcher next = LIST.matcher(rest); next.matches(); next = LIST.matcher(rest)) {
            items.add(next.group(1));
            rest = next.group(2);
        }
        items.add(rest);
        return items.toArray(String[]::new);
    }

    /** Gives the word in upper case. */
    private static String oneOf(String word, String... choices) {
        if (Stream.of(choices).noneMatch(word.strip()::equalsIgnoreCase)) {
            throw new IllegalArgumentException("'" + word + "' is not one of " + String.join(", ", choices) + ".");
        }
        return word.strip().toUpperCase(Locale.ROOT);
    }

    private static TableMode mode(String word) {
        return TableMode.valueOf(word.equals("SOFT") || word.equals("HARD") ? word + "_DELETE" : word);
    }

    private static TruncatePolicy policy(String word) {
        return TruncatePolicy.valueOf(oneOf(word, "follow", "ignore", "fail"));
    }

    private static Duration age(String text) {
        return TimeSpan.parse(text)
                .orElseThrow(() -> new IllegalArgumentException(
                        "'" + text + "' is not an age. One reads like 7d, 12h, 30m or 0s."));
    }
}
