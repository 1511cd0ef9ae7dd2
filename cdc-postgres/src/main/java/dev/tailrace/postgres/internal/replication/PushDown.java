package dev.tailrace.postgres.internal.replication;

import static java.util.stream.Collectors.joining;

import dev.tailrace.internal.filter.RowFilter;
import dev.tailrace.internal.filter.Rules;
import dev.tailrace.internal.selection.SqlNames;
import dev.tailrace.postgres.internal.catalog.PgColumn;
import dev.tailrace.postgres.internal.catalog.PgTable;
import dev.tailrace.postgres.internal.types.PgType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a publication can leave out of one table without making the application's UPDATE or DELETE fail. Core filters
 * all the same, so whatever is not pushed down only costs traffic.
 *
 * @param clause what follows the table's name in the publication; empty if nothing is pushed down
 * @param omissions a sentence on each thing that is not
 */
record PushDown(String clause, List<String> omissions) {
    static final PushDown NONE = new PushDown("", List.of());

    private static final Set<String> BUILT_IN_COLLATIONS = Set.of("\"default\"", "\"C\"", "\"POSIX\"");

    /** {@code obstacle} says why this publication takes nothing, if so. */
    static PushDown of(PgTable table, Rules rules, @Nullable String obstacle) {
        String general = obstacle == null && table.isPartitioned()
                ? "it is partitioned, and the server would then hide changes of single partitions"
                : obstacle;
        StringBuilder clause = new StringBuilder();
        List<String> omissions = new ArrayList<>();
        if (table.capturedColumns().size() < table.columns().size()) {
            String reason = general != null ? general : againstColumnList(table);
            if (reason == null) {
                clause.append(table.capturedColumns().stream()
                        .map(column -> SqlNames.quote(column.name()))
                        .collect(joining(", ", " (", ")")));
            } else {
                omissions.add("The column exclusions of " + table.id() + " are not pushed down: " + reason + ".");
            }
        }
        table.filter(rules).ifPresent(filter -> {
            String reason = general != null ? general : againstRowFilter(table, filter);
            if (reason == null) {
                clause.append(" WHERE ").append(filter.sql());
            } else {
                omissions.add("The row filter of " + table.id() + " is not pushed down: " + reason + ".");
            }
        });
        return new PushDown(clause.toString(), omissions);
    }

    /** Empty if the clause is. */
    String signature() {
        return clause.isEmpty() ? "" : Rules.digest(clause);
    }

    private static @Nullable String againstColumnList(PgTable table) {
        if (table.root().hasFullIdentity() || !table.schema().key().containsAll(table.key())) {
            return "its replica identity has an excluded column, so a column list would make UPDATE and DELETE fail";
        } else if (table.capturedColumns().stream().anyMatch(column -> column.generation() != null)) {
            return "it has a generated column, which may be worked out from excluded ones";
        }
        return null;
    }

    private static @Nullable String againstRowFilter(PgTable table, RowFilter filter) {
        if (!table.root().logsOldValuesOf(filter.columns())) {
            return "it uses a column outside the replica identity, which would make UPDATE and DELETE fail";
        }
        return table.columns().stream()
                .filter(column -> filter.columns().contains(column.name()) && !isPlain(column))
                .findFirst()
                .map(column -> "column " + column.name()
                        + " is generated, or has a type or collation that a publication may not take")
                .orElse(null);
    }

    private static boolean isPlain(PgColumn column) {
        PgType type = column.type();
        return column.generation() == null
                && type.builtIn()
                && type.baseName().equals(type.type().name())
                && type.type().element() == null
                && (column.collation() == null || BUILT_IN_COLLATIONS.contains(column.collation()));
    }
}
