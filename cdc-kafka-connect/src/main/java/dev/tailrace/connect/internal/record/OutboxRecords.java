package dev.tailrace.connect.internal.record;

import dev.tailrace.Change;
import dev.tailrace.Outbox;
import dev.tailrace.OutboxEvent;
import dev.tailrace.TailraceException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.jspecify.annotations.Nullable;

/** An outbox's events as the application wrote them, and other tables in another format. */
public record OutboxRecords(Outbox outbox, RecordFormat others) implements RecordFormat {
    @Override
    public List<Outgoing> encode(Change change) {
        return outbox.takes(change.schema())
                ? outbox.event(change).map(OutboxRecords::record).stream().toList()
                : others.encode(change);
    }

    private static Outgoing record(OutboxEvent event) {
        if (!TopicNames.isLegal(event.destination())) {
            throw new TailraceException("The event of " + event.change().table() + " at " + event.order()
                    + " has a destination that cannot name a topic, which takes " + TopicNames.RULE + ".\nId: "
                    + event.id() + "\nFix: route by another column or to one topic, with outbox.route.column or"
                    + " outbox.topic, until the connector has passed it. Nothing is lost.");
        }
        Map<String, SchemaAndValue> headers = new LinkedHashMap<>();
        event.headers().forEach((name, header) -> headers.put(name, text(header)));
        if (event.type() != null) {
            headers.putIfAbsent("type", text(event.type()));
        }
        SchemaAndValue payload = event.hasBinaryPayload()
                ? new SchemaAndValue(Schema.OPTIONAL_BYTES_SCHEMA, event.payloadBytes())
                : text(event.payload());
        return new Outgoing(event.destination(), text(event.key()), payload, headers);
    }

    private static SchemaAndValue text(@Nullable String text) {
        return new SchemaAndValue(Schema.OPTIONAL_STRING_SCHEMA, text);
    }
}
