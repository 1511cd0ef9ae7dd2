package dev.tailrace.debezium.internal.event;

import dev.tailrace.Column;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.debezium.internal.data.Shape;
import dev.tailrace.debezium.internal.data.Shape.Field;
import dev.tailrace.debezium.internal.data.StructValue;
import dev.tailrace.debezium.internal.value.Encoding;
import dev.tailrace.debezium.internal.value.Encodings;
import dev.tailrace.debezium.internal.value.Modes;
import dev.tailrace.debezium.internal.value.UnfitValueException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Encodes the rows, or the keys, of one shape of a table. */
final class RowEncoder {
    private static final Logger LOG = LoggerFactory.getLogger(RowEncoder.class);

    private final TableSchema schema;
    private final List<Encoding> encodings = new ArrayList<>();
    private final Shape shape;
    private final boolean nullsUnfit;
    private final boolean marksOldValues;
    private final Set<String> warnedOf = ConcurrentHashMap.newKeySet();

    RowEncoder(String name, TableSchema schema, Modes modes, boolean nullsUnfit) {
        this.schema = schema;
        this.nullsUnfit = nullsUnfit;
        // Elsewhere an old row with gaps is a key alone, whose other fields Debezium's consumers know as null.
        this.marksOldValues =
                schema.engine().equals("oracle") || schema.engine().equals("sqlserver");
        List<Field> fields = new ArrayList<>();
        for (Column column : schema.columns()) {
            Encoding encoding = Encodings.of(schema.engine(), column.type(), modes);
            encodings.add(encoding);
            fields.add((isKey(column) ? encoding.shape() : encoding.shape().orNull()).as(column.name()));
        }
        this.shape = Shape.struct(name, fields);
    }

    Shape shape() {
        return shape;
    }

    StructValue encode(Row row, RowChange change) {
        return encode(row, false, change);
    }

    StructValue encodeOld(Row row, RowChange change) {
        return encode(row, true, change);
    }

    private StructValue encode(Row row, boolean old, RowChange change) {
        @Nullable Object[] values = new Object[encodings.size()];
        for (int i = 0; i < values.length; i++) {
            try {
                values[i] = value(row, i, old);
            } catch (UnfitValueException unfit) {
                nullOrStop(schema.columns().get(i), unfit, change);
            }
        }
        return StructValue.of(values);
    }

    private @Nullable Object value(Row row, int column, boolean old) {
        Encoding encoding = encodings.get(column);
        boolean required = !shape.fields().get(column).shape().optional();
        if (!row.isAbsent(column)) {
            Object value = row.get(column);
            if (value == null && required) {
                throw new UnfitValueException("is null", "capture the table with a key that cannot be null");
            }
            return value == null ? null : encoding.encode(value);
        } else if (old && !required) {
            return marksOldValues ? encoding.placeholder() : null;
        } else if (required || encoding.placeholder() == null) {
            throw new UnfitValueException(
                    "is unchanged and not in the log, and its type has no placeholder",
                    "have whole rows logged from now on (REPLICA IDENTITY FULL, binlog_row_image at FULL, or"
                            + " supplemental logging of all columns), and get past this change by excluding the column");
        }
        return encoding.placeholder();
    }

    private void nullOrStop(Column column, UnfitValueException unfit, RowChange change) {
        String problem = "A value of " + schema.table() + ", column " + column
                + ", has no form in Debezium's format: it " + unfit.getMessage() + ".";
        if (!nullsUnfit || isKey(column)) {
            throw new TailraceException(problem
                    + (schema.key().isEmpty() ? "" : "\nThe row's key is " + change.key() + ".")
                    + "\nFix: " + unfit.fix() + "."
                    + (isKey(column)
                            ? ""
                            : " Or set " + FormatOptions.UNFIT.name() + "=null to send null in its place."));
        } else if (warnedOf.add(column.name())) {
            LOG.warn("{} Such values are sent as null.", problem);
        }
    }

    private boolean isKey(Column column) {
        return schema.key().contains(column.name());
    }
}
