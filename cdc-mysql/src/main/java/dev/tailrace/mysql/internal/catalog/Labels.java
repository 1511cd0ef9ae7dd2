package dev.tailrace.mysql.internal.catalog;

import static java.util.stream.Collectors.joining;

import dev.tailrace.TableId;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.mysql.internal.charset.Charsets;
import dev.tailrace.mysql.internal.charset.TextDecoder;
import dev.tailrace.mysql.internal.sql.Names;
import dev.tailrace.mysql.internal.table.Family;
import dev.tailrace.mysql.internal.table.SqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** The catalog prints a question mark for each character of an ENUM or SET label that takes four bytes. */
final class Labels {
    private static final Set<String> LOSSY = Set.of("utf8mb4", "utf16", "utf16le", "utf32", "gb18030", "binary");
    private static final Set<Integer> DENIED = Set.of(1044, 1142, 1227);

    private Labels() {}

    static boolean mayBeLossy(SqlType type) {
        return LOSSY.contains(type.collation().charset())
                && type.labels().stream().anyMatch(label -> label.contains("?"));
    }

    /** Stores each label in a temporary copy of the column, which is not logged, and reads it back. */
    static List<String> exact(Connection connection, Charsets charsets, TableId table, String column, SqlType type)
            throws SQLException {
        String copy = Names.quote(new TableId(table.schema(), "_cdc_labels"));
        try {
            Sql.execute(
                    connection,
                    "CREATE TEMPORARY TABLE " + copy + " (n INT PRIMARY KEY) SELECT 0 AS n, " + Names.quote(column)
                            + " AS label FROM " + Names.quote(table) + " LIMIT 0");
        } catch (SQLException e) {
            if (!DENIED.contains(e.getErrorCode())) {
                throw e;
            }
            throw new UnfitTableException(
                    "The catalog may garble the labels of column " + column + " of " + table
                            + ": it shows a question mark in one.",
                    "GRANT CREATE TEMPORARY TABLES ON " + Names.quote(table.schema()) + ".* TO "
                            + Catalog.account(connection) + "; so that they can be read exactly.");
        }
        try {
            Sql.execute(
                    connection,
                    IntStream.range(0, type.labels().size())
                            .mapToObj(n -> "(" + n + ", "
                                    + (type.family() == Family.SET ? Long.toUnsignedString(1L << n) : n + 1) + ")")
                            .collect(joining(", ", "INSERT INTO " + copy + " (n, label) VALUES ", "")));
            TextDecoder text = charsets.decoder(type.collation());
            return Sql.list(connection, "SELECT CAST(label AS BINARY) FROM " + copy + " ORDER BY n", row -> {
                byte[] label = row.getBytes(1);
                return text.decode(label, 0, label.length);
            });
        } finally {
            Sql.execute(connection, "DROP TEMPORARY TABLE " + copy);
        }
    }
}
