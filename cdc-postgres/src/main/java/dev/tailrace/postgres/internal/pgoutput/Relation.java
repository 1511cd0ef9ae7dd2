package dev.tailrace.postgres.internal.pgoutput;

import dev.tailrace.TableSchema;
import dev.tailrace.postgres.internal.types.ValueParser;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/** How the rows of one announced relation become rows of a captured table. */
final class Relation {
    /**
     * What to do with one value of a message.
     *
     * @param target its index in the row; -1 if the column is excluded
     */
    record Slot(int target, ValueParser parser, boolean inIdentity) {}

    final TableSchema schema;
    final Slot[] slots;
    /** The generated columns that the log leaves out. */
    final List<GeneratedValues.Formula> formulas;
    /** The relations that hold the table's rows: itself, or its partitions. */
    final Set<Long> leaves;

    private final BitSet inputs = new BitSet();

    Relation(TableSchema schema, List<Slot> slots, List<GeneratedValues.Formula> formulas, Set<Long> leaves) {
        this.schema = schema;
        this.slots = slots.toArray(Slot[]::new);
        this.formulas = formulas;
        this.leaves = leaves;
        formulas.forEach(formula -> formula.inputs().forEach(inputs::set));
    }

    /** Whether a formula needs the value at this index of a message. */
    boolean isInput(int index) {
        return inputs.get(index);
    }

    boolean isKey(Slot slot) {
        return slot.target() >= 0
                && schema.key().contains(schema.columns().get(slot.target()).name());
    }
}
