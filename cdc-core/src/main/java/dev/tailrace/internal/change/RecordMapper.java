package dev.tailrace.internal.change;

import dev.tailrace.Column;
import dev.tailrace.TableSchema;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds records of one class from rows. It remembers the columns for the last few schemas it saw. */
final class RecordMapper {
    private static final int REMEMBERED_SCHEMAS = 16;
    private static final ClassValue<RecordMapper> MAPPERS = new ClassValue<>() {
        @Override
        protected RecordMapper computeValue(Class<?> type) {
            return new RecordMapper(type);
        }
    };

    private final RecordComponent[] components;
    private final Constructor<?> constructor;
    private volatile List<Binding> bindings = List.of();

    @SuppressWarnings("ArrayRecordComponent") // private, and never compared
    private record Binding(TableSchema schema, int[] columns) {}

    private RecordMapper(Class<?> type) {
        components = type.getRecordComponents();
        try {
            constructor = type.getDeclaredConstructor(
                    Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
        } catch (NoSuchMethodException e) {
            throw new IllegalArgumentException(type.getName() + " is not a record.", e);
        }
        constructor.trySetAccessible();
    }

    static <R extends Record> R map(ArrayRow row, Class<R> type) {
        return type.cast(MAPPERS.get(type).build(row));
    }

    private Object build(ArrayRow row) {
        int[] columns = columnsIn(row.schema());
        @Nullable Object[] arguments = new Object[columns.length];
        for (int i = 0; i < columns.length; i++) {
            Class<?> type = components[i].getType();
            Object value = type.isPrimitive() ? row.required(columns[i], type) : row.get(columns[i], type);
            arguments[i] = type == List.class ? fit(value, components[i].getGenericType(), components[i]) : value;
        }
        try {
            return constructor.newInstance(arguments);
        } catch (InvocationTargetException e) {
            throw new IllegalStateException(
                    constructor.getName() + " refused a row of " + row.schema().table(), e.getCause());
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("Cannot construct " + constructor.getName() + ". Make it public.", e);
        }
    }

    /** Converts a list's elements to its declared element type, which erasure would leave unchecked. */
    private static @Nullable Object fit(@Nullable Object value, Type type, RecordComponent component) {
        if (value == null || !(type instanceof Class<?> || type instanceof ParameterizedType)) {
            return value;
        }
        Object fitted = null;
        if (type instanceof ParameterizedType generic && value instanceof List<?> list) {
            fitted = list.stream()
                    .map(element -> fit(element, generic.getActualTypeArguments()[0], component))
                    .toList();
        } else if (type instanceof Class<?> plain && (plain.isInstance(value) || !(value instanceof List<?>))) {
            fitted = Values.convert(value, plain);
        }
        if (fitted == null) {
            throw new IllegalStateException(
                    "An array does not fit " + component.getGenericType().getTypeName() + " " + component.getName()
                            + ". Use ArrayValue for arrays of any shape.");
        }
        return fitted;
    }

    @SuppressWarnings("ReferenceEquality") // rows of one shape share their schema
    private int[] columnsIn(TableSchema schema) {
        List<Binding> known = bindings;
        for (Binding binding : known) {
            if (binding.schema() == schema) {
                return binding.columns();
            }
        }
        int[] columns = Arrays.stream(components)
                .mapToInt(component -> columnFor(component.getName(), schema))
                .toArray();
        bindings = Stream.concat(Stream.of(new Binding(schema, columns)), known.stream())
                .limit(REMEMBERED_SCHEMAS)
                .toList();
        return columns;
    }

    private int columnFor(String component, TableSchema schema) {
        if (schema.indexOf(component) >= 0) {
            return schema.indexOf(component);
        }
        List<Column> matches = schema.columns().stream()
                .filter(column -> column.name().replace("_", "").equalsIgnoreCase(component.replace("_", "")))
                .toList();
        if (matches.size() != 1) {
            throw new IllegalArgumentException("Component " + component + " of " + constructor.getName() + " matches "
                    + matches.size() + " columns of " + schema + ". Name it after exactly one.");
        }
        return schema.indexOf(matches.get(0).name());
    }
}
