package dev.tailrace.jdbc;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.OrderKey;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.Sink;
import dev.tailrace.TailraceException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** A plain sink that applies changes as they come, as a cache does, and that can die in the middle of a batch. */
final class Mirror implements Sink {
    private record Held(String row, OrderKey order) {}

    private final Map<String, List<Held>> tables = new HashMap<>();
    private final List<String> news = new ArrayList<>();
    private OrderKey last;
    private int diesAfter = -1;

    synchronized void dieAfter(int changes) {
        diesAfter = changes;
    }

    @Override
    public synchronized void write(Batch batch) {
        for (Change change : batch) {
            if (diesAfter >= 0 && diesAfter-- == 0) {
                throw new TailraceException("The sink dies here.");
            }
            apply(change);
        }
    }

    private void apply(Change change) {
        List<Held> rows = tables.computeIfAbsent(change.table().name(), table -> new ArrayList<>());
        if (change.operation() == Operation.SWEEP) {
            rows.removeIf(held -> held.order.compareTo(change.order()) < 0);
        } else if (change instanceof RowChange row) {
            assertThat(last == null || change.order().compareTo(last) > 0)
                    .as("%s after %s", change.order(), last)
                    .isTrue();
            last = change.order();
            boolean deletes = change.operation() == Operation.DELETE;
            if (!change.schema().key().isEmpty()) {
                rows.removeIf(held -> held.row.startsWith(row.key().getString(0) + "|"));
            } else if (deletes) {
                assertThat(rows.remove(rows.stream()
                                .filter(held -> held.row.equals(text(row.before())))
                                .findFirst()
                                .orElse(null)))
                        .isTrue();
            }
            if (!deletes) {
                rows.add(new Held(text(row.after()), change.order()));
            }
            news.add(change.operation().name().toLowerCase(Locale.ROOT) + " "
                    + text(deletes ? row.before() : row.after()));
        }
    }

    static String text(Row row) {
        return IntStream.range(0, row.schema().columns().size())
                .filter(i -> !row.isAbsent(i))
                .mapToObj(row::getString)
                .collect(joining("|"));
    }

    synchronized List<String> rows(String table) {
        return tables.getOrDefault(table, List.of()).stream()
                .map(Held::row)
                .sorted()
                .toList();
    }

    /** The row changes since the last call. */
    synchronized List<String> news() {
        List<String> taken = List.copyOf(news);
        news.clear();
        return taken;
    }
}
