package dev.tailrace.merge.internal.sql;

import static dev.tailrace.merge.internal.sql.MergeStatements.finds;
import static dev.tailrace.merge.internal.sql.MergeStatements.indent;
import static dev.tailrace.merge.internal.sql.MergeStatements.lookupAs;
import static dev.tailrace.merge.internal.sql.MergeStatements.lookupOf;
import static dev.tailrace.merge.internal.sql.MergeStatements.order;
import static dev.tailrace.merge.internal.sql.MergeStatements.partition;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/**
 * Adds staged changes to the history of a table with a key. Run {@link #insertVersions}, {@link #endNewest} and {@link
 * #promote} in that order: the first reads the newest versions as they were, and so puts their successors in slot -1.
 *
 * <p>Aliases: {@code h} is a key's newest version and {@code n} its successor. The stage is named once in a statement,
 * as MySQL demands of a temporary table, and is joined only to the primary key.
 *
 * @param now a literal for when the rows are written
 */
public record HistoryStatements(TargetTable table, String stage, String now) {
    private static final String COMPLETE = "(c._cdc_absent IS NULL OR b._cdc_position IS NOT NULL)";

    /** A query for the changes, as {@code s}, whose absent columns no version can fill. */
    public String missingRows(String values) {
        return "SELECT " + values + " FROM (SELECT " + MergeStatements.list(table, "c", table.keyColumns()) + " FROM "
                + stage + " AS c\n" + joinBase() + "\nWHERE c._cdc_op <> 'delete' AND NOT " + COMPLETE + ") AS s";
    }

    public String insertVersions(boolean partial, boolean reads) {
        String window = "OVER (PARTITION BY " + partition(table, "c") + " ORDER BY c._cdc_step)";
        String versions = """
                SELECT
                  c.*,
                  lead(c._cdc_op) %1$s AS _cdc_next_op,
                  lead(c._cdc_time) %1$s AS _cdc_next_time,
                  lead(c._cdc_position) %1$s AS _cdc_next_position,
                  lead(c._cdc_tx_seq) %1$s AS _cdc_next_tx_seq,
                  sum(c._cdc_adds) %1$s AS _cdc_nth,
                  sum(c._cdc_adds) OVER (PARTITION BY %2$s) AS _cdc_added
                FROM (
                %3$s
                ) AS c""".formatted(window, partition(table, "c"), indent(freshChanges(partial, reads)));
        String version = "coalesce(s._cdc_last, 0) + s._cdc_nth";
        Map<String, String> own = new HashMap<>(Map.of(
                "_cdc_position", ofDeleteOrOwn("position"),
                "_cdc_tx_seq", ofDeleteOrOwn("tx_seq"),
                "_cdc_deleted", "s._cdc_next_op IS NOT NULL",
                "_cdc_current", "s._cdc_next_op IS NULL",
                "_cdc_version", version,
                "_cdc_valid_from", "s._cdc_time",
                "_cdc_valid_to", "s._cdc_next_time",
                "_cdc_ended_by", "s._cdc_next_op",
                "_cdc_synced_at", now));
        own.put(
                TargetTable.SLOT,
                "CASE WHEN s._cdc_nth < s._cdc_added THEN " + version + " WHEN s._cdc_last IS NULL THEN 0 ELSE -1 END");
        if (table.hasDigest()) {
            own.put(TargetTable.DIGEST, table.lookup("s").get(0));
        }
        return MergeStatements.insert(table, own, "(\n" + indent(versions) + "\n) AS s\nWHERE s._cdc_adds = 1");
    }

    /** Ends each key's newest version at the key's first change, or notes that a read has confirmed it. */
    public String endNewest() {
        String followed = "n._cdc_position IS NOT NULL";
        String ends = "(" + followed + " OR c._cdc_op = 'delete')";
        String endsNow = "NOT h._cdc_deleted AND " + ends;
        String keepsOrder = followed + " AND (h._cdc_deleted OR c._cdc_op <> 'delete')";
        String query = """
                SELECT * FROM (
                  SELECT
                    %1$s,
                    row_number() OVER (PARTITION BY %2$s ORDER BY c._cdc_step) AS _cdc_nth,
                    CASE WHEN %3$s THEN h._cdc_position ELSE c._cdc_position END AS _cdc_position,
                    CASE WHEN %3$s THEN h._cdc_tx_seq ELSE c._cdc_tx_seq END AS _cdc_tx_seq,
                    CASE WHEN %4$s THEN h._cdc_version ELSE 0 END AS _cdc_slot,
                    (h._cdc_deleted OR %5$s) AS _cdc_deleted,
                    (NOT h._cdc_deleted AND NOT %5$s) AS _cdc_current,
                    CASE WHEN %6$s THEN c._cdc_time ELSE h._cdc_valid_to END AS _cdc_valid_to,
                    CASE WHEN %6$s THEN c._cdc_op ELSE h._cdc_ended_by END AS _cdc_ended_by
                  FROM %7$s AS c
                  JOIN %8$s AS h ON %9$s
                  LEFT JOIN %8$s AS n ON %10$s
                  WHERE %11$s > %12$s OR (%4$s AND %11$s = %12$s)
                ) AS c
                WHERE c._cdc_nth = 1""".formatted(
                        lookupAs(table, "c"),
                        partition(table, "c"),
                        keepsOrder,
                        followed,
                        ends,
                        endsNow,
                        stage,
                        table.sqlName(),
                        inSlot("h", table.lookup("c"), 0),
                        inSlot("n", table.lookup("c"), -1),
                        order("c"),
                        order("h"));
        List<String> assignments = new ArrayList<>(List.of("_cdc_synced_at = " + now));
        for (String name : List.of("position", "tx_seq", "slot", "deleted", "current", "valid_to", "ended_by")) {
            assignments.add("_cdc_" + name + " = c._cdc_" + name);
        }
        return table.dialect()
                .dml()
                .updateFrom(table.sqlName(), assignments, query, inSlot("t", lookupOf(table, "c"), 0));
    }

    public String promote() {
        String keys =
                "SELECT DISTINCT " + lookupAs(table, "c") + " FROM " + stage + " AS c WHERE c._cdc_op <> 'delete'";
        return table.dialect()
                .dml()
                .updateFrom(table.sqlName(), List.of("_cdc_slot = 0"), keys, inSlot("t", lookupOf(table, "c"), -1));
    }

    /** A relation of the newest version of the key that was changed last. */
    public String lastWritten() {
        return "(SELECT h.* FROM (SELECT " + lookupAs(table, "c") + " FROM " + stage
                + " AS c ORDER BY c._cdc_step DESC LIMIT 1) AS c JOIN " + table.sqlName() + " AS h ON "
                + inSlot("h", lookupOf(table, "c"), 0) + ")";
    }

    /** The changes that end or add a version, with all their columns. */
    private String freshChanges(boolean partial, boolean reads) {
        StringJoiner values = new StringJoiner(",\n  ", "SELECT\n  ", "\nFROM " + stage + " AS c\n");
        for (int i = 0; i < table.columns().size(); i++) {
            String name = table.quote(table.columns().get(i));
            values.add(
                    partial && !table.isKey(table.columns().get(i))
                            ? "CASE WHEN substr(c._cdc_absent, " + (i + 1) + ", 1) = '1' THEN b." + name + " ELSE c."
                                    + name + " END AS " + name
                            : "c." + name);
        }
        values.add("c._cdc_position, c._cdc_tx_seq, c._cdc_op, c._cdc_time, c._cdc_step");
        values.add("CASE WHEN c._cdc_op = 'delete' THEN 0 ELSE 1 END AS _cdc_adds");
        values.add("h._cdc_version AS _cdc_last");
        String differs = !reads ? "" : " AND (c._cdc_op <> 'read' OR h._cdc_deleted OR NOT (" + sameValues() + "))";
        return values + "LEFT JOIN " + table.sqlName() + " AS h ON " + inSlot("h", table.lookup("c"), 0) + "\n"
                + (partial ? joinBase() + "\n" : "")
                + "WHERE (h._cdc_position IS NULL OR (" + order("c") + " >= " + order("h") + differs + "))"
                + (partial ? "\n  AND (c._cdc_op = 'delete' OR " + COMPLETE + ")" : "");
    }

    private String sameValues() {
        return table.columns().stream()
                .map(column ->
                        table.dialect().types().same(column, "h." + table.quote(column), "c." + table.quote(column)))
                .collect(joining("\n    AND "));
    }

    /** A version that has ended gives its values only to the insert that ends a key change. */
    private String joinBase() {
        return "LEFT JOIN " + table.sqlName() + " AS b ON " + inSlot("b", table.lookupOld("c"), 0)
                + " AND b._cdc_deleted <= c._cdc_moved";
    }

    private String inSlot(String row, List<String> key, int slot) {
        return finds(table, row, key) + " AND " + row + "._cdc_slot = "
                + table.dialect().dml().besideKey(slot, key.get(0));
    }

    /** A deleted version has the order key of its delete, which stops an older read from following it. */
    private static String ofDeleteOrOwn(String part) {
        return "CASE WHEN s._cdc_next_op = 'delete' THEN s._cdc_next_" + part + " ELSE s._cdc_" + part + " END";
    }
}
