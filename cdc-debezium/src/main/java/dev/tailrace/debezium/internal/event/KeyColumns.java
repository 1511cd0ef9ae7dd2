package dev.tailrace.debezium.internal.event;

import dev.tailrace.Column;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Debezium's {@code message.key.columns}: for some tables, the columns that their records' keys have. */
final class KeyColumns {
    private static final Logger LOG = LoggerFactory.getLogger(KeyColumns.class);

    private record Rule(Pattern table, List<Pattern> columns) {}

    private final List<Rule> rules;

    private KeyColumns(List<Rule> rules) {
        this.rules = rules;
    }

    static KeyColumns parse(String setting) {
        List<Rule> rules = new ArrayList<>();
        for (String rule : setting.split(";", -1)) {
            int colon = rule.lastIndexOf(':');
            if (colon >= 0) {
                rules.add(new Rule(
                        pattern(rule.substring(0, colon), setting),
                        Arrays.stream(rule.substring(colon + 1).split(",", -1))
                                .map(column -> pattern(column, setting))
                                .toList()));
            } else if (!rule.isBlank()) {
                throw unreadable(setting);
            }
        }
        return new KeyColumns(rules);
    }

    private static Pattern pattern(String text, String setting) {
        if (text.isBlank()) {
            throw unreadable(setting);
        }
        try {
            return Pattern.compile(text.strip(), Pattern.CASE_INSENSITIVE);
        } catch (PatternSyntaxException e) {
            throw unreadable(setting);
        }
    }

    private static IllegalArgumentException unreadable(String setting) {
        return new IllegalArgumentException(
                "message.key.columns cannot be '" + setting + "'."
                        + "\nFix: write it as public.orders:id,region;public.notes:name, where each name is a regular expression.");
    }

    /** The table's own key in its declared order, unless a rule is for this table. */
    List<String> of(TableSchema schema, List<String> declared) {
        Set<String> key = new LinkedHashSet<>();
        for (Rule rule : rules) {
            if (rule.table()
                    .matcher(schema.table().schema() + "." + schema.table().name())
                    .matches()) {
                rule.columns().forEach(column -> key.addAll(matching(column, schema)));
            }
        }
        if (!key.isEmpty()) {
            return List.copyOf(key);
        }
        if (Set.copyOf(declared).equals(Set.copyOf(schema.key()))) {
            return declared;
        } else if (!declared.isEmpty()) {
            // Not followed unasked: the log may lack those columns, and a mask may make their values alike.
            LOG.warn(
                    "The records of {} have the key {}, where Debezium's have {}. To keep that, name its columns in"
                            + " message.key.columns.",
                    schema.table(),
                    schema.key(),
                    declared);
        }
        return schema.key();
    }

    private static List<String> matching(Pattern column, TableSchema schema) {
        List<String> names = schema.columns().stream()
                .map(Column::name)
                .filter(column.asMatchPredicate())
                .toList();
        if (names.isEmpty()) {
            throw new TailraceException("message.key.columns names " + column + ", but " + schema.table()
                    + " has no such captured column.\nFix: correct the option, or capture the column.");
        }
        return names;
    }
}
