package dev.tailrace.debezium.internal.event;

import dev.tailrace.Change;
import dev.tailrace.Outbox;
import dev.tailrace.RowChange;
import dev.tailrace.Source;
import dev.tailrace.TableEvent;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.source.Declarations;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns changes into Debezium's events. It is thread-safe. */
public final class EventEncoder {
    private static final Logger LOG = LoggerFactory.getLogger(EventEncoder.class);
    private static final Set<String> WITH_CATALOG = Set.of("postgresql", "mysql", "mariadb");

    private final EventRules rules;
    private final Map<TableId, TableEvents> tables = new ConcurrentHashMap<>();
    private final Set<TableId> neverRead = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean warnedOfCatalog = new AtomicBoolean();
    private volatile @Nullable MessageEvents messages;

    public EventEncoder(FormatOptions options) {
        rules = options.rules();
    }

    public List<Event> encode(Change change) {
        if (change instanceof RowChange row) {
            return change.table().equals(Outbox.MESSAGE_TABLE)
                    ? List.of(messages().of(row))
                    : encode(row, eventsOf(row.schema()));
        }
        return isSentAsTruncate((TableEvent) change)
                ? List.of(eventsOf(change.schema()).truncate(change))
                : List.of();
    }

    /** Where the catalog and a row disagree, the row is right. */
    private List<Event> encode(RowChange row, TableEvents known) {
        TableEvents events = known;
        while (true) {
            try {
                return events.of(row);
            } catch (UnexpectedNullException found) {
                events = new TableEvents(row.schema(), events.declarations().withNullable(found.column()), rules);
                tables.put(row.table(), events);
            }
        }
    }

    /** Warns if rows are gone that consumers will not hear of. */
    private boolean isSentAsTruncate(TableEvent event) {
        switch (event.operation()) {
            case TRUNCATE -> {
                if (!rules.truncates()) {
                    LOG.warn(
                            "{} was truncated. As in Debezium, no record says so, and consumers keep its rows. With"
                                    + " skipped.operations=none, one would.",
                            event.table());
                }
                return rules.truncates();
            }
            case SNAPSHOT_BEGUN -> {
                if (!neverRead.remove(event.table()) && !rules.truncatesBeforeReads()) {
                    LOG.warn(
                            "{} is being read again, or is gone. Debezium's format has no record for the rows that are"
                                    + " no longer found, so consumers keep any whose delete they missed. To clear those,"
                                    + " resnapshot with resnapshot.handling.mode=truncate.",
                            event.table());
                }
                return rules.truncatesBeforeReads();
            }
            case SCHEMA -> {
                if (event.previousSchema() == null) {
                    neverRead.add(event.table());
                }
            }
            default -> neverRead.remove(event.table());
        }
        return false;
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
            events = new TableEvents(schema, declarationsOf(schema), rules);
            tables.put(schema.table(), events);
            neverRead.remove(schema.table()); // with snapshots off, its first read comes after its changes
        }
        return events;
    }

    /** A failure is not passed over, since the keys would then have other bytes. */
    private Declarations declarationsOf(TableSchema schema) {
        Source source = rules.source();
        if (source == null) {
            if (WITH_CATALOG.contains(schema.engine()) && !warnedOfCatalog.getAndSet(true)) {
                LOG.warn("Debezium's format was not given the source, so a key may have other bytes, and another"
                        + " partition, than Debezium gave it. Call source(...) on its builder.");
            }
            return Declarations.NONE;
        }
        try {
            return source.connector().declarations(schema);
        } catch (SQLException e) {
            throw Failures.sql("Cannot look up " + schema.table() + " in the source's catalog", e);
        }
    }
}
