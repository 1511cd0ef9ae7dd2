package dev.tailrace.internal.checkpoint;

import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.json.JsonObject;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A table's schema as JSON. Checkpoints and targets store it, so a change here needs a new version of both. */
public final class SchemaFormat {
    private SchemaFormat() {}

    public static Map<String, Object> toJson(TableSchema schema) {
        Map<String, Object> json = toJson(schema.table());
        json.put("engine", schema.engine());
        json.put("key", schema.key());
        json.put(
                "columns",
                schema.columns().stream()
                        .map(column -> new TreeMap<>(Map.of("name", column.name(), "type", toJson(column.type()))))
                        .toList());
        return json;
    }

    public static TableSchema schema(JsonObject json) {
        List<Column> columns = json.list("columns", JsonObject.class).stream()
                .map(column -> Column.of(column.string("name"), type(column.object("type"))))
                .toList();
        return TableSchema.of(json.string("engine"), table(json), columns, json.list("key", String.class));
    }

    static Map<String, Object> toJson(TableId table) {
        return new TreeMap<>(Map.of("schema", table.schema(), "table", table.name()));
    }

    static TableId table(JsonObject json) {
        return new TableId(json.string("schema"), json.string("table"));
    }

    private static Map<String, Object> toJson(ColumnType type) {
        Map<String, Object> json = new TreeMap<>(Map.of("kind", type.kind().name(), "name", type.name()));
        if (!type.declaration().equals(type.name())) {
            json.put("declaration", type.declaration());
        }
        if (type.precision() != 0 || type.scale() != 0) {
            json.put("precision", type.precision());
            json.put("scale", type.scale());
        }
        ColumnType element = type.element();
        if (element != null) {
            json.put("element", toJson(element));
        }
        return json;
    }

    private static ColumnType type(JsonObject json) {
        ColumnType type = ColumnType.of(ColumnType.Kind.valueOf(json.string("kind")), json.string("name"));
        if (json.has("declaration")) {
            type = type.withDeclaration(json.string("declaration"));
        }
        if (json.has("precision")) {
            type = type.withSize((int) json.number("precision"), (int) json.number("scale"));
        }
        return json.has("element") ? type.withElement(type(json.object("element"))) : type;
    }
}
