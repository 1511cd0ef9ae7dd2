package dev.tailrace.internal.outbox;

import static java.util.stream.Collectors.joining;

import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.OutboxEvent;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.change.MessageTable;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Which column holds which part of an event.
 *
 * @param type null for the default, which a table may lack
 * @param headers each header's column, by its name
 */
public record EventColumns(
        String id,
        String route,
        String key,
        @Nullable String type,
        String payload,
        Map<String, String> headers,
        String destination) {
    public static final String ROUTED_BY = "${routedByValue}";
    public static final String ID_HEADER = "id";

    private static final String DEFAULT_TYPE = "type";

    /** The index of each part's column; -1 for one that is not needed. */
    private record Indexes(int id, int route, int key, int type, int payload, Map<String, Integer> headers) {}

    void requireIn(TableSchema table) {
        indexesIn(table, null);
    }

    OutboxEvent read(RowChange change, Row row) {
        Indexes at = indexesIn(row.schema(), change);
        String eventId = required(change, row, at.id());
        Map<String, String> values = new LinkedHashMap<>();
        values.put(ID_HEADER, eventId);
        at.headers().forEach((name, column) -> {
            String value = text(change, row, column);
            if (value != null) {
                values.put(name, value);
            }
        });
        boolean binary = row.schema().columns().get(at.payload()).type().kind() == ColumnType.Kind.BYTES;
        requireLogged(change, row, at.payload());
        return new MappedEvent(
                eventId,
                at.route() < 0 ? destination : destination.replace(ROUTED_BY, required(change, row, at.route())),
                text(change, row, at.key()),
                text(change, row, at.type()),
                binary,
                binary ? row.getBytes(at.payload()) : row.getString(at.payload()),
                Collections.unmodifiableMap(values),
                change);
    }

    OutboxEvent readPlainMessage(RowChange change, Row message) {
        String prefix = required(change, message, message.schema().indexOf(MessageTable.PREFIX));
        String order = change.order().toString();
        Object content = message.get(MessageTable.CONTENT); // text if it is masked
        return new MappedEvent(
                order,
                destination.replace(ROUTED_BY, prefix),
                null,
                prefix,
                !(content instanceof String),
                content,
                Map.of(ID_HEADER, order),
                change);
    }

    private Indexes indexesIn(TableSchema table, @Nullable RowChange change) {
        Map<String, Integer> ofHeaders = new LinkedHashMap<>();
        headers.forEach((name, column) -> ofHeaders.put(name, require(table, column, "header", change)));
        return new Indexes(
                require(table, id, "idColumn", change),
                destination.contains(ROUTED_BY) ? require(table, route, "routeColumn", change) : -1,
                require(table, key, "keyColumn", change),
                type == null ? find(table, DEFAULT_TYPE) : require(table, type, "typeColumn", change),
                require(table, payload, "payloadColumn", change),
                ofHeaders);
    }

    private static int find(TableSchema table, String column) {
        int exact = table.indexOf(column);
        if (exact >= 0) {
            return exact;
        }
        int[] alike = IntStream.range(0, table.columns().size())
                .filter(index -> table.columns().get(index).name().equalsIgnoreCase(column))
                .toArray();
        return alike.length == 1 ? alike[0] : -1;
    }

    private static int require(TableSchema table, String column, String option, @Nullable RowChange change) {
        int index = find(table, column);
        if (index >= 0) {
            return index;
        }
        String problem = " has no column " + column + ".\nIt has: "
                + table.columns().stream().map(Column::name).collect(joining(", "));
        String fix = "name the right one with " + option + "(...) on the outbox's builder.";
        throw change == null
                ? new TailraceException("The outbox " + table.table() + problem + "\nFix: " + fix)
                : BadEvent.of(change, problem, fix);
    }

    private static @Nullable String text(RowChange change, Row row, int column) {
        if (column < 0) {
            return null;
        }
        requireLogged(change, row, column);
        return row.getString(column);
    }

    private static String required(RowChange change, Row row, int column) {
        String value = text(change, row, column);
        if (value == null) {
            throw BadEvent.of(
                    change, " has null in " + nameOf(row, column) + ".", "have the application always set it.");
        }
        return value;
    }

    private static void requireLogged(RowChange change, Row row, int column) {
        if (row.isAbsent(column)) {
            throw BadEvent.of(
                    change,
                    " was logged without its " + nameOf(row, column) + ".",
                    "have the source log whole rows: REPLICA IDENTITY FULL, or binlog_row_image at FULL in every session.");
        }
    }

    private static String nameOf(Row row, int column) {
        return row.schema().columns().get(column).name();
    }
}
