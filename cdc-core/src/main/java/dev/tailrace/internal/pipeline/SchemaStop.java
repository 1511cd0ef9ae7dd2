package dev.tailrace.internal.pipeline;

import static java.util.stream.Collectors.joining;

import dev.tailrace.Column;
import dev.tailrace.SchemaPolicy;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.source.Advice;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Words the stops of a schema policy: the table, both shapes, and each way on with its cost. */
final class SchemaStop {
    private SchemaStop() {}

    /**
     * For a table that is still there.
     *
     * @param unsafe the steps that need a guess
     * @param curedByReading whether the new shape alone would be let through
     */
    static TailraceException changed(
            SchemaPolicy policy, TableSchema was, TableSchema now, List<String> unsafe, boolean curedByReading) {
        List<String> ways = new ArrayList<>();
        ways.add(startWith(unsafe.isEmpty() ? SchemaPolicy.ADDITIVE : SchemaPolicy.EVOLVE)
                + " The whole table is read again"
                + (was.columns().stream().allMatch(column -> now.indexOf(column.name()) >= 0)
                        ? "."
                        : ", and a target that mirrors it loses the columns that are gone."));
        if (curedByReading) {
            ways.add(Advice.resnapshot(now.table()));
        }
        List<Column> added = now.columns().stream()
                .filter(column -> was.indexOf(column.name()) < 0)
                .toList();
        if (unsafe.isEmpty() && !added.isEmpty() && now.columns().containsAll(was.columns())) {
            ways.add("leave out " + added.stream().map(Column::name).collect(joining(", "))
                    + " with --exclude-column (excludeColumns in the API). The table may be read again, and the sink never sees"
                    + " those values.");
        }
        ways.add(without());
        return stop(
                "The schema of " + now.table() + " changed" + (unsafe.isEmpty() ? "" : ": " + String.join("; ", unsafe))
                        + ". The policy " + word(policy) + " stops here.",
                was,
                now.toString(),
                ways);
    }

    /**
     * For a table that is dropped, renamed or replaced.
     *
     * @param what reads like "was dropped"
     * @param evolveFollows whether starting with {@code EVOLVE} is a way on
     */
    static TailraceException gone(TableSchema was, String what, boolean evolveFollows) {
        List<String> ways = new ArrayList<>();
        ways.add(
                "if it was renamed and no other table has taken its name, rename it back, and nothing is lost. Or select its new"
                        + " name in place of the old one, also in any row filter, mask or column exclusion, and it is read from the start.");
        ways.add("if another table has its name now, " + Advice.resnapshot(was.table()));
        if (evolveFollows) {
            ways.add(
                    startWith(SchemaPolicy.EVOLVE) + " The table's rows are swept from the sink, and any selected table"
                            + " that took its place is read from the start.");
        }
        ways.add(without());
        return stop("Table " + was.table() + " " + what + ".", was, "that table is gone", ways);
    }

    private static TailraceException stop(String headline, TableSchema was, String now, List<String> ways) {
        return new TailraceException(
                headline + "\nWas: " + was + "\nNow: " + now + "\nFix: " + String.join("\nOr: ", ways));
    }

    private static String startWith(SchemaPolicy policy) {
        return "start again with --schema-changes " + word(policy) + " (schemaChanges(" + policy + ") in the API).";
    }

    private static String without() {
        return "go on without the table: stop naming it, or use --exclude-table (excludeTables in the API). The sink keeps"
                + " the rows that it has, and gets no more.";
    }

    private static String word(SchemaPolicy policy) {
        return policy.name().toLowerCase(Locale.ROOT);
    }
}
