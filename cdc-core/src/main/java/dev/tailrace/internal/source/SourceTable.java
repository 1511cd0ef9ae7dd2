package dev.tailrace.internal.source;

import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.MessageTable;
import dev.tailrace.internal.checkpoint.TableState;
import java.util.Map;

/**
 * A table as the source's catalog shows it at one moment.
 *
 * @param notes what the source wants back in {@link TableState#notes()}
 * @param estimatedRows 0 if unknown
 */
public record SourceTable(TableSchema schema, Map<String, String> notes, long estimatedRows) {
    public static final SourceTable MESSAGES = new SourceTable(MessageTable.SCHEMA, Map.of(), 0);
}
