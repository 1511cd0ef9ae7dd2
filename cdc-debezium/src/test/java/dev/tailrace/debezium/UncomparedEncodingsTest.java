package dev.tailrace.debezium;

import static dev.tailrace.debezium.Changes.format;
import static dev.tailrace.debezium.Changes.insert;
import static dev.tailrace.debezium.Changes.sent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.ColumnType;
import dev.tailrace.ColumnType.Kind;
import dev.tailrace.Interval;
import dev.tailrace.RowChange;
import dev.tailrace.SpecialValue;
import dev.tailrace.debezium.DebeziumFormat.TimeMode;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The types that no test has real Debezium for. */
class UncomparedEncodingsTest {
    private static final LocalDateTime MOMENT = LocalDateTime.parse("2018-06-20T15:13:16.945104100");

    @Test
    void ofSqlServer() {
        UUID id = UUID.fromString("a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11");
        check(
                "sqlserver",
                type(Kind.UUID, "uniqueidentifier", 0, 0),
                id,
                "string",
                "\"A0EEBC99-9C0B-4EF8-BB6D-6BB9BD380A11\"");
        check("sqlserver", type(Kind.SMALLINT, "tinyint", 0, 0), (short) 255, "int16", "255");
        check("sqlserver", type(Kind.DECIMAL, "money", 19, 4), new BigDecimal("0.0255"), "Decimal", "\"AP8=\"");
        check("sqlserver", type(Kind.TIMESTAMP, "datetime2(7)", 0, 7), MOMENT, "NanoTimestamp", "1529507596945104100");
        check("sqlserver", type(Kind.TIME, "time(7)", 0, 7), LocalTime.ofNanoOfDay(100), "NanoTime", "100");
        check("sqlserver", type(Kind.OTHER, "xml", 0, 0), "<a/>", "Xml", "\"<a/>\"");
        String zoned = "2018-06-20T15:13:16.9+02:00";
        check("sqlserver", type(Kind.OTHER, "datetimeoffset(1)", 0, 1), zoned, "ZonedTimestamp", '"' + zoned + '"');
    }

    @Test
    void theEndOfTimeDoesNotFitInNanoseconds() {
        RowChange open = insert(
                "sqlserver",
                type(Kind.TIMESTAMP, "datetime2(7)", 0, 7),
                LocalDateTime.parse("9999-12-31T23:59:59.9999999"));
        assertThatThrownBy(() -> sent(format(), open)).hasMessageContaining("Fix: set time.precision.mode=isostring.");
        assertThat(sent(format().times(TimeMode.ISOSTRING), open)).isEqualTo("\"9999-12-31T23:59:59.9999999Z\"");
    }

    @Test
    void ofOracle() {
        check("oracle", type(Kind.SMALLINT, "NUMBER(2)", 0, 0), (short) -99, "int8", "-99");
        check("oracle", type(Kind.SMALLINT, "NUMBER(3)", 0, 0), (short) 999, "int16", "999");
        check("oracle", type(Kind.DECIMAL, "NUMBER(3,-2)", 3, -2), new BigDecimal("999E2"), "int32", "99900");
        check("oracle", type(Kind.DECIMAL, "NUMBER(*,0)", 38, 0), BigDecimal.ONE, "Decimal", "\"AQ==\"");
        check(
                "oracle",
                type(Kind.DECIMAL, "NUMBER", 0, 0),
                new BigDecimal("1.5"),
                "VariableScaleDecimal",
                "{\"scale\":1,\"value\":\"Dw==\"}");
        check("oracle", type(Kind.TIMESTAMP, "DATE", 0, 0), MOMENT.withNano(0), "Timestamp", "1529507596000");
        check(
                "oracle",
                type(Kind.INTERVAL, "INTERVAL YEAR(2) TO MONTH", 0, 0),
                new Interval(1, 0, 0),
                "MicroDuration",
                "2629800000000");
        String zoned = "2018-06-20T15:13:16-07:00";
        check(
                "oracle",
                type(Kind.OTHER, "TIMESTAMP(6) WITH TIME ZONE", 0, 0),
                zoned,
                "ZonedTimestamp",
                '"' + zoned + '"');
    }

    @Test
    void ofExtensionsAndVectors() {
        check("postgresql", extension("public.vector(2)"), "[1.5,-2e-05]", "DoubleVector", "[1.5,-2.0E-5]");
        check("postgresql", extension("halfvec(1)"), "[0.5]", "FloatVector", "[0.5]");
        check(
                "mysql",
                type(Kind.BYTES, "vector(1)", 4, 0),
                new byte[] {0, 0, (byte) 0xC0, 0x3F},
                "FloatVector",
                "[1.5]");
        String point = "0101000020E6100000000000000000F03F0000000000000040";
        String parts = "{\"wkb\":\"AQEAACDmEAAAAAAAAAAA8D8AAAAAAAAAQA==\",\"srid\":4326";
        check(
                "postgresql",
                extension("public.geometry(Point,4326)"),
                point,
                "Geometry",
                parts + ",\"extensions\":null}");
        check("postgresql", extension("geography"), point, "Geography", parts + "}");
    }

    @Test
    void aValueOfAnotherTypeThanItsColumnStops() {
        assertThatThrownBy(() ->
                        sent(format(), insert("sqlite", type(Kind.BIGINT, "INTEGER", 0, 0), new SpecialValue("x"))))
                .hasMessageContaining("is not of its column's type");
    }

    private static ColumnType extension(String name) {
        return ColumnType.of(Kind.OTHER, name).withDeclaration("text");
    }

    private static ColumnType type(Kind kind, String name, int precision, int scale) {
        return ColumnType.of(kind, name).withSize(precision, scale);
    }

    /** The encoding is a plain type, or the last word of a logical one's name. */
    private static void check(String engine, ColumnType type, Object value, String encoding, String json) {
        RowChange change = insert(engine, type, value);
        assertThat(sent(format(), change)).as("%s", type).isEqualTo(json);
        String wrapped = format().schemas(true).build().records(change).get(0).value();
        assertThat(wrapped.substring(wrapped.indexOf("\"field\":\"id\""), wrapped.indexOf("\"field\":\"v\"")))
                .as("%s", type)
                .containsAnyOf("." + encoding + "\",\"version\"", "{\"type\":\"" + encoding + "\",\"optional\":true,");
    }
}
