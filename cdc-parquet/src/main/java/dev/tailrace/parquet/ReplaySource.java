package dev.tailrace.parquet;

import static java.util.Objects.requireNonNull;

import dev.tailrace.CheckpointStore;
import dev.tailrace.CheckpointingSink;
import dev.tailrace.Position;
import dev.tailrace.Source;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.parquet.internal.landing.LandingOptions;
import dev.tailrace.parquet.internal.replay.LandingArchive;
import dev.tailrace.parquet.internal.replay.Until;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives a landing's changes to any sink, with their own order keys and in their first order. The pipeline ends after the
 * last one, and needs no {@link CheckpointStore}.
 *
 * <p>A {@link CheckpointingSink} is written as the pipeline that landed the changes, whatever this one is named. It is
 * spared what it has, and after a replay to the end that pipeline goes on in it.
 */
public final class ReplaySource implements Source {
    private final LandingArchive archive;

    ReplaySource(LandingArchive archive) {
        this.archive = archive;
    }

    /** Every table, to the end. */
    public static ReplaySource of(Landing landing) {
        return builder(landing).build();
    }

    /** Begins a replay of some tables, or up to a point in the past. */
    public static Builder builder(Landing landing) {
        return new Builder(requireNonNull(landing, "landing"));
    }

    @Override
    public Connector connector() {
        return archive;
    }

    @Override
    public String toString() {
        return "ReplaySource of " + archive.storage().locate("");
    }

    /** A replay that would end in the middle of a table's snapshot is refused, with the nearest points that work. */
    public static final class Builder {
        private final Landing landing;
        private final List<String> tables = new ArrayList<>();
        private @Nullable Until until;

        private Builder(Landing landing) {
            this.landing = landing;
        }

        /** Adds names or patterns, quoted as in the source's SQL. One with no schema matches in any. */
        public Builder tables(String... names) {
            tables.addAll(List.of(names));
            return this;
        }

        /** Ends before the first transaction that committed after this time. */
        public Builder until(Instant time) {
            until = new Until.Time(requireNonNull(time, "time"));
            return this;
        }

        /** Ends after the transaction at this position, or the last one below it. */
        public Builder until(Position position) {
            until = new Until.Place(requireNonNull(position, "position"));
            return this;
        }

        /** The source with the options so far: by default every table, to the end. It reads nothing yet. */
        public ReplaySource build() {
            return new ReplaySource(
                    new LandingArchive(landing.storage(), List.copyOf(tables), until, LandingOptions.defaultMemory()));
        }
    }
}
