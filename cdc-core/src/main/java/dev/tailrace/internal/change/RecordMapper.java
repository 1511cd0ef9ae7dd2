package dev.tailrace.internal.change;

import dev.tailrace.Column;
import dev.tailrace.Row;
import dev.tailrace.TableSchema;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds records of one class from rows. It remembers the columns for the last few schemas it saw. */
public final class RecordMapper {
    private static final int REMEMBERED_SCHEMAS = 16;
    private static final int NO_COLUMN = -1;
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

    public static RecordMapper of(Class<? extends Record> type) {
        return MAPPERS.get(type);
    }

    static <R extends Record> R map(ArrayRow row, Class<R> type) {
        return type.cast(of(type).build(row, false));
    }

    /** Why no row of this shape can become the record. Single values may still not fit where this finds nothing. */
    public List<String> misfits(TableSchema schema) {
        List<String> misfits = new ArrayList<>();
        for (RecordComponent component : components) {
            List<Column> matches = matches(component.getName(), schema);
            if (matches.size() != 1) {
                misfits.add("Component " + component.getName() + " matches " + matches.size() + " columns.");
            } else if (!Values.mayConvert(matches.get(0).type().kind().javaType(), component.getType())) {
                misfits.add("Component " + component.getType().getSimpleName() + " " + component.getName()
                        + " cannot hold column " + matches.get(0) + ", whose values are "
                        + matches.get(0).type().kind().javaType().getSimpleName() + ".");
            }
        }
        return misfits;
    }

    /** The first component whose column is absent from the row, or was not yet in the table. */
    public Optional<String> lacking(Row row) {
        int[] columns = columnsIn(row.schema());
        for (int i = 0; i < columns.length; i++) {
            if (columns[i] == NO_COLUMN || row.isAbsent(columns[i])) {
                return Optional.of(components[i].getName());
            }
        }
        return Optional.empty();
    }

    /** With {@code lackingAsNull}, a {@linkplain #lacking lacking} component is null unless it is a primitive. */
    public Object build(ArrayRow row, boolean lackingAsNull) {
        int[] columns = columnsIn(row.schema());
        @Nullable Object[] arguments = new Object[columns.length];
        for (int i = 0; i < columns.length; i++) {
            Class<?> type = components[i].getType();
            if (lackingAsNull && !type.isPrimitive() && (columns[i] == NO_COLUMN || row.isAbsent(columns[i]))) {
                continue;
            } else if (columns[i] == NO_COLUMN) {
                throw notOneColumn(components[i].getName(), 0, row.schema());
            }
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
        List<Column> matches = matches(component, schema);
        if (matches.size() > 1) {
            throw notOneColumn(component, matches.size(), schema);
        }
        return matches.isEmpty() ? NO_COLUMN : schema.indexOf(matches.get(0).name());
    }

    private static List<Column> matches(String component, TableSchema schema) {
        if (schema.indexOf(component) >= 0) {
            return List.of(schema.columns().get(schema.indexOf(component)));
        }
        return schema.columns().stream()
                .filter(column -> column.name().replace("_", "").equalsIgnoreCase(component.replace("_", "")))
                .toList();
    }

    private IllegalArgumentException notOneColumn(String component, int matches, TableSchema schema) {
        return new IllegalArgumentException("Component " + component + " of " + constructor.getName() + " matches "
                + matches + " columns of " + schema + ". Name it after exactly one.");
    }
}
