package com.example.shop;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.testkit.PostgresServer;
import dev.tailrace.testkit.TestDatabase;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainJobTest {
    private static final String ORDERS = "SELECT id, customer, amount FROM public.orders";

    @AutoClose
    private static final PostgresServer SERVER = PostgresServer.start();

    @TempDir
    Path folder;

    private final TestDatabase source = SERVER.createDatabase();

    @BeforeEach
    void createOrders() {
        source.execute("""
                CREATE TABLE orders (id int PRIMARY KEY, customer text, amount numeric(10,2));
                INSERT INTO orders SELECT n, 'customer ' || n, n / 4.0 FROM generate_series(1, 1000) n""");
    }

    @Test
    void theWarehouseEndsEqualOnTheClassPathAndThenOnTheModulePath() throws Exception {
        String warehouse = "jdbc:duckdb:" + folder.resolve("warehouse.duckdb");
        WarehouseJob.main(source.url(), warehouse);
        assertThat(liveOrders(warehouse)).hasSize(1000).isEqualTo(source.query(ORDERS + " ORDER BY id"));

        source.execute("""
                INSERT INTO orders VALUES (1001, 'Zoë', NULL);
                UPDATE orders SET amount = amount + 0.01 WHERE id % 3 = 0;
                DELETE FROM orders WHERE id <= 10""");
        onTheModulePath(WarehouseJob.class, warehouse);
        assertThat(liveOrders(warehouse)).hasSize(991).isEqualTo(source.query(ORDERS + " ORDER BY id"));
    }

    @Test
    void servicesAndResourcesAreFoundOnTheModulePath() throws Exception {
        Path landing = folder.resolve("landing");
        assertThat(onTheModulePath(AcrossModules.class, landing.toString())
                        .out()
                        .lines())
                .containsExactly(
                        "module: dev.tailrace.core",
                        "kinds: 4",
                        "landed: true",
                        "start-up list: true",
                        "embedded server: true");
        assertThat(TestDatabase.of("landing", "jdbc:duckdb:", () -> {})
                        .queryValue("SELECT count(id) FROM read_parquet('" + landing + "/public/orders/*/*.parquet')"))
                .isEqualTo("1000");
    }

    private static List<List<String>> liveOrders(String warehouse) {
        return TestDatabase.of("warehouse", warehouse, () -> {}).query(ORDERS + " WHERE NOT _cdc_deleted ORDER BY id");
    }

    /** Apache Parquet's jars share packages, so they cannot be modules. */
    private Run onTheModulePath(Class<?> main, String target) throws Exception {
        Predicate<Path> parquet = jar -> jar.getFileName().toString().startsWith("parquet-");
        return Run.in(
                folder,
                Path.of(System.getProperty("java.home"), "bin", "java"),
                "-XX:TieredStopAtLevel=1",
                "--class-path=" + jars(parquet),
                "--module-path=" + jars(parquet.negate()) + File.pathSeparator
                        + Path.of("target/classes").toAbsolutePath(),
                "--add-modules=ALL-MODULE-PATH",
                "--module=com.example.shop/" + main.getName(),
                source.url(),
                target);
    }

    private static String jars(Predicate<Path> wanted) throws Exception {
        return Release.jarsOf("consumer").stream()
                .filter(wanted)
                .map(Path::toString)
                .collect(joining(File.pathSeparator));
    }
}
