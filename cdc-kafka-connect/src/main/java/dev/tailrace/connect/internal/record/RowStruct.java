package dev.tailrace.connect.internal.record;

import dev.tailrace.Column;
import dev.tailrace.Row;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.change.Values;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaBuilder;
import org.apache.kafka.connect.data.Struct;

/** A table's rows as structs. A field can only be a value or null, so two more fields say which nulls are not SQL's. */
final class RowStruct {
    static final String ABSENT = "_cdc_absent";
    static final String SPECIAL = "_cdc_special";

    private final List<ColumnField> columns = new ArrayList<>();
    private final Schema plain;
    private final Schema full;

    RowStruct(String name, TableSchema table) {
        SchemaBuilder withoutNotes = SchemaBuilder.struct().name(name).optional();
        SchemaBuilder withNotes = SchemaBuilder.struct().name(name).optional();
        for (Column column : table.columns()) {
            if (column.name().equals(ABSENT) || column.name().equals(SPECIAL)) {
                throw new TailraceException("Column " + column.name() + " of " + table.table()
                        + " has the name of one of Tailrace's own fields.\nFix: name it in columns.exclude.");
            }
            ColumnField field = ColumnField.of(column.type());
            columns.add(field);
            withoutNotes.field(column.name(), field.schema());
            withNotes.field(column.name(), field.schema());
        }
        this.plain = withoutNotes.build();
        this.full = withNotes
                .field(
                        ABSENT,
                        SchemaBuilder.array(Schema.STRING_SCHEMA).optional().build())
                .field(
                        SPECIAL,
                        SchemaBuilder.map(Schema.STRING_SCHEMA, Schema.STRING_SCHEMA)
                                .optional()
                                .build())
                .build();
    }

    Schema schema() {
        return full;
    }

    Struct of(Row row) {
        Struct struct = new Struct(full);
        List<Field> fields = full.fields();
        List<String> absent = new ArrayList<>();
        Map<String, String> special = new LinkedHashMap<>();
        for (int i = 0; i < columns.size(); i++) {
            Field field = fields.get(i);
            if (row.isAbsent(i)) {
                absent.add(field.name());
                continue;
            }
            Object value = row.get(i);
            Object converted = value == null ? null : columns.get(i).converter().apply(value);
            if (converted != null) {
                struct.put(field, converted);
            } else if (value != null) {
                special.put(field.name(), Values.text(value));
            }
        }
        return struct.put(ABSENT, absent.isEmpty() ? null : absent).put(SPECIAL, special.isEmpty() ? null : special);
    }

    /** As {@link #of}, but without the two further fields unless they say something. That keeps nearly all keys bare. */
    Struct bare(Row row) {
        Struct struct = of(row);
        if (struct.get(ABSENT) != null || struct.get(SPECIAL) != null) {
            return struct;
        }
        Struct bare = new Struct(plain);
        plain.fields().forEach(field -> bare.put(field, struct.get(field)));
        return bare;
    }
}
