package dev.tailrace.examples.spring;

import dev.tailrace.Operation;
import dev.tailrace.TableEvent;
import dev.tailrace.spring.RowEvent;
import dev.tailrace.spring.TailraceListener;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Keeps a list of the products to reorder, whichever program changes the stock. Its pipeline is in {@code
 * application.yaml}. Start several instances: one does the work, and the others stand by.
 */
@SpringBootApplication
public class StockService {
    record Stock(String sku, int onHand, int reorderBelow) {}

    private final JdbcTemplate jdbc;

    StockService(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    public static void main(String[] args) {
        SpringApplication.run(StockService.class, args);
    }

    /** A change may come again after a crash, so both statements are safe to repeat. */
    @TailraceListener("stock")
    void on(RowEvent<Stock> event) {
        Stock stock = event.after();
        if (stock != null && stock.onHand() < stock.reorderBelow()) {
            jdbc.update("INSERT INTO reorders VALUES (?) ON CONFLICT DO NOTHING", stock.sku());
        } else {
            jdbc.update("DELETE FROM reorders WHERE sku = ?", event.key().getString("sku"));
        }
    }

    /** These remove rows with no delete for each. */
    @TailraceListener(
            tables = "stock",
            operations = {Operation.TRUNCATE, Operation.SWEEP})
    void forgetMissing(TableEvent event) {
        jdbc.update("DELETE FROM reorders WHERE sku NOT IN (SELECT sku FROM stock)");
    }
}
