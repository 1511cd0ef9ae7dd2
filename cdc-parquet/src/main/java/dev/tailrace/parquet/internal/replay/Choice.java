package dev.tailrace.parquet.internal.replay;

import static java.util.stream.Collectors.joining;

import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.selection.NamePattern;
import dev.tailrace.internal.selection.NameRules;
import dev.tailrace.internal.selection.NearNames;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Finds the landed tables that the user's names mean. */
final class Choice {
    private Choice() {}

    static Set<TableId> of(List<String> names, Set<TableId> landed, String engine) {
        if (names.isEmpty()) {
            return landed;
        }
        Set<TableId> chosen = new TreeSet<>();
        for (String name : names) {
            NamePattern pattern = parse(name, engine);
            List<TableId> matches =
                    landed.stream().filter(pattern::matchesInAnySchema).toList();
            if (matches.isEmpty()) {
                String some = landed.stream()
                        .sorted()
                        .limit(10)
                        .map(TableId::toString)
                        .collect(joining(", "));
                throw new TailraceException("No landed table matches " + pattern + ". The landing has " + some
                        + (landed.size() > 10 ? " and " + (landed.size() - 10) + " more" : "")
                        + ".\nFix: "
                        + new NearNames(landed, "").suggest(pattern).orElse("check the name."));
            }
            chosen.addAll(matches);
        }
        return chosen;
    }

    private static NamePattern parse(String name, String engine) {
        NameRules rules = NameRules.ofEngine(engine).orElse(NameRules.POSTGRESQL);
        try {
            return NamePattern.table(name, rules);
        } catch (IllegalArgumentException malformed) {
            throw new TailraceException(String.valueOf(malformed.getMessage()), malformed);
        }
    }
}
