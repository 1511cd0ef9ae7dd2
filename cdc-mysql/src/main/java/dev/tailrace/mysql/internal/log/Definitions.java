package dev.tailrace.mysql.internal.log;

import dev.tailrace.Column;
import dev.tailrace.PreflightException;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.json.JsonObject;
import dev.tailrace.internal.json.JsonText;
import dev.tailrace.internal.source.Advice;
import dev.tailrace.internal.source.LogEvents;
import dev.tailrace.internal.source.RenamedColumns;
import dev.tailrace.internal.source.UnseenStep;
import dev.tailrace.mysql.internal.charset.Collation;
import dev.tailrace.mysql.internal.connection.Server;
import dev.tailrace.mysql.internal.sql.Effect;
import dev.tailrace.mysql.internal.sql.StatementParser;
import dev.tailrace.mysql.internal.table.DefinitionFormat;
import dev.tailrace.mysql.internal.table.TableDefinition;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Advances the captured tables' definitions through DDL. It also tracks a few likely stand-ins, such as the copy that
 * an online schema tool alters and then renames into place.
 */
final class Definitions implements StatementParser.Known {
    private static final String MEMO = "standIns";
    private static final int MOST_STAND_INS = 8;

    private final LogContext context;
    private final Server server;
    private final Map<TableId, FollowedTable> followed = new TreeMap<>();
    private final Map<TableId, TableDefinition> standIns;
    private final Map<String, Collation> databases = new HashMap<>();
    private final Set<FollowedTable> changed = new LinkedHashSet<>();
    private final Map<FollowedTable, String> stale = new LinkedHashMap<>();
    private boolean standInsChanged;

    Definitions(LogContext context, Map<TableId, TableState> tables, Bookmark mark) {
        this.context = context;
        this.server = context.server();
        this.standIns = standInsAt(mark);
        tables.forEach((id, state) -> followed.put(server.fold(id), new FollowedTable(id, state, context)));
        standIns.forEach((id, definition) -> databases.put(id.schema(), definition.databaseCollation()));
        tables.forEach((id, state) -> {
            TableDefinition definition = definition(id);
            Collation collation = definition != null
                    ? definition.databaseCollation()
                    : DefinitionFormat.databaseCollation(state.notes());
            if (collation != null) {
                databases.put(server.fold(id.schema()), collation);
            }
        });
    }

    /** Oldest first. */
    static Map<TableId, TableDefinition> standInsAt(Bookmark mark) {
        Map<TableId, TableDefinition> standIns = new LinkedHashMap<>();
        String memo = mark.memos.get(MEMO);
        for (JsonObject each :
                memo == null ? List.<JsonObject>of() : JsonObject.parse(memo).list(MEMO, JsonObject.class)) {
            standIns.put(
                    new TableId(each.string("database"), each.string("name")),
                    DefinitionFormat.parse(each.string("definition")));
        }
        return standIns;
    }

    Collection<FollowedTable> all() {
        return followed.values();
    }

    @Nullable
    FollowedTable find(TableId table) {
        return followed.get(server.fold(table));
    }

    @Override
    public @Nullable TableDefinition definition(TableId table) {
        FollowedTable captured = find(table);
        return captured != null ? captured.definition : standIns.get(server.fold(table));
    }

    @Override
    public @Nullable Collation databaseCollation(String database) {
        return databases.get(server.fold(database));
    }

    @Override
    public boolean isGone(TableId table) {
        FollowedTable captured = find(table);
        return captured != null && captured.gone;
    }

    /** Called just before the bookmark moves, so that a checkpoint never holds the effect of a statement still ahead. */
    void saveTo(Bookmark mark) {
        if (standInsChanged) {
            standInsChanged = false;
            mark.memos.put(
                    MEMO,
                    JsonText.of(Map.of(
                            MEMO,
                            standIns.entrySet().stream()
                                    .map(each -> new TreeMap<>(Map.of(
                                            "database", each.getKey().schema(),
                                            "name", each.getKey().name(),
                                            "definition", DefinitionFormat.format(each.getValue()))))
                                    .toList())));
        }
    }

    /** @param certain false if the statement failed half-way, or may have meant a temporary table */
    void apply(List<Effect> effects, boolean certain, long ordinal, LogEvents events) {
        for (Effect effect : effects) {
            if (effect instanceof Effect.Truncated truncated) {
                truncate(truncated.table(), certain, ordinal, events);
            } else if (effect instanceof Effect.Created created) {
                reportGone(created.table(), certain, "was replaced by a new table", events);
                refuseCascades(created.table(), created.cascades(), events);
                replace(created.table(), created.definition(), "it was created anew");
            } else if (effect instanceof Effect.Altered altered) {
                refuseCascades(altered.table(), altered.cascades(), events);
                if (certain) {
                    checkLostNames(altered, events);
                    put(altered.table(), altered.definition());
                } else {
                    replace(
                            altered.table(),
                            null,
                            "an ALTER TABLE failed half-way, or may have meant a temporary table");
                }
            } else if (effect instanceof Effect.Renamed renamed) {
                rename(renamed, certain);
            } else if (effect instanceof Effect.Dropped dropped) {
                reportGone(dropped.table(), certain, "was dropped", events);
                remove(dropped.table(), "it was dropped");
            } else if (effect instanceof Effect.Obscured obscured) {
                replace(obscured.table(), null, obscured.reason());
            } else if (effect instanceof Effect.Rewritten rewritten) {
                markStale(rewritten.table(), rewritten.reason());
            } else if (effect instanceof Effect.DatabaseDropped dropped) {
                for (TableId table : tablesOf(dropped.database())) {
                    reportGone(table, certain, "was dropped with its database", events);
                    remove(table, "its database was dropped");
                }
                databases.remove(server.fold(dropped.database()));
            } else if (effect instanceof Effect.DatabaseAltered altered) {
                alterDatabase(altered);
            }
        }
        report(ordinal, events);
    }

    /** Takes the definition that FULL metadata gives, where the known one is lost or contradicted. */
    void adopt(FollowedTable table, TableDefinition logged, long ordinal, LogEvents events) {
        replace(table.id, logged, "its columns are not the known ones");
        report(ordinal, events);
    }

    private void report(long ordinal, LogEvents events) {
        long next = ordinal;
        for (FollowedTable table : changed) {
            events.altered(next++, table.schema, table.notes(databaseCollation(table.id.schema())));
        }
        stale.forEach((table, reason) -> events.stale(table.id, reason));
        changed.clear();
        stale.clear();
    }

    /** The shapes hide a column whose name another has taken, and one that is renamed out of its exclusion. */
    private void checkLostNames(Effect.Altered altered, LogEvents events) {
        FollowedTable captured = find(altered.table());
        if (captured == null || altered.lostNames().isEmpty()) {
            return;
        }
        TableSchema now = context.schema(captured.id, altered.definition());
        RenamedColumns.requireStillHidden(context.selection(), captured.id, now, altered.lostNames());
        List<UnseenStep> steps = altered.lostNames().keySet().stream()
                .filter(old -> now.indexOf(old) >= 0)
                .<UnseenStep>map(UnseenStep.NameReused::new)
                .toList();
        events.reshapedBy(now, steps);
    }

    /** A copy that is swapped in may have an excluded column under another name. */
    private void requireNoneUnveiled(FollowedTable captured, TableDefinition copy) {
        for (String excluded : captured.excluded) {
            for (Column column : context.schema(captured.id, copy).columns()) {
                if (captured.schema.indexOf(column.name()) < 0
                        && copy.columns().stream().noneMatch(each -> each.isNamed(excluded))) {
                    throw new PreflightException(List.of(Advice.mayBeUnveiled(captured.id, excluded, column.name())));
                }
            }
        }
    }

    private void reportGone(TableId table, boolean certain, String what, LogEvents events) {
        FollowedTable captured = find(table);
        if (captured != null && certain) {
            events.gone(captured.id, what);
        }
    }

    private void truncate(TableId table, boolean certain, long ordinal, LogEvents events) {
        FollowedTable captured = find(table);
        if (captured != null && certain) {
            events.truncate(ordinal, captured.id);
        } else {
            markStale(table, "a TRUNCATE may have meant a temporary table of its name");
        }
    }

    private void rename(Effect.Renamed renamed, boolean certain) {
        if (server.fold(renamed.from()).equals(server.fold(renamed.to()))) {
            return;
        }
        TableDefinition moved = certain ? definition(renamed.from()) : null;
        boolean wasCaptured = find(renamed.from()) != null;
        remove(renamed.from(), "it was renamed to " + renamed.to());
        if (wasCaptured && moved != null && find(renamed.to()) == null) {
            putStandIn(server.fold(renamed.to()), moved);
        } else {
            replace(renamed.to(), moved, "a RENAME swapped " + renamed.from() + " into its place");
        }
    }

    private void alterDatabase(Effect.DatabaseAltered altered) {
        databases.put(server.fold(altered.database()), altered.collation());
        for (TableId table : tablesOf(altered.database())) {
            TableDefinition definition = definition(table);
            if (definition != null) {
                put(table, definition.withDatabaseCollation(altered.collation()));
            }
        }
    }

    private void remove(TableId table, String reason) {
        replace(table, null, reason);
        FollowedTable captured = find(table);
        if (captured != null) {
            captured.gone = true;
        }
    }

    /** Another table, or none, now has this name. */
    private void replace(TableId table, @Nullable TableDefinition definition, String reason) {
        FollowedTable captured = find(table);
        if (captured == null) {
            standInsChanged |= standIns.remove(server.fold(table)) != null;
            if (definition != null && resemblesCaptured(server.fold(table))) {
                putStandIn(server.fold(table), definition);
            }
            return;
        } else if (definition == null) {
            captured.lose(reason);
        } else {
            requireNoneUnveiled(captured, definition);
            captured.define(definition.withKeyAfter(captured.schema.key()), context);
        }
        changed.add(captured);
        stale.put(captured, reason);
    }

    private void put(TableId table, TableDefinition definition) {
        FollowedTable captured = find(table);
        if (captured == null) {
            putStandIn(server.fold(table), definition);
        } else {
            captured.define(definition, context);
            changed.add(captured);
        }
    }

    private void putStandIn(TableId table, TableDefinition definition) {
        standIns.remove(table);
        standIns.put(table, definition);
        if (standIns.size() > MOST_STAND_INS) {
            standIns.remove(standIns.keySet().iterator().next());
        }
        standInsChanged = true;
    }

    private boolean resemblesCaptured(TableId table) {
        return followed.keySet().stream()
                .anyMatch(each ->
                        each.schema().equals(table.schema()) && table.name().contains(each.name()));
    }

    private void markStale(TableId table, String reason) {
        FollowedTable captured = find(table);
        if (captured != null) {
            stale.putIfAbsent(captured, reason);
        }
    }

    private void refuseCascades(TableId table, boolean cascades, LogEvents events) {
        FollowedTable captured = find(table);
        if (captured != null && cascades && !context.acceptsCascades()) {
            captured.unreadable(
                    events,
                    captured.id + " gained a foreign key that cascades, and the binary log does not show"
                            + " the rows that it changes. Make it RESTRICT, or accept the drift with acceptCascadeDrift(true).");
        }
    }

    private List<TableId> tablesOf(String database) {
        return Stream.concat(followed.keySet().stream(), standIns.keySet().stream())
                .filter(table -> table.schema().equals(server.fold(database)))
                .toList();
    }
}
