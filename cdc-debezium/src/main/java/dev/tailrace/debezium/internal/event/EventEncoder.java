package dev.tailrace.debezium.internal.event;

import dev.tailrace.Change;
import dev.tailrace.Outbox;
import dev.tailrace.RowChange;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.debezium.internal.value.Modes;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Turns changes into Debezium's events. It is thread-safe, and no event depends on the changes before it. */
public final class EventEncoder {
    private final Naming naming;
    private final Modes modes;
    private final boolean tombstones;
    private final boolean truncates;
    private final boolean nullsUnfit;
    private final Map<TableId, TableEvents> tables = new ConcurrentHashMap<>();
    private volatile @Nullable MessageEvents messages;

    public EventEncoder(FormatOptions options) {
        naming = new Naming(
                options.topicPrefix(), options.get(FormatOptions.DATABASE), options.get(FormatOptions.BINLOG));
        modes = options.modes();
        tombstones = options.isOn(FormatOptions.TOMBSTONES);
        truncates = !options.get(FormatOptions.SKIPPED).equals("t");
        nullsUnfit = options.get(FormatOptions.UNFIT).equals("null");
    }

    public List<Event> encode(Change change) {
        return switch (change.operation()) {
            case READ -> List.of(row("r", change));
            case INSERT ->
                List.of(change.table().equals(Outbox.MESSAGE_TABLE) ? message((RowChange) change) : row("c", change));
            case UPDATE -> List.of(row("u", change));
            case DELETE -> {
                Event delete = row("d", change);
                yield tombstones
                        ? List.of(delete, new Event(delete.topic(), delete.key(), null, delete.headers()))
                        : List.of(delete);
            }
            case TRUNCATE -> truncates ? List.of(eventsOf(change.schema()).truncate(change)) : List.of();
            case SCHEMA, SNAPSHOT_BEGUN, SWEEP -> List.of();
        };
    }

    private Event row(String op, Change change) {
        return eventsOf(change.schema()).row(op, (RowChange) change);
    }

    private Event message(RowChange change) {
        MessageEvents events = messages;
        if (events == null) {
            events = new MessageEvents(naming, modes);
            messages = events;
        }
        return events.of(change);
    }

    private TableEvents eventsOf(TableSchema schema) {
        TableEvents events = tables.get(schema.table());
        if (events == null || !events.schema().equals(schema)) {
            events = new TableEvents(schema, naming, modes, nullsUnfit);
            tables.put(schema.table(), events);
        }
        return events;
    }
}
