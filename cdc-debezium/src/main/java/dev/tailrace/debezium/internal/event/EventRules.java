package dev.tailrace.debezium.internal.event;

import dev.tailrace.TableSchema;
import dev.tailrace.debezium.internal.value.Modes;

/** The options as they stood when an encoder was made. The database's name is empty if it was not given. */
record EventRules(
        String prefix,
        String database,
        String binlog,
        Modes modes,
        KeyColumns keyColumns,
        boolean tombstones,
        boolean truncates,
        boolean nullsUnfit) {

    String topic(TableSchema schema) {
        return Topics.legal(prefix
                + (schema.engine().equals("sqlserver") ? "." + database : "")
                + (schema.table().schema().isEmpty() ? "" : "." + schema.table().schema())
                + "." + schema.table().name());
    }
}
