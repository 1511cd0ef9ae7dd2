package dev.tailrace.internal.selection;

import dev.tailrace.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A table or column name as a user typed it: dotted, perhaps quoted, perhaps with {@code *} outside quotes. */
public final class NamePattern {
    private final String typed;
    private final NameRules rules;
    /** For each dotted part, the literal pieces around its stars. */
    private final List<List<String>> parts;

    private NamePattern(String typed, NameRules rules, List<List<String>> parts) {
        this.rules = rules;
        this.typed = typed;
        this.parts = parts;
    }

    public static NamePattern table(String text, NameRules rules) {
        return parse(text, rules, 1, "table or schema.table");
    }

    public static NamePattern column(String text, NameRules rules) {
        return parse(text, rules, 2, "table.column or schema.table.column");
    }

    private static NamePattern parse(String text, NameRules rules, int fewestParts, String form) {
        String typed = text.replace("\uFEFF", "").strip();
        List<List<String>> parts = new ArrayList<>();
        int start = 0;
        char quote = 0;
        for (int i = 0; i < typed.length(); i++) {
            char c = typed.charAt(i);
            if (c == quote && i + 1 < typed.length() && typed.charAt(i + 1) == quote) {
                i++;
            } else if (c == quote) {
                quote = 0;
            } else if (quote == 0 && rules.opens(c)) {
                quote = NameRules.closing(c);
            } else if (quote == 0 && c == '.') {
                parts.add(pieces(typed.substring(start, i).strip(), rules));
                start = i + 1;
            }
        }
        parts.add(pieces(typed.substring(start).strip(), rules));
        if (quote != 0 || parts.contains(List.of("")) || parts.size() < fewestParts || parts.size() > fewestParts + 1) {
            throw new IllegalArgumentException("Cannot read the name '" + typed + "'. Write " + form + ", with "
                    + rules.quotes().charAt(0) + " around a part that holds a dot or a quote.");
        }
        return new NamePattern(typed, rules, parts);
    }

    private static List<String> pieces(String part, NameRules rules) {
        List<String> pieces = new ArrayList<>();
        StringBuilder piece = new StringBuilder();
        char quote = 0;
        for (int i = 0; i < part.length(); i++) {
            char c = part.charAt(i);
            if (c == quote && i + 1 < part.length() && part.charAt(i + 1) == quote) {
                piece.append(c);
                i++;
            } else if (c == quote) {
                quote = 0;
            } else if (quote != 0) {
                piece.append(c);
            } else if (rules.opens(c)) {
                quote = NameRules.closing(c);
            } else if (c == '*') {
                pieces.add(piece.toString());
                piece.setLength(0);
            } else {
                piece.append(rules.fold(c));
            }
        }
        pieces.add(piece.toString());
        return pieces;
    }

    /** The one table that this names, unless it is a pattern. */
    Optional<TableId> exactTable(String defaultSchema) {
        if (parts.stream().anyMatch(part -> part.size() > 1)) {
            return Optional.empty();
        }
        String name = parts.get(parts.size() - 1).get(0);
        return Optional.of(
                new TableId(parts.size() == 1 ? defaultSchema : parts.get(0).get(0), name));
    }

    /** As the writer of this name would have to type it. */
    String spell(TableId table) {
        return rules.spell(table);
    }

    /** Whether the table's name, typed without quotes, would mean another. */
    boolean needsQuotes(TableId table) {
        return (table.schema() + table.name()).chars().anyMatch(c -> c == '.' || rules.fold((char) c) != c);
    }

    /** For a table's name: its schema, if it has one that is no pattern. */
    Optional<String> exactSchema() {
        return parts.size() == 2 && parts.get(0).size() == 1
                ? Optional.of(parts.get(0).get(0))
                : Optional.empty();
    }

    /** For a table's name whose schema is no pattern: whether it matches but for the schema and letter case. */
    boolean matchesNameInAnyCase(TableId table) {
        return (parts.size() == 1 || exactSchema().isPresent())
                && matches(parts.get(parts.size() - 1), table.name(), true);
    }

    boolean endsInPattern() {
        return parts.get(parts.size() - 1).size() > 1;
    }

    public boolean matchesTable(String defaultSchema, TableId table) {
        return matches(defaultSchema, false, table.schema(), table.name());
    }

    public boolean matchesColumn(String defaultSchema, TableId table, String column) {
        return matches(defaultSchema, false, table.schema(), table.name(), column);
    }

    /** Whether this would name the column if letter case did not count and no schema meant any. A full name means itself. */
    public boolean mayMeanColumn(TableId table, String column) {
        boolean full = parts.size() == 3 && parts.stream().allMatch(part -> part.size() == 1);
        return matches(table.schema(), !full, table.schema(), table.name(), column);
    }

    /** Whether this names the table, where a name with no schema means any. */
    public boolean matchesInAnySchema(TableId table) {
        return matches(table.schema(), false, table.schema(), table.name());
    }

    /** For a column's name, whether it names a column of this table. */
    public boolean matchesTableOfColumn(String defaultSchema, TableId table) {
        return new NamePattern(typed, rules, parts.subList(0, parts.size() - 1))
                .matches(defaultSchema, false, table.schema(), table.name());
    }

    /** Matches a schema and table, or a schema, table and column. */
    boolean matches(String defaultSchema, boolean ignoreCase, String... names) {
        int missing = names.length - parts.size();
        for (int i = 0; i < names.length; i++) {
            if (!matches(i < missing ? List.of(defaultSchema) : parts.get(i - missing), names[i], ignoreCase)) {
                return false;
            }
        }
        return true;
    }

    private static boolean matches(List<String> pieces, String name, boolean ignoreCase) {
        String first = pieces.get(0);
        if (!name.regionMatches(ignoreCase, 0, first, 0, first.length())) {
            return false;
        } else if (pieces.size() == 1) {
            return name.length() == first.length();
        }
        int at = first.length();
        for (String piece : pieces.subList(1, pieces.size() - 1)) {
            while (at <= name.length() && !name.regionMatches(ignoreCase, at, piece, 0, piece.length())) {
                at++;
            }
            at += piece.length();
        }
        String last = pieces.get(pieces.size() - 1);
        int lastAt = name.length() - last.length();
        return lastAt >= at && name.regionMatches(ignoreCase, lastAt, last, 0, last.length());
    }

    @Override
    public String toString() {
        return typed;
    }
}
