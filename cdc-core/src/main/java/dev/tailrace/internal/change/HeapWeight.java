package dev.tailrace.internal.change;

import dev.tailrace.TableSchema;

/** Estimates the heap that a change takes. */
public final class HeapWeight {
    private static final int CHANGE_OVERHEAD_BYTES = 96;
    private static final int COLUMN_OVERHEAD_BYTES = 40;

    private HeapWeight() {}

    public static long of(TableSchema schema, int wireBytes) {
        return (long) wireBytes
                + CHANGE_OVERHEAD_BYTES
                + (long) COLUMN_OVERHEAD_BYTES * schema.columns().size();
    }
}
