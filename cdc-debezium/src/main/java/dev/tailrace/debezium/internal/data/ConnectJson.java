package dev.tailrace.debezium.internal.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.tailrace.debezium.internal.data.Shape.Field;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Writes what Kafka Connect's {@code JsonConverter} does, byte for byte, since a key's bytes choose its partition. */
public final class ConnectJson {
    private static final JsonFactory FACTORY = new JsonFactory();

    private record Printed(Shape shape, String text) {}

    private interface Content {
        void write(JsonGenerator out) throws IOException;
    }

    /** By name, so that a table's new shape replaces its old one. */
    private final Map<String, Printed> schemas = new ConcurrentHashMap<>();

    public String text(Datum datum, boolean withSchema) {
        String payload = print(out -> writeValue(datum.shape(), datum.value(), out));
        return withSchema ? "{\"schema\":" + schema(datum.shape()) + ",\"payload\":" + payload + "}" : payload;
    }

    @SuppressWarnings("ReferenceEquality") // a table's records share their shapes, and a miss only costs time
    private String schema(Shape shape) {
        String name = String.valueOf(shape.name());
        Printed known = schemas.get(name);
        if (known == null || known.shape() != shape) {
            known = new Printed(shape, print(out -> writeSchema(shape, null, out)));
            schemas.put(name, known);
        }
        return known.text();
    }

    /** Through bytes, since only then does Jackson escape surrogates as it does for Connect. */
    private static String print(Content content) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = FACTORY.createGenerator(bytes)) {
            content.write(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toString(UTF_8);
    }

    private static void writeValue(Shape shape, @Nullable Object value, JsonGenerator out) throws IOException {
        if (value == null) {
            out.writeNull();
            return;
        }
        switch (shape.type()) {
            case BOOLEAN -> out.writeBoolean((Boolean) value);
            case INT8, INT16, INT32, INT64 -> out.writeNumber(((Number) value).longValue());
            case FLOAT32 -> out.writeNumber((Float) value);
            case FLOAT64 -> out.writeNumber((Double) value);
            case STRING -> out.writeString((String) value);
            case BYTES ->
                out.writeBinary(
                        value instanceof BigDecimal decimal
                                ? decimal.unscaledValue().toByteArray()
                                : (byte[]) value);
            case ARRAY -> {
                out.writeStartArray();
                for (Object element : (List<?>) value) {
                    writeValue(requireNonNull(shape.element()), element, out);
                }
                out.writeEndArray();
            }
            case MAP -> {
                out.writeStartObject();
                for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                    out.writeFieldName((String) entry.getKey());
                    writeValue(requireNonNull(shape.element()), entry.getValue(), out);
                }
                out.writeEndObject();
            }
            case STRUCT -> {
                out.writeStartObject();
                for (int i = 0; i < shape.fields().size(); i++) {
                    Field field = shape.fields().get(i);
                    out.writeFieldName(field.name());
                    writeValue(field.shape(), ((StructValue) value).values().get(i), out);
                }
                out.writeEndObject();
            }
        }
    }

    private static void writeSchema(Shape shape, @Nullable String field, JsonGenerator out) throws IOException {
        out.writeStartObject();
        out.writeStringField("type", typeName(shape.type()));
        writeParts(shape, out);
        out.writeBooleanField("optional", shape.optional());
        writeIfSet("name", shape.name(), out);
        if (shape.version() != null) {
            out.writeNumberField("version", shape.version());
        }
        writeIfSet("doc", shape.doc(), out);
        if (!shape.parameters().isEmpty()) {
            out.writeFieldName("parameters");
            writeValue(Shape.map(Shape.of(Shape.Type.STRING)), shape.parameters(), out);
        }
        if (shape.defaultValue() != null) {
            out.writeFieldName("default");
            writeValue(shape, shape.defaultValue(), out);
        }
        writeIfSet("field", field, out);
        out.writeEndObject();
    }

    private static void writeParts(Shape shape, JsonGenerator out) throws IOException {
        if (shape.type() == Shape.Type.STRUCT) {
            out.writeArrayFieldStart("fields");
            for (Field field : shape.fields()) {
                writeSchema(field.shape(), field.name(), out);
            }
            out.writeEndArray();
        } else if (shape.element() != null) {
            if (shape.type() == Shape.Type.MAP) {
                out.writeFieldName("keys");
                writeSchema(Shape.of(Shape.Type.STRING), null, out);
            }
            out.writeFieldName(shape.type() == Shape.Type.MAP ? "values" : "items");
            writeSchema(shape.element(), null, out);
        }
    }

    private static void writeIfSet(String name, @Nullable String text, JsonGenerator out) throws IOException {
        if (text != null) {
            out.writeStringField(name, text);
        }
    }

    private static String typeName(Shape.Type type) {
        return switch (type) {
            case FLOAT32 -> "float";
            case FLOAT64 -> "double";
            default -> type.name().toLowerCase(Locale.ROOT);
        };
    }
}
