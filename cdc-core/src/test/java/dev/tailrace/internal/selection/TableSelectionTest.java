package dev.tailrace.internal.selection;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Finding;
import dev.tailrace.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableSelectionTest {
    private static final NameRules RULES = new NameRules("\"", true);
    private static final Set<TableId> EXISTING = Set.of(
            new TableId("public", "orders"),
            new TableId("public", "order_lines"),
            new TableId("public", "_cdc_tables"),
            new TableId("sales", "orders"),
            new TableId("Odd", "a.b*\"c"));

    private final List<Finding> findings = new ArrayList<>();

    private static TableSelection selecting(String name) {
        return new TableSelection(List.of(NamePattern.table(name, RULES)), List.of(), List.of()).in("public");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "orders | [public.orders]",
                "' Sales . ORDERS\r' | [sales.orders]",
                "\uFEFForders | [public.orders]",
                "order* | [public.order_lines, public.orders]",
                "* | [public.order_lines, public.orders]",
                "*.o*r*s | [public.order_lines, public.orders, sales.orders]",
                "\"Odd\".\"a.b*\"\"c\" | [\"Odd\".\"a.b*\"\"c\"]"
            })
    void readsNamesAsSqlDoes(String name, String tables) {
        assertThat(selecting(name).resolve(EXISTING, table -> true, findings)).hasToString(tables);
        assertThat(findings).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "\"Orders\" | did you mean public.orders?",
                "\"order*\" | did you mean public.orders?",
                "customers | check the name",
                "orders,order_lines | commas",
                "orders*s | No table of the source matches"
            })
    void saysWhatToTryWhenNothingMatches(String name, String said) {
        assertThat(selecting(name).resolve(EXISTING, table -> true, findings)).isEmpty();
        assertThat(findings).singleElement().asString().contains(said);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a.", "a.b.c", "\"open", "\"\""})
    void refusesWhatIsNoName(String name) {
        assertThatThrownBy(() -> selecting(name)).hasMessageContaining("schema.table");
    }

    @Property(seed = "4")
    void anyTablePrintsAsANameThatSelectsItAlone(@ForAll("names") String schema, @ForAll("names") String name) {
        TableId table = new TableId(schema, name);
        assertThat(selecting(table.toString())
                        .resolve(Set.of(table, new TableId(schema, name + "x")), any -> true, new ArrayList<>()))
                .containsExactly(table);
    }

    @Provide
    Arbitrary<String> names() {
        return Arbitraries.strings().withChars("aZ_1.\"* é'`").ofMinLength(1).ofMaxLength(6);
    }
}
