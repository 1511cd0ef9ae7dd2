package dev.tailrace.mysql.internal.session;

import dev.tailrace.TableId;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.source.TableDrift;
import dev.tailrace.mysql.internal.binlog.Coordinates;
import dev.tailrace.mysql.internal.catalog.Catalog;
import dev.tailrace.mysql.internal.log.LogContext;
import dev.tailrace.mysql.internal.table.DefinitionFormat;
import dev.tailrace.mysql.internal.table.TableDefinition;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Notices DDL that was not logged, as under {@code sql_log_bin = 0}. The catalog is ahead of the reader, so a
 * difference counts only if it is still there once the reader has passed the moment at which it was seen.
 */
final class DriftWatch {
    private record Suspect(Map<String, String> notes, Coordinates seenAt) {}

    private final LogContext context;
    private final Map<TableId, Suspect> suspects = new HashMap<>();

    DriftWatch(LogContext context) {
        this.context = context;
    }

    void forget() {
        suspects.clear();
    }

    List<TableDrift> look(Map<TableId, TableState> tables, Coordinates reached) throws SQLException {
        List<TableDrift> drifts = new ArrayList<>();
        Map<TableId, Catalog.Entry> catalog =
                new Catalog(context.connections(), context.charsets()).read(tables.keySet(), unfit -> {});
        Coordinates head = context.status().head();
        tables.forEach((id, table) -> {
            Catalog.Entry entry = catalog.get(id);
            TableDefinition now = entry == null
                    ? null
                    : entry.definition().withKeyAfter(table.schema().key());
            Suspect suspect = suspects.remove(id);
            if (now != null && DefinitionFormat.notes(now).equals(table.notes())) {
                return;
            }
            TableDefinition known = DefinitionFormat.fromNotes(table.notes());
            boolean decodesAlike = now != null
                    && known != null
                    && now.hasColumnsOf(known)
                    && now.key().equals(known.key());
            if (suspect == null || !suspect.notes().equals(table.notes())) {
                suspects.put(id, new Suspect(table.notes(), head));
            } else if (reached.isBefore(suspect.seenAt())) {
                suspects.put(id, suspect);
            } else if (!decodesAlike) {
                drifts.add(
                        new TableDrift.Stale(id, "its definition changed in a way that the binary log does not show"));
            } else if (now != null && !reached.isBefore(head)) {
                drifts.add(new TableDrift.Harmless(id, DefinitionFormat.notes(now)));
            }
        });
        return drifts;
    }
}
