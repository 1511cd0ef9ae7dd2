package dev.tailrace.internal.outbox;

import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.CheckpointingSink;
import dev.tailrace.Outbox;
import dev.tailrace.OutboxEvent;
import dev.tailrace.Sink;
import dev.tailrace.SinkContext;
import dev.tailrace.Sinks;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.sink.Misuse;
import dev.tailrace.internal.sink.RoutingSink;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Gives each event of an outbox to its handler, and passes over all other changes. */
public final class EventSink implements Sink {
    /** {@code name} reads like "type OrderPlaced". */
    public record Route(String name, Predicate<OutboxEvent> takes, Outbox.Handler handler) {}

    private final EventMapping mapping;
    private final List<Route> routes;
    private final Outbox.@Nullable Handler otherwise;
    private boolean hasOpened;

    public EventSink(EventMapping mapping, List<Route> routes, Outbox.@Nullable Handler otherwise) {
        this.mapping = mapping;
        this.routes = List.copyOf(routes);
        this.otherwise = otherwise;
    }

    /** The sink for the whole pipeline, in which {@code others} takes the tables that are not the outbox's. */
    public Sink beside(@Nullable Sink others) {
        if (others instanceof CheckpointingSink) {
            // It must know the outbox's tables: one that it lacks is read again at each start, in place of its log.
            return Sinks.fanOut(Sinks.filter(change -> !mapping.takes(change.schema()), others), this);
        }
        return new RoutingSink(
                List.of(new RoutingSink.Route(null, mapping::takes, this)), others != null ? others : new Nowhere());
    }

    @Override
    public void open(SinkContext context) {
        if (!hasOpened) { // from then on, the outbox may outlive one of its tables
            mapping.requireTables(context.tables());
        }
        mapping.requireColumns(context.tables());
        hasOpened = true;
    }

    @Override
    public void write(Batch batch) throws Exception {
        for (Change change : batch) {
            Optional<OutboxEvent> event = mapping.event(change);
            if (event.isPresent()) {
                handlerOf(event.get()).handle(event.get());
            }
        }
    }

    private Outbox.Handler handlerOf(OutboxEvent event) {
        for (Route route : routes) {
            if (route.takes().test(event)) {
                return route.handler();
            }
        }
        if (otherwise != null) {
            return otherwise;
        }
        throw BadEvent.of(
                event.change(),
                " has no handler.\nDestination: " + event.destination() + "\nType: "
                        + (event.type() == null ? "none" : event.type()),
                "add one with destination(...), type(...) or otherwise(...).");
    }

    /** Stands in when no sink was given for other tables. */
    private static final class Nowhere implements Sink {
        @Override
        public void open(SinkContext context) {
            context.tables().forEach(Nowhere::refuse);
        }

        @Override
        public void write(Batch batch) {
            batch.forEach(change -> refuse(change.schema()));
        }

        private static void refuse(TableSchema table) {
            throw new Misuse(table.table() + " is captured but is not the outbox's, and its changes would be lost."
                    + "\nFix: give them a sink with otherTables(...), add it to the outbox, or stop capturing it.");
        }
    }
}
