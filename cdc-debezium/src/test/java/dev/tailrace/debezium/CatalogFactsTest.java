package dev.tailrace.debezium;

import static dev.tailrace.debezium.Changes.change;
import static dev.tailrace.debezium.Changes.format;
import static dev.tailrace.debezium.Changes.insert;
import static dev.tailrace.debezium.Changes.logOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.ColumnType;
import dev.tailrace.ColumnType.Kind;
import dev.tailrace.RetryableException;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.SpecialValue;
import dev.tailrace.internal.source.Declarations;
import dev.tailrace.internal.source.Declarations.Declared;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The catalog is read at another time than a row was written, and must never change what the row says. */
class CatalogFactsTest {
    private static final ColumnType TEXT = ColumnType.of(Kind.TEXT, "text");
    private static final RowChange PLAIN = insert("postgresql", TEXT, "a");
    private static final String REQUIRED = "\"optional\":false,\"default\":\"none\",\"field\":\"v\"";
    private static final String OPTIONAL = "\"optional\":true,\"field\":\"v\"";

    private int lookUps;
    private boolean down;

    private DebeziumFormat.Builder declaring(Declarations declarations) {
        return format().schemas(true).source(Changes.source("jdbc:postgresql:sales", () -> {
            lookUps++;
            if (down) {
                throw new SQLException("refused", "08001");
            }
            return declarations;
        }));
    }

    private DebeziumFormat.Builder notNull(Object byDefault) {
        return declaring(new Declarations(List.of(), Map.of("v", new Declared(true, byDefault, false, List.of())), ""));
    }

    private static String value(DebeziumFormat format, RowChange change) {
        return format.records(change).get(0).value();
    }

    @Test
    void aNullMakesItsFieldOptionalForGoodAndTakesItsDefault() {
        DebeziumFormat format = notNull("none").build();
        assertThat(value(format, PLAIN)).contains(REQUIRED);
        assertThat(value(format, insert("postgresql", TEXT, null))).contains(OPTIONAL, "{\"id\":1,\"v\":null}");
        assertThat(value(format, PLAIN)).contains(OPTIONAL);
        assertThat(lookUps).isEqualTo(1);
    }

    @Test
    void soDoesANullInAnOldRowOrInAChosenKey() {
        RowChange update = change(PLAIN.after().with("v", null), PLAIN.after());
        assertThat(value(notNull("none").build(), update)).contains(OPTIONAL, "\"before\":{\"id\":1,\"v\":null}");
        assertThat(notNull("none")
                        .property("message.key.columns", "s.t:v")
                        .build()
                        .records(insert("postgresql", TEXT, null))
                        .get(0)
                        .key())
                .contains(OPTIONAL, "{\"v\":null}");
    }

    @Test
    void anUnfitValueIsNeverReplacedByTheDefault() {
        RowChange zero = insert("mysql", ColumnType.of(Kind.DATE, "date"), new SpecialValue("0000-00-00"));
        DebeziumFormat.Builder builder = notNull(LocalDate.EPOCH);
        assertThatThrownBy(() -> value(builder.build(), zero)).hasMessageContaining("is a zero date");
        assertThat(value(builder.property("unfit.value.handling.mode", "null").build(), zero))
                .contains("\"v\":null")
                .doesNotContain("\"default\":0");
    }

    @Test
    void aNewRowThatLacksAValueHasThePlaceholderAndNotTheDefault() {
        assertThat(value(notNull("none").build(), insert("postgresql", TEXT, Row.ABSENT)))
                .contains("\"v\":\"__debezium_unavailable_value\"");
    }

    @Test
    void aCatalogThatIsDownIsAskedAgain() {
        DebeziumFormat format = notNull("none").build();
        down = true;
        assertThatThrownBy(() -> format.records(PLAIN)).isInstanceOf(RetryableException.class);
        down = false;
        assertThat(value(format, PLAIN)).contains(REQUIRED);
    }

    @Test
    void theBinlogHasTheServersNameUnlessOneIsGiven() {
        DebeziumFormat.Builder builder = declaring(new Declarations(List.of(), Map.of(), "mysql-bin"));
        RowChange change = insert("mysql", TEXT, "a");
        assertThat(value(builder.build(), change)).contains("\"file\":\"mysql-bin.000100\"");
        assertThat(value(builder.property("binlog.basename", "old").build(), change))
                .contains("\"file\":\"old.000100\"");
    }

    @Test
    void warnsOfKeysThatMayNotBeDebeziums() {
        DebeziumFormat.Builder otherKey = declaring(new Declarations(List.of("v"), Map.of(), ""));
        assertThat(logOf(() -> otherKey.build().records(PLAIN))).contains("the key [id], where Debezium's have [v]");
        assertThat(logOf(() -> otherKey.property("message.key.columns", "s.t:v")
                        .build()
                        .records(PLAIN)))
                .isEmpty();
        DebeziumFormat.Builder sourceless = DebeziumFormat.builder("shop").property("database.dbname", "sales");
        assertThat(logOf(() -> sourceless.build().records(PLAIN))).contains("was not given the source");
    }
}
