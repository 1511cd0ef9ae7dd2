package dev.tailrace.internal.checkpoint;

import dev.tailrace.TableSchema;
import java.util.Map;

/**
 * What a checkpoint knows of one table.
 *
 * @param schema the shape that the sink was last told, before any masks
 * @param notes the source's own record of the table as of the resume point
 */
public record TableState(TableSchema schema, Snapshotted snapshot, Map<String, String> notes, AppliedRules rules) {
    /** How far the table's snapshot is. */
    public enum Snapshotted {
        DONE,
        /** Interrupted or due again. The table's logged changes are delivered meanwhile. */
        PENDING,
        /** Due again, and the log cannot be followed for this table until then. */
        DETACHED,
        /** None is taken. The table has its place in the log, and the sink has yet to be told of it. */
        UNTOLD
    }

    public TableState {
        notes = Map.copyOf(notes);
    }

    /** With no row filter or mask. */
    public TableState(TableSchema schema, Snapshotted snapshot, Map<String, String> notes) {
        this(schema, snapshot, notes, AppliedRules.NONE);
    }

    public boolean isUntold() {
        return snapshot == Snapshotted.UNTOLD;
    }

    public TableState withRules(AppliedRules changed) {
        return new TableState(schema, snapshot, notes, changed);
    }

    public TableState withSchema(TableSchema changed) {
        return new TableState(changed, snapshot, notes, rules);
    }

    public TableState withSnapshot(Snapshotted changed) {
        return new TableState(schema, changed, notes, rules);
    }

    public TableState withNotes(Map<String, String> changed) {
        return new TableState(schema, snapshot, changed, rules);
    }
}
