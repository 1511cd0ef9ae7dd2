package dev.tailrace.sqlserver.internal.log;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.tailrace.Column;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.source.Advice;
import dev.tailrace.internal.source.LogEvents;
import dev.tailrace.internal.source.UnseenStep;
import dev.tailrace.sqlserver.internal.capture.Lsn;
import dev.tailrace.sqlserver.internal.catalog.CapturedColumns;
import dev.tailrace.sqlserver.internal.catalog.Instance;
import dev.tailrace.sqlserver.internal.catalog.Masks;
import dev.tailrace.sqlserver.internal.catalog.SourceColumn;
import dev.tailrace.sqlserver.internal.catalog.Table;
import dev.tailrace.sqlserver.internal.catalog.TableNotes;
import dev.tailrace.sqlserver.internal.sql.Fixes;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One table, as the reader follows it through its capture instances and its DDL.
 *
 * <p>The server keeps no old shapes. So at DDL the table takes the shape that the catalog has now, which may be some
 * statements ahead, and is read again.
 */
final class FollowedTable {
    private static final Logger LOG = LoggerFactory.getLogger(FollowedTable.class);
    private static final int FIRST_PAGE_ROWS = 256;

    /** How many rows a page asks for, which its cursors adapt. */
    int pageRows = FIRST_PAGE_ROWS;

    private final LogContext context;
    private final TableNotes notes;
    private final int objectId;
    private final Lsn since;
    private final Lsn shownDdl;
    private final Set<Ddl> met = new HashSet<>();
    private TableSchema schema;
    private int instanceId;
    private List<Instance> instances = List.of();
    private boolean shapeIsDue;

    /** The catalog as of the last DDL, once the shape has been taken from it. */
    private @Nullable Table shaped;

    // Looked up only for a table that has changes, and again when its instances move.
    private @Nullable Map<Integer, CapturedColumns> captured;
    private @Nullable Table live;
    private final Map<Integer, Layout> layouts = new HashMap<>();

    /** As it was when its change table was last found to have no mask. */
    private @Nullable Instance withoutMasks;

    FollowedTable(LogContext context, TableState state) {
        TableSchema known = state.schema();
        this.context = context;
        this.notes = TableNotes.of(state);
        this.objectId = notes.objectId();
        this.since = notes.since();
        this.shownDdl = notes.lastDdl();
        this.instanceId = notes.instanceId();
        this.shapeIsDue = notes.isReshaped();

        // An exclusion holds for the backlog too.
        List<Column> shown = known.columns().stream()
                .filter(column -> known.key().contains(column.name())
                        || !context.selection().excludes(known.table(), column.name()))
                .toList();
        this.schema = shown.equals(known.columns())
                ? known
                : TableSchema.of(known.engine(), known.table(), shown, known.key());
    }

    TableId id() {
        return schema.table();
    }

    int objectId() {
        return objectId;
    }

    /** Takes the table's instances as they are now. Returns false if it can be followed no further after {@code last}. */
    boolean goOn(List<Instance> now, Lsn last, LogEvents events) throws SQLException {
        if (!now.equals(instances)) {
            instances = now;
            forgetCatalog();
            // DDL should show up ahead of the reader. In case it does not, the shape is checked for any that lies
            // behind.
            Lsn ddl = now.stream().map(Instance::lastDdl).reduce(Lsn.ZERO, Lsn::max);
            shapeIsDue |= ddl.isAfter(shownDdl) && !ddl.isAfter(last);
        }
        if (now.stream().anyMatch(instance -> instance.reachesBackTo(last.next().max(since)))) {
            return true;
        }
        for (Instance instance : now) {
            if (instance.id() == instanceId) {
                throw Resumption.cleanedUp(id(), instance, last);
            }
        }
        // A dropped table takes its change tables along, and core's watch of the catalog applies the policy.
        if (!now.isEmpty() || context.catalog().entry(objectId).isPresent()) {
            events.unreadable(
                    id(),
                    "The capture instance of " + id()
                            + " was disabled before the pipeline had read it to its end, so changes"
                            + " after " + last
                            + " may be missing. Create a new one first, and keep the old one until the"
                            + " pipeline has caught up.");
        }
        return false;
    }

    /** Each instance has its own command ids for the same change. */
    boolean hasTwoInstances() {
        return instances.size() > 1;
    }

    boolean hasDdlAfter(Lsn last) {
        return instances.stream().anyMatch(instance -> instance.lastDdl().isAfter(last.max(shownDdl)));
    }

    boolean hasMet(Ddl ddl) {
        return !ddl.lsn().isAfter(shownDdl) || met.contains(ddl);
    }

    void meet(Ddl ddl, LogEvents events) {
        met.add(ddl);
        shapeIsDue = true;
        if (ddl.switches()) {
            events.stale(id(), "a partition was switched");
        } else if (ddl.converts()) {
            events.stale(id(), "the type of a column changed");
        }
    }

    /** Takes the shape that DDL has left. Returns false if the reader must come back later, and plan anew. */
    boolean settleShape(LogEvents events) throws SQLException {
        if (!shapeIsDue) {
            return true;
        }
        Table now = context.catalog().table(objectId, schema).orElse(null);
        if (now == null) {
            throw context.catalog().instances().stream().anyMatch(instance -> instance.tableId() == objectId)
                    ? new TailraceException(id() + " was altered, and this user can no longer see it.\nFix: "
                            + Fixes.grantTable(id(), context.database().user()))
                    : Advice.tableGone(id());
        }
        List<UnseenStep> replaced = notes.replacedIn(now, schema);
        if (!now.schema().equals(schema) || !replaced.isEmpty()) {
            notes.requireNoneUnveiled(now, schema, context.selection());
            events.reshapedBy(now.schema(), replaced);
            events.note(id(), TableNotes.RESHAPED, "true");
            events.stale(id(), "its columns changed");
        }
        if (!context.fitness().isFit(now)) {
            return false;
        }

        boolean retyped = now.schema().columns().stream()
                .anyMatch(column ->
                        schema.indexOf(column.name()) >= 0 && !schema.columns().contains(column));
        if (retyped) {
            context.job().fence().await(); // the change table has the new types only once the job has met that DDL
        }
        schema = now.schema().equals(schema) ? schema : now.schema();
        shaped = now;
        shapeIsDue = false;
        forgetCatalog();
        return !retyped;
    }

    /** The last LSN from {@code first} on for which the choice of instance stays the same, but at most {@code last}. */
    Lsn sameInstanceUpTo(Lsn first, Lsn last) {
        Lsn end = last;
        for (Instance instance : instances) {
            Lsn start = instance.start();
            if (start != null && start.isAfter(first)) {
                end = end.min(start.previous());
            }
        }
        return end;
    }

    /**
     * The instance to read a commit from: of those that have it, the one with most of our columns, and of two such the
     * newer. Null if the table's snapshot is younger.
     */
    @Nullable
    Instance instanceAt(Lsn commit, LogEvents events) throws SQLException {
        Instance best = null;
        for (Instance instance : instances) {
            if (instance.reachesBackTo(commit) && (best == null || columnsIn(instance) >= columnsIn(best))) {
                best = instance;
            }
        }
        if (best != null && best.id() != instanceId) {
            instanceId = best.id();
            events.note(id(), TableNotes.INSTANCE, Integer.toString(instanceId));
            LOG.info("{} is now read from its capture instance {}.", id(), best.name());
        }
        return best;
    }

    Layout layout(Instance instance) throws SQLException {
        Layout layout = layouts.get(instance.id());
        if (layout == null) {
            int[] ordinals = ordinalsIn(instance);
            BitSet notNull = new BitSet();
            for (SourceColumn column : live == null ? List.<SourceColumn>of() : live.columns()) {
                int index = schema.indexOf(column.name());
                if (index >= 0 && !column.nullable() && notes.forbidsNull(column.name())) {
                    notNull.set(index);
                }
            }
            layout = new Layout(schema, ordinals, notNull);
            layouts.put(instance.id(), layout);
        }
        return layout;
    }

    /** For after each page. It costs a statement only if the change table has masks, or may have got some. */
    void requireUnmasked(Instance instance) throws SQLException {
        if (!instance.equals(withoutMasks)) {
            withoutMasks = Masks.check(context.control(), context.database(), instance.id(), schema) ? null : instance;
        }
    }

    private long columnsIn(Instance instance) throws SQLException {
        return Arrays.stream(ordinalsIn(instance))
                .filter(ordinal -> ordinal > 0)
                .count();
    }

    private int[] ordinalsIn(Instance instance) throws SQLException {
        if (captured == null) {
            captured = context.catalog().captured(instances);
            live = context.catalog().table(objectId, schema).orElse(null);
        }
        CapturedColumns its = requireNonNull(captured.get(instance.id()));
        Set<Integer> present = live == null
                ? Set.of()
                : live.columns().stream().map(SourceColumn::id).collect(toSet());
        Map<String, Integer> ids = shaped == null
                ? Map.of()
                : shaped.columns().stream().collect(toMap(SourceColumn::name, SourceColumn::id));
        return schema.columns().stream()
                .mapToInt(column -> {
                    int id = ids.getOrDefault(column.name(), notes.columnId(column.name()));
                    return its.ordinalOf(column.name(), id, !present.contains(id));
                })
                .toArray();
    }

    private void forgetCatalog() {
        captured = null;
        withoutMasks = null;
        layouts.clear();
    }
}
