package dev.tailrace.merge;

import static dev.tailrace.merge.Feed.row;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Batch;
import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.ColumnType.Kind;
import dev.tailrace.Interval;
import dev.tailrace.SpecialValue;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.merge.Warehouse.Engine;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MySqlValuesTest extends SinkFixture {
    private static final byte[] POINT = HexFormat.of().parseHex("000000000101000000000000000000F03F0000000000000040");

    private record Sample(ColumnType type, Object value, String printed) {
        Sample(Kind kind, String declaration, Object value, String printed) {
            this(ColumnType.of(kind, declaration), value, printed);
        }
    }

    private static final List<Sample> SAMPLES = List.of(
            new Sample(
                    ColumnType.of(Kind.DECIMAL, "bigint unsigned").withSize(20, 0),
                    new BigDecimal("18446744073709551615"),
                    "18446744073709551615"),
            new Sample(Kind.SMALLINT, "year", (short) 0, "0000"),
            new Sample(Kind.REAL, "float", 1.2345678f, "1.2345677614212036"),
            new Sample(Kind.DOUBLE, "double", Double.MIN_VALUE, "5e-324"),
            new Sample(Kind.BYTES, "bit(64)", new byte[] {-1, 0, 0, 0, 0, 0, 0, 1}, "FF00000000000001"),
            new Sample(Kind.BYTES, "binary(3)", new byte[] {1, 0, 0}, "010000"),
            new Sample(
                    Kind.BYTES, "point", POINT, HexFormat.of().withUpperCase().formatHex(POINT)),
            new Sample(Kind.DATE, "date", new SpecialValue("2023-02-31"), "2023-02-31"),
            new Sample(
                    Kind.TIMESTAMP,
                    "datetime(2)",
                    new SpecialValue("2021-00-00 01:02:03.40"),
                    "2021-00-00 01:02:03.40"),
            new Sample(Kind.INSTANT, "timestamp", new SpecialValue("0000-00-00 00:00:00"), "0000-00-00 00:00:00"),
            new Sample(Kind.INSTANT, "timestamp(3)", Instant.ofEpochMilli(1500), "1970-01-01 00:00:01.500"),
            new Sample(Kind.INTERVAL, "time(1)", new Interval(0, 0, -500_000), "-00:00:00.5"),
            new Sample(Kind.JSON, "json", "{\"a\": 1.50}", "{\"a\": 1.50}"),
            text("enum('a') CHARACTER SET latin1 COLLATE latin1_swedish_ci", ""),
            text("varchar(9) CHARACTER SET latin1 COLLATE latin1_bin", "€\u0081'\\\0 "),
            text("text CHARACTER SET gb18030 COLLATE gb18030_chinese_ci", "数据"),
            text("char(9) CHARACTER SET utf16 COLLATE utf16_general_ci", "\uD83E\uDD8A"),
            text("varchar(9) CHARACTER SET utf8mb4 COLLATE utf8mb4_0900_ai_ci", "é"),
            text("varchar(9) CHARACTER SET utf8mb4 COLLATE utf8mb4_uca1400_ai_ci", "ß"));

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void everyValueSurvivesAsAKeyAndWhenAbsent(Engine engine) throws SQLException {
        warehouse = Warehouse.of(engine);
        for (Sample sample : SAMPLES) {
            TableSchema table = table(
                    "mysql",
                    "t" + SAMPLES.indexOf(sample),
                    "k",
                    Column.of("k", sample.type()),
                    Column.of("n", Feed.INT),
                    Column.of("v", sample.type()));
            restart(table);
            feed.snapshot(table, row(sample.value(), 1, sample.value()));
            deliver();
            feed.transaction().update(table, null, row(sample.value(), 2));
            deliver();

            String print =
                    switch (sample.type().kind()) {
                        case BYTES -> "HEX(%s)";
                        case REAL -> "CONCAT(%s * 1e0)";
                        default -> "CAST(%s AS char)";
                    };
            assertThat(warehouse.query("SELECT " + print.formatted("k") + ", n, " + print.formatted("v") + " FROM "
                            + table.table()))
                    .as(sample.type().name())
                    .containsExactly(sample.printed() + "|2|" + sample.printed());
        }
    }

    @ParameterizedTest
    @EnumSource
    void keysThatDifferOnlyInCaseSpacesOrTheirEndStayApart(Engine engine) throws SQLException {
        ColumnType type = ColumnType.of(Kind.TEXT, "longtext CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci");
        TableSchema table =
                table("mysql", "tags", "k", Column.of("k", type), Column.of("n", ColumnType.of(Kind.INTEGER, "int")));
        String stem = "x".repeat(5000);
        start(engine, table);
        feed.snapshot(table, row("abc", 1), row("abc ", 2), row("Abc", 3), row(stem + "a", 4), row(stem + "b", 5));
        deliver();
        feed.transaction().update(table, row("abc"), row("ABC")).delete(table, stem + "a");
        deliver();

        assertThat(warehouse.rows(table)).containsExactlyInAnyOrder("ABC|1", "abc |2", "Abc|3", stem + "b|5");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aRowMayPassThePacketLimitButOneValueMayNot(Engine engine) throws SQLException {
        TableSchema table = table(
                "postgresql",
                "files",
                "id",
                Column.of("id", Feed.INT),
                Column.of("body", ColumnType.of(Kind.BYTES, "bytea")),
                Column.of("note", Feed.TEXT));
        start(engine, table);
        feed.snapshot(table, row(1, new byte[9_000_000], "中".repeat(3_000_000)));
        deliver();
        assertThat(warehouse.query("SELECT body = REPEAT(X'00', 9000000), note = REPEAT('中', 3000000) FROM files"))
                .containsExactly("1|1");

        feed.transaction().insert(table, 2, new byte[17_000_000], "");
        assertThatThrownBy(this::deliver)
                .hasMessageContainingAll("body of shop.files", "SET GLOBAL max_allowed_packet");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aRowAtTheSizeLimitGetsRoomForOurColumns(Engine engine) throws SQLException {
        ColumnType wide = ColumnType.of(Kind.TEXT, "varchar(65500) CHARACTER SET latin1 COLLATE latin1_bin");
        TableSchema table = table("mysql", "wide", "id", Column.of("id", Feed.INT), Column.of("v", wide));
        start(engine, table);
        feed.snapshot(table, row(1, "é".repeat(65_500)));
        deliver();

        assertThat(warehouse.rows(table)).containsExactly("1|" + "é".repeat(65_500));
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aValueThatDoesNotFitStopsUntilItsColumnIsText(Engine engine) throws SQLException {
        record Unfit(ColumnType type, Object fit, String fitText, Object unfit, String unfitText) {}
        ColumnType cents = ColumnType.of(Kind.DECIMAL, "numeric(5,2)").withSize(5, 2);
        List<Unfit> cases = List.of(
                new Unfit(ColumnType.of(Kind.DOUBLE, "float8"), 1.5, "1.5", Double.NaN, "NaN"),
                new Unfit(cents, new BigDecimal("0.50"), "0.50", new SpecialValue("NaN"), "NaN"),
                new Unfit(cents, new BigDecimal("0.50"), "0.50", new BigDecimal("0.505"), "0.505"),
                new Unfit(cents, new BigDecimal("0.50"), "0.50", new BigDecimal("12345"), "12345"),
                new Unfit(
                        ColumnType.of(Kind.DATE, "date"),
                        LocalDate.EPOCH,
                        "1970-01-01",
                        LocalDate.of(0, 1, 1),
                        "0001-01-01 BC"),
                new Unfit(
                        ColumnType.of(Kind.INSTANT, "timestamptz"),
                        Instant.ofEpochMilli(10_500),
                        "1970-01-01 00:00:10.5+00",
                        new SpecialValue("infinity"),
                        "infinity"),
                new Unfit(
                        ColumnType.of(Kind.TIME, "time"),
                        LocalTime.NOON,
                        "12:00:00",
                        LocalTime.ofNanoOfDay(100),
                        "00:00:00.0000001"));
        warehouse = Warehouse.of(engine);
        for (Unfit each : cases) {
            TableSchema table = table(
                    "postgresql",
                    "t" + cases.indexOf(each),
                    "id",
                    Column.of("id", Feed.INT),
                    Column.of("v", each.type()));
            restart(table);
            feed.snapshot(table, row(1, each.fit()));
            deliver();
            Batch refused = feed.transaction().insert(table, 2, each.unfit()).take();
            String column = table.table() + ".v";
            assertThatThrownBy(() -> sink.write(refused)).hasMessageContainingAll("\nKey: id=2", "--as-text " + column);

            restart(
                    MergeSink.builder(warehouse.dataSource())
                            .storeAsText(column)
                            .build(),
                    table);
            sink.write(feed.slice(feed.size() - 1, feed.size()));
            assertThat(warehouse.rows(table)).containsExactly("1|" + each.fitText(), "2|" + each.unfitText());
        }
    }

    private static Sample text(String declaration, String value) {
        return new Sample(Kind.TEXT, declaration, value, value);
    }

    private static TableSchema table(String engine, String name, String key, Column... columns) {
        return TableSchema.of(engine, new TableId("shop", name), List.of(columns), List.of(key));
    }
}
