package dev.tailrace.internal.sink;

import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.Position;
import dev.tailrace.Sink;
import dev.tailrace.SinkContext;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.selection.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends each table's changes to the sink of the first route that names it. A batch is durable once all its parts are. */
public final class RoutingSink implements Sink {
    /** {@code name} is what the user typed, which must match a table; null if the route's sink checks that itself. */
    public record Route(@Nullable String name, Predicate<TableSchema> tables, Sink sink) {
        public static Route of(String tables, Sink sink) {
            TableName name = TableName.of(tables);
            return new Route(name.toString(), name::matches, sink);
        }

        boolean takes(TableSchema table) {
            return tables.test(table);
        }
    }

    private final List<Route> routes;
    private final @Nullable Sink otherwise;
    private final List<Sink> sinks = new ArrayList<>();
    private final Map<TableId, Integer> sinkByTable = new HashMap<>();
    private boolean hasOpened;

    public RoutingSink(List<Route> routes, @Nullable Sink otherwise) {
        this.routes = List.copyOf(routes);
        this.otherwise = otherwise;
        Stream.concat(routes.stream().map(Route::sink), Stream.ofNullable(otherwise))
                .distinct()
                .forEach(sinks::add);
    }

    @Override
    public void open(SinkContext context) throws Exception {
        for (Route route : routes) {
            if (!hasOpened && route.name() != null && context.tables().stream().noneMatch(route::takes)) {
                throw new Misuse("The route for " + route.name() + " matches no captured table."
                        + "\nFix: check its spelling, or remove it.");
            }
        }
        hasOpened = true; // from now on, a route may outlive its table
        Map<Integer, List<TableSchema>> tables =
                context.tables().stream().collect(Collectors.groupingBy(this::sinkFor));
        for (int i = 0; i < sinks.size(); i++) {
            sinks.get(i)
                    .open(new OpenContext(
                            context.checkpoint(),
                            List.copyOf(tables.getOrDefault(i, List.of())),
                            CapturedSource.of(context)));
        }
    }

    private int sinkFor(TableSchema table) {
        return sinkByTable.computeIfAbsent(
                table.table(),
                id -> routes.stream()
                        .filter(route -> route.takes(table))
                        .map(Route::sink)
                        .findFirst()
                        .or(() -> Optional.ofNullable(otherwise))
                        .map(sinks::indexOf)
                        .orElseThrow(() -> new Misuse("No route takes " + id + ", and its changes would be lost."
                                + "\nFix: add a route or otherwise(...), or stop capturing the table.")));
    }

    @Override
    public void write(Batch batch) throws Exception {
        Map<Integer, List<Change>> parts = new TreeMap<>();
        for (Change change : batch) {
            parts.computeIfAbsent(sinkFor(change.schema()), index -> new ArrayList<>())
                    .add(change);
        }
        Set<Position> ends = Selections.ends(batch.changes());
        Tally tally = new Tally(batch);
        for (Map.Entry<Integer, List<Change>> part : parts.entrySet()) {
            Selections.markEnds(part.getValue(), ends);
            sinks.get(part.getKey()).write(new BatchPart(batch, part.getValue(), tally.share()));
        }
        tally.allWritten();
    }

    @Override
    public void flush() throws Exception {
        for (Sink sink : sinks) {
            sink.flush();
        }
    }

    @Override
    public void abort() {
        sinks.forEach(sink -> Failures.closeQuietly(sink::abort));
    }

    @Override
    public void close() {
        sinks.forEach(sink -> Failures.closeQuietly(sink::close));
    }
}
