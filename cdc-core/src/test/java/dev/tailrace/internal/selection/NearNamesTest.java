package dev.tailrace.internal.selection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Finding;
import dev.tailrace.TableId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.CharRange;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NearNamesTest {
    private static final Set<TableId> TABLES = Set.of(
            new TableId("public", "orders"),
            new TableId("public", "borders"),
            new TableId("public", "Users"),
            new TableId("public", "v1.events"),
            new TableId("public", "t1"),
            new TableId("public", "_cdc_tables"),
            new TableId("sales", "orders"),
            new TableId("sales", "invoices"));

    private static List<String> fixes(Set<TableId> tables, Stream<String> names) {
        List<Finding> findings = new ArrayList<>();
        List<NamePattern> patterns =
                names.map(name -> NamePattern.table(name, NameRules.POSTGRESQL)).toList();
        new TableSelection(patterns, List.of(), List.of()).in("public").resolve(tables, table -> true, findings);
        return findings.stream().map(Finding::fix).toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            order           | public.orders
            oredrs          | public.orders
            odrerz          | public.orders
            orders;         | public.orders
            xorders         | public.borders or public.orders
            "ORDERS"        | public.orders
            'orders'        | public.orders
            `orders`        | public.orders
            [sales].[orders]| sales.orders
            "sales.orders"  | sales.orders
            'sales.orders'  | sales.orders
            "users"         | public."Users"
            sale.orders     | sales.orders
            shop.orders     | public.orders or sales.orders
            invoices        | sales.invoices
            invoice         | sales.invoices
            invoi*          | sales.invoices
            sale.*          | sales.invoices or sales.orders
            "v1".events     | public."v1.events"
            """)
    void suggestsTheNearest(String typed, String meant) {
        assertThat(fixes(TABLES, Stream.of(typed))).containsExactly("did you mean " + meant + "?");
    }

    @ParameterizedTest
    @ValueSource(strings = {"customers", "ord", "t2", "_cdc_table", "shop.*", "x*.orders"})
    void suggestsNothingThatIsFarOrOurs(String typed) {
        assertThat(fixes(TABLES, Stream.of(typed))).singleElement().asString().startsWith("check the name");
    }

    @Test
    void saysHowQuotesGetThroughAShell() {
        assertThat(fixes(TABLES, Stream.of("Users")))
                .singleElement()
                .asString()
                .startsWith("did you mean public.\"Users\"? In a shell");
    }

    @Test
    void ofThousandsOfWrongNamesOnlyTheFirstAreComparedWithEveryTable() {
        Set<TableId> tables = IntStream.range(10_000, 15_000)
                .mapToObj(n -> new TableId("sales", "table_" + n))
                .collect(Collectors.toSet());
        Stream<String> misspelt = IntStream.range(10_000, 15_000).mapToObj(n -> "tabel_" + n);

        List<String> fixes = fixes(tables, Stream.concat(misspelt, Stream.of("table_10007")));

        assertThat(fixes.get(0)).isEqualTo("did you mean sales.table_10000?");
        assertThat(fixes).filteredOn(fix -> fix.startsWith("did you mean")).hasSize(21);
        assertThat(fixes).last().isEqualTo("did you mean sales.table_10007?");
    }

    @Property(seed = "11", tries = 200)
    void anyOneSlipFindsTheTable(
            @ForAll @CharRange(from = 'a', to = 'c') @StringLength(min = 3, max = 12) String name,
            @ForAll @IntRange(max = 11) int place) {
        int at = place % (name.length() - 1);
        String before = name.substring(0, at);
        for (String typed : List.of(
                before + name.substring(at + 1),
                before + "x" + name.substring(at),
                before + "x" + name.substring(at + 1),
                before + name.charAt(at + 1) + name.charAt(at) + name.substring(at + 2))) {
            assertThat(fixes(Set.of(new TableId("sales", name)), Stream.of(typed)))
                    .containsExactly("did you mean sales." + name + "?");
        }
    }
}
