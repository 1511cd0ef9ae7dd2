package dev.tailrace;

import static java.util.Objects.requireNonNull;

import dev.tailrace.internal.change.MessageTable;
import dev.tailrace.internal.outbox.EventColumns;
import dev.tailrace.internal.outbox.EventMapping;
import dev.tailrace.internal.outbox.EventSink;
import dev.tailrace.internal.selection.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads an outbox table's inserts, or PostgreSQL's logical messages, as application events. The defaults are those of
 * Debezium's event router. An outbox is immutable, and any thread may use it.
 */
public final class Outbox {
    /**
     * The keyless table as whose inserts PostgreSQL's logical messages arrive. Its columns are {@code prefix} (text),
     * {@code content} (bytes) and {@code transactional} (boolean).
     */
    public static final TableId MESSAGE_TABLE = MessageTable.ID;

    /** Takes events one by one, in commit order, on the pipeline's thread. */
    @FunctionalInterface
    public interface Handler {
        /** Returning says that the event is dealt with. After an exception or a crash, it and earlier ones come again. */
        void handle(OutboxEvent event) throws Exception;
    }

    private final EventMapping mapping;

    private Outbox(EventMapping mapping) {
        this.mapping = mapping;
    }

    /** Begins an outbox. It needs tables, messages or both. */
    public static Builder builder() {
        return new Builder();
    }

    /** Begins a sink that gives each event to a handler. */
    public Router route() {
        return new Router(mapping);
    }

    /** Whether the table's rows are this outbox's events. */
    public boolean takes(TableSchema table) {
        return mapping.takes(table);
    }

    /**
     * For a sink of your own, checks its {@link SinkContext#tables()}.
     *
     * @throws TailraceException if a table of this outbox is not among them, or lacks a column
     */
    public void check(List<TableSchema> captured) {
        mapping.requireTables(captured);
        mapping.requireColumns(captured);
    }

    /**
     * For a sink of your own, the event that a change stands for. Deletes, {@link TableEvent}s, changes of other tables
     * and what the builder was told to pass over stand for none.
     *
     * @throws TailraceException for a row that makes no whole event, and by default for an update or a
     *     non-transactional message
     */
    public Optional<OutboxEvent> event(Change change) {
        return mapping.event(change);
    }

    /** Where an outbox's events are. A column's name is taken as it is, or else in the one case that the table has. */
    public static final class Builder {
        private final List<TableName> tables = new ArrayList<>();
        private final Map<String, String> headers = new LinkedHashMap<>();
        private EventMapping.Messages messages = EventMapping.Messages.NONE;
        private String id = "id";
        private String route = "aggregatetype";
        private String key = "aggregateid";
        private @Nullable String type;
        private String payload = "payload";
        private String destination = "outbox.event." + EventColumns.ROUTED_BY;
        private boolean ignoresUpdates;
        private boolean skipsSnapshotRows;
        private boolean includesNonTransactional;

        private Builder() {}

        /** Adds outbox tables, named as for {@link Sinks.Router#table}. The source must capture them. */
        public Builder tables(String... names) {
            for (String name : names) {
                tables.add(TableName.of(name));
            }
            return this;
        }

        /** Takes the source's logical messages. A message's prefix is its route and type, and its content the payload. */
        public Builder messages() {
            return messagesAs(EventMapping.Messages.PLAIN);
        }

        /** Takes the source's logical messages. Each one's content is a JSON object, whose fields stand for the columns. */
        public Builder jsonMessages() {
            return messagesAs(EventMapping.Messages.JSON);
        }

        private Builder messagesAs(EventMapping.Messages form) {
            if (messages != EventMapping.Messages.NONE && messages != form) {
                throw new IllegalArgumentException("An outbox takes messages() or jsonMessages(), not both.");
            }
            messages = form;
            return this;
        }

        /** The column of {@link OutboxEvent#id()}. The default is {@code id}. */
        public Builder idColumn(String column) {
            id = named(column, "idColumn");
            return this;
        }

        /** The column whose value goes into the {@link #destination}. The default is {@code aggregatetype}. */
        public Builder routeColumn(String column) {
            route = named(column, "routeColumn");
            return this;
        }

        /** The column of {@link OutboxEvent#key()}. The default is {@code aggregateid}. */
        public Builder keyColumn(String column) {
            key = named(column, "keyColumn");
            return this;
        }

        /** The column of {@link OutboxEvent#type()}. The default is {@code type}, if the table has it. */
        public Builder typeColumn(String column) {
            type = named(column, "typeColumn");
            return this;
        }

        /** The column of {@link OutboxEvent#payload()}. The default is {@code payload}. */
        public Builder payloadColumn(String column) {
            payload = named(column, "payloadColumn");
            return this;
        }

        /** Puts a column's text among the {@link OutboxEvent#headers()}, under this name. */
        public Builder header(String column, String name) {
            String header = named(name, "header");
            if (header.equals(EventColumns.ID_HEADER) || headers.putIfAbsent(header, named(column, "header")) != null) {
                throw new IllegalArgumentException("The events already have a header named " + header + ".");
            }
            return this;
        }

        /**
         * The destination's name, in which <code>${routedByValue}</code> stands for the route column's value. The default
         * is <code>outbox.event.${routedByValue}</code>. A fixed name needs no route column.
         */
        public Builder destination(String pattern) {
            String name = named(pattern, "destination");
            if (name.replace(EventColumns.ROUTED_BY, "").contains("${")) {
                throw new IllegalArgumentException(
                        "The destination " + name + " has a placeholder other than " + EventColumns.ROUTED_BY + ".");
            }
            destination = name;
            return this;
        }

        /** Passes over updates of the outbox's rows, with one warning for each table. By default an update is a stop. */
        public Builder ignoreUpdates() {
            ignoresUpdates = true;
            return this;
        }

        /**
         * Makes no events of the rows that a snapshot finds. That suits a table that keeps the rows of sent events, since
         * each snapshot would repeat them all. Events that only a snapshot could bring, as after a lost log, are then lost.
         */
        public Builder skipSnapshotRows() {
            skipsSnapshotRows = true;
            return this;
        }

        /**
         * Makes events of non-transactional logical messages too, which are in the log even if their transaction rolled
         * back. By default such a message is a stop.
         */
        public Builder includeNonTransactional() {
            includesNonTransactional = true;
            return this;
        }

        private static String named(String text, String option) {
            String name = requireNonNull(text, option).strip();
            if (name.isEmpty()) {
                throw new IllegalArgumentException(option + " was given an empty name.");
            }
            return name;
        }

        /** Makes the outbox. */
        public Outbox build() {
            if (tables.isEmpty() && messages == EventMapping.Messages.NONE) {
                throw new IllegalArgumentException("The outbox has no events. Call tables(...) or messages().");
            }
            return new Outbox(new EventMapping(
                    tables,
                    messages,
                    new EventColumns(id, route, key, type, payload, new LinkedHashMap<>(headers), destination),
                    ignoresUpdates,
                    skipsSnapshotRows,
                    includesNonTransactional));
        }
    }

    /** The handlers of an outbox. The first that matches an event takes it, and an event that none takes is a stop. */
    public static final class Router {
        private final EventMapping mapping;
        private final List<EventSink.Route> routes = new ArrayList<>();
        private @Nullable Handler otherwise;
        private @Nullable Sink otherTables;

        private Router(EventMapping mapping) {
            this.mapping = mapping;
        }

        /** Adds a handler for the events with exactly this {@link OutboxEvent#destination()}. */
        public Router destination(String destination, Handler handler) {
            return add("destination", OutboxEvent::destination, destination, handler);
        }

        /** Adds a handler for the events with exactly this {@link OutboxEvent#type()}. */
        public Router type(String type, Handler handler) {
            return add("type", OutboxEvent::type, type, handler);
        }

        private Router add(String what, Function<OutboxEvent, @Nullable String> of, String value, Handler handler) {
            String name = what + " " + requireNonNull(value, what);
            if (routes.stream().anyMatch(route -> route.name().equals(name))) {
                throw new IllegalArgumentException("The " + name + " has a handler already.");
            }
            routes.add(new EventSink.Route(
                    name, event -> value.equals(of.apply(event)), requireNonNull(handler, "handler")));
            return this;
        }

        /** Takes the events that no other handler does. */
        public Router otherwise(Handler handler) {
            otherwise = requireNonNull(handler, "handler");
            return this;
        }

        /**
         * Takes the changes of the captured tables that are not the outbox's. If it is a {@link CheckpointingSink}, so is
         * the result, and it also gets the outbox's {@link TableEvent}s.
         */
        public Router otherTables(Sink sink) {
            otherTables = requireNonNull(sink, "sink");
            return this;
        }

        /** Makes the sink. */
        public Sink build() {
            if (routes.isEmpty() && otherwise == null) {
                throw new IllegalArgumentException(
                        "The outbox has no handler. Call destination(...), type(...) or otherwise(...).");
            }
            return new EventSink(mapping, routes, otherwise).beside(otherTables);
        }
    }
}
