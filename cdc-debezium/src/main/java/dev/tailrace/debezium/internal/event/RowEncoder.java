package dev.tailrace.debezium.internal.event;

import dev.tailrace.Column;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.debezium.internal.data.Shape;
import dev.tailrace.debezium.internal.data.StructValue;
import dev.tailrace.debezium.internal.value.UnfitValueException;
import dev.tailrace.internal.source.Declarations;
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

    private final TableSchema schema;
    private final List<RowField> fields;
    private final Shape shape;
    private final boolean isKey;
    private final boolean nullsUnfit;
    private final boolean marksOldValues;
    private final Set<String> warnedOf = ConcurrentHashMap.newKeySet();

    private RowEncoder(
            String name,
            TableSchema schema,
            List<Column> columns,
            boolean isKey,
            Declarations declarations,
            EventRules rules) {
        this.schema = schema;
        this.isKey = isKey;
        this.nullsUnfit = rules.nullsUnfit();
        // Elsewhere an old row with gaps is a key alone, whose other fields Debezium's consumers know as null or zero.
        this.marksOldValues =
                schema.engine().equals("oracle") || schema.engine().equals("sqlserver");
        this.fields = columns.stream()
                .map(column -> RowField.of(column, schema, declarations.of(column.name()), rules.modes()))
                .toList();
        this.shape = Shape.struct(
                name,
                fields.stream()
                        .map(field -> field.shape().as(field.column().name()))
                        .toList());
    }

    static RowEncoder ofRows(String name, TableSchema schema, Declarations declarations, EventRules rules) {
        return new RowEncoder(name, schema, schema.columns(), false, declarations, rules);
    }

    static RowEncoder ofKeys(
            String name, TableSchema schema, List<String> key, Declarations declarations, EventRules rules) {
        List<Column> columns = key.stream()
                .map(column -> schema.columns().get(schema.indexOf(column)))
                .toList();
        return new RowEncoder(name, schema, columns, true, declarations, rules);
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
        @Nullable Object[] values = new Object[fields.size()];
        for (int i = 0; i < values.length; i++) {
            RowField field = fields.get(i);
            int index = isKey ? row.schema().indexOf(field.column().name()) : i;
            try {
                values[i] = row.isAbsent(index) ? absent(field, old) : present(field, row.get(index));
            } catch (UnfitValueException unfit) {
                nullOrStop(field, unfit, change);
            }
            if (values[i] == null && !field.shape().optional()) {
                throw new UnexpectedNullException(field.column().name());
            }
        }
        return StructValue.of(values);
    }

    private static @Nullable Object present(RowField field, @Nullable Object value) {
        if (value == null && field.inTablesKey()) {
            throw new UnfitValueException("is null", "capture the table with a key that cannot be null");
        }
        return value == null ? null : field.encoding().encode(value);
    }

    private @Nullable Object absent(RowField field, boolean old) {
        Object placeholder = field.encoding().placeholder();
        if (isKey || field.inTablesKey()) {
            throw new UnfitValueException(
                    "is part of the record's key, and is not in the log",
                    WHOLE_ROWS + "leaving the column out of " + FormatOptions.KEY_COLUMNS.name());
        } else if (old) {
            return marksOldValues ? placeholder : field.filler();
        } else if (placeholder == null) {
            throw new UnfitValueException(
                    "is unchanged and not in the log, and its type has no placeholder",
                    WHOLE_ROWS + "excluding the column");
        }
        return placeholder;
    }

    private void nullOrStop(RowField field, UnfitValueException unfit, RowChange change) {
        String problem = "A value of " + schema.table() + ", column " + field.column()
                + ", has no form in Debezium's format: it " + unfit.getMessage() + ".";
        boolean mayBeNull = !isKey && !field.inTablesKey();
        if (!mayBeNull || !nullsUnfit) {
            throw new TailraceException(problem
                    + (schema.key().isEmpty() ? "" : "\nThe row's key is " + change.key() + ".")
                    + "\nFix: " + unfit.fix() + "."
                    + (mayBeNull ? " Or set " + FormatOptions.UNFIT.name() + "=null to send null in its place." : ""));
        } else if (warnedOf.add(field.column().name())) {
            LOG.warn("{} Such values are sent as null.", problem);
        }
    }
}
