package dev.tailrace;

/** What a {@link Change} says. The first four are about one row, the rest about a whole table. */
public enum Operation {
    /** A row as a snapshot found it. It replaces a row of the same or a lower order key. */
    READ,
    /** A new row, or the second half of a {@linkplain RowChange#oldKey changed key}. */
    INSERT,
    /** New values under the same key. */
    UPDATE,
    /** A removed row, or the first half of a {@linkplain RowChange#oldKey changed key}. */
    DELETE,
    /** The table's rows with a lower order key are gone. */
    TRUNCATE,
    /** The table's reads follow, among other changes, until a sweep ends them or the snapshot begins anew. */
    SNAPSHOT_BEGUN,
    /** The snapshot is complete: the table's rows with a lower order key are gone. */
    SWEEP,
    /** The table is new to this pipeline, or has a new shape. */
    SCHEMA
}
