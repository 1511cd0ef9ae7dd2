package dev.tailrace.connect.internal.record;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.Change;
import dev.tailrace.RowChange;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.source.RowLimit;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.jspecify.annotations.Nullable;

/**
 * Stops at a record that Kafka would refuse, since Kafka's own error names no row. Unless the connector's configuration
 * names another converter, which may not be run twice, a record is measured as JSON: the worker's converter is unknown,
 * and that is the longest of the usual ones.
 */
public final class SizeLimit {
    private static final int KAFKA_FRAMING = 100;
    private static final int VALUE_FRAMING = 5;
    private static final int SCHEMA_FRAMING = 30;

    /** JSON takes at most so many bytes for one that {@link #weight} counts. */
    private static final int JSON_GROWTH = 6;

    private static final int MOST_SCHEMAS = 50_000;

    private final long limit;
    private final @Nullable JsonConverter keys;
    private final @Nullable JsonConverter values;
    private final IdentityHashMap<Schema, Long> schemaWeights = new IdentityHashMap<>();

    public SizeLimit(long limit, Map<String, String> connector) {
        this.limit = limit;
        this.keys = json(connector, "key.converter");
        this.values = json(connector, "value.converter");
    }

    private static @Nullable JsonConverter json(Map<String, String> connector, String key) {
        String named = connector.get(key);
        Map<String, String> options = new HashMap<>();
        if (named != null) {
            if (!named.strip().matches("(org\\.apache\\.kafka\\.connect\\.json\\.)?Json(Converter)?")) {
                return null;
            }
            connector.forEach((name, value) -> {
                if (name.startsWith(key + ".")) {
                    options.put(name.substring(key.length() + 1), value);
                }
            });
        }
        JsonConverter converter = new JsonConverter();
        converter.configure(options, key.startsWith("key"));
        return converter;
    }

    /** Returns about how many bytes the record's values have. */
    public long check(Outgoing record, Change change) {
        long framing = framing(record);
        long weight = weight(record.key().value()) + weight(record.value().value());
        long schemas = schemaWeight(record.key().schema())
                + schemaWeight(record.value().schema());
        if (framing + JSON_GROWTH * (weight + schemas) > limit) {
            long size = size(record);
            if (size > limit) {
                throw refusal(record, change, size);
            }
        }
        return framing + weight;
    }

    private static long framing(Outgoing record) {
        long framing = KAFKA_FRAMING;
        for (Map.Entry<String, SchemaAndValue> header : record.headers().entrySet()) {
            framing += weight(header.getKey()) + weight(header.getValue().value());
        }
        return framing;
    }

    private long size(Outgoing record) {
        return framing(record) + size(keys, record.key()) + size(values, record.value());
    }

    private TailraceException refusal(Outgoing record, Change change, long size) {
        return new TailraceException(
                describe(change, size) + ", and the limit is " + limit + "." + keyAndFix(record, change));
    }

    /** Describes a record that passed {@link #check}, and that Kafka may have refused all the same. */
    String unconfirmed(Outgoing record, Change change) {
        return describe(change, size(record)) + ", and the task has ended before Kafka confirmed it. If the task failed"
                + " with RecordTooLargeException, the topic, the broker or the worker has a limit below " + limit + "."
                + keyAndFix(record, change);
    }

    private String describe(Change change, long size) {
        return "A record of " + change.table() + " has about " + size + " bytes" + (values == null ? "" : " as JSON");
    }

    private static String keyAndFix(Outgoing record, Change change) {
        String key = change instanceof RowChange row ? RowLimit.keyOf(row.key()) : "none, since it is about the table";
        return "\nKey: " + key + "\nFix: raise max.message.bytes of topic " + record.topic() + " and the connector's"
                + " producer.override.max.request.size (and max.record.bytes, if it is set), or name the large column"
                + " in columns.exclude. Then restart the task. Nothing is lost.";
    }

    private static long size(@Nullable JsonConverter json, SchemaAndValue part) {
        if (json == null) {
            return weight(part.value());
        }
        byte[] bytes = json.fromConnectData("", part.schema(), part.value());
        return bytes == null ? 0 : bytes.length;
    }

    /** About the size in a binary format. */
    private static long weight(@Nullable Object value) {
        long content = 0;
        if (value instanceof String text) {
            content = text.getBytes(UTF_8).length;
        } else if (value instanceof byte[] bytes) {
            content = bytes.length;
        } else if (value instanceof BigDecimal decimal) {
            content = (decimal.precision() + Math.abs((long) decimal.scale())) / 2;
        } else if (value instanceof Struct struct) {
            content = sum(struct.schema().fields(), field -> weight(struct.get(field)));
        } else if (value instanceof List<?> elements) {
            content = sum(elements, SizeLimit::weight);
        } else if (value instanceof Map<?, ?> map) {
            content = sum(map.keySet(), SizeLimit::weight) + sum(map.values(), SizeLimit::weight);
        }
        return VALUE_FRAMING + content;
    }

    private long schemaWeight(@Nullable Schema schema) {
        if (schemaWeights.size() > MOST_SCHEMAS) {
            schemaWeights.clear();
        }
        return schema == null ? 0 : schemaWeights.computeIfAbsent(schema, SizeLimit::weighSchema);
    }

    private static long weighSchema(Schema schema) {
        long own = SCHEMA_FRAMING
                + weight(schema.name())
                + weight(schema.doc())
                + weight(schema.parameters())
                + weight(schema.defaultValue());
        return switch (schema.type()) {
            // A field's name is in the schema and in the value.
            case STRUCT ->
                own + sum(schema.fields(), (Field field) -> 2 * weight(field.name()) + weighSchema(field.schema()));
            case ARRAY, MAP -> own + SCHEMA_FRAMING + weighSchema(schema.valueSchema());
            default -> own;
        };
    }

    private static <T extends @Nullable Object> long sum(Iterable<T> items, ToLongFunction<T> weigher) {
        long sum = 0;
        for (T item : items) {
            sum += weigher.applyAsLong(item);
        }
        return sum;
    }
}
