package dev.tailrace.internal.selection;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.tailrace.TableId;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** Finds the tables that a name which matches none was likely meant for. */
public final class NearNames {
    private static final int MOST_SUGGESTED = 3;
    /** Further names are only looked up, so that thousands of them are not each compared with thousands of tables. */
    private static final int MOST_SEARCHES = 20;

    private static final int MOST_EDITS = 2;
    private static final int FAR = MOST_EDITS + 1;
    private static final Pattern QUOTES = Pattern.compile("[\"'`\\[\\]\u2018\u2019\u201C\u201D]");

    private record Candidate(TableId table, String schema, String name) {}

    private final List<Candidate> all;
    private final Map<String, List<Candidate>> byName;
    private final String defaultSchema;
    private int searches;

    /** {@code defaultSchema} is empty if a name with no schema means any. */
    public NearNames(Collection<TableId> tables, String defaultSchema) {
        this.all = tables.stream()
                .map(table -> new Candidate(table, plain(table.schema()), plain(table.name())))
                .toList();
        this.byName = all.stream().collect(groupingBy(Candidate::name));
        this.defaultSchema = defaultSchema;
    }

    /** A fix that names the nearest tables, as they would have to be typed. Empty if none is near. */
    public Optional<String> suggest(NamePattern pattern) {
        TreeMap<Integer, Set<TableId>> byDistance = new TreeMap<>();
        Optional<TableId> exact = pattern.exactTable(defaultSchema);
        boolean maySearch = searches++ < MOST_SEARCHES;
        if (exact.isPresent()) {
            rank(exact.get(), maySearch, byDistance);
        } else if (maySearch) {
            rank(pattern, byDistance);
        }
        return Optional.ofNullable(byDistance.firstEntry()).map(nearest -> question(pattern, nearest.getValue()));
    }

    /** A nearer name counts for more than a nearer schema. */
    private void rank(TableId wanted, boolean maySearch, Map<Integer, Set<TableId>> byDistance) {
        String schema = plain(wanted.schema());
        String name = plain(wanted.name());
        String dotted = schema + "." + name;
        for (Candidate each : maySearch ? all : byName.getOrDefault(name, List.of())) {
            // Quotes around both parts make them one, and a table's own dot needs quotes.
            boolean misquoted = each.name().equals(dotted)
                    || (name.indexOf('.') >= 0 && name.equals(each.schema() + "." + each.name()));
            int inName = misquoted ? 0 : edits(name, each.name());
            if (inName < FAR) {
                int inSchema = misquoted || schema.isEmpty() ? 0 : edits(schema, each.schema());
                byDistance
                        .computeIfAbsent(inName * (FAR + 1) + inSchema, distance -> new TreeSet<>())
                        .add(each.table());
            }
        }
    }

    private void rank(NamePattern pattern, Map<Integer, Set<TableId>> byDistance) {
        Optional<String> schema = pattern.exactSchema().map(NearNames::plain);
        for (Candidate each : all) {
            TableId table = each.table();
            int distance;
            if (pattern.matches(defaultSchema, true, table.schema(), table.name())) {
                distance = 0;
            } else if (!pattern.matchesNameInAnyCase(table)) {
                continue;
            } else {
                distance = schema.map(typed -> edits(typed, each.schema())).orElse(1);
            }
            if (distance < FAR) {
                byDistance.computeIfAbsent(distance, key -> new TreeSet<>()).add(table);
            }
        }
    }

    private static String question(NamePattern pattern, Collection<TableId> tables) {
        List<TableId> shown = tables.stream().limit(MOST_SUGGESTED).toList();
        String question = "did you mean " + shown.stream().map(pattern::spell).collect(joining(" or ")) + "?";
        // The user may have typed these very quotes, and a shell taken them off.
        boolean lostQuotes =
                pattern.toString().indexOf('"') < 0 && shown.stream().anyMatch(pattern::needsQuotes);
        return lostQuotes ? question + " In a shell, put single quotes around a name with double ones." : question;
    }

    private static String plain(String name) {
        return QUOTES.matcher(name).replaceAll("").strip().toLowerCase(Locale.ROOT);
    }

    /** How many letters were added, left out, changed or swapped; {@link #FAR} if too many for so short a name. */
    private static int edits(String typed, String real) {
        int allowed = Math.min(MOST_EDITS, Math.max(typed.length(), real.length()) / 3);
        for (int edits = 0; edits <= allowed; edits++) {
            if (isWithin(edits, typed, 0, real, 0)) {
                return edits;
            }
        }
        return FAR;
    }

    /** With so few edits, trying each takes less than a table of distances does. */
    private static boolean isWithin(int edits, String one, int from, String other, int otherFrom) {
        int i = from;
        int j = otherFrom;
        if (Math.abs((one.length() - i) - (other.length() - j)) > edits) {
            return false;
        }
        while (i < one.length() && j < other.length() && one.charAt(i) == other.charAt(j)) {
            i++;
            j++;
        }
        if (i == one.length() || j == other.length()) {
            return true;
        }
        boolean swapped = one.regionMatches(i, other, j + 1, 1) && one.regionMatches(i + 1, other, j, 1);
        return edits > 0
                && (isWithin(edits - 1, one, i + 1, other, j + 1)
                        || isWithin(edits - 1, one, i + 1, other, j)
                        || isWithin(edits - 1, one, i, other, j + 1)
                        || (swapped && isWithin(edits - 1, one, i + 2, other, j + 2)));
    }
}
