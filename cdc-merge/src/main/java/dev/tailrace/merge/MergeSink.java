package dev.tailrace.merge;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Batch;
import dev.tailrace.Checkpoint;
import dev.tailrace.CheckpointingSink;
import dev.tailrace.RetryableException;
import dev.tailrace.SinkContext;
import dev.tailrace.internal.verify.TargetCopy;
import dev.tailrace.merge.internal.options.MergeOptions;
import dev.tailrace.merge.internal.options.NameMap;
import dev.tailrace.merge.internal.options.PerTable;
import dev.tailrace.merge.internal.options.WrittenName;
import dev.tailrace.merge.internal.sink.MergeSession;
import dev.tailrace.merge.internal.sink.MergedCopy;
import dev.tailrace.merge.internal.sink.TextColumns;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a warehouse's tables equal to the source's. Rows commit together with their checkpoint, and a source
 * transaction commits as a whole: a batch that ends inside one is {@linkplain Batch#acknowledgeLater() acknowledged
 * later}, with the batch that ends it.
 *
 * <p>A sink serves one pipeline, and holds one connection from {@link #open} to {@link #close}.
 */
public final class MergeSink implements CheckpointingSink {
    private final DataSource dataSource;
    private final MergeOptions options;
    private volatile @Nullable MergeSession session;
    private volatile @Nullable MergeSession starting;

    private MergeSink(DataSource dataSource, MergeOptions options) {
        this.dataSource = dataSource;
        this.options = options;
    }

    /** A sink with the default options. It learns the dialect from the connection. */
    public static MergeSink into(DataSource target) {
        return builder(target).build();
    }

    /** Begins a sink with options. Nothing connects until the pipeline starts. */
    public static Builder builder(DataSource target) {
        return new Builder(requireNonNull(target, "target"));
    }

    @Override
    public void evictEarlierWriter(String pipeline) {
        try (MergeSession evictor = connect()) {
            evictor.evictWriter(pipeline);
        } finally {
            starting = null;
        }
    }

    /** Leaves out each table that the target has lost, so that the pipeline reads it again. */
    @Override
    public Optional<Checkpoint> loadCheckpoint(String pipeline) {
        return load(pipeline, true);
    }

    @Override
    public Optional<Checkpoint> peekCheckpoint(String pipeline) {
        return load(pipeline, false);
    }

    @Override
    public Optional<Checkpoint> readCheckpoint(String pipeline) {
        try (MergeSession reader = MergeSession.connect(dataSource, options)) {
            return reader.readCheckpoint(pipeline);
        }
    }

    private Optional<Checkpoint> load(String pipeline, boolean checked) {
        try (MergeSession reader = connect()) {
            return reader.loadCheckpoint(pipeline, checked);
        } finally {
            starting = null;
        }
    }

    /** Refuses, with nothing changed, a table that this pipeline did not create and names that the target cannot keep. */
    @Override
    public void open(SinkContext context) {
        close();
        MergeSession opened = connect();
        try {
            opened.open(context);
        } catch (RuntimeException | Error e) {
            opened.close();
            throw e;
        } finally {
            starting = null;
        }
        session = opened;
    }

    @Override
    public void write(Batch batch) {
        MergeSession writer = session;
        if (writer == null) {
            throw new IllegalStateException("The sink is not open.");
        }
        writer.write(batch);
    }

    /**
     * Removes tombstones that were written at least so long ago. A replay still cannot bring their rows back. It uses
     * a connection of its own, and may be called from any thread, whether the pipeline runs or not.
     *
     * @return how many were removed
     * @throws RetryableException if it and the running pipeline got in each other's way
     */
    public long purgeTombstones(String pipeline, Duration olderThan) {
        requireAge(olderThan);
        try (MergeSession purger = MergeSession.connect(dataSource, options)) {
            return purger.purge(requireNonNull(pipeline, "pipeline"), olderThan);
        }
    }

    TargetCopy openCopy(String pipeline) {
        return MergedCopy.open(dataSource, options, pipeline);
    }

    /** Rolls back a source transaction of which only a part was written. */
    @Override
    public void close() {
        MergeSession closing = session;
        session = null;
        if (closing != null) {
            closing.close();
        }
    }

    @Override
    public void abort() {
        Stream.of(starting, session).filter(Objects::nonNull).forEach(MergeSession::abort);
    }

    private MergeSession connect() {
        MergeSession connected = MergeSession.connect(dataSource, options);
        starting = connected;
        return connected;
    }

    private static Duration requireAge(Duration age) {
        if (age.isNegative()) {
            throw new IllegalArgumentException("A tombstone's age cannot be negative.");
        }
        return age;
    }

    /**
     * The options of a {@link MergeSink}. A source table is named as {@code schema.table} or {@code table}, quoted as
     * in the source's SQL. A name on the target is used as written, less its quotes. Text that is no such name is an
     * {@link IllegalArgumentException}, and a name that no captured table has stops the pipeline when it starts.
     */
    public static final class Builder {
        private final DataSource dataSource;
        private TextColumns textColumns = TextColumns.NONE;
        private PerTable<TableMode> modes = MergeOptions.DEFAULT_MODES;
        private PerTable<List<WrittenName>> keys = new PerTable<>(MergeOptions.KEY_OPTION, List.of());
        private PerTable<TruncatePolicy> truncates =
                new PerTable<>("--truncates (onTruncate in the API)", TruncatePolicy.FOLLOW);
        private PerTable<Boolean> adopts = new PerTable<>("--adopt (adopt in the API)", false);
        private NameMap names = NameMap.NONE;
        private @Nullable String bookkeeping;
        private long transactionChanges = 1_000_000;
        private long transactionBytes = 512L << 20;
        private @Nullable Duration purgeAfter;
        private Clock clock = Clock.systemUTC();

        private Builder(DataSource dataSource) {
            this.dataSource = dataSource;
        }

        /**
         * Stores columns as exact text, for values that the target's own type cannot hold. A column that exists is
         * converted, and stays text for as long as its table does.
         *
         * @param columns each {@code schema.table.column} or {@code table.column}, quoted as in the source's SQL
         * @throws IllegalArgumentException if one is not such a name
         */
        public Builder storeAsText(String... columns) {
            textColumns = textColumns.plus(columns);
            return this;
        }

        /**
         * How tables keep rows; by default with soft deletes. A table that exists is converted between soft and hard
         * deletes, and any other change of its mode is refused.
         */
        public Builder mode(TableMode mode) {
            modes = modes.withAll(requireNonNull(mode, "mode"));
            return this;
        }

        /** As {@link #mode(TableMode)} for one table, which it overrides. */
        public Builder mode(String table, TableMode mode) {
            modes = modes.with(table, requireNonNull(mode, "mode"));
            return this;
        }

        /**
         * Keeps a table that has no key on the source by these columns. A null in one, or two rows that are equal in
         * them when a transaction ends, stops the pipeline.
         */
        public Builder key(String table, String... columns) {
            if (columns.length == 0) {
                throw new IllegalArgumentException("A key needs at least one column.");
            }
            keys = keys.with(
                    table,
                    Stream.of(columns)
                            .map(column -> WrittenName.ofOnePart(column, "column"))
                            .toList());
            return this;
        }

        /** What a truncate on the source does to the target. The default is {@link TruncatePolicy#FOLLOW}. */
        public Builder onTruncate(TruncatePolicy policy) {
            truncates = truncates.withAll(requireNonNull(policy, "policy"));
            return this;
        }

        /** As {@link #onTruncate(TruncatePolicy)} for one table, which it overrides. */
        public Builder onTruncate(String table, TruncatePolicy policy) {
            truncates = truncates.with(table, requireNonNull(policy, "policy"));
            return this;
        }

        /** Puts in one schema all tables for which no other mapping names one. */
        public Builder targetSchema(String schema) {
            names = names.withSchema(schema);
            return this;
        }

        /** Puts the tables of one source schema in a schema of another name. By default the name is kept. */
        public Builder mapSchema(String source, String target) {
            names = names.withSchema(source, target);
            return this;
        }

        /** Gives a table another name on the target, with or without a schema. */
        public Builder mapTable(String table, String target) {
            names = names.withTable(table, target);
            return this;
        }

        /** Names the schema of our own tables, or where the target has no schemas, a part of their names. */
        public Builder bookkeeping(String name) {
            bookkeeping = WrittenName.ofOnePart(name, "schema").exact().get(0);
            return this;
        }

        /**
         * Takes over the target's tables for these source tables, though the pipeline did not create them. Their rows
         * are replaced by the source's, or deleted if it lacks them. Columns that the source lacks are kept.
         */
        public Builder adopt(String... tables) {
            for (String table : tables) {
                adopts = adopts.with(table, true);
            }
            return this;
        }

        /**
         * The largest source transaction that becomes visible at once: by default 1,000,000 changes and 512 MiB of
         * values. A larger one is applied in pieces, with a warning.
         */
        public Builder transactionLimit(long changes, long bytes) {
            if (changes < 1 || bytes < 1) {
                throw new IllegalArgumentException("A transaction's limits must be 1 or more.");
            }
            transactionChanges = changes;
            transactionBytes = bytes;
            return this;
        }

        /** Has the sink {@linkplain MergeSink#purgeTombstones purge} on starting, on catching up, and then hourly. */
        public Builder purgeTombstonesAfter(Duration age) {
            purgeAfter = requireAge(age);
            return this;
        }

        Builder clock(Clock times) {
            clock = times;
            return this;
        }

        /** A new sink, for one pipeline. It does not connect yet. */
        public MergeSink build() {
            return new MergeSink(
                    dataSource,
                    new MergeOptions(
                            textColumns,
                            modes,
                            keys,
                            truncates,
                            adopts,
                            names,
                            bookkeeping,
                            transactionChanges,
                            transactionBytes,
                            purgeAfter,
                            clock));
        }
    }
}
