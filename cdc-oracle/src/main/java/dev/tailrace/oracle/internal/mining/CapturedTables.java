package dev.tailrace.oracle.internal.mining;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.tailrace.Finding;
import dev.tailrace.PreflightException;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.selection.TableSelection;
import dev.tailrace.internal.source.LogEvents;
import dev.tailrace.internal.source.RenamedColumns;
import dev.tailrace.internal.source.UnseenStep;
import dev.tailrace.oracle.internal.catalog.CatalogTable;
import dev.tailrace.oracle.internal.catalog.TableChecks;
import dev.tailrace.oracle.internal.ddl.DdlParser;
import dev.tailrace.oracle.internal.ddl.Effect;
import dev.tailrace.oracle.internal.sql.CatalogSql;
import dev.tailrace.oracle.internal.table.CapturedTable;
import dev.tailrace.oracle.internal.table.Layout;
import dev.tailrace.oracle.internal.transaction.FollowedTables;
import dev.tailrace.oracle.internal.transaction.MinedRow;
import dev.tailrace.oracle.internal.value.StoredValues;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The tables that one reader follows, through their DDL.
 *
 * <p>The catalog has only today's shape, so that is the one taken at an ALTER TABLE, even if more DDL is to come. The
 * table's {@link Layout} says which of its columns can be found in the redo in between.
 */
final class CapturedTables implements FollowedTables {
    private final MiningContext context;
    private final TableSelection selection;
    private final Set<TableId> ids;
    private final Set<TableId> filtered;
    private final Map<TableId, CatalogTable> known = new HashMap<>();

    /** Lacks the tables that are gone. */
    private final Map<TableId, CapturedTable> captured = new HashMap<>();

    private final TableObjects objects;

    CapturedTables(MiningContext context, Map<TableId, TableState> tables) {
        this.context = context;
        this.objects = new TableObjects(context);
        this.selection = context.selection();
        this.ids = Set.copyOf(tables.keySet());
        this.filtered = ids.stream()
                .filter(id ->
                        !requireNonNull(tables.get(id)).rules().fingerprint().isEmpty())
                .collect(toSet());
        tables.values().forEach(state -> follow(CatalogTable.of(state)));
    }

    private CapturedTable follow(CatalogTable table) {
        CapturedTable shown = new CapturedTable(table.definition(), table.schema(selection), table.layout());
        known.put(table.id(), table);
        captured.put(table.id(), shown);
        objects.add(table);
        return shown;
    }

    TableObjects objects() {
        return objects;
    }

    boolean isNamedBy(MinedRow row) {
        return row.owner() != null && row.table() != null && ids.contains(new TableId(row.owner(), row.table()));
    }

    @Override
    public Set<TableId> ids() {
        return ids;
    }

    @Override
    public StoredValues storedValues() {
        return context.database().storedValues();
    }

    @Override
    public boolean isFiltered(TableId table) {
        return filtered.contains(table);
    }

    @Override
    public @Nullable CapturedTable find(TableId table) {
        return captured.get(table);
    }

    @Override
    public @Nullable Object @Nullable [] fetch(Lookup lookup) throws SQLException, PastGoneException {
        return LargeValues.fetch(context.connections().control(), lookup, context.rowLimit());
    }

    @Override
    public void ddl(Ddl ddl, long ordinal, LogEvents events) throws SQLException {
        for (Effect effect : DdlParser.parse(
                ddl.sql(), ddl.table() == null ? "" : ddl.table().schema())) {
            CatalogTable table = known.get(effect.table());
            if (effect instanceof Effect.Cascaded) {
                cascade(effect.table(), events);
            } else if (effect instanceof Effect.ClusterTruncated) {
                ids.stream()
                        .filter(id -> id.schema().equals(effect.table().schema()))
                        .forEach(id -> events.stale(id, "it may lie in a cluster that was truncated"));
            } else if (effect instanceof Effect.Repartitioned change) {
                repartition(change, ordinal, events);
            } else if (table != null) {
                apply(effect, table, ordinal, events);
            }
        }
    }

    private void apply(Effect effect, CatalogTable table, long ordinal, LogEvents events) throws SQLException {
        TableId id = table.id();
        if (effect instanceof Effect.Truncated) {
            events.truncate(ordinal, id);
        } else if (effect instanceof Effect.Rewritten rewritten) {
            events.stale(id, rewritten.reason());
        } else if (effect instanceof Effect.LoggedAgain && !context.database().forcesLogging()) {
            events.stale(id, "it may have been loaded while it was NOLOGGING");
        } else if (effect instanceof Effect.Altered altered) {
            alter(table, altered.lostNames(), ordinal, events);
        } else if (effect instanceof Effect.Gone gone) {
            events.gone(id, gone.what());
            captured.remove(id);
            replace(table, ordinal, events);
        } else if (effect instanceof Effect.Appeared) {
            replace(table, ordinal, events);
        }
    }

    private void repartition(Effect.Repartitioned change, long ordinal, LogEvents events) throws SQLException {
        List<TableId> partitioned = known.values().stream()
                .filter(table -> !table.partitions().isEmpty()
                        && table.id().schema().equals(change.table().schema()))
                .map(CatalogTable::id)
                .toList();
        for (TableId child : context.catalog().those(partitioned, CatalogSql::partitionedByReference)) {
            events.stale(child, "its partitions may have gone with those of " + change.table());
        }
        CatalogTable table = known.get(change.table());
        if (table == null || !captured.containsKey(table.id())) {
            return;
        } else if (change.dropped()) {
            countDrop(table, ordinal, events);
        }
        events.stale(table.id(), change.dropped() ? "a partition was dropped" : "its rows went into other partitions");
    }

    /** Each drop takes a partition. If too few of the known ones are gone, one came and went unseen. */
    private void countDrop(CatalogTable table, long ordinal, LogEvents events) throws SQLException {
        TableId id = table.id();
        CatalogTable counted = table.withPartitions(objects.partitionsOf(table), 1);
        Set<Long> gone = new HashSet<>(counted.partitions());
        context.catalog().reread(table).ifPresent(now -> gone.removeAll(now.partitions()));
        if (gone.size() < counted.drops()) {
            events.unreadable(
                    id,
                    "A partition of " + id + " was made and dropped again while the pipeline was behind, and"
                            + " LogMiner can no longer tell its changes. Let the pipeline catch up before a new partition is dropped.");
        }
        events.altered(ordinal, follow(counted).schema(), counted.notes());
    }

    private void cascade(TableId origin, LogEvents events) throws SQLException {
        for (TableId child : context.catalog().those(ids, CatalogSql::cascading)) {
            if (!child.equals(origin)) {
                events.stale(child, "a TRUNCATE of " + origin + " may have cascaded to it");
            }
        }
    }

    private void alter(CatalogTable table, Map<String, String> lostNames, long ordinal, LogEvents events)
            throws SQLException {
        CatalogTable now = context.catalog().reread(table).orElse(null);
        if (now == null || now.object() != table.object()) {
            // The statement that ends it is still to come, and no catalog shows what this one did.
            if (captured.containsKey(table.id())) {
                adopt(table, table.withLayout(Layout.UNKNOWN), ordinal, events);
            }
            return;
        }
        TableId id = table.id();
        TableSchema schema = now.schema(selection);
        RenamedColumns.requireStillHidden(selection, id, schema, lostNames);
        List<UnseenStep> steps = lostNames.keySet().stream()
                .filter(old ->
                        schema.indexOf(old) >= 0 && table.schema(selection).indexOf(old) >= 0)
                .<UnseenStep>map(UnseenStep.NameReused::new)
                .toList();
        events.reshapedBy(schema, steps);
        Layout lasting = table.layout().without(lostNames.keySet()).without(lostNames.values());
        adopt(table, now.after(table.withLayout(lasting)), ordinal, events);
        steps.forEach(step -> events.stale(id, step.words()));
    }

    /** Follows the table that has the name today, unless it is the one that is followed. */
    private void replace(CatalogTable table, long ordinal, LogEvents events) throws SQLException {
        CatalogTable now = context.catalog().reread(table).orElse(null);
        if (now == null || (now.object() == table.object() && captured.containsKey(table.id()))) {
            return;
        } else if (captured.containsKey(table.id())) {
            events.gone(table.id(), "was replaced by another table");
        }
        adopt(table, now, ordinal, events);
        events.stale(table.id(), "it was dropped or renamed, and a table has its name again");
    }

    private void adopt(CatalogTable was, CatalogTable now, long ordinal, LogEvents events) {
        if (!now.equals(was) || !captured.containsKey(was.id())) {
            List<Finding> findings = new ArrayList<>(TableChecks.ofShape(now, selection));
            TableChecks.unveiled(was, now, selection).ifPresent(findings::add);
            if (!findings.isEmpty()) {
                throw new PreflightException(findings);
            }
            events.altered(ordinal, follow(now).schema(), now.notes());
        }
    }
}
