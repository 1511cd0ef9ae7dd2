package dev.tailrace.testkit.internal.script;

import dev.tailrace.Column;
import dev.tailrace.Row;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.testkit.internal.value.Literals;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The rows of one table in memory. A table with no key is a bag of whole rows. */
public final class TableRows {
    private Map<List<String>, Deque<ArrayRow>> rows = new LinkedHashMap<>();
    private TableSchema schema;

    public TableRows(TableSchema schema) {
        this.schema = schema;
    }

    public TableSchema schema() {
        return schema;
    }

    public List<ArrayRow> rows() {
        return rows.values().stream().flatMap(Deque::stream).toList();
    }

    /** The row with the same key or, in a table with none, the same values. */
    public @Nullable ArrayRow find(ArrayRow like) {
        Deque<ArrayRow> found = rows.get(identity(like));
        return found == null ? null : found.peek();
    }

    public void put(ArrayRow row) {
        Deque<ArrayRow> same = rows.computeIfAbsent(identity(row), unused -> new ArrayDeque<>(1));
        if (!schema.key().isEmpty()) {
            same.clear();
        }
        same.add(row);
    }

    public @Nullable ArrayRow remove(ArrayRow like) {
        List<String> identity = identity(like);
        Deque<ArrayRow> same = rows.get(identity);
        if (same == null) {
            return null;
        } else if (same.size() == 1) {
            rows.remove(identity);
        }
        return same.poll();
    }

    public void update(@Nullable ArrayRow before, ArrayRow after) {
        ArrayRow old =
                before == null || (!schema.key().isEmpty() && before.hasSameKey(after)) ? find(after) : remove(before);
        put(old == null ? after : after.filledFrom(old));
    }

    public void apply(Step step) {
        if (step instanceof Step.Alter alter) {
            rewrite(alter.schema(), alter.rewrite());
            return;
        }
        reshape(step.schema());
        if (step instanceof Step.Insert insert) {
            put(insert.after());
        } else if (step instanceof Step.Update update) {
            update(update.before(), update.after());
        } else if (step instanceof Step.Delete delete) {
            remove(delete.before());
        } else {
            clear();
        }
    }

    public void retain(Set<List<String>> identities) {
        rows.keySet().retainAll(identities);
    }

    public void clear() {
        rows.clear();
    }

    /** Follows a change of shape whose effect on the rows is not known. */
    public void reshape(TableSchema changed) {
        if (!changed.equals(schema)) {
            rewrite(changed, byName(changed));
        }
    }

    /** Keeps the values of columns with the same name and kind, and leaves the others absent. */
    public static UnaryOperator<ArrayRow> byName(TableSchema changed) {
        return row -> {
            @Nullable Object[] values = new Object[changed.columns().size()];
            for (int i = 0; i < values.length; i++) {
                Column column = changed.columns().get(i);
                int was = row.schema().indexOf(column.name());
                boolean kept = was >= 0
                        && row.schema().columns().get(was).type().kind()
                                == column.type().kind();
                values[i] = kept ? row.raw(was) : Row.ABSENT;
            }
            return new ArrayRow(changed, values);
        };
    }

    private void rewrite(TableSchema changed, UnaryOperator<ArrayRow> rewrite) {
        List<ArrayRow> rewritten = rows().stream().map(rewrite).toList();
        schema = changed;
        rows = new LinkedHashMap<>();
        rewritten.forEach(this::put);
    }

    /** Equal for rows with the same key or, in a table with none, the same values. */
    public List<String> identity(ArrayRow row) {
        return Literals.identity(Literals.cells(schema.key().isEmpty() ? row : row.key()));
    }
}
