package dev.tailrace.debezium.internal.event;

import dev.tailrace.TableSchema;

/** The names that events have and changes do not. The database's is empty if it was not given. */
record Naming(String prefix, String database, String binlog) {
    String topic(TableSchema schema) {
        return Topics.legal(prefix
                + (schema.engine().equals("sqlserver") ? "." + database : "")
                + (schema.table().schema().isEmpty() ? "" : "." + schema.table().schema())
                + "." + schema.table().name());
    }
}
