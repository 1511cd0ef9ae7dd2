package dev.tailrace.debezium.internal.event;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.TableSchema;
import dev.tailrace.debezium.internal.data.Datum;
import dev.tailrace.internal.change.CapturedRow;
import dev.tailrace.internal.source.Declarations;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes the events of one shape of a table. */
final class TableEvents {
    private static final String OLD_KEY = "__debezium.oldkey";
    private static final String NEW_KEY = "__debezium.newkey";

    private final TableSchema schema;
    private final Declarations declarations;
    private final String topic;
    private final boolean tombstones;
    private final List<String> key;
    private final boolean keyIsTheTables;
    private final RowEncoder keys;
    private final RowEncoder rows;
    private final Envelope envelope;

    TableEvents(TableSchema schema, Declarations declarations, EventRules rules) {
        this.schema = schema;
        this.declarations = declarations;
        this.topic = rules.topic(schema);
        this.tombstones = rules.tombstones();
        this.key = rules.keyColumns().of(schema, declarations.key());
        this.keyIsTheTables = key.size() == schema.key().size() && key.containsAll(schema.key());
        this.keys = RowEncoder.ofKeys(topic + ".Key", schema, key, declarations, rules);
        this.rows = RowEncoder.ofRows(topic + ".Value", schema, declarations, rules);
        this.envelope = new Envelope(
                topic, rows.shape(), new SourceBlock(schema.engine(), schema.table(), declarations.logName(), rules));
    }

    TableSchema schema() {
        return schema;
    }

    Declarations declarations() {
        return declarations;
    }

    Event truncate(Change change) {
        return new Event(topic, null, envelope.of("t", null, null, change), Map.of());
    }

    List<Event> of(RowChange change) {
        Row before = change.before();
        Row after = change.after();
        if (after == null) {
            Row newKey = change instanceof CapturedRow captured ? captured.newKey() : null;
            return delete(change, header(NEW_KEY, keyIsTheTables ? newKey : null, change));
        } else if (change.operation() == Operation.READ) {
            return List.of(event("r", null, after, change, Map.of()));
        } else if (change.operation() == Operation.INSERT) {
            Row oldKey = keyIsTheTables ? change.oldKey() : null;
            return List.of(event("c", null, after, change, header(OLD_KEY, oldKey, change)));
        } else if (keyIsTheTables || before == null || !movesKey(before, after)) {
            return List.of(event("u", before, after, change, Map.of()));
        }
        List<Event> events = new ArrayList<>(delete(change, header(NEW_KEY, after, change)));
        events.add(event("c", null, after, change, header(OLD_KEY, before, change)));
        return events;
    }

    /** The pipeline has split changes of the table's own key, but knows nothing of one that an option chose. */
    private boolean movesKey(Row before, Row after) {
        return key.stream()
                .anyMatch(column -> !before.isAbsent(column)
                        && !after.isAbsent(column)
                        && !Objects.deepEquals(before.get(column), after.get(column)));
    }

    private List<Event> delete(RowChange change, Map<String, Datum> headers) {
        Event delete = event("d", change.before(), null, change, headers);
        return tombstones ? List.of(delete, new Event(topic, delete.key(), null, headers)) : List.of(delete);
    }

    private Event event(
            String op, @Nullable Row before, @Nullable Row after, RowChange change, Map<String, Datum> headers) {
        return new Event(
                topic,
                key.isEmpty() ? null : key(after != null ? after : requireNonNull(before), change),
                envelope.of(
                        op,
                        before == null ? null : rows.encodeOld(before, change),
                        after == null ? null : rows.encode(after, change),
                        change),
                headers);
    }

    private Map<String, Datum> header(String name, @Nullable Row row, RowChange change) {
        return row == null ? Map.of() : Map.of(name, key(row, change));
    }

    private Datum key(Row row, RowChange change) {
        return new Datum(keys.shape(), keys.encode(row, change));
    }
}
