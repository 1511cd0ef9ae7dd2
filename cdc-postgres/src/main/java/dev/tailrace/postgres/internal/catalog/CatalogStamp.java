package dev.tailrace.postgres.internal.catalog;

import dev.tailrace.TableId;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.selection.SqlNames;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * A cheap digest of the versions of a table's catalog rows. While it stays the same, so do the table's columns, indexes,
 * partitions and files, and a closer look can be saved.
 */
public final class CatalogStamp {
    private static final String OF_ROOT = """
            md5(concat(
              ARRAY(WITH RECURSIVE tree (relation, link) AS (
                      SELECT root, ''
                      UNION ALL
                      SELECT inhrelid, i.xmin::text FROM tree, LATERAL (SELECT xmin, inhrelid FROM pg_inherits WHERE inhparent = relation OFFSET 0) i)
                    SELECT concat_ws(':', relation, link, (SELECT xmin || ':'::text || relfilenode FROM pg_class WHERE oid = relation))
                    FROM tree ORDER BY relation),
              ARRAY(SELECT xmin FROM pg_attribute WHERE attrelid = root AND attnum > 0 ORDER BY attnum),
              ARRAY(SELECT concat_ws(':', indexrelid, xmin) FROM pg_index WHERE indrelid = root ORDER BY indexrelid)))
            """;

    private CatalogStamp() {}

    /** By table OID, in one query. */
    public static Map<Long, String> of(Connection connection, Collection<PgTable> tables) throws SQLException {
        return Sql.list(
                        connection,
                        "SELECT root, " + OF_ROOT + " FROM unnest(?::oid[]) root",
                        row -> Map.entry(row.getLong(1), row.getString(2)),
                        PgTable.oids(tables))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Of whichever table has the name now. */
    public static String of(Connection connection, TableId table) throws SQLException {
        return Sql.one(
                connection,
                "SELECT " + OF_ROOT + " FROM (SELECT to_regclass(?)::oid OFFSET 0) named (root)",
                row -> row.getString(1),
                SqlNames.quote(table));
    }
}
