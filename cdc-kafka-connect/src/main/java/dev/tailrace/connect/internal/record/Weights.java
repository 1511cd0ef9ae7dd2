package dev.tailrace.connect.internal.record;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;
import org.jspecify.annotations.Nullable;

/** About how many bytes a record's parts have in a binary format. The framing is Kafka's own, with the headers. */
record Weights(long framing, long key, long value) {
    private static final int KAFKA_FRAMING = 100;
    private static final int VALUE_FRAMING = 5;
    private static final int SCHEMA_FRAMING = 30;

    static Weights of(Outgoing record) {
        long framing = KAFKA_FRAMING;
        for (Map.Entry<String, SchemaAndValue> header : record.headers().entrySet()) {
            framing += weigh(header.getKey()) + weigh(header.getValue().value());
        }
        return new Weights(
                framing, weigh(record.key().value()), weigh(record.value().value()));
    }

    long total() {
        return framing + key + value;
    }

    static long ofSchema(Schema schema) {
        long own = SCHEMA_FRAMING
                + weigh(schema.name())
                + weigh(schema.doc())
                + weigh(schema.parameters())
                + weigh(schema.defaultValue());
        return switch (schema.type()) {
            // A field's name is in the schema and in the value.
            case STRUCT ->
                own + sum(schema.fields(), (Field field) -> 2 * weigh(field.name()) + ofSchema(field.schema()));
            case ARRAY, MAP -> own + SCHEMA_FRAMING + ofSchema(schema.valueSchema());
            default -> own;
        };
    }

    private static long weigh(@Nullable Object value) {
        long content = 0;
        if (value instanceof String text) {
            content = utf8Length(text);
        } else if (value instanceof byte[] bytes) {
            content = bytes.length;
        } else if (value instanceof BigDecimal decimal) {
            content = (decimal.precision() + Math.abs((long) decimal.scale())) / 2;
        } else if (value instanceof Struct struct) {
            content = sum(struct.schema().fields(), field -> weigh(struct.get(field)));
        } else if (value instanceof List<?> elements) {
            content = sum(elements, Weights::weigh);
        } else if (value instanceof Map<?, ?> map) {
            content = sum(map.keySet(), Weights::weigh) + sum(map.values(), Weights::weigh);
        }
        return VALUE_FRAMING + content;
    }

    static long utf8Length(String text) {
        long length = text.length();
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c >= 0x80) {
                length += c < 0x800 || Character.isSurrogate(c) ? 1 : 2;
            }
        }
        return length;
    }

    private static <T extends @Nullable Object> long sum(Iterable<T> items, ToLongFunction<T> weigher) {
        long sum = 0;
        for (T item : items) {
            sum += weigher.applyAsLong(item);
        }
        return sum;
    }
}
