package dev.tailrace.postgres.internal.pgoutput;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.RetryableException;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.selection.SqlNames;
import dev.tailrace.internal.source.LogEvents;
import dev.tailrace.internal.source.UnseenStep;
import dev.tailrace.postgres.internal.catalog.Catalog;
import dev.tailrace.postgres.internal.catalog.PgColumn;
import dev.tailrace.postgres.internal.catalog.PgTable;
import dev.tailrace.postgres.internal.catalog.TableNotes;
import dev.tailrace.postgres.internal.types.PgType;
import dev.tailrace.postgres.internal.types.TypeCatalog;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Maps announced relations, partitions among them, to captured tables in the shape they had at that point of the log. */
public final class RelationBinder implements Relations {
    private static final Logger LOG = LoggerFactory.getLogger(RelationBinder.class);

    private final Catalog catalog;
    private final List<TableId> selected;
    private final Map<TableId, TableState> followed;
    private final Map<Long, TableId> owners = new HashMap<>();
    private final Map<TableId, Set<Long>> leaves = new HashMap<>();

    private Map<TableId, PgTable> now = Map.of();

    public RelationBinder(Catalog catalog, List<PgTable> selected, Map<TableId, TableState> followed)
            throws SQLException {
        this.catalog = catalog;
        this.selected = selected.stream().map(PgTable::id).toList();
        this.followed = followed;
        followed.forEach((id, state) -> TableNotes.leafOids(state.notes()).forEach(oid -> own(id, oid)));
        reload();
    }

    private void own(TableId table, long oid) {
        owners.putIfAbsent(oid, table);
        leaves.computeIfAbsent(table, unused -> new HashSet<>()).add(oid);
    }

    private void reload() throws SQLException {
        now = catalog.load(selected);
        for (PgTable table : now.values()) {
            if (!isReplacement(table)) { // its rows come by a snapshot, if the policy lets them
                table.leaves().forEach(leaf -> own(table.id(), leaf.oid()));
            }
        }
    }

    private boolean isReplacement(PgTable table) {
        TableState known = followed.get(table.id());
        return known != null && !TableNotes.areOf(known.notes(), table.oid());
    }

    @Override
    public Optional<Relation> bind(RelationMessage message, long xid, LogEvents events) throws SQLException {
        if (!owners.containsKey(message.oid())) {
            lookUp(message, xid);
        }
        TableId table = owners.get(message.oid());
        TableState state = table == null ? null : followed.get(table);
        if (table == null || state == null) {
            return Optional.empty();
        }
        if (!message.name().equals(table) && TableNotes.areOf(state.notes(), message.oid())) {
            catalog.awaitVisible(xid);
            reload();
            PgTable present = now.get(table);
            if (present == null || isReplacement(present)) { // else it has its name back
                events.gone(table, "was renamed to " + message.name());
            }
        }
        if (!TableNotes.leafOids(state.notes()).contains(message.oid())) {
            events.note(table, TableNotes.seenInLog(message.oid()), "");
        }
        TableSchema schema = shape(message, state.schema());
        if (!schema.equals(state.schema())) {
            catalog.awaitVisible(xid);
            reload();
            // A renamed column must not slip past its exclusion as an added one.
            catalog.requireExclusionsMatch(now.values());
            schema = shape(message, state.schema());
            PgTable present = now.get(table);
            if (present != null && !isReplacement(present)) {
                TableNotes.requireNoneUnveiled(state, present);
                // Columns are only ever appended, so one that is new and not at the end was there under another name.
                if (!keepsPlaces(state.schema(), schema)) {
                    List<UnseenStep> replaced = TableNotes.replacedSince(state, present);
                    events.reshapedBy(
                            schema,
                            replaced.isEmpty() ? addedLater(schema, state.schema(), present.schema()) : replaced);
                }
            }
        }
        List<Relation.Slot> slots = new ArrayList<>();
        for (RelationMessage.Attribute column : message.columns()) {
            slots.add(new Relation.Slot(
                    schema.indexOf(column.name()), typeOf(column).parser(), column.inIdentity()));
        }
        List<GeneratedValues.Formula> formulas = new ArrayList<>();
        for (PgColumn column : unlogged(message, table)) {
            if (schema.indexOf(column.name()) >= 0) {
                formulas.add(formula(requireNonNull(now.get(table)), column, message, schema));
            }
        }
        return Optional.of(new Relation(schema, slots, formulas, requireNonNull(leaves.get(table))));
    }

    private static boolean keepsPlaces(TableSchema was, TableSchema now) {
        return was.columns().stream().allMatch(column -> now.indexOf(column.name()) == was.indexOf(column.name()));
    }

    /** A column that the table had at our first look and still has was not dropped: the log has yet to come to it. */
    private static List<UnseenStep> addedLater(TableSchema logged, TableSchema known, TableSchema present) {
        return !keepsPlaces(logged, known)
                ? List.of()
                : known.columns().stream()
                        .map(Column::name)
                        .filter(name -> logged.indexOf(name) < 0 && present.indexOf(name) >= 0)
                        .<UnseenStep>map(UnseenStep.AddedLater::new)
                        .toList();
    }

    /** It may be a partition that is newer than our look at the catalog. */
    private void lookUp(RelationMessage message, long xid) throws SQLException {
        if (now.values().stream().noneMatch(PgTable::isPartitioned)) {
            return;
        }
        catalog.awaitVisible(xid);
        Optional<Boolean> partition = catalog.isPartition(message.oid());
        if (partition.isEmpty()) {
            LOG.warn(
                    "Changes of {} are passed over: it is dropped, and was never seen in a captured table.",
                    message.name());
        } else if (partition.get()) {
            reload();
        }
    }

    /** The known schema if the message fits it, else the present one if it fits that, else the message's own. */
    private TableSchema shape(RelationMessage message, TableSchema known) throws SQLException {
        TableId table = known.table();
        PgTable present = now.get(table);
        List<Column> logged = new ArrayList<>();
        List<String> identity = new ArrayList<>();
        for (RelationMessage.Attribute column : message.columns()) {
            if (!catalog.excludes(table, column.name())) {
                logged.add(Column.of(column.name(), loggedType(column, known)));
                if (column.inIdentity()) {
                    identity.add(column.name());
                }
            }
        }
        List<Column> computed =
                unlogged(message, table).stream().map(PgColumn::column).toList();
        List<TableSchema> candidates = present == null ? List.of(known) : List.of(known, present.schema());
        for (TableSchema candidate : candidates) {
            List<Column> expected = new ArrayList<>(candidate.columns());
            expected.removeAll(computed);
            // A partition may order its columns unlike its parent. FULL flags every column, and so names no key.
            boolean sameColumns = (present != null && present.isPartitioned())
                    ? Set.copyOf(expected).equals(Set.copyOf(logged))
                    : expected.equals(logged);
            if (sameColumns && (message.fullIdentity() || Set.copyOf(identity).equals(Set.copyOf(candidate.key())))) {
                return candidate;
            }
        }
        for (Column column : computed) {
            if (known.indexOf(column.name()) >= 0) {
                logged.add(Math.min(known.indexOf(column.name()), logged.size()), column);
            }
        }
        List<String> key = !message.fullIdentity()
                ? identity
                : candidates.stream()
                        .map(TableSchema::key)
                        .filter(identity::containsAll)
                        .findFirst()
                        .orElse(List.of());
        return TableSchema.of(known.engine(), table, logged, key);
    }

    /** The captured generated columns that the message lacks and whose inputs it has. */
    private List<PgColumn> unlogged(RelationMessage message, TableId id) {
        PgTable table = now.get(id);
        return table == null
                ? List.of()
                : table.capturedColumns().stream()
                        .filter(column -> column.generation() != null && message.indexOf(column.name()) < 0)
                        .filter(column -> table.canCompute(column))
                        .filter(column ->
                                table.inputsOf(column).stream().allMatch(input -> message.indexOf(input.name()) >= 0))
                        .toList();
    }

    private GeneratedValues.Formula formula(PgTable table, PgColumn column, RelationMessage message, TableSchema schema)
            throws SQLException {
        String expression = catalog.expression(table.oid(), column.name())
                .orElseThrow(() -> new RetryableException(table.id() + " was altered just now."));
        if (!catalog.expression(message.oid(), column.name()).orElse(expression).equals(expression)) {
            throw new TailraceException(
                    "Generated column " + column.name() + " is not in the log, and partition " + message.name()
                            + " defines it unlike " + table.id() + "."
                            + "\nFix: exclude the column, with excludeColumns(...) or --exclude-column, and start with --schema-changes evolve.");
        }
        List<PgColumn> inputs = table.inputsOf(column);
        return new GeneratedValues.Formula(
                schema.indexOf(column.name()),
                column.type().parser(),
                inputs.stream().map(input -> message.indexOf(input.name())).toList(),
                "(" + expression + ")::" + column.type().baseName(),
                inputs.stream().map(input -> SqlNames.quote(input.name())).toList(),
                inputs.stream()
                        .map(input -> "::" + input.type().baseName()
                                + (input.collation() == null ? "" : " COLLATE " + input.collation()))
                        .toList());
    }

    /** A type that is dropped by now, as when an enum is replaced, was the known one if that too is read as text. */
    private ColumnType loggedType(RelationMessage.Attribute column, TableSchema known) throws SQLException {
        ColumnType type = typeOf(column).type();
        int index = known.indexOf(column.name());
        ColumnType was = index < 0 ? type : known.columns().get(index).type();
        return type.name().equals(TypeCatalog.DROPPED) && was.kind().javaType() == String.class ? was : type;
    }

    private PgType typeOf(RelationMessage.Attribute column) throws SQLException {
        return catalog.type(column.typeOid(), column.typeModifier());
    }
}
