package dev.tailrace.merge.internal.script;

import static dev.tailrace.merge.internal.script.Order.FLOOR;
import static dev.tailrace.merge.internal.script.Order.WATERMARK;
import static dev.tailrace.merge.internal.sql.MergeStatements.indent;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A script that needs no transaction. A run copies the changes that are due into a batch, works out the rows that they
 * leave, and writes those with one MERGE. Each statement checks in the data that its turn has come, so any of them may
 * run at any time: a run may die anywhere, and changes may be loaded meanwhile.
 *
 * <p>Aliases: {@code c} is a change, {@code t} a row of the target, and {@code w} the watermark and the floor.
 */
public final class StepScript implements Script {
    static final String SWEEPS = "('truncate', 'sweep')";

    private static final String LOGGED = "('insert', 'update', 'delete')";
    private static final Order CHANGE = Order.of("c");

    private final Layout layout;
    private final ScriptDialect dialect;
    private final RowRules rules;

    public StepScript(ScriptTable table, ScriptDialect dialect) {
        this.layout = new Layout(table, dialect);
        this.dialect = dialect;
        this.rules = layout.isKeyed() ? new KeyedRules(layout) : new KeylessRules(layout);
    }

    @Override
    public String changesTable() {
        return layout.changes;
    }

    @Override
    public List<String> createTarget() {
        return finish(layout.createTarget());
    }

    @Override
    public List<String> createChanges() {
        return finish(layout.createChanges());
    }

    @Override
    public List<String> createWatermark() {
        return finish(layout.createMarks());
    }

    @Override
    public List<String> sweep() {
        List<String> all = new ArrayList<>(dialect.settings());
        all.add("-- Forget the last run.\nDELETE FROM " + layout.batch + " WHERE 1 = 1");
        all.add(dialect.delete(
                layout.rows,
                Match.columns(List.of("_cdc_id")),
                "SELECT DISTINCT c._cdc_id FROM " + layout.rows + " c\nWHERE " + isEmpty(layout.batch)));
        all.add("-- Take the changes that are due. What is loaded from here on waits for the next run.\n" + take());
        all.addAll(rules.prepare());
        all.add("-- Truncate and sweep: the rows with a lower order key are gone.\n" + bury());
        all.add("-- Raise the floor to it, so that no replay brings them back.\n"
                + raise("floor", """
                SELECT c._cdc_position, c._cdc_tx_seq
                %s
                  AND NOT EXISTS (SELECT 1 FROM (
                %s
                  ) s WHERE s._cdc_position IS NOT NULL)""".formatted(pendingSweep(), indent(indent(swept(layout.batch))))));
        all.add("-- Work out the rows that the changes leave.\n" + finishRows());
        return finish(all);
    }

    private String take() {
        List<String> same = new ArrayList<>(List.of("c._cdc_position", "c._cdc_tx_seq", "c._cdc_op"));
        same.addAll(rules.sameChange("c"));
        String numbered = """
                -- Nothing counts that lies below the latest truncate or sweep.
                SELECT c.* FROM (
                  SELECT c.*, max(CASE WHEN c._cdc_op IN %1$s THEN c._cdc_id ELSE 0 END) OVER () AS _cdc_first
                  FROM (
                    SELECT c.*, row_number() OVER (ORDER BY c._cdc_position ASC, c._cdc_tx_seq ASC,
                      CASE WHEN c._cdc_op IN %1$s THEN 0 ELSE 1 END ASC) AS _cdc_id
                    FROM (
                      SELECT c.*, row_number() OVER (PARTITION BY %2$s
                        ORDER BY c._cdc_tx_seq ASC) AS _cdc_copy
                %3$s
                      WHERE (c._cdc_op IN %1$s AND %4$s)
                        OR ((c._cdc_op = 'read' OR (c._cdc_op IN %5$s
                            AND %6$s))
                          AND %7$s
                %8$s)
                    ) c
                    WHERE c._cdc_copy = 1
                  ) c
                ) c
                WHERE c._cdc_id >= c._cdc_first""".formatted(
                        SWEEPS,
                        String.join(", ", same),
                        indent(indent(indent(tracedChanges(dialect.steadyScan())))),
                        // Hard deletes raise the floor while a snapshot runs, past the key that its sweep will have.
                        layout.table.hardDeletes()
                                ? "(c._cdc_op = 'sweep' OR " + CHANGE.isAbove(FLOOR) + ")"
                                : CHANGE.isAbove(FLOOR),
                        LOGGED,
                        CHANGE.isAbove(WATERMARK),
                        CHANGE.isAtLeast(FLOOR),
                        ("AND " + rules.isNeeded()).indent(10).stripTrailing());
        List<String> names = Layout.names(layout.batchFields());
        return insertInto(layout.batch, names) + "SELECT\n  c." + String.join(",\n  c.", names) + "\nFROM (\n"
                + indent(rules.linked(numbered)) + "\n) c\nWHERE " + isEmpty(layout.batch) + "\n  AND "
                + isEmpty(layout.rows);
    }

    private String tracedChanges(String hint) {
        return "FROM " + layout.changes + " c" + hint + "\nCROSS JOIN " + layout.marks + " w\n" + rules.traceJoins();
    }

    private String pendingSweep() {
        return "FROM " + layout.batch + " c\nCROSS JOIN " + layout.marks + " w\nWHERE c._cdc_op IN " + SWEEPS + " AND "
                + CHANGE.isAbove(FLOOR);
    }

    /** An outer join keeps a planner from beginning with the target, which most runs need not read. */
    private String swept(String changes) {
        return """
                SELECT %s, t._cdc_position, %s AS _cdc_deleted%s
                FROM %s c
                %sJOIN %s t ON t._cdc_deleted = %s
                  AND %s
                WHERE c._cdc_op IN %s""".formatted(
                        String.join(", ", Match.columns(layout.identity()).values("t")),
                        dialect.truth(true),
                        layout.table.syncedAt() ? ", " + dialect.now() + " AS " + Layout.SYNCED_AT : "",
                        changes,
                        dialect.hasIndexes() ? "LEFT " : "",
                        layout.target,
                        dialect.truth(false),
                        CHANGE.isAbove(Order.of("t")),
                        SWEEPS);
    }

    private String bury() {
        List<String> set =
                layout.table.syncedAt() ? List.of("_cdc_deleted", Layout.SYNCED_AT) : List.of("_cdc_deleted");
        return dialect.update(layout.target, Match.columns(layout.identity()), set, swept(layout.batch));
    }

    private String finishRows() {
        List<String> ready = new ArrayList<>(List.of(isEmpty(layout.rows)));
        ready.add("NOT EXISTS (SELECT 1 " + pendingSweep().replace("\n", "\n  ") + ")");
        ready.addAll(rules.isPrepared());
        return insertInto(layout.rows, Layout.names(layout.rowFields()))
                + rules.finishedRows()
                + ready.stream()
                        .map(condition -> "\n" + indent("AND " + condition))
                        .collect(joining());
    }

    @Override
    public String findMissingRows() {
        return dialect.finish(
                "SELECT " + String.join(", ", Match.columns(rules.reported()).values("s")) + " FROM " + layout.rows
                        + " s WHERE s._cdc_missing = " + dialect.truth(true));
    }

    @Override
    public List<String> merge() {
        return finish(List.of(
                dialect.upsert(layout.target, layout.identity(), Layout.names(layout.targetFields()), layout.rows)));
    }

    /** Changes are loaded and applied in order, so all before the last one that left its mark are applied too. */
    @Override
    public List<String> advanceWatermark() {
        String latest = """
                SELECT c._cdc_position, c._cdc_tx_seq
                FROM (
                  SELECT c._cdc_position, c._cdc_tx_seq,
                    row_number() OVER (ORDER BY c._cdc_position DESC, c._cdc_tx_seq DESC) AS _cdc_id
                %s
                  WHERE %s
                    AND ((c._cdc_op IN %s AND %s)
                      OR (c._cdc_op IN ('insert', 'update', 'delete', 'truncate')
                        AND %s))
                ) c
                WHERE c._cdc_id = 1""".formatted(
                        indent(tracedChanges("")),
                        CHANGE.isAbove(WATERMARK),
                        LOGGED,
                        rules.isTraced(),
                        FLOOR.isAtLeast(CHANGE));
        List<String> all = new ArrayList<>(List.of(raise("watermark", latest)));
        if (layout.table.hardDeletes()) {
            all.addAll(purge());
        }
        return finish(all);
    }

    /** With the floor at the watermark, no tombstone is needed to stop a replay. */
    private List<String> purge() {
        List<String> all = new ArrayList<>();
        all.add("-- Hard deletes: raise the floor to the watermark, and remove the tombstones below it.\n"
                + raise(
                        "floor",
                        "SELECT w.watermark_position AS _cdc_position, w.watermark_tx_seq AS _cdc_tx_seq\nFROM "
                                + layout.marks + " w\nWHERE " + WATERMARK.isAbove(FLOOR)));
        Order row = Order.of("t");
        String tombstones = "FROM " + layout.target + " t\nCROSS JOIN " + layout.marks + " w\nWHERE t._cdc_deleted = "
                + dialect.truth(true) + "\n  AND ";
        String gone = FLOOR.isAtLeast(row);
        if (layout.parks()) {
            List<String> names = Layout.names(layout.targetFields());
            all.add(dialect.delete(
                    layout.parked,
                    Match.columns(List.of("_cdc_position", "_cdc_tx_seq")),
                    "SELECT DISTINCT t._cdc_position, t._cdc_tx_seq\nFROM " + layout.parked + " t\nCROSS JOIN "
                            + layout.marks + " w\nWHERE " + FLOOR.isAbove(row)));
            all.add(insertInto(layout.parked, names) + "SELECT\n  t." + String.join(",\n  t.", names) + "\n"
                    + tombstones + row.isAt(FLOOR) + "\n  AND " + isEmpty(layout.parked));
            gone += "\n  AND (" + FLOOR.isAbove(row) + "\n    OR EXISTS (SELECT 1 FROM " + layout.parked
                    + " k CROSS JOIN " + layout.marks + " w WHERE "
                    + Order.of("k").isAt(FLOOR) + "))";
        }
        Match identity = Match.columns(layout.identity());
        all.add(dialect.delete(
                layout.target,
                identity,
                "SELECT DISTINCT " + String.join(", ", identity.values("t")) + "\n" + tombstones + gone));
        return all;
    }

    @Override
    public List<String> deleteApplied() {
        Match byOrder = Match.columns(List.of("_cdc_position", "_cdc_tx_seq", "_cdc_op"));
        String order = String.join(", ", byOrder.values("c"));
        String passed = """
                SELECT DISTINCT %s
                FROM %s c
                CROSS JOIN %s w
                WHERE (c._cdc_op IN %s AND %s)
                  OR (c._cdc_op IN %s AND %s)
                  OR c._cdc_op NOT IN ('read', 'insert', 'update', 'delete', 'truncate', 'sweep')""".formatted(
                order,
                layout.changes,
                layout.marks,
                LOGGED,
                WATERMARK.isAtLeast(CHANGE),
                SWEEPS,
                FLOOR.isAtLeast(CHANGE) + (layout.table.hardDeletes() ? "\n    AND " + nothingIsLeftToSweep() : ""));
        // Reads may share an order key, and one that was loaded late must stay.
        Match byOrderAndKey = alias -> Stream.concat(byOrder.values(alias).stream(), rules.sameChange(alias).stream())
                .toList();
        String key =
                rules.sameChangeColumns().stream().map(name -> ", c." + name).collect(joining());
        String reads = """
                SELECT c.* FROM (
                  SELECT %s%s,
                    row_number() OVER (PARTITION BY %s ORDER BY c._cdc_tx_seq ASC) AS _cdc_copy
                %s
                  WHERE c._cdc_op = 'read'
                    AND (%s
                      OR %s)
                ) c
                WHERE c._cdc_copy = 1""".formatted(
                        order,
                        key,
                        String.join(", ", byOrderAndKey.values("c")),
                        indent(tracedChanges("")),
                        FLOOR.isAbove(CHANGE),
                        rules.isTraced());
        return finish(List.of(
                dialect.delete(layout.changes, byOrder, passed), dialect.delete(layout.changes, byOrderAndKey, reads)));
    }

    /** A sweep below the floor may have been loaded since the run took its changes. */
    private String nothingIsLeftToSweep() {
        return "NOT EXISTS (SELECT 1 FROM (\n" + indent(indent(indent(swept(layout.changes))))
                + "\n    ) s WHERE s._cdc_position IS NOT NULL)";
    }

    @Override
    public List<String> rules() {
        List<String> lines = new ArrayList<>(List.of(
                "Run one at a time. A run needs no transaction: if it dies anywhere, start the next from the top.",
                "Changes may be loaded while it runs."));
        if (rules instanceof KeyedRules keyed) {
            lines.add("If one row changes its key over " + keyed.longestChain()
                    + " times with columns absent, the rest waits in the changes table for the next run.");
        }
        return lines;
    }

    /** Sets a mark to the order key that a query gives, if it gives one. */
    private String raise(String mark, String query) {
        return dialect.update(
                layout.marks,
                Match.columns(List.of("format_version")),
                List.of(mark + "_position", mark + "_tx_seq"),
                """
                SELECT %1$d AS format_version, c._cdc_position AS %2$s_position, c._cdc_tx_seq AS %2$s_tx_seq
                FROM (
                %3$s
                ) c""".formatted(Layout.FORMAT, mark, indent(query)));
    }

    private static String insertInto(String table, List<String> names) {
        return "INSERT INTO " + table + " (\n  " + String.join(",\n  ", names) + "\n)\n";
    }

    private static String isEmpty(String table) {
        return "NOT EXISTS (SELECT 1 FROM " + table + ")";
    }

    static String flag(ScriptDialect dialect, String condition) {
        return "CASE WHEN " + condition + " THEN " + dialect.truth(true) + " ELSE " + dialect.truth(false) + " END";
    }

    private List<String> finish(List<String> statements) {
        return statements.stream().map(dialect::finish).toList();
    }
}
