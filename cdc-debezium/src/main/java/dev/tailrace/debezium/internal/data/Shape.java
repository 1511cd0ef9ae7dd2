package dev.tailrace.debezium.internal.data;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What Kafka Connect calls a schema, without Kafka's classes.
 *
 * <p>Values have the Java class of their {@link Type}, also under Connect's names for dates and times. Only those of a
 * {@link #DECIMAL} differ: they are {@code BigDecimal}s of its scale.
 *
 * @param fields of a struct
 * @param element of an array, or a map's values
 */
public record Shape(
        Type type,
        boolean optional,
        @Nullable String name,
        @Nullable Integer version,
        @Nullable String doc,
        Map<String, String> parameters,
        @Nullable Object defaultValue,
        List<Field> fields,
        @Nullable Shape element) {

    public static final String DECIMAL = "org.apache.kafka.connect.data.Decimal";

    /** Named as Connect's are. A struct's value is a {@link StructValue}, and an array's a {@code List}. */
    public enum Type {
        BOOLEAN,
        INT8,
        INT16,
        INT32,
        INT64,
        FLOAT32,
        FLOAT64,
        STRING,
        BYTES,
        ARRAY,
        /** Its keys are strings, and never null. */
        MAP,
        STRUCT
    }

    public record Field(String name, Shape shape) {}

    public static Shape of(Type type) {
        return new Shape(type, false, null, null, null, Map.of(), null, List.of(), null);
    }

    public static Shape struct(String name, List<Field> fields) {
        return new Shape(Type.STRUCT, false, name, null, null, Map.of(), null, List.copyOf(fields), null);
    }

    public static Shape array(Shape element) {
        return new Shape(Type.ARRAY, false, null, null, null, Map.of(), null, List.of(), element);
    }

    public static Shape map(Shape values) {
        return new Shape(Type.MAP, false, null, null, null, Map.of(), null, List.of(), values);
    }

    /** One of Debezium's or Connect's logical types, in its first version. */
    public static Shape logical(Type type, String name) {
        return new Shape(type, false, name, 1, null, Map.of(), null, List.of(), null);
    }

    public Shape orNull() {
        return new Shape(type, true, name, version, doc, parameters, defaultValue, fields, element);
    }

    public Shape withName(String changed) {
        return new Shape(type, optional, changed, version, doc, parameters, defaultValue, fields, element);
    }

    public Shape withVersion(int changed) {
        return new Shape(type, optional, name, changed, doc, parameters, defaultValue, fields, element);
    }

    public Shape withDoc(String changed) {
        return new Shape(type, optional, name, version, changed, parameters, defaultValue, fields, element);
    }

    public Shape withDefault(Object changed) {
        return new Shape(type, optional, name, version, doc, parameters, changed, fields, element);
    }

    public Shape with(String parameter, Object value) {
        Map<String, String> more = new LinkedHashMap<>(parameters);
        more.put(parameter, value.toString());
        return new Shape(
                type, optional, name, version, doc, Collections.unmodifiableMap(more), defaultValue, fields, element);
    }

    public Field as(String fieldName) {
        return new Field(fieldName, this);
    }
}
