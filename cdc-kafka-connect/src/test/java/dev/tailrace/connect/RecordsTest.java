package dev.tailrace.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.testkit.CdcDatabase;
import dev.tailrace.testkit.TestDatabase;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Date;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.junit.jupiter.api.Test;

/** What a consumer gets, after the JSON converter has written and read it. */
class RecordsTest extends PostgresTasks {
    private static byte[] json(SourceRecord record, boolean key) {
        return converter()
                .fromConnectData(
                        "", key ? record.keySchema() : record.valueSchema(), key ? record.key() : record.value());
    }

    private static JsonConverter converter() {
        JsonConverter json = new JsonConverter();
        json.configure(Map.of(), false);
        return json;
    }

    private static Struct value(SourceRecord record) {
        return (Struct) converter().toConnectData("", json(record, false)).value();
    }

    @Test
    void valuesAreTypedAndExactAndWhatATypeCannotHoldComesAsText() throws Exception {
        db.execute("""
                CREATE TABLE kinds (id int8 PRIMARY KEY, yes bool, small int2, ratio float8, price numeric(30,3),
                  round numeric(3,-2), free numeric, raw bytea, day date, at timestamptz, clock time, span interval,
                  tags int[], doc jsonb);
                INSERT INTO kinds VALUES
                  (9007199254740993, true, -3, 0.1, 123456789012345678901234567.890, 12300, 1.50, '\\x00ff', '1000-01-01',
                   '294276-01-02 03:04:05.678901Z', '01:02:03.000004', '1 mon -2 days 3 us', '{1,NULL}', '{"a": 1}');
                INSERT INTO kinds (id, ratio, price, day, tags) VALUES (1e16, 'NaN', 'NaN', 'infinity', '{{1},{2}}')""");
        config.put("tables", "kinds");
        try (DrivenTasks tasks = start()) {
            tasks.await("sweep kinds");
            Struct row = value(tasks.on("shop.public.kinds").get(0)).getStruct("after");
            Struct span = row.getStruct("span");
            assertThat(row.schema().fields().stream().map(row::get).toArray())
                    .containsExactly(
                            9007199254740993L,
                            true,
                            (short) -3,
                            0.1,
                            new BigDecimal("123456789012345678901234567.890"),
                            new BigDecimal("12300"),
                            "1.50",
                            new byte[] {0, -1},
                            Date.toLogical(Date.SCHEMA, -354_285),
                            "+294276-01-02T03:04:05.678901Z",
                            "01:02:03.000004",
                            span,
                            Arrays.asList(1, null),
                            "{\"a\": 1}",
                            null,
                            null);
            assertThat(span).hasToString("Struct{months=1,days=-2,micros=3}");
            Struct odd = value(tasks.on("shop.public.kinds").get(1)).getStruct("after");
            assertThat(odd.get("ratio")).isNull();
            assertThat(odd.getMap("_cdc_special"))
                    .isEqualTo(Map.of("ratio", "NaN", "price", "NaN", "day", "infinity", "tags", "{{1},{2}}"));
        }
    }

    @Test
    void mySqlsUnsignedAndOddValuesAreExact(@CdcDatabase(CdcDatabase.Engine.MYSQL) TestDatabase mysql)
            throws Exception {
        mysql.execute(
                "CREATE TABLE kinds (id bigint unsigned PRIMARY KEY, n int unsigned, flag tinyint(1), span time(6), day date, exact decimal(65,30))");
        mysql.execute(
                "INSERT IGNORE INTO kinds VALUES (18446744073709551615, 4294967295, 5, '-838:59:58.000001', '0000-00-00', 1e-30)");
        config = DrivenTasks.config(mysql.url(), "kinds");
        try (DrivenTasks tasks = start()) {
            tasks.await("sweep kinds");
            Struct row =
                    value(tasks.on("shop." + mysql.name() + ".kinds").get(0)).getStruct("after");
            assertThat(row)
                    .hasToString(
                            "Struct{id=18446744073709551615,n=4294967295,flag=5,"
                                    + "span=Struct{months=0,days=0,micros=-3020398000001},exact=1E-30,_cdc_special={day=0000-00-00}}");
        }
    }

    @Test
    void debeziumsSchemasWithDefaultsPassTheConverter() throws Exception {
        db.execute("""
                CREATE TABLE kinds (id numeric PRIMARY KEY DEFAULT 7, free numeric NOT NULL DEFAULT 1.5, price numeric(8,2) NOT NULL DEFAULT 2,
                  day date NOT NULL DEFAULT '1970-01-03', at timestamp(3) NOT NULL DEFAULT '1970-01-02', raw bytea NOT NULL DEFAULT 'a',
                  tags int[] NOT NULL DEFAULT '{1}', spot point NOT NULL DEFAULT '(1,2)', small int2 NOT NULL DEFAULT 3, ratio real NOT NULL DEFAULT 0.5,
                  clock time NOT NULL DEFAULT '01:00', loose numeric[], note text DEFAULT 'none');
                INSERT INTO kinds (loose, note) VALUES ('{1.5,NULL}', NULL)""");
        config.putAll(Map.of("tables", "kinds", "format", "debezium", "time.precision.mode", "connect"));
        try (DrivenTasks tasks = start()) {
            tasks.await("sweep kinds");
            db.execute("DELETE FROM kinds");
            tasks.runUntil(() -> tasks.on("shop.public.kinds").size() == 3);
            List<SourceRecord> records = tasks.on("shop.public.kinds");
            Struct row = value(records.get(0)).getStruct("after");
            assertThat(row.getStruct("free").get("scale")).isEqualTo(1);
            assertThat(row.get("price")).isEqualTo(new BigDecimal("2.00"));
            assertThat(row.get("note")).isNull();
            assertThat(value(records.get(1)).getStruct("before").get("small")).isEqualTo((short) 3);
            assertThat(json(records.get(2), true)).isEqualTo(json(records.get(0), true));
        }
    }

    @Test
    void absentIsNotNullAndEveryKindOfChangeHasAKeyOfItsOwn() throws Exception {
        db.execute("ALTER TABLE orders ALTER note SET STORAGE EXTERNAL; UPDATE orders SET note = repeat('x', 9000)");
        try (DrivenTasks tasks = start()) {
            tasks.await("sweep orders");
            db.execute("UPDATE orders SET id = 2; UPDATE orders SET note = NULL; TRUNCATE orders");
            tasks.await("truncate orders");
            List<SourceRecord> records = tasks.on("shop.public.orders");
            assertThat(records)
                    .map(DrivenTasks::describe)
                    .containsExactly(
                            "read orders 1",
                            "sweep orders",
                            "delete orders 1",
                            "",
                            "insert orders 2",
                            "update orders 2",
                            "truncate orders");
            assertThat(json(records.get(3), true)).isEqualTo(json(records.get(0), true));
            assertThat(json(records.get(6), true)).isNotNull().isNotEqualTo(json(records.get(1), true));
            Struct moved = value(records.get(4));
            assertThat(moved.getStruct("after").getArray("_cdc_absent")).containsExactly("note");
            assertThat(moved.getStruct("oldKey").get("id")).isEqualTo(1);
            assertThat(value(records.get(5)).getStruct("after").getArray("_cdc_absent"))
                    .isNull();
        }
    }

    @Test
    void tablesWithOddNamesAndRowsWithOddKeysStayApart() throws Exception {
        db.execute("""
                CREATE TABLE "a b" (day date PRIMARY KEY); CREATE TABLE a_b (day date PRIMARY KEY);
                INSERT INTO "a b" VALUES ('infinity'), ('-infinity')""");
        config.put("tables", "\"a b\", a_b");
        try (DrivenTasks tasks = start()) {
            tasks.await("sweep a_b", "sweep \"a b\"");
            List<SourceRecord> odd = tasks.sent.stream()
                    .filter(record -> record.topic().matches("shop\\.public\\.a_b-[0-9a-f]{8}"))
                    .toList();
            assertThat(odd)
                    .map(record -> Arrays.toString(json(record, true)))
                    .hasSize(3)
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void aRecordIsMeasuredAsItsConverterWritesIt() throws Exception {
        db.execute("UPDATE orders SET note = repeat(chr(1), 200000)"); // six bytes each in JSON
        try (DrivenTasks tasks = start()) {
            assertThatThrownBy(() -> tasks.await("read orders 1"))
                    .hasMessageContainingAll("A record of public.orders has about 120", "\nKey: id=1\n");
        }
        config.put("value.converter", "com.example.AvroConverter");
        try (DrivenTasks tasks = start()) {
            tasks.await("read orders 1");
        }
    }
}
