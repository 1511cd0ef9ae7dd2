package dev.tailrace.internal.filter;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Operation;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.Absent;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.change.CapturedEvent;
import dev.tailrace.internal.change.CapturedRow;
import dev.tailrace.internal.checkpoint.AppliedRules;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.ScanState;
import dev.tailrace.internal.checkpoint.SnapshotState;
import dev.tailrace.internal.checkpoint.TableState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies one connection's {@link Rules} to its changes. It is for the reading thread alone. */
public final class Screen {
    private static final Logger LOG = LoggerFactory.getLogger(Screen.class);

    private record Masked(int column, Function<Object, @Nullable Object> function) {}

    /** What the rules come to for one shape of a table. */
    private final class Plan {
        final TableSchema source;
        final TableSchema shown;
        final AppliedRules applied;
        final List<Masked> masked = new ArrayList<>();
        final boolean filtered;

        @Nullable
        RowFilter filter;

        Plan(TableSchema source) {
            this.source = source;
            this.shown = rules.shown(source);
            this.applied = rules.applied(source, pipelineId);
            this.filtered = !rules.conditions(source.table()).isEmpty();
            rules.masked(source).forEach((name, mask) -> {
                int index = source.indexOf(name);
                masked.add(new Masked(index, mask.newFunction(source.columns().get(index))));
            });
        }

        @Nullable
        ArrayRow mask(@Nullable ArrayRow row) {
            if (row == null) {
                return null;
            }
            @Nullable Object[] values = new Object[source.columns().size()];
            Arrays.setAll(values, row::raw);
            for (Masked each : masked) {
                Object value = values[each.column()];
                if (value != null && value != Absent.VALUE) {
                    values[each.column()] = each.function().apply(value);
                }
            }
            return new ArrayRow(shown, values);
        }
    }

    private final Rules rules;
    private final String pipelineId;
    private final Map<TableId, Plan> plans = new HashMap<>();

    public Screen(Rules rules, String pipelineId) {
        this.rules = rules;
        this.pipelineId = pipelineId;
    }

    /** Has each table whose rules have changed since the last run read again from its start. */
    public static PipelineState refit(PipelineState state, Rules rules) {
        Map<TableId, TableState> tables = new HashMap<>(state.tableStates());
        SnapshotState snapshots = state.snapshots();
        for (TableState table : state.tableStates().values()) {
            AppliedRules now = rules.applied(table.schema(), state.pipelineId());
            if (!now.fingerprint().equals(table.rules().fingerprint())) {
                TableId id = table.schema().table();
                LOG.info("{} will be read again: its row filter or masks have changed.", id);
                boolean followed = table.snapshot() != TableState.Snapshotted.DETACHED && fits(rules, table.schema());
                snapshots = snapshots.withScan(id, ScanState.NOT_BEGUN); // owed even if snapshots are off
                if (table.isUntold() && !followed) {
                    tables.remove(id); // the sink has nothing of it, so it begins as a new one
                    continue;
                }
                TableState.Snapshotted due =
                        followed ? TableState.Snapshotted.PENDING : TableState.Snapshotted.DETACHED;
                tables.put(
                        id,
                        table.withSnapshot(table.isUntold() ? table.snapshot() : due)
                                .withRules(new AppliedRules(
                                        now.fingerprint(),
                                        now.masked(),
                                        table.rules().retyped())));
            }
        }
        return state.withTables(tables, state.requested()).withSnapshots(snapshots);
    }

    /** A filter on a new or renamed column cannot judge what was logged before that. */
    private static boolean fits(Rules rules, TableSchema schema) {
        try {
            rules.filter(schema);
            return true;
        } catch (UnfitFilterException unfit) {
            return false;
        }
    }

    public boolean hasFilters() {
        return !rules.filters().isEmpty();
    }

    public boolean hasMasks() {
        return !rules.masks().isEmpty();
    }

    /** Null if the table has none. Throws {@link UnfitFilterException} if it does not fit this shape. */
    public @Nullable RowFilter filter(TableSchema schema) {
        if (rules.filters().isEmpty()) {
            return null;
        }
        Plan plan = plan(schema);
        if (plan.filtered && plan.filter == null) {
            plan.filter = rules.filter(schema).orElseThrow();
        }
        return plan.filter;
    }

    /** For a snapshot's row. The server has filtered it already, but only this test also judges the row's later changes. */
    public boolean admits(ArrayRow row) {
        RowFilter filter = filter(row.schema());
        return filter == null || filter.matches(row);
    }

    /** See {@link Rules#requireStillMasked}. */
    public void requireStillMasked(TableSchema was, TableSchema now) {
        rules.requireStillMasked(was, now);
    }

    /** Whether changed masks give the table a shape that the sink has yet to be told. */
    public boolean owesSchema(TableState table) {
        return !table.rules().retyped().equals(applied(table.schema()).retyped());
    }

    public AppliedRules applied(TableSchema schema) {
        return rules.isEmpty() ? AppliedRules.NONE : plan(schema).applied;
    }

    /** The row as sinks may see it. */
    public ArrayRow mask(ArrayRow row) {
        Plan plan = plan(row.schema());
        return plan.masked.isEmpty() ? row : requireNonNull(plan.mask(row));
    }

    /** The change as sinks may see it. */
    public CapturedRow mask(CapturedRow row) {
        Plan plan = plan(row.schema());
        return plan.masked.isEmpty()
                ? row
                : new CapturedRow(
                        row.operation(),
                        row.origin(),
                        row.txSeq(),
                        plan.mask(row.before()),
                        plan.mask(row.after()),
                        row.otherKey(),
                        row.endsTransaction());
    }

    /**
     * The event as sinks may see it.
     *
     * @param told the rules under which the sink was last told the table's shape
     */
    public CapturedEvent mask(CapturedEvent event, AppliedRules told) {
        if (!hasMasks() && told.retyped().isEmpty()) {
            return event;
        }
        Plan plan = plan(event.schema());
        TableSchema previous = event.previousSchema();
        TableSchema shown =
                event.operation() == Operation.SCHEMA || told.retyped().equals(plan.applied.retyped())
                        ? plan.shown
                        : Mask.retyped(plan.source, told.retyped());
        return new CapturedEvent(
                event.operation(),
                event.origin(),
                event.txSeq(),
                shown,
                previous == null ? null : Mask.retyped(previous, told.retyped()),
                event.rows(),
                event.endsTransaction());
    }

    private Plan plan(TableSchema schema) {
        Plan plan = plans.get(schema.table());
        if (plan == null || !plan.source.equals(schema)) {
            plan = new Plan(schema);
            plans.put(schema.table(), plan);
        }
        return plan;
    }
}
