package dev.tailrace.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.testkit.internal.conformance.Follower;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Every kind of key is cut into even chunks, in its index's order, and each key's text finds its row again. */
class ChunkKeysTest {
    private static final String TEXTS = """
            'a', 'A', 'b', 'B', 'ä', 'a b', 'ab', '', ' ', E'\\t', E'\\\\', E'\\\\N', E'x\\ny', '''', '?', '{fn x}', '$1', '😀',
            '''); DROP TABLE other; --', E'\\\\\\' OR true --'
            """;

    /** Type, then values. */
    private static final List<List<String>> KINDS = List.of(
            List.of("bigint", "-9223372036854775808, -1, 0, 1, 2, 3, 4000000000, 9223372036854775807"),
            List.of("smallint", "-32768, 0, 7, 32767"),
            List.of("oid", "0, 1, 2147483648, 4294967295"),
            List.of("boolean", "true, false"),
            List.of(
                    "uuid",
                    "gen_random_uuid(), gen_random_uuid(), gen_random_uuid(), 'ffffffff-ffff-ffff-ffff-ffffffffffff'"),
            List.of("text", TEXTS),
            List.of("varchar(40) COLLATE \"und-x-icu\"", TEXTS),
            List.of("text COLLATE ext.caseless", "'a', 'B', 'c', 'D', 'e'"),
            List.of("char(5)", "'a', 'a b', 'abcde', '', 'b'"),
            List.of("name", "'a', 'B', 'c'"),
            List.of("\"char\"", "'a', 'B', '1'"),
            List.of("numeric", "'NaN', 'Infinity', '-Infinity', 1e-30, 1e30, 1.50, -0.1, 0"),
            List.of("numeric(6,2)", "1.5, 1.51, -9999.99"),
            List.of("money", "'-92233720368547758.08', '0.01', '1234.50', '92233720368547758.07'"),
            List.of("real", "'NaN', 'Infinity', '-Infinity', '0.1', '1e-45', '3.4028235e38', '-0'"),
            List.of("float8", "'NaN', '-Infinity', '0.1', '0.30000000000000004', '0.3', '5e-324', '2e23'"),
            List.of(
                    "date",
                    "'infinity', '-infinity', '4713-01-01 BC', '0001-02-29 BC', '0001-01-01', '0099-01-02', '5874897-12-31'"),
            List.of(
                    "timestamp",
                    "'infinity', '0044-03-15 12:00 BC', '2026-01-01', '2026-01-01 00:00:00.000001', '294276-12-31 23:59:59.999999'"),
            List.of(
                    "timestamptz(3)",
                    "'-infinity', '0001-12-31 23:00+00 BC', '1969-12-31 23:59:59.999+00', '2026-03-29 02:30+05:45', '12026-01-01'"),
            List.of("time", "'00:00', '24:00', '23:59:59.999999', '12:00'"),
            List.of("timetz", "'00:00+00', '24:00-03', '12:00+05:45:10', '12:00-15:59', '13:00+01', '12:00+00'"),
            List.of(
                    "interval",
                    "'0', '1 mon -3 days', '-1 year +2 days -00:00:00.000001', '2000000000 hours 1.5 seconds', '-01:59:59.5'"),
            List.of("bytea", "'', '\\x00', '\\x0000', '\\x27', '\\x5c', '\\xff'"),
            List.of("ext.mood", "'sad', 'it''s ok', 'happy'"),
            List.of("ext.feeling", "'sad', 'it''s ok', 'happy'"),
            List.of("ext.short_code", "'a', 'bb', 'B'"),
            List.of("ext.citext", "'a', 'B', 'c', 'D', 'e'"),
            List.of("ext.ltree", "'a', 'a.b', 'a_b', 'a.b.c', 'b'"),
            List.of("cidr", "'10.0.0.0/8', '9.0.0.0/8', '10.0.0.0/16', '::1'"),
            List.of("bit(3)", "'101', '001', '110'"),
            List.of("int[]", "'{}', '{1}', '{1,NULL}', '[0:1]={1,2}', '{10}', '{2}'"),
            List.of("varchar(3)[]", "'{a}', '{\"a b\"}', '{B,c}'"),
            List.of("int4range", "'empty', '[1,5)', '[1,)', '[10,11)'"),
            List.of("jsonb", "'1', '\"a\"', '{\"a\": [1]}', 'null'"));

    @RegisterExtension
    final SharedServer pg = new SharedServer();

    @Test
    void everyTypeOfKey() throws SQLException {
        pg.execute("""
                CREATE SCHEMA ext; CREATE EXTENSION citext SCHEMA ext; CREATE EXTENSION ltree SCHEMA ext;
                CREATE COLLATION ext.caseless (provider = icu, locale = '@colStrength=secondary', deterministic = false);
                CREATE TYPE ext.mood AS ENUM ('sad', 'it''s ok', 'happy'); CREATE DOMAIN ext.feeling AS ext.mood;
                CREATE DOMAIN ext.code AS varchar(4); CREATE DOMAIN ext.short_code AS ext.code CHECK (length(VALUE) < 3);
                CREATE TABLE other ()
                """);
        StringBuilder tables = new StringBuilder();
        for (int i = 0; i < KINDS.size(); i++) {
            String type = KINDS.get(i).get(0);
            String values = KINDS.get(i).get(1);
            String cast = type.split(" ", -1)[0];
            tables.append(
                    "CREATE TABLE t%d (n serial, \"k?\" %s PRIMARY KEY); INSERT INTO t%1$d (\"k?\") SELECT unnest(ARRAY[%s]::text[])::%s;"
                            .formatted(i, type, values, cast));
        }
        pg.execute(tables.toString());

        try (Chunks all = new Chunks(pg.source("t*"))) {
            for (int i = 0; i < KINDS.size(); i++) {
                assertEvenAndExact(
                        all.of("t" + i), "t" + i, "\"k?\"", 2, KINDS.get(i).get(0));
            }
        }
        assertThat(pg.database().query("TABLE other")).isEmpty();
    }

    @Test
    void compositeKeysFollowTheirIndexAndNotTheirColumns() throws SQLException {
        String columns = " (n serial, a text NOT NULL, b numeric NOT NULL, c int NOT NULL";
        pg.execute("CREATE TABLE t_primary" + columns + ", PRIMARY KEY (c, a, b) INCLUDE (n));"
                + "CREATE TABLE t_mixed" + columns + ", PRIMARY KEY (n));"
                + "CREATE UNIQUE INDEX mixed ON t_mixed (b DESC, a COLLATE \"und-x-icu\" NULLS FIRST, c DESC NULLS LAST);"
                + "ALTER TABLE t_mixed REPLICA IDENTITY USING INDEX mixed;"
                + "CREATE TABLE t_pattern" + columns
                + "); ALTER TABLE t_pattern ALTER a TYPE text COLLATE \"und-x-icu\";"
                + "CREATE UNIQUE INDEX pattern ON t_pattern (a text_pattern_ops, b, c);"
                + "ALTER TABLE t_pattern REPLICA IDENTITY USING INDEX pattern;"
                + "CREATE TABLE t_parted" + columns + ", PRIMARY KEY (a, c, b)) PARTITION BY HASH (c);"
                + "CREATE TABLE p0 PARTITION OF t_parted FOR VALUES WITH (MODULUS 2, REMAINDER 0);"
                + "CREATE TABLE p1 PARTITION OF t_parted FOR VALUES WITH (MODULUS 2, REMAINDER 1);");
        Map<String, String> orders = Map.of(
                "t_primary",
                "c, a, b",
                "t_mixed",
                "b DESC, a COLLATE \"und-x-icu\", c DESC",
                "t_pattern",
                "a COLLATE \"C\", b, c",
                "t_parted",
                "a, c, b");
        // Equal numbers differ in their scale, so bounds cannot be compared as text.
        orders.keySet()
                .forEach(table -> pg.execute("INSERT INTO " + table + " (a, b, c) SELECT a, round(b, c), c"
                        + " FROM unnest('{a,B,c}'::text[]) a, generate_series(9.0, 11) b, generate_series(0, 4) c"));

        try (Chunks all = new Chunks(pg.source("t_*"))) {
            for (String table : orders.keySet()) {
                for (int size : new int[] {2, 19}) {
                    assertEvenAndExact(all.of(table), table, orders.get(table), size, table);
                }
                Chunks chunks = all.of(table);
                assertThat(chunks.read(
                                chunks.table().keyAfter(null, 40),
                                chunks.table().keyAfter(null, 3)))
                        .isEmpty();
            }
        }
    }

    private void assertEvenAndExact(Chunks chunks, String table, String order, int size, String kind)
            throws SQLException {
        assertThat(chunks.chunked).as(kind).isPresent();
        List<List<ArrayRow>> pieces = chunks.scan(size);
        List<ArrayRow> rows = pieces.stream().flatMap(List::stream).toList();

        assertThat(rows.stream().map(row -> List.of(row.getString("n"))))
                .as(kind)
                .containsExactlyElementsOf(pg.database().query("SELECT n FROM " + table + " ORDER BY " + order));
        assertThat(pieces.subList(0, pieces.size() - 1)).as(kind).isNotEmpty().allMatch(piece -> piece.size() == size);
        assertThat(pieces.get(pieces.size() - 1)).as(kind).hasSizeLessThan(size);
        assertThat(chunks.fetch(rows.stream().map(chunks.session::keyOf).toList()))
                .as(kind)
                .containsExactlyInAnyOrderElementsOf(rows);
    }

    @Test
    void aKeyWhoseTextIsUnsafeOrUnstableIsReadInOneView() throws SQLException {
        pg.execute("""
                CREATE DOMAIN checked AS int CHECK (VALUE > 0); CREATE TYPE pair AS (a checked, b int);
                CREATE TABLE t_composite (k pair PRIMARY KEY); CREATE TABLE t_names (k regclass PRIMARY KEY);
                CREATE TABLE t_keyless (k int); CREATE TABLE t_deferred (k int PRIMARY KEY DEFERRABLE);
                ALTER TABLE t_keyless REPLICA IDENTITY FULL; ALTER TABLE t_deferred REPLICA IDENTITY FULL
                """);
        try (Chunks all = new Chunks(pg.source("t_*"))) {
            assertThat(List.of("t_composite", "t_names", "t_keyless", "t_deferred"))
                    .allMatch(table -> all.of(table).chunked.isEmpty());
        }
    }

    @Test
    void aChunkOfASkewedKeyTouchesOnlyItsOwnPartOfTheIndex() throws SQLException {
        pg.execute("""
                CREATE TABLE t (tenant text, id bigint, n int, PRIMARY KEY (tenant, id)) WITH (autovacuum_enabled = off);
                INSERT INTO t SELECT repeat('x', 200), g * g, g FROM generate_series(1::bigint, 20000) g
                """);
        String blocks = "SELECT idx_blks_hit + idx_blks_read FROM pg_statio_user_tables WHERE relname = 't' AND EXISTS"
                + " (SELECT FROM pg_stat_user_tables WHERE relname = 't' AND n_tup_ins > 0 AND idx_scan >= %d)";
        Follower.await(
                "the insert is counted",
                () -> !pg.database().query(blocks.formatted(0)).isEmpty());
        long before = Long.parseLong(pg.database().queryValue(blocks.formatted(0)));

        try (Chunks chunks = new Chunks(pg.source("t"))) {
            String tenant = "x".repeat(200) + "\t";
            assertThat(chunks.read(tenant + 10_000 * 10_000, tenant + 10_010 * 10_010))
                    .hasSize(10);
        }

        Follower.await(
                "the read is counted",
                () -> !pg.database().query(blocks.formatted(1)).isEmpty());
        assertThat(Long.parseLong(pg.database().queryValue(blocks.formatted(1))) - before)
                .isLessThan(30);
    }
}
