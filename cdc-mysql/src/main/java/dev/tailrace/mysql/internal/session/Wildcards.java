package dev.tailrace.mysql.internal.session;

import dev.tailrace.TableId;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Which tables a pattern may match. The rest must be named. */
final class Wildcards {
    private static final Set<String> SYSTEM = Set.of("mysql", "sys", "information_schema", "performance_schema");

    /** What gh-ost and pt-online-schema-change add to the name of a table that they rebuild. */
    private static final Pattern SCRATCH = Pattern.compile("(_.+?)(?:_\\d{14})?_(?:gho|ghc|ghk|del|new|old)");

    private Wildcards() {}

    static boolean mayMatch(TableId table, Set<TableId> existing) {
        return !SYSTEM.contains(table.schema()) && !isScratch(table, existing);
    }

    private static boolean isScratch(TableId table, Set<TableId> existing) {
        Matcher scratch = SCRATCH.matcher(table.name());
        String rebuilt = scratch.matches() ? scratch.group(1) : "";
        while (rebuilt.length() > 1 && rebuilt.startsWith("_")) {
            rebuilt = rebuilt.substring(1);
            if (existing.contains(new TableId(table.schema(), rebuilt))) {
                return true;
            }
        }
        return false;
    }
}
