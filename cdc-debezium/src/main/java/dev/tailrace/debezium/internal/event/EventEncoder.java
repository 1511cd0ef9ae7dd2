package dev.tailrace.debezium.internal.event;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.Outbox;
import dev.tailrace.RowChange;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Turns changes into Debezium's events. It is thread-safe, and no event depends on the changes before it. */
public final class EventEncoder {
    private final EventRules rules;
    private final Map<TableId, TableEvents> tables = new ConcurrentHashMap<>();
    private volatile @Nullable MessageEvents messages;

    public EventEncoder(FormatOptions options) {
        rules = options.rules();
    }

    public List<Event> encode(Change change) {
        if (change instanceof RowChange row) {
            return change.table().equals(Outbox.MESSAGE_TABLE)
                    ? List.of(messages().of(row))
                    : eventsOf(change.schema()).of(row);
        }
        return change.operation() == Operation.TRUNCATE && rules.truncates()
                ? List.of(eventsOf(change.schema()).truncate(change))
                : List.of();
    }

    private MessageEvents messages() {
        MessageEvents events = messages;
        if (events == null) {
            events = new MessageEvents(rules);
            messages = events;
        }
        return events;
    }

    private TableEvents eventsOf(TableSchema schema) {
        TableEvents events = tables.get(schema.table());
        if (events == null || !events.schema().equals(schema)) {
            events = new TableEvents(schema, rules);
            tables.put(schema.table(), events);
        }
        return events;
    }
}
