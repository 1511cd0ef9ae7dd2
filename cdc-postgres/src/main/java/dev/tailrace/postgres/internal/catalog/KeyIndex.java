package dev.tailrace.postgres.internal.catalog;

import static java.util.stream.Collectors.joining;

import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.selection.SqlNames;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How the index of a table's key sorts it, column by column in the index's own order. */
public record KeyIndex(List<Part> parts) {
    // Values of the reg* types name other objects, so their text can change while the row does not.
    private static final String QUERY = """
            SELECT indrelid, attname, format_type(base.oid, -1), format_type(operand.oid, -1),
                   nullif(indcollation[n], 0)::regcollation::text, indoption[n],
                   coalesce(collversion, (SELECT to_jsonb(d) ->> 'datcollversion' FROM pg_database d
                                          WHERE datname = current_database() AND collprovider = 'd'), ''),
                   ARRAY(SELECT format('OPERATOR(%s.%s)', oprnamespace::regnamespace, oprname)
                         FROM pg_amop JOIN pg_operator o ON o.oid = amopopr
                         WHERE amopfamily = opcfamily AND amoplefttype = opcintype AND amoprighttype = opcintype
                           AND has_schema_privilege(oprnamespace, 'USAGE') ORDER BY amopstrategy),
                   opcmethod = (SELECT oid FROM pg_am WHERE amname = 'btree')
                     AND NOT (base.typname ~ '^reg' AND base.typnamespace = 'pg_catalog'::regnamespace)
                     AND has_schema_privilege(base.typnamespace, 'USAGE') AND has_schema_privilege(operand.typnamespace, 'USAGE')
                     AND coalesce(has_schema_privilege(collnamespace, 'USAGE'), true)
            FROM pg_class c
            CROSS JOIN LATERAL (SELECT * FROM pg_index WHERE indrelid = c.oid AND indimmediate AND indisvalid
                                  AND (indisprimary OR indisreplident AND relreplident = 'i')
                                ORDER BY indisprimary LIMIT 1) i
            CROSS JOIN generate_series(0, indnkeyatts - 1) n
            CROSS JOIN LATERAL (SELECT * FROM pg_attribute WHERE attrelid = indrelid AND attnum = indkey[n] LIMIT 1) a
            CROSS JOIN LATERAL (
              WITH RECURSIVE chain AS (
                SELECT oid, typname, typnamespace, typbasetype FROM pg_type WHERE oid = atttypid
                UNION ALL
                SELECT t.oid, t.typname, t.typnamespace, t.typbasetype FROM chain JOIN pg_type t ON t.oid = chain.typbasetype)
              SELECT * FROM chain WHERE typbasetype = 0) base
            JOIN pg_opclass opclass ON opclass.oid = indclass[n]
            CROSS JOIN LATERAL (SELECT oid, typnamespace FROM pg_type WHERE oid = opcintype AND typtype <> 'p'
                                UNION ALL SELECT base.oid, base.typnamespace LIMIT 1) operand
            LEFT JOIN pg_collation collation_ ON collation_.oid = indcollation[n]
            WHERE c.oid = ANY (?::oid[])
            ORDER BY n
            """;

    /** With a B-tree's strategy numbers. */
    public enum Comparison {
        BEFORE(1),
        NOT_AFTER(2),
        EQUAL(3),
        NOT_BEFORE(4),
        AFTER(5);

        private final int strategy;

        Comparison(int strategy) {
            this.strategy = strategy;
        }
    }

    /**
     * One column of the index. All but its name is SQL.
     *
     * @param type the column's, without domains or a length
     * @param operandType what the operators take. With exactly that, no other operator of the same name is chosen.
     * @param operators by {@link Comparison}, for an ascending column
     */
    public record Part(
            String column,
            String type,
            String operandType,
            @Nullable String collation,
            String collationVersion,
            boolean descending,
            boolean nullsFirst,
            List<String> operators) {
        /** The operator that compares places in the index. */
        public String operator(Comparison comparison) {
            return operators.get(descending ? operators.size() - comparison.strategy : comparison.strategy - 1);
        }
    }

    private record Row(long table, Part part, boolean usable) {}

    /** By table OID, in one query. A table is left out unless this role can state ranges of its key in SQL. */
    public static Map<Long, KeyIndex> of(Connection connection, Collection<PgTable> tables) throws SQLException {
        Map<Long, List<Row>> rows = Sql.list(connection, QUERY, KeyIndex::row, PgTable.oids(tables)).stream()
                .collect(Collectors.groupingBy(Row::table));
        Map<Long, KeyIndex> indexes = new HashMap<>();
        for (PgTable table : tables) {
            List<Row> own = rows.getOrDefault(table.oid(), List.of());
            KeyIndex index = new KeyIndex(own.stream().map(Row::part).toList());
            if (!own.isEmpty() && own.stream().allMatch(Row::usable) && index.fits(table)) {
                indexes.put(table.oid(), index);
            }
        }
        return indexes;
    }

    private static Row row(ResultSet row) throws SQLException {
        List<String> operators = List.of((String[]) row.getArray(8).getArray());
        int options = row.getInt(6);
        Part part = new Part(
                row.getString(2),
                row.getString(3),
                row.getString(4),
                row.getString(5),
                row.getString(7),
                (options & 1) != 0,
                (options & 2) != 0,
                operators);
        return new Row(row.getLong(1), part, row.getBoolean(9) && operators.size() == Comparison.values().length);
    }

    private boolean fits(PgTable table) {
        Set<String> names = parts.stream().map(Part::column).collect(Collectors.toSet());
        return names.equals(Set.copyOf(table.schema().key()))
                && table.columns().stream()
                        .filter(column -> names.contains(column.name()))
                        .allMatch(column -> column.type().runsNoUserCode());
    }

    /** Names all that decides the order. An index that is rebuilt or replaced by its like keeps the name. */
    public String order() {
        return parts.stream()
                .map(part -> SqlNames.quote(part.column()) + " " + part.type()
                        + (part.collation() == null
                                ? ""
                                : " COLLATE " + part.collation() + "@" + part.collationVersion())
                        + " " + part.operator(Comparison.BEFORE))
                .collect(joining(", "));
    }
}
