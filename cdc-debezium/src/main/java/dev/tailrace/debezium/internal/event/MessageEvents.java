package dev.tailrace.debezium.internal.event;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.TableId;
import dev.tailrace.debezium.internal.data.Datum;
import dev.tailrace.debezium.internal.data.Shape;
import dev.tailrace.debezium.internal.data.Shape.Field;
import dev.tailrace.debezium.internal.data.StructValue;
import dev.tailrace.debezium.internal.value.Binaries;
import dev.tailrace.debezium.internal.value.Encoding;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** Makes the events of PostgreSQL's logical messages. */
final class MessageEvents {
    private static final Field PREFIX = Shape.of(Shape.Type.STRING).orNull().as("prefix");
    private static final Shape KEY = struct("MessageKey", PREFIX);

    private final String topic;
    private final SourceBlock source;
    private final Encoding content;
    private final Shape shape;

    MessageEvents(EventRules rules) {
        topic = rules.prefix() + ".message";
        source = new SourceBlock("postgresql", new TableId("", ""), "", rules);
        content = Binaries.bytes(rules.modes());
        shape = struct(
                "MessageValue",
                Shape.of(Shape.Type.STRING).as("op"),
                Envelope.TIME.as("ts_ms"),
                source.shape().as("source"),
                Envelope.TRANSACTION.as("transaction"),
                struct("Message", PREFIX, content.shape().orNull().as("content"))
                        .as("message"));
    }

    private static Shape struct(String name, Field... fields) {
        return Shape.struct("io.debezium.connector.postgresql." + name, List.of(fields))
                .withVersion(1);
    }

    Event of(RowChange change) {
        Row row = requireNonNull(change.after());
        String prefix = row.getString("prefix");
        Object bytes = row.get("content");
        StructValue message = StructValue.of(prefix, bytes == null ? null : content.encode(bytes));
        Instant now = Instant.now();
        return new Event(
                topic,
                new Datum(KEY, StructValue.of(prefix)),
                new Datum(shape, StructValue.of("m", now.toEpochMilli(), source.of(change, now), null, message)),
                Map.of());
    }
}
