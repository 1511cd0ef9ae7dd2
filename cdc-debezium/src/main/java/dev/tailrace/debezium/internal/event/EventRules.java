package dev.tailrace.debezium.internal.event;

import dev.tailrace.Source;
import dev.tailrace.TableSchema;
import dev.tailrace.debezium.internal.value.Modes;
import org.jspecify.annotations.Nullable;

/** The options as they stood when an encoder was made. The names of the database and the binlog are empty if not given. */
record EventRules(
        String prefix,
        String database,
        String binlog,
        Modes modes,
        KeyColumns keyColumns,
        boolean tombstones,
        boolean truncates,
        boolean truncatesBeforeReads,
        boolean nullsUnfit,
        @Nullable Source source) {

    String topic(TableSchema schema) {
        return Topics.legal(prefix
                + (schema.engine().equals("sqlserver") ? "." + database : "")
                + (schema.table().schema().isEmpty() ? "" : "." + schema.table().schema())
                + "." + schema.table().name());
    }
}
