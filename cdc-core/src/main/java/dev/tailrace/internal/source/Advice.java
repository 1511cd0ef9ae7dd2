package dev.tailrace.internal.source;

import dev.tailrace.TableId;
import dev.tailrace.TailraceException;

/** The ways on that several stops share. */
public final class Advice {
    public static final String RESNAPSHOT_ALL =
            "run `cdc resnapshot` (admin().resnapshot() in the API) with all of the pipeline's tables, then start again."
                    + " Each is read anew, and rows that the source no longer has are swept.";

    private Advice() {}

    public static TailraceException tableGone(TableId table) {
        return new TailraceException(
                "Table " + table + " was captured, and is now dropped or renamed."
                        + "\nFix: bring it back, or go on without it: stop naming it, or use excludeTables(...) or --exclude-table.");
    }

    public static String resnapshot(TableId table) {
        return "run `cdc resnapshot` (admin().resnapshot() in the API) for " + table + ", then start again."
                + " The table is read anew, and rows that the source no longer has are swept.";
    }
}
