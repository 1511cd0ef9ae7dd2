package dev.tailrace.postgres.internal.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tailrace.Finding;
import dev.tailrace.RetryableException;
import dev.tailrace.TableId;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.selection.TableSelection;
import dev.tailrace.postgres.internal.types.PgType;
import dev.tailrace.postgres.internal.types.TypeCatalog;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** Reads tables from the catalog, in a few queries whatever their number, and without locking them. */
public final class Catalog {
    private static final Duration VISIBILITY_WAIT = Duration.ofSeconds(20);
    private static final String ALL_TABLES = """
            SELECT nspname, relname, relkind IN ('r', 'p') AND NOT relispartition
            FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND relpersistence <> 't' AND nspname NOT IN ('pg_catalog', 'information_schema')
            """;

    private static final String RELATIONS = """
            WITH RECURSIVE tree (root, relation, attached_by, born_inside) AS (
              SELECT c.oid, c.oid, '', true FROM unnest(?::text[], ?::text[]) AS wanted (schema_name, table_name)
              JOIN pg_namespace n ON nspname = schema_name::name
              JOIN pg_class c ON relnamespace = n.oid AND relname = table_name::name
              UNION ALL
              SELECT root, inhrelid, attached_by || '/' || i.xmin, born_inside AND EXISTS (
                       -- ATTACH PARTITION rewrites each column's catalog row, but not those of the system columns.
                       SELECT FROM pg_attribute own JOIN pg_attribute system USING (attrelid)
                       WHERE attrelid = inhrelid AND own.attnum > 0 AND system.attnum = -1
                         AND own.xmin = system.xmin AND own.cmin = system.cmin)
              FROM tree JOIN pg_inherits i ON inhparent = relation
              JOIN pg_class c ON c.oid = inhrelid AND relispartition WHERE NOT inhdetachpending
            )
            SELECT root, c.oid, nspname, relname, relkind, relpersistence = 'p', relreplident, relfilenode, attached_by,
                   CASE WHEN reltuples > 0 THEN reltuples::bigint ELSE pg_stat_get_live_tuples(c.oid) END,
                   ARRAY(SELECT attname::text FROM pg_index JOIN pg_attribute ON attrelid = indrelid
                         WHERE indrelid = c.oid AND attnum = ANY ((indkey::int2[])[0:indnkeyatts - 1]) AND indimmediate AND indisvalid
                           AND CASE relreplident WHEN 'd' THEN indisprimary WHEN 'i' THEN indisreplident END),
                   ARRAY(SELECT attname::text FROM pg_index JOIN pg_attribute ON attrelid = indrelid
                         WHERE indrelid = c.oid AND attnum = ANY ((indkey::int2[])[0:indnkeyatts - 1]) AND indimmediate AND indisprimary),
                   EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary AND NOT indimmediate),
                   pg_has_role(relowner, 'USAGE'), has_schema_privilege(n.oid, 'USAGE'), row_security_active(c.oid), born_inside, relispartition
            FROM tree JOIN pg_class c ON c.oid = relation JOIN pg_namespace n ON n.oid = relnamespace
            ORDER BY c.oid
            """;

    private static final String COLUMNS = """
            SELECT attrelid, attnum, attname, atttypid, atttypmod, a.xmin::text, has_column_privilege(attrelid, attnum, 'SELECT'),
                   attlen = -1 AND (reltoastrelid <> 0 OR relkind = 'p'), nullif(attcollation, 0)::regcollation::text, attgenerated,
                   ARRAY(SELECT m[1] FROM regexp_matches(adbin::text, ':varattno (-?\\d+)', 'g') m),
                   adbin::text !~ 'COERCETODOMAIN' AND NOT EXISTS (
                     SELECT FROM regexp_matches(adbin::text, 'funcid (\\d+)', 'g') m JOIN pg_proc p ON p.oid = m[1]::oid
                     WHERE NOT pg_has_role(proowner, current_user, 'USAGE'))
            FROM pg_attribute a JOIN pg_class c ON c.oid = attrelid
            LEFT JOIN pg_attrdef ON attgenerated <> '' AND adrelid = attrelid AND adnum = attnum
            WHERE attrelid = ANY (?::oid[]) AND attnum > 0 AND NOT attisdropped
            ORDER BY attnum
            """;

    private final Connection connection;
    private final TableSelection selection;
    private final TypeCatalog types;

    private record RelationRow(long root, PgRelation relation, PgTable.Access access) {}

    public Catalog(Connection connection, TableSelection selection) {
        this.connection = connection;
        this.selection = selection;
        this.types = new TypeCatalog(connection);
    }

    /** A pattern matches ordinary and partitioned tables, but not the partitions of one. */
    public List<TableId> resolveSelection(List<Finding> findings) throws SQLException {
        Map<TableId, Boolean> byPattern = new HashMap<>();
        Sql.list(
                        connection,
                        ALL_TABLES,
                        row -> Map.entry(new TableId(row.getString(1), row.getString(2)), row.getBoolean(3)))
                .forEach(entry -> byPattern.put(entry.getKey(), entry.getValue()));
        return selection.resolve(byPattern.keySet(), table -> byPattern.getOrDefault(table, false), findings);
    }

    /** Those of the tables that exist, in name order. */
    public Map<TableId, PgTable> load(Collection<TableId> ids) throws SQLException {
        // DDL that commits between two of the queries must show in both or in neither.
        Sql.execute(connection, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
        try {
            return loadInTransaction(ids);
        } finally {
            Failures.closeQuietly(() -> Sql.execute(connection, "ROLLBACK"));
        }
    }

    /** As {@link #load}, but as the open transaction of another connection sees them. */
    public Map<TableId, PgTable> loadThrough(Connection view, Collection<TableId> ids) throws SQLException {
        return new Catalog(view, selection).loadInTransaction(ids);
    }

    private Map<TableId, PgTable> loadInTransaction(Collection<TableId> ids) throws SQLException {
        types.forgetUserTypes();
        List<RelationRow> rows = Sql.list(
                connection,
                RELATIONS,
                Catalog::relation,
                ids.stream().map(TableId::schema).toArray(String[]::new),
                ids.stream().map(TableId::name).toArray(String[]::new));
        Map<Long, RelationRow> roots = new HashMap<>();
        Map<Long, List<PgRelation>> leaves = new HashMap<>();
        for (RelationRow row : rows) {
            if (row.root() == row.relation().oid()) {
                roots.put(row.root(), row);
            }
            if (row.relation().kind() != 'p') {
                leaves.computeIfAbsent(row.root(), unused -> new ArrayList<>()).add(row.relation());
            }
        }
        String oids = roots.keySet().stream().map(Object::toString).collect(joining(",", "{", "}"));
        types.resolveColumnsOf(oids);
        Map<Long, List<PgColumn>> columns = new HashMap<>();
        Sql.list(
                        connection,
                        COLUMNS,
                        row -> Map.entry(
                                row.getLong(1),
                                column(
                                        row,
                                        requireNonNull(roots.get(row.getLong(1)))
                                                .relation()
                                                .name())),
                        oids)
                .forEach(entry -> columns.computeIfAbsent(entry.getKey(), unused -> new ArrayList<>())
                        .add(entry.getValue()));
        Map<TableId, PgTable> tables = new TreeMap<>();
        roots.forEach((oid, root) -> tables.put(
                root.relation().name(),
                PgTable.of(
                        root.relation(),
                        leaves.getOrDefault(oid, List.of()),
                        columns.getOrDefault(oid, List.of()),
                        root.access())));
        return tables;
    }

    private static RelationRow relation(ResultSet row) throws SQLException {
        PgRelation relation = new PgRelation(
                row.getLong(2),
                new TableId(row.getString(3), row.getString(4)),
                row.getString(5).charAt(0),
                row.getBoolean(6),
                row.getString(7).charAt(0),
                row.getLong(8),
                row.getString(9),
                row.getBoolean(17),
                row.getBoolean(18),
                row.getLong(10),
                strings(row, 11),
                strings(row, 12),
                row.getBoolean(13));
        return new RelationRow(
                row.getLong(1),
                relation,
                new PgTable.Access(row.getBoolean(14), row.getBoolean(15), row.getBoolean(16)));
    }

    private PgColumn column(ResultSet row, TableId table) throws SQLException {
        String name = row.getString(3);
        String generated = row.getString(10);
        PgColumn.Generation generation = generated.isEmpty()
                ? null
                : new PgColumn.Generation(
                        generated.equals("s"),
                        strings(row, 11).stream().map(Integer::valueOf).collect(Collectors.toSet()),
                        row.getBoolean(12));
        return new PgColumn(
                row.getInt(2),
                name,
                type(row.getLong(4), row.getInt(5)),
                row.getString(6),
                !excludes(table, name),
                selection.rules().masks(table, name),
                row.getBoolean(7),
                row.getBoolean(8),
                row.getString(9),
                generation);
    }

    private static List<String> strings(ResultSet row, int column) throws SQLException {
        return List.of((String[]) row.getArray(column).getArray());
    }

    public String stamp(TableId table) throws SQLException {
        return CatalogStamp.of(connection, table);
    }

    public PgType type(long oid, int modifier) throws SQLException {
        return types.resolve(oid, modifier);
    }

    /** The table's row filter as SQL. */
    public Optional<String> condition(PgTable table) {
        return selection.rules().condition(table.schema());
    }

    public boolean excludes(TableId table, String column) {
        return selection.excludes(table, column);
    }

    public void checkExclusions(Collection<PgTable> tables, List<Finding> findings) {
        selection.checkExclusions(
                tables.stream()
                        .collect(Collectors.toMap(
                                PgTable::id,
                                table -> table.columns().stream()
                                        .map(PgColumn::name)
                                        .toList())),
                findings);
    }

    public void requireExclusionsMatch(Collection<PgTable> tables) {
        List<Finding> findings = new ArrayList<>();
        checkExclusions(tables, findings);
        if (!findings.isEmpty()) {
            // The next preflight knows that the exclusion has matched before, and judges it by that.
            throw new RetryableException("A table's excluded columns have changed.");
        }
    }

    /** Empty if the relation is dropped. */
    public Optional<Boolean> isPartition(long oid) throws SQLException {
        return Sql.first(
                connection, "SELECT relispartition FROM pg_class WHERE oid = ?::oid", row -> row.getBoolean(1), oid);
    }

    /**
     * Waits until the catalog shows a transaction that the log has given. A commit is logged before it is visible, and for
     * long if it waits for a synchronous standby. Until then a table that it made would look dropped.
     */
    public void awaitVisible(long xid) throws SQLException {
        // The log has only the low 32 bits of the id. An id that is not below xmax is at most a few above it.
        String hidden = """
                SELECT ((? - pg_snapshot_xmax(s)::text::bigint) & 4294967295) < 16777216
                    OR EXISTS (SELECT FROM pg_snapshot_xip(s) x WHERE (x::text::bigint & 4294967295) = ?)
                FROM pg_current_snapshot() s
                """;
        long deadline = System.nanoTime() + VISIBILITY_WAIT.toNanos();
        while (Sql.one(connection, hidden, row -> row.getBoolean(1), xid, xid)) {
            if (System.nanoTime() - deadline > 0) {
                throw new RetryableException("Transaction " + xid + " is in the log, but not yet visible."
                        + "\nFix: check that the server's synchronous standbys are up.");
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
        }
    }

    /** A generated column's expression as SQL. Unlike the rest, this briefly takes the lock that a SELECT takes. */
    public Optional<String> expression(long relation, String column) throws SQLException {
        return Sql.first(connection, """
                SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum
                WHERE adrelid = ?::oid AND attname = ?::name
                """, row -> row.getString(1), relation, column);
    }
}
