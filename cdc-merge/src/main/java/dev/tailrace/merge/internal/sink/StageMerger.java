package dev.tailrace.merge.internal.sink;

import static java.util.stream.Collectors.joining;

import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.selection.SqlNames;
import dev.tailrace.merge.internal.bookkeeping.Witness;
import dev.tailrace.merge.internal.sql.MergeStatements;
import dev.tailrace.merge.internal.sql.TargetColumn;
import dev.tailrace.merge.internal.sql.TargetTable;
import dev.tailrace.merge.internal.stage.Fold;
import dev.tailrace.merge.internal.stage.Stage;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;

/** Stages folded rows and merges them into their table. */
final class StageMerger {
    private final Target target;
    private final TargetTable table;

    /**
     * What a merge did.
     *
     * @param missing a line about a change that needed a row that the table lacks, and was passed over
     */
    record Outcome(Optional<Witness> witness, Optional<String> missing) {}

    StageMerger(Target target, TargetTable table) {
        this.target = target;
        this.table = table;
    }

    Outcome merge(Fold.Staged staged) throws SQLException {
        Stage stage = target.stage(table);
        String changes = stage.load(staged.rows());
        Optional<String> missing = table.isKeyed() ? mergeKeyed(changes, staged) : mergeKeyless(changes, staged);
        String written =
                missing.isEmpty() ? "true" : table.isKeyed() ? "c._cdc_absent IS NULL" : "c._cdc_op <> 'delete'";
        Optional<Witness> witness = Witness.newest(target.connection(), table, changes, written);
        stage.clear();
        return new Outcome(witness, missing);
    }

    private Optional<String> mergeKeyed(String changes, Fold.Staged staged) throws SQLException {
        String latest = table.lookupKey().stream().allMatch(TargetColumn::comparesAsInJava) ? changes : latest(changes);
        if (staged.partial() == 0) {
            upsert(MergeStatements.wholeRows(table, latest));
            return Optional.empty();
        }
        String filled = "WITH "
                + MergeStatements.filled(
                        table,
                        MergeStatements.filledRows(
                                table,
                                latest,
                                i -> "substr(c._cdc_absent, " + (i + 1) + ", 1) = '1'",
                                "c._cdc_absent IS NOT NULL"));
        Optional<String> missing = staged.partialLive() == 0 ? Optional.empty() : findMissing(filled);
        upsert(filled + MergeStatements.writableRows());
        return missing;
    }

    /** The fold tells 1.0 from 1.00, and the target may not. */
    private String latest(String changes) {
        return "(SELECT * FROM (SELECT c.*, row_number() OVER (PARTITION BY "
                + MergeStatements.partition(table, "c") + " ORDER BY " + MergeStatements.newestFirst("c")
                + ") AS _cdc_nth FROM " + changes + " AS c) AS c WHERE c._cdc_nth = 1)";
    }

    private Optional<String> findMissing(String filled) throws SQLException {
        List<TargetColumn> key = table.keyColumns();
        String printed = key.stream()
                .map(column -> table.dialect().print(column, "s." + table.quote(column)))
                .collect(joining(", "));
        return Sql.first(target.connection(), filled + MergeStatements.missingRows(printed) + " LIMIT 1", row -> {
            StringJoiner line = new StringJoiner(", ", "Key: ", "");
            for (int n = 0; n < key.size(); n++) {
                line.add(SqlNames.quoteIfNeeded(key.get(n).name()) + "=" + row.getString(n + 1));
            }
            return line.toString();
        });
    }

    private Optional<String> mergeKeyless(String changes, Fold.Staged staged) throws SQLException {
        if (staged.deletes() < staged.rows().size()) {
            upsert(MergeStatements.wholeRows(table, changes));
        }
        int unmatched = staged.deletes() == 0
                ? 0
                : staged.deletes() - target.update(MergeStatements.deleteEqualRows(table, "", changes));
        return unmatched == 0
                ? Optional.empty()
                : Optional.of("Updated or deleted rows that were not found: " + unmatched + ".");
    }

    private void upsert(String rows) throws SQLException {
        Sql.execute(target.connection(), table.dialect().upsert(table, rows));
    }
}
