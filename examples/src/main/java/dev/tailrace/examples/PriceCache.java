package dev.tailrace.examples;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Change;
import dev.tailrace.Pipeline;
import dev.tailrace.PipelineListener;
import dev.tailrace.RowChange;
import dev.tailrace.postgres.PostgresSource;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * A read-through cache that drops an entry when its row changes. Every instance of a service can have one: an ephemeral
 * source keeps no checkpoint, and its slot ends with its connection.
 */
public final class PriceCache implements AutoCloseable {
    private final String url;
    private final Map<String, Optional<BigDecimal>> prices = new ConcurrentHashMap<>();
    private final Pipeline pipeline;

    public PriceCache(String url) {
        this.url = url;
        this.pipeline = Pipeline.builder("prices")
                .source(PostgresSource.builder(url)
                        .tables("public.products")
                        .ephemeral()
                        .build())
                .sink(batch -> batch.forEach(this::evict))
                .listener(new PipelineListener() {
                    @Override
                    public void onGap() {
                        prices.clear();
                    }
                })
                .start();
    }

    public Optional<BigDecimal> priceOf(String sku) throws InterruptedException {
        // Only a pipeline that is following the log would tell us that an entry went stale.
        if (pipeline.state() != Pipeline.State.RUNNING || !pipeline.awaitCaughtUp(Duration.ZERO)) {
            return load(sku);
        }
        // An eviction waits for a load of the same key, so a load cannot put back an old price.
        return prices.computeIfAbsent(sku, this::load);
    }

    /** How many products are cached. */
    public int size() {
        return prices.size();
    }

    private void evict(Change change) {
        if (change instanceof RowChange row) {
            prices.remove(requireNonNull(row.key().getString("sku")));
        } else {
            prices.clear();
        }
    }

    private Optional<BigDecimal> load(String sku) {
        try (Connection connection = DriverManager.getConnection(url);
                PreparedStatement query =
                        connection.prepareStatement("SELECT price FROM public.products WHERE sku = ?")) {
            query.setString(1, sku);
            try (ResultSet row = query.executeQuery()) {
                return row.next() ? Optional.ofNullable(row.getBigDecimal(1)) : Optional.empty();
            }
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot read a price.", e);
        }
    }

    @Override
    public void close() {
        pipeline.close();
    }
}
