package dev.tailrace.mysql.internal.session;

import dev.tailrace.TableId;
import dev.tailrace.internal.selection.TableSelection;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Which tables a pattern may match. The rest must be named. */
final class Wildcards {
    private static final Logger LOG = LoggerFactory.getLogger(Wildcards.class);
    private static final Set<String> SYSTEM = Set.of("mysql", "sys", "information_schema", "performance_schema");

    /** What gh-ost and pt-online-schema-change add to the name of a table that they rebuild. */
    private static final Pattern SCRATCH = Pattern.compile("(_.+?)(?:_\\d{14})?_(?:gho|ghc|ghk|del|new|old)");

    private final TableSelection selection;
    private final Set<TableId> reported = new HashSet<>();

    Wildcards(TableSelection selection) {
        this.selection = selection;
    }

    boolean mayMatch(TableId table, Set<TableId> existing) {
        if (SYSTEM.contains(table.schema())) {
            return false;
        }
        boolean scratch = isScratch(table, existing);
        if (scratch && selection.selects(table) && !selection.namesExactly(table) && reported.add(table)) {
            LOG.warn(
                    "{} is not captured, since it is named like a scratch table of gh-ost or pt-online-schema-change. To capture it,"
                            + " name it exactly, with tables(...) or --table.",
                    table);
        }
        return !scratch;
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
