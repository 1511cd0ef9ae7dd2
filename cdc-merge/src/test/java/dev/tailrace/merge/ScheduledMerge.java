package dev.tailrace.merge;

import static java.util.stream.Collectors.joining;

import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** What a user of the SQL alone writes: it lands changes unfolded, as the manual describes, and runs the script. */
final class ScheduledMerge {
    private final Warehouse warehouse;
    private final boolean prunes;
    private final Map<TableId, MergeSql> scripts = new HashMap<>();

    ScheduledMerge(Warehouse warehouse, boolean prunes, TableSchema... tables) {
        this.warehouse = warehouse;
        this.prunes = prunes;
        for (TableSchema table : tables) {
            MergeSql sql = MergeSql.of(table, warehouse.dialect());
            warehouse.execute(sql.createTarget() + sql.createChanges() + sql.createWatermark());
            scripts.put(table.table(), sql);
        }
    }

    /** Returns the tables in which rows were missing. */
    Set<TableId> run(Batch batch) {
        batch.forEach(this::land);
        Set<TableId> lacking = new HashSet<>();
        for (TableId table :
                batch.changes().stream().map(Change::table).distinct().toList()) {
            MergeSql sql = scripts.get(table);
            warehouse.execute("BEGIN;" + sql.sweep());
            if (!warehouse.query(sql.findMissingRows()).isEmpty()) {
                lacking.add(table);
            }
            warehouse.execute(sql.merge() + sql.advanceWatermark()
                    + (prunes ? "DELETE FROM " + sql.changesTable() + ";" : "") + "COMMIT");
        }
        return lacking;
    }

    private void land(Change change) {
        String op = change.operation().name().toLowerCase(Locale.ROOT);
        if (!(change instanceof RowChange row)) {
            land(change, op, null, List.of());
        } else if (change.schema().key().isEmpty()) {
            if (row.before() != null) {
                land(change, "delete", row.before(), List.of(MergeSql.hash(row.before())));
            }
            if (row.after() != null) {
                land(change, op, row.after(), List.of(MergeSql.hash(row.after())));
            }
        } else {
            Row image = row.after() != null ? row.after() : row.before();
            String absent = IntStream.range(0, change.schema().columns().size())
                    .mapToObj(i -> image.isAbsent(i) ? "1" : "0")
                    .collect(joining());
            List<Object> rest = new ArrayList<>();
            rest.add(absent.contains("1") ? absent : null);
            for (int n = 0; row.oldKey() != null && n < change.schema().key().size(); n++) {
                rest.add(row.oldKey().get(n));
            }
            land(change, op, image, rest);
        }
    }

    private void land(Change change, String op, Row image, List<Object> rest) {
        List<Object> values = new ArrayList<>();
        int width = change.schema().columns().size();
        for (int i = 0; i < width; i++) {
            values.add(image == null || image.isAbsent(i) ? null : image.get(i));
        }
        values.addAll(List.of(change.position(), change.txSeq(), op));
        values.addAll(rest);
        values.addAll(Collections.nCopies(width + 4 + change.schema().key().size() - values.size(), null));
        warehouse.execute("INSERT INTO " + scripts.get(change.table()).changesTable()
                + values.stream()
                        .map(value -> value == null ? "NULL" : "'" + value + "'")
                        .collect(joining(", ", " VALUES (", ")")));
    }
}
