package dev.tailrace.merge.internal.options;

import dev.tailrace.Column;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.merge.TableMode;
import dev.tailrace.merge.TruncatePolicy;
import dev.tailrace.merge.internal.sink.TextColumns;
import dev.tailrace.merge.internal.sql.Layout;
import dev.tailrace.merge.internal.sql.SqlDialect;
import dev.tailrace.merge.internal.sql.TargetTable;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that a merge sink's builder gathers.
 *
 * @param bookkeeping the user's name for the bookkeeping, if any
 * @param purgeAfter how long tombstones are kept; null for ever
 */
public record MergeOptions(
        TextColumns textColumns,
        PerTable<TableMode> modes,
        PerTable<List<WrittenName>> keys,
        PerTable<TruncatePolicy> truncates,
        PerTable<Boolean> adopts,
        NameMap names,
        @Nullable String bookkeeping,
        long transactionChanges,
        long transactionBytes,
        @Nullable Duration purgeAfter,
        Clock clock) {
    public static final String KEY_OPTION = "--key (key in the API)";
    public static final PerTable<TableMode> DEFAULT_MODES =
            new PerTable<>("--mode (mode in the API)", TableMode.SOFT_DELETE);

    /** Throws if an option names a table that is not captured, or a key that it cannot have. */
    public void requireFit(List<TableSchema> tables) {
        for (PerTable<?> option : List.of(modes, keys, truncates, adopts)) {
            option.requireAllAmong(tables);
        }
        names.requireAllAmong(tables);
        tables.forEach(this::withKey);
    }

    public TargetTable table(SqlDialect dialect, TableSchema schema, Set<String> alreadyText, boolean adopted) {
        TableSchema keyed = withKey(schema);
        Layout layout = new Layout(names.of(schema), modes.of(schema), true, !keyed.equals(schema), adopted);
        return TargetTable.of(dialect, keyed, textColumns.of(schema, alreadyText), layout);
    }

    /** The key that the table is to have on the target. A column that it lacks stays as it was written. */
    public List<String> keyOf(TableSchema schema) {
        return schema.key().isEmpty() && modes.of(schema) != TableMode.APPEND ? namedKey(schema) : schema.key();
    }

    private List<String> namedKey(TableSchema schema) {
        return keys.of(schema).stream()
                .map(written -> schema.columns().stream()
                        .map(Column::name)
                        .filter(name -> written.matches(schema.engine(), name))
                        .findFirst()
                        .orElse(written.toString()))
                .distinct()
                .toList();
    }

    private TableSchema withKey(TableSchema schema) {
        List<String> named = namedKey(schema);
        for (String column : named) {
            if (schema.indexOf(column) < 0) {
                throw new TailraceException(schema.table() + " has no column " + column
                        + ", which is to be in its key.\nFix: correct or remove it in " + KEY_OPTION + ".");
            }
        }
        if (!named.isEmpty() && !schema.key().isEmpty() && !Set.copyOf(named).equals(Set.copyOf(schema.key()))) {
            throw new TailraceException(schema.table() + " has the key (" + String.join(", ", schema.key())
                    + ") on the source, and the log finds its rows by no other.\nFix: remove the table from "
                    + KEY_OPTION + ".");
        }
        return TableSchema.of(schema.engine(), schema.table(), schema.columns(), keyOf(schema));
    }
}
