package dev.tailrace.mysql.internal.snapshot;

import dev.tailrace.TableId;
import dev.tailrace.mysql.internal.sql.Names;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Which rows of a table are read, and in what order.
 *
 * @param orderBy the whole clause with a leading space, or nothing
 */
record Query(String from, List<String> conditions, String orderBy) {
    static Query allOf(TableId table) {
        return new Query(Names.quote(table), List.of(), "");
    }

    Query and(Optional<String> condition) {
        return new Query(
                from, Stream.concat(conditions.stream(), condition.stream()).toList(), orderBy);
    }

    String unordered() {
        return " FROM " + from + (conditions.isEmpty() ? "" : " WHERE (" + String.join(") AND (", conditions) + ")");
    }
}
