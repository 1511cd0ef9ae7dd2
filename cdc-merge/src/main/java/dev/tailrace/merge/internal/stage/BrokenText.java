package dev.tailrace.merge.internal.stage;

import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.change.CapturedRow;
import dev.tailrace.internal.change.Surrogates;
import dev.tailrace.internal.selection.SqlNames;
import dev.tailrace.internal.source.Advice;
import org.jspecify.annotations.Nullable;

/**
 * Finds text with half a surrogate pair, as is left when a UTF-16 column cuts an emoji in two. It has no form in UTF-8,
 * and a driver would send a question mark.
 */
public final class BrokenText {
    private BrokenText() {}

    /** Only these sources keep text in UTF-16 without checking it. */
    public static boolean canComeFrom(TableSchema schema) {
        return schema.engine().equals("sqlserver") || schema.engine().equals("oracle");
    }

    /** The stop for this change, or null if its text is whole. */
    public static @Nullable TailraceException in(CapturedRow change) {
        ArrayRow row = change.image();
        TableSchema schema = row.schema();
        for (int i = 0; i < schema.columns().size(); i++) {
            if (row.raw(i) instanceof String text && Surrogates.hasLoneOne(text)) {
                return new TailraceException("Column "
                        + SqlNames.quoteIfNeeded(schema.columns().get(i).name()) + " of " + schema.table()
                        + " has text with half a surrogate pair, which the target cannot hold.\n"
                        + (schema.key().isEmpty() ? "The table has no key." : "Key: " + row.key())
                        + "\nFix: correct the value on the source, and " + Advice.resnapshot(schema.table()));
            }
        }
        return null;
    }
}
