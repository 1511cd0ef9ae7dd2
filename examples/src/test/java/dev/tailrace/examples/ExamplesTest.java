package dev.tailrace.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.OutboxEvent;
import dev.tailrace.testkit.PostgresServer;
import dev.tailrace.testkit.TestDatabase;
import java.io.BufferedReader;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
    private static PostgresServer server;

    @BeforeAll
    static void start() {
        server = PostgresServer.start();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void theFirstProgramPrintsOldRowsAndThenNewOnes(@TempDir Path folder) throws Exception {
        try (TestDatabase shop = server.createDatabase()) {
            shop.execute("CREATE TABLE orders (id int PRIMARY KEY, status text); INSERT INTO orders VALUES (7, 'new')");
            Process program = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-cp",
                            System.getProperty("java.class.path"),
                            DocumentationTest.FIRST_PROGRAM.toAbsolutePath().toString(),
                            shop.url())
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
            try {
                BufferedReader out = program.inputReader(UTF_8);
                assertThat(readUntil(out, "READ")).contains("public.orders {id=7, status=new}");
                shop.execute("UPDATE orders SET status = 'paid'");
                assertThat(readUntil(out, "UPDATE")).contains("public.orders {id=7, status=paid}");
            } finally {
                program.destroyForcibly().waitFor();
            }
        }
    }

    @Test
    void eachWarehouseRunAddsWhatChangedAndNoEmail() throws Exception {
        try (TestDatabase shop = server.createDatabase();
                TestDatabase warehouse = server.createDatabase()) {
            shop.execute(
                    "CREATE SCHEMA sales; CREATE TABLE sales.customers (id int PRIMARY KEY, name text, email text);"
                            + " INSERT INTO sales.customers VALUES (1, 'Ada', 'ada@example.com'), (2, 'Grace', NULL)");
            WarehouseSync.run(shop.url(), warehouse.dataSource());
            shop.execute("DELETE FROM sales.customers WHERE id = 2; UPDATE sales.customers SET name = 'Ada L.'");
            WarehouseSync.run(shop.url(), warehouse.dataSource());

            assertThat(warehouse.queryValue("SELECT c::text FROM sales.customers c WHERE NOT _cdc_deleted"))
                    .contains("Ada L.")
                    .doesNotContain("example.com");
        }
    }

    @Test
    void theCacheDropsAChangedPriceAndEverythingAfterAGap() throws Exception {
        try (TestDatabase shop = server.createDatabase()) {
            shop.execute(
                    "CREATE TABLE products (sku text PRIMARY KEY, price numeric); INSERT INTO products VALUES ('tea', 4)");
            try (PriceCache cache = new PriceCache(shop.url())) {
                await(() -> cache.priceOf("tea").isPresent() && cache.size() == 1);
                shop.execute("UPDATE products SET price = 5");
                await(() -> cache.size() == 0);
                assertThat(cache.priceOf("tea")).contains(BigDecimal.valueOf(5));

                server.restart();
                shop.execute("UPDATE products SET price = 6");
                await(() -> cache.size() == 0);
                assertThat(cache.priceOf("tea")).contains(BigDecimal.valueOf(6));
            }
        }
    }

    @Test
    void onlyACommittedOrderIsAnnouncedThoughTheRelayWasDown(@TempDir Path state) throws Exception {
        try (TestDatabase shop = server.createDatabase();
                Connection transaction = shop.connect()) {
            shop.execute(OrderEvents.TABLES);
            List<OutboxEvent> placed = new CopyOnWriteArrayList<>();
            OrderEvents.relay(shop.url(), state, placed::add).close();
            transaction.setAutoCommit(false);
            OrderEvents.place(transaction, 6, "coffee");
            transaction.rollback();
            OrderEvents.place(transaction, 7, "tea");
            transaction.commit();

            OrderEvents.relay(shop.url(), state, placed::add).close();

            assertThat(placed)
                    .map(event -> event.key() + " " + event.payload())
                    .containsExactly("7 {\"id\": 7, \"item\": \"tea\"}");
            assertThat(shop.query("SELECT * FROM outbox")).isEmpty();
        }
    }

    private static String readUntil(BufferedReader out, String word) throws IOException {
        StringBuilder text = new StringBuilder();
        while (text.indexOf(word) < 0) {
            String line = out.readLine();
            assertThat(line).as("a line with %s after:%n%s", word, text).isNotNull();
            text.append(line).append('\n');
        }
        return text.toString();
    }

    private static void await(Callable<Boolean> condition) throws Exception {
        while (!condition.call()) {
            Thread.sleep(10);
        }
    }
}
