package dev.tailrace.internal.source;

import dev.tailrace.TableId;
import java.util.Map;

/** A difference between a table's notes and the catalog. */
public sealed interface TableDrift {
    TableId table();

    /** Routine upkeep: only the notes change. */
    record Harmless(TableId table, Map<String, String> notes) implements TableDrift {}

    /** Rows or shape changed where the log does not show it, so the table must be read again. */
    record Stale(TableId table, String reason) implements TableDrift {}
}
