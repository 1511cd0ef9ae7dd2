package dev.tailrace.debezium;

import static dev.tailrace.debezium.Changes.change;
import static dev.tailrace.debezium.Changes.format;
import static dev.tailrace.debezium.Changes.insert;
import static dev.tailrace.debezium.Changes.logged;
import static dev.tailrace.debezium.Changes.sent;
import static dev.tailrace.debezium.Changes.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.ColumnType;
import dev.tailrace.ColumnType.Kind;
import dev.tailrace.Position;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.Sinks;
import dev.tailrace.SpecialValue;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.debezium.DebeziumFormat.BinaryMode;
import dev.tailrace.debezium.DebeziumFormat.DecimalMode;
import dev.tailrace.testkit.ScriptedSource;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the comparison with real Debezium cannot show: our own stops, options and places in the log. */
class DebeziumFormatTest {
    private static final ColumnType TEXT = ColumnType.of(Kind.TEXT, "text");
    private static final ColumnType NUMERIC = ColumnType.of(Kind.DECIMAL, "numeric");
    private static final RowChange PLAIN = insert("postgresql", TEXT, "a");

    @Test
    void theSourceBlockPlacesAChangeInEachLog() {
        assertThat(value("postgresql", Position.of(1, 23803720), "771"))
                .contains("\"ts_ms\":1767323045678,", "\"ts_us\":1767323045678901,\"ts_ns\":1767323045678901000,")
                .contains("\"sequence\":\"[\\\"23803720\\\",\\\"6\\\"]\"", "\"txId\":771,\"lsn\":23803720,");
        assertThat(value("mysql", Position.of(1, 12, 4711), "mysql-bin.000012:4711"))
                .contains("\"db\":\"s\"", "\"gtid\":null,\"file\":\"mysql-bin.000012\",\"pos\":4711,\"row\":1,");
        assertThat(value("mariadb", Position.of(1, 1234567, 4), "0-1-9"))
                .contains("\"connector\":\"mariadb\"", "\"gtid\":\"0-1-9\",\"file\":\"mysql-bin.1234567\"");
        assertThat(value("sqlserver", Position.of(1, 0x27_00000758L, 5 << 8), "0x00"))
                .contains("\"commit_lsn\":\"00000027:00000758:0005\",\"event_serial_no\":6");
        assertThat(value("oracle", Position.of(1, 2122185, 7, 8), "6.28.807"))
                .contains("\"txId\":\"6.28.807\",\"scn\":\"2122185\",\"commit_scn\":\"2122185\"");
    }

    @Test
    void aRecordPrintsNoRowValues() {
        assertThat(format().build().records(change(PLAIN.after(), null)))
                .hasToString("[Record for shop.s.t, Tombstone for shop.s.t]");
    }

    private static String value(String engine, Position position, String transaction) {
        RowChange change = logged(position, transaction, 6, null, Row.of(table(engine, TEXT), 1, "a"));
        return format().property("binlog.basename", "mysql-bin")
                .build()
                .records(change)
                .get(0)
                .value();
    }

    @ParameterizedTest
    @CsvSource({
        "postgresql,shop.s.t",
        "mysql,shop.s.t",
        "oracle,shop.s.t",
        "sqlserver,shop.sales.s.t",
        "sqlite,shop.s.t"
    })
    void onlySqlServersTopicsNameTheDatabase(String engine, String topic) {
        assertThat(format().build().records(insert(engine, TEXT, "a")).get(0).topic())
                .isEqualTo(topic);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            jdbc:postgresql://h:5432/my%20db?user=app                       | my db
            jdbc:postgresql://app:secret@h1,h2/sales                        | sales
            jdbc:postgresql:sales                                           | sales
            jdbc:postgresql://h/?user=app                                   | app
            jdbc:sqlserver://h:1433;DatabaseName={Sales};user=app           | Sales
            jdbc:oracle:thin:app/secret@//h:1521/sales.example.com          | SALES
            jdbc:oracle:thin:app@h:1521:orcl                                | ORCL
            jdbc:oracle:thin:app@(DESCRIPTION=(CONNECT_DATA=(SERVICE_NAME=pdb1))) | PDB1
            """)
    void takesTheDatabaseFromAUrl(String url, String database) {
        assertThat(DebeziumFormat.builder("shop")
                        .source(Changes.source(url))
                        .build()
                        .records(PLAIN)
                        .get(0)
                        .value())
                .contains("\"db\":\"" + database + "\"");
    }

    @Test
    void stopsIfItWasNotToldTheDatabase() {
        DebeziumFormat format = DebeziumFormat.builder("shop")
                .source(Changes.source("jdbc:oracle:thin:app@alias"))
                .build();
        assertThatThrownBy(() -> format.records(PLAIN))
                .isInstanceOf(TailraceException.class)
                .hasMessageContaining("or set the option database.dbname");
    }

    @Test
    void keysAndValuesHaveTheirSchemasApart() {
        DebeziumRecord record = DebeziumFormat.builder("shop")
                .source(Changes.source("jdbc:postgresql:sales"))
                .property(" Key.Converter.Schemas.Enable", "FALSE ")
                .build()
                .records(PLAIN)
                .get(0);
        assertThat(record.key()).isEqualTo("{\"id\":1}");
        assertThat(record.value()).startsWith("{\"schema\":{\"type\":\"struct\"");
    }

    @Test
    void theTypedOptionsAreDebeziumsAndABuiltFormatKeepsItsOwn() {
        assertThat(sent(format().decimals(DecimalMode.STRING), insert("postgresql", NUMERIC, new BigDecimal("1.50"))))
                .isEqualTo("\"1.50\"");
        assertThat(sent(
                        format().binaries(BinaryMode.BASE64_URL_SAFE),
                        insert("postgresql", ColumnType.of(Kind.BYTES, "bytea"), new byte[] {-1})))
                .isEqualTo("\"_w==\"");

        DebeziumFormat.Builder builder = format();
        DebeziumFormat first = builder.build();
        RowChange delete = change(PLAIN.after(), null);
        assertThat(builder.tombstones(false).build().records(delete)).hasSize(1);
        assertThat(first.records(delete))
                .extracting(DebeziumRecord::value)
                .hasSize(2)
                .endsWith((String) null);
    }

    @Test
    void aTablesNewShapeReplacesItsOld() {
        DebeziumFormat format = format().schemas(true).build();
        assertThat(format.records(PLAIN).get(0).value()).doesNotContain("VariableScaleDecimal");
        assertThat(format.records(insert("postgresql", NUMERIC, BigDecimal.ONE))
                        .get(0)
                        .value())
                .contains("VariableScaleDecimal", "\"v\":{\"scale\":0,\"value\":\"AQ==\"}");
    }

    @ParameterizedTest
    @CsvSource({
        "decimal.mode, string",
        "time.precision.mode, structured",
        "skipped.operations, d",
        "unavailable.value.placeholder, hex:f",
        "unavailable.value.placeholder, ''",
        "message.key.columns, s.t",
        "message.key.columns, s.t:",
        "message.key.columns, s.t:("
    })
    void refusesABadOptionAtOnce(String name, String value) {
        assertThatThrownBy(() -> format().property(name, value))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll(name, "\nFix: ");
    }

    @Test
    void anUnfitValueStopsUnlessNullsAreAskedForAndAlwaysInAKey() {
        RowChange nan = insert("postgresql", NUMERIC, new SpecialValue("NaN"));
        assertThatThrownBy(() -> sent(format(), nan))
                .isInstanceOf(TailraceException.class)
                .hasMessage("""
                A value of s.t, column v numeric, has no form in Debezium's format: it is not a finite number.
                The row's key is {id=1}.
                Fix: set decimal.handling.mode=string. Or set unfit.value.handling.mode=null to send null in its place.""");

        DebeziumFormat.Builder lenient = format().property("unfit.value.handling.mode", "null");
        assertThat(sent(lenient, nan)).isEqualTo("null");
        assertThatThrownBy(() -> sent(lenient.property("message.key.columns", "s.t:v"), nan))
                .hasMessageEndingWith("Fix: set decimal.handling.mode=string.");
    }

    @Test
    void aValueThatCannotBeParsedIsInNoErrorAndNoLog() {
        RowChange odd = insert("postgresql", ColumnType.of(Kind.OTHER, "point"), "secret");
        assertThatThrownBy(() -> sent(format(), odd))
                .isInstanceOf(TailraceException.class)
                .hasNoCause()
                .hasMessageNotContaining("secret");
        assertThat(Changes.logOf(() -> sent(format().property("unfit.value.handling.mode", "null"), odd)))
                .contains("column v point")
                .doesNotContain("secret", "id=1");
    }

    @Test
    void aValueThatIsNotInTheLogIsNeverNullInANewRow() {
        assertThatThrownBy(() -> sent(format(), insert("postgresql", NUMERIC, Row.ABSENT)))
                .hasMessageContainingAll("its type has no placeholder", "REPLICA IDENTITY FULL");

        TableSchema lobs = table("oracle", ColumnType.of(Kind.TEXT, "CLOB"));
        RowChange update = change(Row.of(lobs, 1, Row.ABSENT), Row.of(lobs, 1, "new"));
        assertThat(format().build().records(update).get(0).value())
                .startsWith("{\"before\":{\"id\":1,\"v\":\"__debezium_unavailable_value\"}");
    }

    @Test
    void aChosenKeyMustExistAndBeInTheLog() {
        assertThatThrownBy(() -> sent(format().property("message.key.columns", "s.t:w"), PLAIN))
                .hasMessageContaining("s.t has no such captured column");
        RowChange keyAlone = change(PLAIN.after().with("v", Row.ABSENT), null);
        assertThatThrownBy(() -> sent(format().property("message.key.columns", "S.T:V"), keyAlone))
                .hasMessageContaining("is part of the record's key, and is not in the log");
    }

    @Test
    void aKeyChangeKeepsItsHeadersThroughAMappingSink() {
        ScriptedSource source = ScriptedSource.create().logFromHere();
        source.table("items").key("id", Kind.INTEGER).create().insert(1).replace(List.of(1), 2);
        DebeziumFormat format = format().build();
        List<DebeziumRecord> records = new ArrayList<>();
        source.deliverTo(
                Sinks.map(row -> row, batch -> batch.forEach(change -> records.addAll(format.records(change)))));
        assertThat(records)
                .extracting(DebeziumRecord::headers)
                .containsExactly(
                        Map.of(),
                        Map.of("__debezium.newkey", "{\"id\":2}"),
                        Map.of("__debezium.newkey", "{\"id\":2}"),
                        Map.of("__debezium.oldkey", "{\"id\":1}"));
    }
}
