package dev.tailrace.merge.internal.sql;

import dev.tailrace.Column;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.selection.SqlNames;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Refuses names that a target would cut, confuse with each other, or confuse with ours. */
public final class TargetNames {
    private static final String RENAME = "\nFix: rename it on the source, or leave it out of the pipeline.";

    private TargetNames() {}

    public static void check(SqlDialect dialect, List<TableSchema> tables) {
        Map<String, TableId> seen = new HashMap<>();
        for (TableSchema schema : tables) {
            TableId id = schema.table();
            if (dialect.keepsSchemas()) {
                check(dialect, id.schema(), false, "The schema of " + id);
            }
            check(dialect, id.name(), false, "Table " + id);
            TableId twin = seen.put(dialect.foldTable(id), id);
            if (twin != null && !dialect.keepsSchemas() && !twin.schema().equals(id.schema())) {
                throw new TailraceException(
                        "Tables " + twin + " and " + id + " would be one table in the target's database."
                                + "\nFix: give each schema a pipeline and a target database of its own.");
            } else if (twin != null && !twin.equals(id)) {
                throw collision("Table " + id, twin.toString());
            }
            Map<String, String> columns = new HashMap<>();
            for (Column column : schema.columns()) {
                String subject = "Column " + SqlNames.quoteIfNeeded(column.name()) + " of " + id;
                check(dialect, column.name(), true, subject);
                String other = columns.put(dialect.foldName(column.name()), column.name());
                if (other != null) {
                    throw collision(subject, SqlNames.quoteIfNeeded(other));
                }
            }
        }
    }

    private static void check(SqlDialect dialect, String name, boolean ofColumn, String subject) {
        Optional<String> problem = dialect.foldName(name).startsWith(TargetTable.OWN_PREFIX)
                ? Optional.of("begins with " + TargetTable.OWN_PREFIX + ", as Tailrace's own names on the target do")
                : dialect.nameProblem(name, ofColumn);
        if (problem.isPresent()) {
            throw new TailraceException(subject + " " + problem.get() + "." + RENAME);
        }
    }

    private static TailraceException collision(String subject, String other) {
        return new TailraceException(
                subject + " differs from " + other + " only in case, which the target ignores." + RENAME);
    }
}
