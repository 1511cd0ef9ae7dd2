package dev.tailrace.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Source;
import dev.tailrace.internal.source.SourceKind;
import dev.tailrace.internal.source.TextOption;
import dev.tailrace.mysql.MySqlSource;
import dev.tailrace.oracle.OracleSource;
import dev.tailrace.postgres.PostgresSource;
import dev.tailrace.sqlserver.SqlServerSource;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The one module that has all four sources on its class path. */
class SourceKindTest {
    private static final String POSTGRES = "jdbc:postgresql://localhost/shop";
    private static final String MYSQL = "jdbc:mariadb://localhost/shop";
    private static final String SQL_SERVER = "jdbc:sqlserver://localhost;databaseName=shop";
    private static final String ORACLE = "jdbc:oracle:thin:@//localhost:1521/shop";

    private static Source source(String url, Map<String, String> options) {
        return SourceKind.of(url).source(url, options, builder -> builder.tables("shop.orders"));
    }

    @Test
    void aUrlChoosesItsSource() {
        assertThat(source(" " + POSTGRES, Map.of())).isInstanceOf(PostgresSource.class);
        assertThat(source(MYSQL, Map.of("Server_Id", " 7 "))).isInstanceOf(MySqlSource.class);
        assertThat(source(SQL_SERVER, Map.of("captureTimeout", "PT2M"))).isInstanceOf(SqlServerSource.class);
        assertThat(source(ORACLE, Map.of("table.filter", "list"))).isInstanceOf(OracleSource.class);
    }

    @Test
    void anUnknownUrlIsNotQuoted() {
        assertThatThrownBy(() -> SourceKind.of("jdbc:db2://localhost/shop?password=hunter2"))
                .hasMessageContaining("jdbc:postgresql:")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void valuesReachTheBuilderInTheirUnits() {
        assertThatThrownBy(() -> source(MYSQL, Map.of("snapshot-lock", "2 M"))).hasMessageEndingWith("not PT2M");
        assertThatThrownBy(() -> source(MYSQL, Map.of("snapshot-lock", "1.5 hours")))
                .hasMessageEndingWith("not PT1H30M");
        assertThatThrownBy(() -> source(MYSQL, Map.of("snapshot-lock", "2ms"))).hasMessageEndingWith("not PT0.002S");
        assertThatThrownBy(() -> source(ORACLE, Map.of("pre-pass", "ON", "table-filter", "Pattern")))
                .hasMessageContaining("pre-pass needs");
    }

    @Test
    void badOptionsNameTheFix() {
        assertThatThrownBy(() -> source(POSTGRES, Map.of("server-id", "1")))
                .hasMessageContaining("Fix: use one of slot");
        assertThatThrownBy(() -> source(POSTGRES, Map.of("ephemeral", "1")))
                .hasMessageContaining("Fix: give true or false");
        assertThatThrownBy(() -> source(MYSQL, Map.of("snapshot-lock", "5"))).hasMessageContaining("Fix: give a time");
        assertThatThrownBy(() -> source(MYSQL, Map.of("server-id", "1", "serverId", "2")))
                .hasMessageContaining("two spellings");
    }

    @Test
    void everyOptionOfABuilderCanBeGivenAsText() {
        for (String url : List.of(POSTGRES, MYSQL, SQL_SERVER, ORACLE)) {
            SourceKind<?> kind = SourceKind.of(url);
            List<String> methods = Arrays.stream(
                            kind.builder().apply(url).getClass().getDeclaredMethods())
                    .filter(method -> Modifier.isPublic(method.getModifiers()) && !method.isBridge())
                    .map(Method::getName)
                    .filter(name -> !name.equals("build"))
                    .map(name -> name.replaceAll("([A-Z])", "-$1").toLowerCase(Locale.ROOT))
                    .toList();
            assertThat(kind.options().stream().map(TextOption::name)).containsAll(methods);
        }
    }
}
