package dev.tailrace.parquet;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Batch;
import dev.tailrace.Checkpoint;
import dev.tailrace.CheckpointingSink;
import dev.tailrace.SinkContext;
import dev.tailrace.Sinks;
import dev.tailrace.parquet.internal.landing.LandingOptions;
import dev.tailrace.parquet.internal.landing.LandingSession;
import dev.tailrace.parquet.internal.landing.Standing;
import dev.tailrace.parquet.internal.storage.Storage;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Lands snapshot rows and changes as Parquet, by table and commit date. Files commit together with the checkpoint, so the
 * pipeline needs no other state. To keep a warehouse table too, give both sinks to {@link Sinks#fanOut}.
 */
public final class ParquetSink implements CheckpointingSink {
    private final Storage storage;
    private final LandingOptions options;
    private volatile @Nullable LandingSession session;

    ParquetSink(Landing landing, LandingOptions options) {
        this.storage = landing.storage();
        this.options = options;
    }

    /** A sink that commits its files at 128 MB, or after a minute. */
    public static ParquetSink into(Landing landing) {
        return builder(landing).build();
    }

    /** Begins a sink with another size or age of files. */
    public static Builder builder(Landing landing) {
        return new Builder(requireNonNull(landing, "landing"));
    }

    @Override
    public Optional<Checkpoint> loadCheckpoint(String pipeline) {
        try {
            return Standing.read(storage, pipeline).map(Standing::checkpoint);
        } catch (IOException e) {
            throw storage.failure("read", e);
        }
    }

    @Override
    public void open(SinkContext context) {
        close();
        session = LandingSession.open(storage, options, context.checkpoint());
    }

    @Override
    public void write(Batch batch) {
        LandingSession open = session;
        if (open == null) {
            throw new IllegalStateException("The sink is not open.");
        }
        open.write(batch);
    }

    @Override
    public void flush() {
        LandingSession open = session;
        if (open != null) {
            open.flush();
        }
    }

    @Override
    public void abort() {
        LandingSession open = session;
        if (open != null) {
            open.abort();
        }
    }

    @Override
    public void close() {
        LandingSession open = session;
        if (open != null) {
            open.close();
            session = null;
        }
    }

    @Override
    public String toString() {
        return "ParquetSink into " + storage.locate("");
    }

    /** All open files are committed together: at the size, at the age, on catching up and on closing. */
    public static final class Builder {
        private final Landing landing;
        private long rollBytes = 128L << 20;
        private Duration rollAge = Duration.ofMinutes(1);

        private Builder(Landing landing) {
            this.landing = landing;
        }

        /** Commits after the batch that takes a file to about this size. The default is 128 MB. */
        public Builder rollSize(long bytes) {
            rollBytes = Landing.fileSize(bytes);
            return this;
        }

        /** Commits when a change has waited this long, and the source keeps its log meanwhile. The default is a minute. */
        public Builder rollAge(Duration age) {
            if (age.isNegative() || age.isZero()) {
                throw new IllegalArgumentException("rollAge must be above zero, not " + age + ".");
            }
            rollAge = age;
            return this;
        }

        /** A new sink, for one pipeline. It does not touch the landing yet. */
        public ParquetSink build() {
            return new ParquetSink(
                    landing, new LandingOptions(rollBytes, rollAge, LandingOptions.defaultMemory(), Clock.systemUTC()));
        }
    }
}
