package dev.tailrace.debezium.internal.event;

import dev.tailrace.Column;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.debezium.internal.data.Shape;
import dev.tailrace.debezium.internal.data.StructValue;
import dev.tailrace.debezium.internal.value.Encoding;
import dev.tailrace.debezium.internal.value.Encodings;
import dev.tailrace.debezium.internal.value.UnfitValueException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Encodes the rows, or the keys, of one shape of a table. */
final class RowEncoder {
    private static final Logger LOG = LoggerFactory.getLogger(RowEncoder.class);
    private static final String WHOLE_ROWS = "have whole rows logged from now on (REPLICA IDENTITY FULL,"
            + " binlog_row_image at FULL, or supplemental logging of all columns), and get past this change by ";

    /** A column of the table's own key is required. The schema does not say which others cannot be null. */
    private record Part(Column column, Encoding encoding, boolean required) {
        Shape.Field field() {
            return (required ? encoding.shape() : encoding.shape().orNull()).as(column.name());
        }
    }

    private final TableSchema schema;
    private final List<Part> parts;
    private final Shape shape;
    private final boolean isKey;
    private final boolean nullsUnfit;
    private final boolean marksOldValues;
    private final Set<String> warnedOf = ConcurrentHashMap.newKeySet();

    private RowEncoder(String name, TableSchema schema, List<Column> columns, boolean isKey, EventRules rules) {
        this.schema = schema;
        this.isKey = isKey;
        this.nullsUnfit = rules.nullsUnfit();
        // Elsewhere an old row with gaps is a key alone, whose other fields Debezium's consumers know as null.
        this.marksOldValues =
                schema.engine().equals("oracle") || schema.engine().equals("sqlserver");
        this.parts = columns.stream()
                .map(column -> new Part(
                        column,
                        Encodings.of(schema.engine(), column.type(), rules.modes()),
                        schema.key().contains(column.name())))
                .toList();
        this.shape = Shape.struct(name, parts.stream().map(Part::field).toList());
    }

    static RowEncoder ofRows(String name, TableSchema schema, EventRules rules) {
        return new RowEncoder(name, schema, schema.columns(), false, rules);
    }

    static RowEncoder ofKeys(String name, TableSchema schema, List<String> key, EventRules rules) {
        List<Column> columns = key.stream()
                .map(column -> schema.columns().get(schema.indexOf(column)))
                .toList();
        return new RowEncoder(name, schema, columns, true, rules);
    }

    Shape shape() {
        return shape;
    }

    /** For a key, the row need have only its columns. */
    StructValue encode(Row row, RowChange change) {
        return encode(row, false, change);
    }

    StructValue encodeOld(Row row, RowChange change) {
        return encode(row, true, change);
    }

    private StructValue encode(Row row, boolean old, RowChange change) {
        @Nullable Object[] values = new Object[parts.size()];
        for (int i = 0; i < values.length; i++) {
            Part part = parts.get(i);
            int index = isKey ? row.schema().indexOf(part.column().name()) : i;
            try {
                values[i] = row.isAbsent(index) ? absent(part, old) : present(part, row.get(index));
            } catch (UnfitValueException unfit) {
                nullOrStop(part, unfit, change);
            }
        }
        return StructValue.of(values);
    }

    private static @Nullable Object present(Part part, @Nullable Object value) {
        if (value == null && part.required()) {
            throw new UnfitValueException("is null", "capture the table with a key that cannot be null");
        }
        return value == null ? null : part.encoding().encode(value);
    }

    private @Nullable Object absent(Part part, boolean old) {
        Object placeholder = part.encoding().placeholder();
        if (isKey || part.required()) {
            throw new UnfitValueException(
                    "is part of the record's key, and is not in the log",
                    WHOLE_ROWS + "leaving the column out of " + FormatOptions.KEY_COLUMNS.name());
        } else if (old) {
            return marksOldValues ? placeholder : null;
        } else if (placeholder == null) {
            throw new UnfitValueException(
                    "is unchanged and not in the log, and its type has no placeholder",
                    WHOLE_ROWS + "excluding the column");
        }
        return placeholder;
    }

    private void nullOrStop(Part part, UnfitValueException unfit, RowChange change) {
        String problem = "A value of " + schema.table() + ", column " + part.column()
                + ", has no form in Debezium's format: it " + unfit.getMessage() + ".";
        boolean mayBeNull = !isKey && !part.required();
        if (!mayBeNull || !nullsUnfit) {
            throw new TailraceException(problem
                    + (schema.key().isEmpty() ? "" : "\nThe row's key is " + change.key() + ".")
                    + "\nFix: " + unfit.fix() + "."
                    + (mayBeNull ? " Or set " + FormatOptions.UNFIT.name() + "=null to send null in its place." : ""));
        } else if (warnedOf.add(part.column().name())) {
            LOG.warn("{} Such values are sent as null.", problem);
        }
    }
}
