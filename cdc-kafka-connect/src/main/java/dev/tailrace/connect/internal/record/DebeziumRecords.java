package dev.tailrace.connect.internal.record;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.debezium.internal.data.Datum;
import dev.tailrace.debezium.internal.data.Shape;
import dev.tailrace.debezium.internal.data.StructValue;
import dev.tailrace.debezium.internal.event.Event;
import dev.tailrace.debezium.internal.event.EventEncoder;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.data.Time;
import org.apache.kafka.connect.data.Timestamp;
import org.jspecify.annotations.Nullable;

/** Debezium's events in Connect's classes. Sweeps, and truncates that it skips, go to a topic of their own. */
public final class DebeziumRecords implements RecordFormat {
    private static final int MOST_SCHEMAS = 50_000;
    private static final Schema SWEEP_KEY = SchemaBuilder.struct()
            .name("dev.tailrace.SweepKey")
            .field("table", Schema.STRING_SCHEMA)
            .field("op", Schema.STRING_SCHEMA)
            .build();
    private static final Schema SWEEP =
            TailraceFormat.orderFields("dev.tailrace.Sweep").build();

    private final EventEncoder encoder;
    private final String sweepTopic;
    private final IdentityHashMap<Shape, Schema> schemas = new IdentityHashMap<>();

    public DebeziumRecords(EventEncoder encoder, String sweepTopic) {
        this.encoder = encoder;
        this.sweepTopic = sweepTopic;
    }

    @Override
    public List<Outgoing> encode(Change change) {
        List<Outgoing> records = new ArrayList<>(2);
        for (Event event : encoder.encode(change)) {
            Map<String, SchemaAndValue> headers = new LinkedHashMap<>();
            event.headers().forEach((name, header) -> headers.put(name, convert(header)));
            records.add(new Outgoing(event.topic(), convert(event.key()), convert(event.value()), headers));
        }
        if (change.operation() == Operation.SWEEP || (change.operation() == Operation.TRUNCATE && records.isEmpty())) {
            String table = change.table().toString();
            records.add(new Outgoing(
                    sweepTopic,
                    TailraceFormat.typed(new Struct(SWEEP_KEY)
                            .put("table", table)
                            .put("op", TailraceFormat.name(change.operation()))),
                    TailraceFormat.typed(TailraceFormat.withOrder(new Struct(SWEEP), change, table))));
        }
        return records;
    }

    private SchemaAndValue convert(@Nullable Datum datum) {
        if (datum == null) {
            return SchemaAndValue.NULL;
        } else if (schemas.size() > MOST_SCHEMAS) {
            schemas.clear(); // those of the tables' earlier shapes
        }
        Schema schema = schemas.computeIfAbsent(datum.shape(), DebeziumRecords::schema);
        return new SchemaAndValue(schema, value(schema, datum.value()));
    }

    private static Schema schema(Shape shape) {
        SchemaBuilder schema =
                switch (shape.type()) {
                    case ARRAY -> SchemaBuilder.array(schema(requireNonNull(shape.element())));
                    case MAP -> SchemaBuilder.map(Schema.STRING_SCHEMA, schema(requireNonNull(shape.element())));
                    default ->
                        SchemaBuilder.type(Schema.Type.valueOf(shape.type().name()));
                };
        shape.fields().forEach(field -> schema.field(field.name(), schema(field.shape())));
        schema.name(shape.name()).version(shape.version()).doc(shape.doc()).parameters(shape.parameters());
        if (shape.optional()) {
            schema.optional();
        }
        if (shape.defaultValue() != null) {
            schema.defaultValue(value(schema, shape.defaultValue()));
        }
        return schema.build();
    }

    private static @Nullable Object value(Schema schema, @Nullable Object value) {
        if (value instanceof StructValue given) {
            Struct struct = new Struct(schema);
            for (Field field : schema.fields()) {
                struct.put(field, value(field.schema(), given.values().get(field.index())));
            }
            return struct;
        } else if (value instanceof List<?> elements) {
            List<@Nullable Object> converted = new ArrayList<>(elements.size());
            elements.forEach(element -> converted.add(value(schema.valueSchema(), element)));
            return converted;
        } else if (value instanceof Map<?, ?> entries) {
            Map<Object, @Nullable Object> converted = new LinkedHashMap<>();
            entries.forEach((key, element) -> converted.put(key, value(schema.valueSchema(), element)));
            return converted;
        } else if (value == null || schema.name() == null) {
            return value;
        }
        return switch (schema.name()) {
            case Date.LOGICAL_NAME -> Date.toLogical(schema, (Integer) value);
            case Time.LOGICAL_NAME -> Time.toLogical(schema, (Integer) value);
            case Timestamp.LOGICAL_NAME -> Timestamp.toLogical(schema, (Long) value);
            default -> value;
        };
    }
}
