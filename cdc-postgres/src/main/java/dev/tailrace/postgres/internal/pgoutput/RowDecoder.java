package dev.tailrace.postgres.internal.pgoutput;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tailrace.internal.change.Absent;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.source.LogEvents;
import dev.tailrace.internal.source.RowLimit;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Decodes inserts, updates and deletes, with values as text, straight into rows. */
final class RowDecoder {
    /** Stands in the inputs of a formula for a value that the log did not carry. */
    private static final String NOT_LOGGED = "\0";

    private static final @Nullable String[] NO_TEXTS = {};
    private static final int LONGEST_KEY_READ = 1 << 16;
    private static final int LONGEST_KEY_SHOWN = 200;

    private final GeneratedValues generated;
    private final RowLimit limit;

    RowDecoder(GeneratedValues generated, RowLimit limit) {
        this.generated = generated;
        this.limit = limit;
    }

    void decode(byte type, long n, Relation relation, Message in, LogEvents events) throws SQLException, IOException {
        int bytes = in.remaining();
        byte tag = in.get();
        boolean hasOld = tag == 'K' || tag == 'O';
        if (hasOld ? type == 'I' : (type == 'D' || tag != 'N')) {
            throw new IllegalArgumentException("row tag " + tag + " is out of place");
        }
        @Nullable String[] oldTexts = hasOld ? texts(relation) : NO_TEXTS;
        @Nullable Object[] old = hasOld ? tuple(in, relation, tag == 'K', oldTexts, null) : null;
        if (hasOld && type == 'U' && in.get() != 'N') {
            throw new IllegalArgumentException("an update lacks its new row");
        }
        @Nullable String[] newTexts = type == 'D' ? NO_TEXTS : texts(relation);
        @Nullable Object[] fresh = type == 'D' ? null : tuple(in, relation, false, newTexts, old);
        ArrayRow before = old == null ? null : new ArrayRow(relation.schema, old);
        ArrayRow after = fresh == null ? null : new ArrayRow(relation.schema, fresh);
        if (relation.formulas.isEmpty() && generated.isIdle()) {
            report(type == 'U', n, before, after, bytes, events);
            return;
        }
        if (old != null && tag == 'O') {
            request(relation, oldTexts, NO_TEXTS, old, events);
        }
        if (fresh != null) {
            request(relation, newTexts, oldTexts, fresh, events);
        }
        generated.whenComputed(bytes, () -> report(type == 'U', n, before, after, bytes, events));
    }

    private static void report(
            boolean update, long n, @Nullable ArrayRow before, @Nullable ArrayRow after, int bytes, LogEvents events) {
        if (after == null) {
            events.delete(n, requireNonNull(before), bytes);
        } else if (update) {
            events.update(n, before, after, bytes);
        } else {
            events.insert(n, after, bytes);
        }
    }

    private static @Nullable String[] texts(Relation relation) {
        return relation.formulas.isEmpty() ? NO_TEXTS : new String[relation.slots.length];
    }

    /**
     * Also fills {@code texts} with the inputs of formulas. In a key-only row, a null outside the key means "not sent".
     * Only values that are used count towards the limit, and past it only the key is read.
     */
    private @Nullable Object[] tuple(
            Message in, Relation relation, boolean keyOnly, @Nullable String[] texts, @Nullable Object @Nullable [] old)
            throws SQLException, IOException {
        if (in.getShort() != relation.slots.length) {
            throw new IllegalArgumentException(
                    "a row of " + relation.schema.table() + " has the wrong number of columns");
        }
        @Nullable Object[] values = new Object[relation.schema.columns().size()];
        Arrays.fill(values, Absent.VALUE);
        long size = 0;
        for (int i = 0; i < relation.slots.length; i++) {
            Relation.Slot slot = relation.slots[i];
            byte kind = in.get();
            if (kind == 't') {
                int length = in.getLength();
                boolean isInput = texts.length > 0 && relation.isInput(i);
                boolean isUsed = slot.target() >= 0 || isInput;
                size += isUsed ? length : 0;
                if (!isUsed || (limit.refuses(size) && !(relation.isKey(slot) && length <= LONGEST_KEY_READ))) {
                    in.skip(length);
                } else if (isInput) {
                    readInput(in, length, slot, values, texts, i);
                } else {
                    values[slot.target()] = in.parse(length, slot.parser());
                }
            } else if (kind == 'n' && (!keyOnly || slot.inIdentity())) {
                if (slot.target() >= 0) {
                    values[slot.target()] = null;
                }
            } else if (kind != 'n' && kind != 'u') {
                throw new IllegalArgumentException("value kind " + kind + " is unknown");
            } else if (texts.length > 0) {
                texts[i] = NOT_LOGGED;
            }
        }
        if (limit.refuses(size)) {
            generated.flush();
            ArrayRow row = new ArrayRow(relation.schema, values);
            throw limit.refusal(
                    relation.schema.table(),
                    keyOf(old == null ? row : row.filledFrom(new ArrayRow(relation.schema, old))),
                    size);
        }
        return values;
    }

    private static void readInput(
            Message in, int length, Relation.Slot slot, @Nullable Object[] values, @Nullable String[] texts, int index)
            throws IOException {
        texts[index] = (String) in.parse(length, (bytes, start, end) -> {
            if (slot.target() >= 0) {
                values[slot.target()] = slot.parser().parse(bytes, start, end);
            }
            return new String(bytes, start, end - start, UTF_8);
        });
    }

    private static String keyOf(ArrayRow row) {
        StringJoiner key = new StringJoiner(", ").setEmptyValue("the table has none");
        for (String column : row.schema().key()) {
            String text = row.isAbsent(column) ? "..." : String.valueOf(row.getString(column));
            key.add(column + "="
                    + (text.length() > LONGEST_KEY_SHOWN ? text.substring(0, LONGEST_KEY_SHOWN) + "..." : text));
        }
        return key.toString();
    }

    /** A generated column whose inputs are all unchanged is unchanged too, and stays absent. */
    private void request(
            Relation relation,
            @Nullable String[] texts,
            @Nullable String[] oldTexts,
            @Nullable Object[] row,
            LogEvents events)
            throws SQLException {
        for (GeneratedValues.Formula formula : relation.formulas) {
            List<@Nullable String> inputs = new ArrayList<>();
            for (int input : formula.inputs()) {
                inputs.add(NOT_LOGGED.equals(texts[input]) && oldTexts.length > 0 ? oldTexts[input] : texts[input]);
            }
            int missing = Collections.frequency(inputs, NOT_LOGGED);
            if (missing == 0) {
                generated.request(formula, inputs, row);
            } else if (missing < inputs.size()) {
                generated.flush();
                events.unreadable(
                        relation.schema.table(),
                        "Generated column "
                                + relation.schema
                                        .columns()
                                        .get(formula.target())
                                        .name() + " of " + relation.schema.table()
                                + " needs a large value that is not in the log. REPLICA IDENTITY FULL prevents that.");
            }
        }
    }
}
