package dev.tailrace.debezium.internal.event;

import dev.tailrace.Change;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.TableSchema;
import dev.tailrace.debezium.internal.data.Datum;
import dev.tailrace.debezium.internal.value.Modes;
import dev.tailrace.internal.change.CapturedRow;
import java.util.Map;

/** Makes the events of one shape of a table. */
final class TableEvents {
    private final TableSchema schema;
    private final String topic;
    private final RowEncoder keys;
    private final RowEncoder rows;
    private final Envelope envelope;

    TableEvents(TableSchema schema, Naming naming, Modes modes, boolean nullsUnfit) {
        this.schema = schema;
        this.topic = naming.topic(schema);
        this.keys = new RowEncoder(topic + ".Key", schema.keySchema(), modes, nullsUnfit);
        this.rows = new RowEncoder(topic + ".Value", schema, modes, nullsUnfit);
        this.envelope = new Envelope(topic, rows.shape(), new SourceBlock(schema.engine(), schema.table(), naming));
    }

    TableSchema schema() {
        return schema;
    }

    Event truncate(Change change) {
        return new Event(topic, null, envelope.of("t", null, null, change), Map.of());
    }

    Event row(String op, RowChange change) {
        Row before = change.before();
        Row after = change.after();
        return new Event(
                topic,
                schema.key().isEmpty() ? null : key(change.key(), change),
                envelope.of(
                        op,
                        before == null ? null : rows.encodeOld(before, change),
                        after == null ? null : rows.encode(after, change),
                        change),
                headers(change));
    }

    private Map<String, Datum> headers(RowChange change) {
        Row oldKey = change.oldKey();
        Row newKey = change instanceof CapturedRow captured ? captured.newKey() : null;
        if (oldKey != null) {
            return Map.of("__debezium.oldkey", key(oldKey, change));
        }
        return newKey == null ? Map.of() : Map.of("__debezium.newkey", key(newKey, change));
    }

    private Datum key(Row key, RowChange change) {
        return new Datum(keys.shape(), keys.encode(key, change));
    }
}
