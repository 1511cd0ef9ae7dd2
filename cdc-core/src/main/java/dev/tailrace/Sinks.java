package dev.tailrace;

import static java.util.Objects.requireNonNull;

import dev.tailrace.internal.sink.DeadLetterSink;
import dev.tailrace.internal.sink.FanOutSink;
import dev.tailrace.internal.sink.ParallelSink;
import dev.tailrace.internal.sink.Rejections;
import dev.tailrace.internal.sink.RewritingSink;
import dev.tailrace.internal.sink.RoutingSink;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sinks that wrap other sinks. {@link #filter} and {@link #map} take any sink, and leave a {@link CheckpointingSink} one.
 * So does {@link #fanOut}. The others split a batch, so they refuse a sink that commits each batch with its checkpoint.
 */
public final class Sinks {
    private static final int MOST_LANES = 1024;

    /** Takes a change that a sink keeps rejecting. */
    @FunctionalInterface
    public interface DeadLetterHandler {
        /** Returning says that the change is kept safe elsewhere, and skips it. After a crash it may come again. */
        void accept(RowChange change, Exception cause) throws Exception;
    }

    private Sinks() {}

    /** Passes on the row changes that the test keeps, and every {@link TableEvent}. */
    public static Sink filter(Predicate<RowChange> keep, Sink sink) {
        return RewritingSink.filtering(requireNonNull(keep, "keep"), requireNonNull(sink, "sink"));
    }

    /**
     * Replaces each old and new row by the mapper's, which must have the same columns and key. A repeat must be mapped as
     * it was the first time.
     *
     * @see Row#with
     */
    public static Sink map(UnaryOperator<Row> mapper, Sink sink) {
        return RewritingSink.mapping(requireNonNull(mapper, "mapper"), requireNonNull(sink, "sink"));
    }

    /**
     * Gives every change to each of the sinks. The checkpoint, and so the source's log, waits for the slowest.
     *
     * <p>If some are {@link CheckpointingSink}s, so is the result. The pipeline then goes on from the one that is furthest
     * behind, and the others are spared the logged changes that they have. A table that one of them lacks is read again.
     * The first of them says whether the pipeline has run before, so add new ones after it. A plain sink beside them is
     * flushed for each batch that it puts off.
     */
    public static Sink fanOut(Sink first, Sink... others) {
        List<Sink> all = Stream.concat(Stream.of(first), Stream.of(others))
                .map(sink -> requireNonNull(sink, "sink"))
                .toList();
        if (all.stream().distinct().count() < all.size()) {
            throw new IllegalArgumentException("fanOut was given the same sink twice.");
        }
        return all.size() == 1 ? first : FanOutSink.of(all);
    }

    /** Begins a sink that sends each table's changes to a sink of its own. */
    public static Router route() {
        return new Router();
    }

    /**
     * Spreads changes over up to 1,024 sinks, each on its own thread. All changes of one key go to one sink, in order.
     * Every sink gets each {@link TableEvent}, once all that came before it is durable.
     *
     * @param sinks called once for each lane
     */
    public static Sink parallel(int lanes, Supplier<? extends Sink> sinks) {
        if (lanes < 1 || lanes > MOST_LANES) {
            throw new IllegalArgumentException("lanes must be from 1 to " + MOST_LANES + ", not " + lanes);
        }
        return new ParallelSink(Stream.generate(() -> plain(sinks.get(), "parallel", ""))
                .limit(lanes)
                .toList());
    }

    /**
     * Gives the handler each row change that the sink rejects three times on its own, and delivers the rest in order.
     * An I/O error, a timeout, a {@link RetryableException} and an SQL error that is not about a row are no rejections.
     */
    public static Sink deadLetters(Sink sink, DeadLetterHandler handler) {
        return deadLetters(sink, handler, Rejections.DEFAULT.tries(), Rejections.DEFAULT.isRejection());
    }

    /** As {@link #deadLetters(Sink, DeadLetterHandler)}, with your own count and your own test of an exception. */
    public static Sink deadLetters(Sink sink, DeadLetterHandler handler, int tries, Predicate<Exception> isRejection) {
        return new DeadLetterSink(
                plain(sink, "deadLetters", " A TransactionalSink has withDeadLetters."),
                requireNonNull(handler, "handler"),
                new Rejections(tries, isRejection));
    }

    private static Sink plain(Sink sink, String wrapper, String hint) {
        if (requireNonNull(sink, "sink") instanceof CheckpointingSink) {
            throw new IllegalArgumentException(
                    "Sinks." + wrapper + " splits batches, and this sink must commit each one"
                            + " whole with its checkpoint. Give it a pipeline of its own." + hint);
        }
        return sink;
    }

    /** The routes of {@link Sinks#route()}. A captured table that none takes stops the pipeline when it opens. */
    public static final class Router {
        private final List<RoutingSink.Route> routes = new ArrayList<>();
        private @Nullable Sink otherwise;

        private Router() {}

        /**
         * Adds a route. The first that matches a table takes it.
         *
         * @param tables a name or pattern as for {@link SourceBuilder#tables}; with no schema, it matches in any
         */
        public Router table(String tables, Sink sink) {
            routes.add(RoutingSink.Route.of(tables, plain(sink, "route", "")));
            return this;
        }

        /** Takes the tables that no route does. */
        public Router otherwise(Sink sink) {
            otherwise = plain(sink, "route", "");
            return this;
        }

        /** The sink with the routes so far. */
        public Sink build() {
            return new RoutingSink(routes, otherwise);
        }
    }
}
