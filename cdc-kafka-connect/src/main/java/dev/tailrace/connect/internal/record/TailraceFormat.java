package dev.tailrace.connect.internal.record;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.TableEvent;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** A topic for each table, with its rows, truncates and sweeps in one typed envelope. */
public final class TailraceFormat implements RecordFormat {
    private static final Schema COMMIT_TIME =
            SchemaBuilder.string().name("dev.tailrace.Instant").optional().build();

    private record Layout(
            TableSchema table, String label, String topic, RowStruct key, RowStruct row, Schema envelope) {}

    private final String prefix;
    private final boolean tombstones;
    private final Map<TableId, Layout> layouts = new HashMap<>();

    public TailraceFormat(String prefix, boolean tombstones) {
        this.prefix = prefix;
        this.tombstones = tombstones;
    }

    @Override
    public List<Outgoing> encode(Change change) {
        Operation operation = change.operation();
        if (operation == Operation.SCHEMA || operation == Operation.SNAPSHOT_BEGUN) {
            return List.of(); // each record has its schema, and a sweep has the key at which its snapshot began
        }
        Layout layout = layoutOf(change.schema());
        Struct value = withOrder(new Struct(layout.envelope()), change, layout.label());
        SchemaAndValue key;
        if (change instanceof RowChange row) {
            value.put("before", struct(layout.row(), row.before()))
                    .put("after", struct(layout.row(), row.after()))
                    .put("oldKey", struct(layout.key(), row.oldKey()));
            key = row.schema().key().isEmpty()
                    ? SchemaAndValue.NULL
                    : typed(layout.key().bare(row.key()));
        } else {
            // A compacted topic needs a key, and must keep the last of each kind.
            key = typed(
                    new Struct(layout.key().schema()).put(RowStruct.SPECIAL, Map.of("_cdc_event", name(operation))));
        }
        Outgoing record = new Outgoing(layout.topic(), key, typed(value));
        return tombstones && operation == Operation.DELETE && key.value() != null
                ? List.of(record, new Outgoing(layout.topic(), key, SchemaAndValue.NULL))
                : List.of(record);
    }

    private Layout layoutOf(TableSchema table) {
        Layout known = layouts.get(table.table());
        if (known != null && known.table().equals(table)) {
            return known;
        }
        String topic = TopicNames.of(prefix, table.table());
        String namespace = TopicNames.namespace(topic);
        RowStruct key = new RowStruct(namespace + ".Key", table.keySchema());
        RowStruct row = new RowStruct(namespace + ".Row", table);
        Schema envelope = orderFields(namespace + ".Change")
                .field("before", row.schema())
                .field("after", row.schema())
                .field("oldKey", key.schema())
                .build();
        Layout layout = new Layout(table, table.table().toString(), topic, key, row, envelope);
        layouts.put(table.table(), layout);
        return layout;
    }

    /** The fields that every change has. */
    static SchemaBuilder orderFields(String name) {
        return SchemaBuilder.struct()
                .name(name)
                .field("op", Schema.STRING_SCHEMA)
                .field("table", Schema.STRING_SCHEMA)
                .field("position", Schema.STRING_SCHEMA)
                .field("txSeq", Schema.INT64_SCHEMA)
                .field("transactionId", Schema.OPTIONAL_STRING_SCHEMA)
                .field("commitTime", COMMIT_TIME)
                .field("endsTransaction", Schema.BOOLEAN_SCHEMA)
                .field("dropsTable", Schema.OPTIONAL_BOOLEAN_SCHEMA);
    }

    static Struct withOrder(Struct value, Change change, String table) {
        Instant committed = change.commitTime();
        return value.put("op", name(change.operation()))
                .put("table", table)
                .put("position", change.position().toString())
                .put("txSeq", change.txSeq())
                .put("transactionId", change.transactionId())
                .put("commitTime", committed == null ? null : committed.toString())
                .put("endsTransaction", change.endsTransaction())
                .put("dropsTable", change instanceof TableEvent event ? (Object) event.dropsTable() : null);
    }

    static String name(Operation operation) {
        return operation.name().toLowerCase(Locale.ROOT);
    }

    private static @Nullable Struct struct(RowStruct shape, @Nullable Row row) {
        return row == null ? null : shape.of(row);
    }

    static SchemaAndValue typed(Struct struct) {
        return new SchemaAndValue(struct.schema(), struct);
    }
}
