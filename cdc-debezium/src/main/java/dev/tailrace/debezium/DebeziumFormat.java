package dev.tailrace.debezium;

import dev.tailrace.Change;
import dev.tailrace.Source;
import dev.tailrace.TailraceException;
import dev.tailrace.debezium.internal.data.ConnectJson;
import dev.tailrace.debezium.internal.data.JsonRecord;
import dev.tailrace.debezium.internal.event.Event;
import dev.tailrace.debezium.internal.event.EventEncoder;
import dev.tailrace.debezium.internal.event.FormatOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Turns changes into the records that Debezium would send, so that its consumers keep working. It is thread-safe. */
public final class DebeziumFormat {
    /** Debezium's {@code decimal.handling.mode}. */
    public enum DecimalMode {
        /** The unscaled value's bytes. */
        PRECISE,
        /** Plain digits. */
        STRING,
        /** The nearest double. */
        DOUBLE
    }

    /** Debezium's {@code time.precision.mode}. */
    public enum TimeMode {
        /** Milliseconds, microseconds or nanoseconds, by the column's precision. MySQL's {@code TIME} is in microseconds. */
        ADAPTIVE,
        /** The same, but a time of day is always in microseconds. */
        ADAPTIVE_TIME_MICROSECONDS,
        /** Kafka Connect's own types, which are cut to milliseconds. */
        CONNECT,
        /** ISO 8601 text. */
        ISOSTRING,
        /** Microseconds, to which finer values are cut. */
        MICROSECONDS,
        /** Nanoseconds, which reach from 1677 to 2262. */
        NANOSECONDS
    }

    /** Debezium's {@code binary.handling.mode}. */
    public enum BinaryMode {
        /** Bytes, which JSON has as Base64. */
        BYTES,
        /** Base64 text. */
        BASE64,
        /** Base64 text in the alphabet for URLs. */
        BASE64_URL_SAFE,
        /** Hexadecimal text. */
        HEX
    }

    private final EventEncoder encoder;
    private final ConnectJson json = new ConnectJson();
    private final boolean keySchemas;
    private final boolean valueSchemas;

    private DebeziumFormat(Builder builder) {
        encoder = new EventEncoder(builder.options);
        keySchemas = builder.options.isOn(FormatOptions.KEY_SCHEMAS);
        valueSchemas = builder.options.isOn(FormatOptions.VALUE_SCHEMAS);
    }

    /** Begins a format with Debezium's {@code topic.prefix}, which is also each event's {@code source.name}. */
    public static Builder builder(String topicPrefix) {
        return new Builder(topicPrefix);
    }

    /**
     * The records for a change, in order: one for a row, with a tombstone after a delete. By default an event of a
     * whole table has none. Pass those too, since a warning is logged if one leaves consumers with rows that are gone.
     *
     * @throws TailraceException for a value that Debezium's encoding of its column cannot hold, or, as a
     *     {@link dev.tailrace.RetryableException}, if the source's catalog cannot be reached
     */
    public List<DebeziumRecord> records(Change change) {
        return encoder.encode(change).stream().map(this::record).toList();
    }

    private DebeziumRecord record(Event event) {
        Map<String, String> headers = new HashMap<>();
        event.headers().forEach((name, header) -> headers.put(name, json.text(header, false)));
        return new JsonRecord(
                event.topic(),
                event.key() == null ? null : json.text(event.key(), keySchemas),
                event.value() == null ? null : json.text(event.value(), valueSchemas),
                headers);
    }

    /** The options of a format. Each method refuses a bad value with an {@link IllegalArgumentException}. */
    public static final class Builder {
        private final FormatOptions options;

        private Builder(String topicPrefix) {
            options = new FormatOptions(topicPrefix);
        }

        /**
         * The pipeline's source. Its URL names the database, and its catalog is read once for each shape of a table, for NOT
         * NULL, defaults, enum labels and the order of a key. Without those a key's bytes may not be Debezium's. A program
         * that has no source, as in a replay, sets the property {@code database.dbname}.
         */
        public Builder source(Source source) {
            options.source(source);
            return this;
        }

        /** Whether keys and values are wrapped as {@code {"schema": ..., "payload": ...}}. By default they are. */
        public Builder schemas(boolean wrap) {
            return set(FormatOptions.SCHEMAS, wrap);
        }

        /** The default is {@link DecimalMode#PRECISE}. */
        public Builder decimals(DecimalMode mode) {
            return set(FormatOptions.DECIMALS, mode);
        }

        /** The default is {@link TimeMode#ADAPTIVE}. */
        public Builder times(TimeMode mode) {
            return set(FormatOptions.TIMES, mode);
        }

        /** The default is {@link BinaryMode#BYTES}. */
        public Builder binaries(BinaryMode mode) {
            return set(FormatOptions.BINARIES, mode);
        }

        /** Whether a delete is followed by a record with its key and no value. By default it is. */
        public Builder tombstones(boolean send) {
            return set(FormatOptions.TOMBSTONES, send);
        }

        /** Sets any option by the name and the text that it has in Debezium, such as {@code interval.handling.mode}. */
        public Builder property(String name, String value) {
            options.set(name, value);
            return this;
        }

        private Builder set(FormatOptions.Property property, Object value) {
            return property(property.name(), value.toString());
        }

        /** Makes the format, which later calls on this builder leave alone. */
        public DebeziumFormat build() {
            return new DebeziumFormat(this);
        }
    }
}
