package dev.tailrace.examples.spring;

import static dev.tailrace.testkit.CdcDatabase.Engine.POSTGRESQL;

import dev.tailrace.testkit.CdcDatabase;
import dev.tailrace.testkit.Eventually;
import dev.tailrace.testkit.TestDatabase;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;

class StockServiceTest {
    @Test
    void theReordersFollowTheStock(@CdcDatabase(POSTGRESQL) TestDatabase shop) {
        try (var service = SpringApplication.run(
                StockService.class, "--spring.datasource.url=" + shop.url(), "--spring.main.banner-mode=off")) {
            shop.execute("INSERT INTO stock VALUES ('tea', 2, 5), ('rice', 9, 5), ('salt', 0, 1)");
            Eventually.assertRows(List.of("tea", "salt"), () -> shop.query("SELECT sku FROM reorders"));

            shop.execute(
                    "UPDATE stock SET on_hand = 10 - on_hand WHERE sku <> 'salt'; DELETE FROM stock WHERE sku = 'salt'");
            Eventually.assertRows(List.of("rice"), () -> shop.query("SELECT sku FROM reorders"));

            shop.execute("TRUNCATE stock");
            Eventually.assertRows(List.of(), () -> shop.query("SELECT sku FROM reorders"));
        }
    }
}
