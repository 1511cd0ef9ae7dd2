package dev.tailrace.internal.source;

import dev.tailrace.Finding;
import dev.tailrace.RetryableException;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;

/** The ways on that several stops share. */
public final class Advice {
    public static final String RESNAPSHOT_ALL =
            "run `cdc resnapshot` (admin().resnapshot() in the API) with all of the pipeline's tables, then start again."
                    + " Each is read anew, and rows that the source no longer has are swept.";

    private Advice() {}

    /** The next connect delivers what came before, and then applies the schema policy. */
    public static RetryableException tableGone(TableId table) {
        return new RetryableException("Table " + table + " was dropped or renamed.");
    }

    /** The next connect finds the new shape, and applies the schema policy. */
    public static RetryableException tableAltered(TableId table) {
        return new RetryableException(table + " was altered just as it was read.");
    }

    /** A renamed column must not slip past its exclusion as an added one. */
    public static Finding mayBeUnveiled(TableId table, String excluded, String column) {
        return Finding.of(
                "The excluded column " + excluded + " is dropped or renamed, and column " + column + " of " + table
                        + " may hold its values.",
                "exclude " + column
                        + " as well, with --exclude-column (excludeColumns in the API). Once the pipeline has"
                        + " caught up, remove either exclusion if you do not need it.");
    }

    /** Nor must one slip past its mask. */
    public static Finding mayBeUnmasked(TableId table, String masked, String column) {
        return Finding.of(
                "The masked or hashed column " + masked + " is dropped or renamed, and column " + column + " of "
                        + table + " may hold its values.",
                "mask or hash " + column
                        + " as well, with --mask or --hash (mask or hash in the API). Once the pipeline has"
                        + " caught up, remove either mask if you do not need it.");
    }

    public static TailraceException unfitStoredKey(TableId table) {
        return new TailraceException(
                "A key that the checkpoint holds for " + table + " does not fit the table.\nFix: " + resnapshot(table));
    }

    public static String resnapshot(TableId table) {
        return "run `cdc resnapshot` (admin().resnapshot() in the API) for " + table + ", then start again."
                + " The table is read anew, and rows that the source no longer has are swept.";
    }
}
