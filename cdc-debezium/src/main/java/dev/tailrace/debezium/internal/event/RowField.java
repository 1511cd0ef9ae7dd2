package dev.tailrace.debezium.internal.event;

import dev.tailrace.Column;
import dev.tailrace.TableSchema;
import dev.tailrace.debezium.internal.data.Shape;
import dev.tailrace.debezium.internal.value.Defaults;
import dev.tailrace.debezium.internal.value.Encoding;
import dev.tailrace.debezium.internal.value.Encodings;
import dev.tailrace.debezium.internal.value.Modes;
import dev.tailrace.internal.source.Declarations.Declared;
import org.jspecify.annotations.Nullable;

/**
 * One column as a field of a row or a key. Only a required field has a default, since converters put the default in place
 * of a null.
 *
 * @param inTablesKey if so it is required, whatever the catalog says
 * @param filler for a required field, what stands in it when an old row is a key alone
 */
record RowField(
        Column column,
        Encoding encoding,
        Shape shape,
        boolean inTablesKey,
        @Nullable Object filler) {

    static RowField of(Column column, TableSchema schema, Declared declared, Modes modes) {
        Encoding encoding = Encodings.of(schema.engine(), column.type(), modes);
        Shape shape = Encodings.withLabels(encoding.shape(), declared.labels());
        boolean inKey = schema.key().contains(column.name());
        if (!inKey && !declared.notNull()) {
            return new RowField(column, encoding, shape.orNull(), false, null);
        }
        Object byDefault = Defaults.of(schema.engine(), declared, column.type(), encoding);
        return byDefault != null
                ? new RowField(column, encoding, shape.withDefault(byDefault), inKey, byDefault)
                : new RowField(column, encoding, shape, inKey, Defaults.filler(column.type(), encoding));
    }
}
