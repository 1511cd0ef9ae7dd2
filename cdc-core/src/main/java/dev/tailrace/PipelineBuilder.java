package dev.tailrace;

import static java.util.Objects.requireNonNull;

import dev.tailrace.internal.checkpoint.FileCheckpointStore;
import dev.tailrace.internal.checkpoint.MemoryCheckpointStore;
import dev.tailrace.internal.lease.JdbcCheckpointStore;
import dev.tailrace.internal.pipeline.Backoff;
import dev.tailrace.internal.pipeline.PullStream;
import dev.tailrace.internal.pipeline.RunningPipeline;
import dev.tailrace.internal.pipeline.Settings;
import dev.tailrace.internal.pipeline.Upkeep;
import dev.tailrace.internal.snapshot.SnapshotOptions;
import dev.tailrace.internal.spool.Outage;
import dev.tailrace.internal.spool.SpoolSpace;
import dev.tailrace.internal.status.Limits;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Describes a pipeline, then starts it, opens it for pulling, or gives its upkeep. It is not thread-safe. An option
 * that is out of range throws {@link IllegalArgumentException} at its call.
 */
public final class PipelineBuilder {
    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]{0,62}");
    private static final Duration LONGEST = Duration.ofDays(365);
    private static final int MOST_READERS = 64;
    private static final int LONGEST_OWNER = 200;

    private final String name;
    private final List<PipelineListener> listeners = new ArrayList<>();
    private @Nullable Source source;
    private @Nullable Sink sink;
    private @Nullable CheckpointStore checkpoints;
    private SchemaPolicy schemaPolicy = SchemaPolicy.ADDITIVE;
    private int batchSize = 10_000;
    private long batchBytes = Math.min(32L << 20, Runtime.getRuntime().maxMemory() / 16);
    private Duration batchDelay = Duration.ZERO;
    private Duration idleBeat = Duration.ofSeconds(5);
    private Duration firstBackoff = Duration.ofSeconds(1);
    private Duration longestBackoff = Duration.ofMinutes(5);
    private int parkFailures = 5;
    private Duration parkWindow = Duration.ofMinutes(30);
    private Duration closeTimeout = Duration.ofSeconds(10);
    private @Nullable SnapshotMode snapshotMode;
    private @Nullable Supplier<String> startAt;
    private int snapshotParallelism = Math.min(8, Runtime.getRuntime().availableProcessors());
    private long snapshotRate;
    private int snapshotChunkRows = 100_000;
    private boolean resnapshotOnLostLog;
    private @Nullable Path spoolFolder;
    private long spoolMemory = SpoolSpace.defaultMemoryBudget();
    private long spoolLimit;
    private boolean spoolWhileSinkIsDown;
    private @Nullable String owner;
    private @Nullable Duration maxLag;
    private @Nullable Long maxRetained;
    private @Nullable Long diskBudget;

    PipelineBuilder(String name) {
        if (!NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("'" + name + "' cannot name a pipeline. Use up to 63 ASCII letters,"
                    + " digits, dots, dashes and underscores, starting with a letter or digit.");
        }
        this.name = name;
    }

    /** The database and tables to capture. It is required. */
    public PipelineBuilder source(Source source) {
        this.source = requireNonNull(source, "source");
        return this;
    }

    /** What gets the changes. {@link #start} needs one, and {@link #open} refuses one. {@link Sinks} joins several. */
    public PipelineBuilder sink(Sink sink) {
        this.sink = requireNonNull(sink, "sink");
        return this;
    }

    /** Needed unless the sink is a {@link CheckpointingSink} or the source is ephemeral. */
    public PipelineBuilder checkpoints(CheckpointStore checkpoints) {
        this.checkpoints = requireNonNull(checkpoints, "checkpoints");
        return this;
    }

    /** Adds a listener. */
    public PipelineBuilder listener(PipelineListener listener) {
        listeners.add(requireNonNull(listener, "listener"));
        return this;
    }

    /** Which changes to a table's shape are let through. The default is {@link SchemaPolicy#ADDITIVE}. */
    public PipelineBuilder schemaChanges(SchemaPolicy policy) {
        this.schemaPolicy = requireNonNull(policy, "policy");
        return this;
    }

    /** Whether the rows that tables already have are read. The default is {@link SnapshotMode#FIRST}. */
    public PipelineBuilder snapshot(SnapshotMode mode) {
        this.snapshotMode = requireNonNull(mode, "mode");
        return this;
    }

    /**
     * Has a new pipeline follow the log from here, with no snapshot. One that has a checkpoint goes on from that,
     * and reads added or altered tables as if this were not set.
     *
     * @param position a {@link Change#position}, or a place as the source writes it: an LSN, {@code FILE:OFFSET} or a
     *     GTID set; or {@code slot}, for where a given PostgreSQL slot stands
     */
    public PipelineBuilder startAt(String position) {
        if (position.isBlank()) {
            throw new IllegalArgumentException("The position to start at is empty.");
        }
        return startAt(position::strip);
    }

    /**
     * As {@link #startAt(String)}, for a position that is looked up only if the pipeline has no checkpoint, such as a
     * {@code DebeziumOffset}. It is asked again if that start is retried. A null or empty answer stops the pipeline.
     */
    public PipelineBuilder startAt(Supplier<String> position) {
        this.startAt = requireNonNull(position, "position");
        return this;
    }

    /** How many chunks are read at once, from 1 to 64. The default is the number of cores, at most 8. */
    public PipelineBuilder snapshotParallelism(int readers) {
        if (readers < 1 || readers > MOST_READERS) {
            throw new IllegalArgumentException(
                    "snapshotParallelism must be between 1 and " + MOST_READERS + ", not " + readers);
        }
        this.snapshotParallelism = readers;
        return this;
    }

    /** The most rows that snapshots read in a second, over all readers. By default there is no limit. */
    public PipelineBuilder snapshotRate(long rowsPerSecond) {
        requirePositive("snapshotRate", rowsPerSecond);
        this.snapshotRate = rowsPerSecond;
        return this;
    }

    /** The most rows in a chunk, which is one transaction. The default is 100,000; wide rows make chunks smaller. */
    public PipelineBuilder snapshotChunkRows(int rows) {
        requirePositive("snapshotChunkRows", rows);
        this.snapshotChunkRows = rows;
        return this;
    }

    /**
     * Whether to read all tables again, instead of stopping, when the log no longer reaches back to the checkpoint.
     * The tables then end equal, but the changes in the gap are never delivered. The default is to stop.
     */
    public PipelineBuilder resnapshotOnLostLog(boolean automatic) {
        this.resnapshotOnLostLog = automatic;
        return this;
    }

    /** Where to keep what must be buffered. The default is a file store's folder, or else the temporary folder. */
    public PipelineBuilder spoolFolder(Path folder) {
        this.spoolFolder = requireNonNull(folder, "folder");
        return this;
    }

    /** The heap that open transactions may take before they go to disk. The default is 64 MiB, or a 16th of a smaller heap. */
    public PipelineBuilder spoolMemory(long bytes) {
        requirePositive("spoolMemory", bytes);
        this.spoolMemory = bytes;
        return this;
    }

    /** The most that the spool keeps on disk. The default is 60% of what would be free without it. */
    public PipelineBuilder spoolLimit(long bytes) {
        requirePositive("spoolLimit", bytes);
        this.spoolLimit = bytes;
        return this;
    }

    /**
     * Whether to go on reading while the sink fails, keeping the changes on disk so that the source can release its
     * log. The sink gets them in order when it is back. The default is to wait, and leave them in the log.
     *
     * <p>The spool then holds the only copy, so it needs a folder and a checkpoint store that outlast the process.
     */
    public PipelineBuilder spoolWhileSinkIsDown(boolean spool) {
        this.spoolWhileSinkIsDown = spool;
        return this;
    }

    /** The most changes in a batch, even if that cuts a transaction. The default is 10,000. */
    public PipelineBuilder batchSize(int changes) {
        requirePositive("batchSize", changes);
        this.batchSize = changes;
        return this;
    }

    /** Ends a batch once it takes about this much heap. The default is 32 MiB, or a 16th of a smaller heap. */
    public PipelineBuilder batchBytes(long bytes) {
        requirePositive("batchBytes", bytes);
        this.batchBytes = bytes;
        return this;
    }

    /** How long a batch that is not full waits for more. The default is zero: it grows only while the sink is busy. */
    public PipelineBuilder batchDelay(Duration delay) {
        this.batchDelay = delay.isZero() ? delay : positive("batchDelay", delay);
        return this;
    }

    /** How often the checkpoint moves while the captured tables are idle. The default is 5 seconds. */
    public PipelineBuilder idleBeat(Duration interval) {
        this.idleBeat = positive("idleBeat", interval);
        return this;
    }

    /** The wait after a passing failure, which grows fivefold up to the longest. The defaults are 1 s and 5 min. */
    public PipelineBuilder backoff(Duration first, Duration longest) {
        if (positive("backoff", first).compareTo(positive("backoff", longest)) > 0) {
            throw new IllegalArgumentException("The first backoff " + first + " is above the longest " + longest);
        }
        this.firstBackoff = first;
        this.longestBackoff = longest;
        return this;
    }

    /** Parks after this many failures within the window and without progress. The default is five in 30 minutes. */
    public PipelineBuilder parkAfter(int failures, Duration window) {
        requirePositive("parkAfter", failures);
        this.parkWindow = positive("parkAfter", window);
        this.parkFailures = failures;
        return this;
    }

    /** How long {@link Pipeline#close()} waits for the sink before interrupting it. The default is 10 seconds. */
    public PipelineBuilder closeTimeout(Duration timeout) {
        this.closeTimeout = positive("closeTimeout", timeout);
        return this;
    }

    /** Names the team or person to act on this pipeline's alerts, which carry the name. It is one line of up to 200 characters. */
    public PipelineBuilder owner(String owner) {
        if (owner.isBlank()
                || owner.length() > LONGEST_OWNER
                || owner.strip().chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException("The owner must be one line of 1 to " + LONGEST_OWNER + " characters.");
        }
        this.owner = owner.strip();
        return this;
    }

    /** Raises an {@link Alert} while the {@linkplain PipelineStatus#lag lag} is above this. By default there is no limit. */
    public PipelineBuilder maxLag(Duration lag) {
        this.maxLag = positive("maxLag", lag);
        return this;
    }

    /** Raises an {@link Alert} while the source keeps more log than this for the pipeline. By default there is no limit. */
    public PipelineBuilder maxRetained(long bytes) {
        requirePositive("maxRetained", bytes);
        this.maxRetained = bytes;
        return this;
    }

    /** How much retained log the source's disk can take, for {@link PipelineStatus#timeLeft}. */
    public PipelineBuilder diskBudget(long bytes) {
        requirePositive("diskBudget", bytes);
        this.diskBudget = bytes;
        return this;
    }

    /**
     * Starts the pipeline, and returns once the first try to connect has passed preflight, is to be retried, or
     * finds that another instance has the lease.
     *
     * @throws TailraceException if that try fails in a way that another cannot cure
     */
    public Pipeline start() {
        if (sink == null) {
            throw new IllegalStateException("The pipeline has no sink. Call sink(...), or open() to pull changes.");
        }
        return RunningPipeline.start(
                settings(),
                limits(),
                sink,
                List.copyOf(listeners),
                new Backoff(firstBackoff, longestBackoff, parkFailures, parkWindow),
                closeTimeout,
                spoolWhileSinkIsDown ? outage() : null);
    }

    /**
     * Connects for pulling, with no sink, listener, alerts or retries.
     *
     * @throws TailraceException if the source is not ready
     */
    public ChangeStream open() {
        if (sink != null) {
            throw new IllegalStateException("open() hands batches to its caller. Remove sink(...), or call start().");
        }
        if (spoolWhileSinkIsDown) {
            throw new IllegalStateException(
                    "open() has no sink to wait for. Remove spoolWhileSinkIsDown(...), or call start().");
        }
        return PullStream.open(settings());
    }

    /**
     * The upkeep of this pipeline, which need not run. Nothing connects until one of its methods is called.
     *
     * @throws IllegalStateException if there is no source
     */
    public PipelineAdmin admin() {
        return new Upkeep(settings(), limits(), sink);
    }

    private Limits limits() {
        return new Limits(owner, maxLag, maxRetained, diskBudget);
    }

    private SnapshotOptions snapshotOptions() {
        if (startAt != null && snapshotMode != null && snapshotMode != SnapshotMode.NEVER) {
            throw new IllegalStateException(
                    "A pipeline that starts at a given position takes no snapshot. Remove startAt(...) or snapshot(...).");
        }
        SnapshotMode mode = snapshotMode != null ? snapshotMode : SnapshotMode.FIRST;
        return new SnapshotOptions(
                mode,
                startAt == null ? null : checked(startAt),
                snapshotParallelism,
                snapshotRate,
                snapshotChunkRows,
                resnapshotOnLostLog);
    }

    private static Supplier<String> checked(Supplier<String> position) {
        return () -> {
            String found = position.get();
            if (found == null || found.isBlank()) {
                throw new TailraceException("The supplier given to startAt(...) has no position."
                        + "\nFix: have it return one, or remove startAt(...) to begin with a snapshot.");
            }
            return found.strip();
        };
    }

    private Outage outage() {
        String obstacle;
        if (settings().connector().isEphemeral()) {
            obstacle = "an ephemeral source has no place in the log to come back to. Remove it or ephemeral().";
        } else if (snapshotMode == SnapshotMode.ONLY) {
            obstacle = "a run that only takes a snapshot has no log to release. Remove it or snapshot(ONLY).";
        } else if (!settings().connector().hasLog()) {
            obstacle = "a source with no log has none to release. Remove it.";
        } else if (checkpoints instanceof JdbcCheckpointStore) {
            obstacle =
                    "a standby on a JDBC store would take over without this instance's spool. Use CheckpointStore.file(...).";
        } else if (checkpoints == null || checkpoints instanceof MemoryCheckpointStore) {
            obstacle =
                    "it needs a checkpoint that outlasts the process and the sink. Call checkpoints(CheckpointStore.file(...)).";
        } else if (spoolFolder == null && !(checkpoints instanceof FileCheckpointStore)) {
            obstacle = "the temporary folder may be emptied while it holds the only copy. Call spoolFolder(...).";
        } else {
            return new Outage(name, List.copyOf(listeners), firstBackoff, longestBackoff);
        }
        throw new IllegalStateException("spoolWhileSinkIsDown cannot be used here: " + obstacle);
    }

    private SpoolSpace spoolSpace() {
        Path folder = spoolFolder != null
                ? spoolFolder
                : checkpoints instanceof FileCheckpointStore files ? files.folder() : SpoolSpace.temporaryFolder();
        return new SpoolSpace(folder, spoolMemory, spoolLimit);
    }

    private Settings settings() {
        if (source == null) {
            throw new IllegalStateException("The pipeline has no source. Call source(...).");
        }
        return new Settings(
                name,
                source.connector(),
                checkpoints,
                schemaPolicy,
                batchSize,
                batchBytes,
                batchDelay,
                idleBeat,
                snapshotOptions(),
                spoolSpace());
    }

    private static void requirePositive(String option, long value) {
        if (value < 1) {
            throw new IllegalArgumentException(option + " must be 1 or more, not " + value);
        }
    }

    private static Duration positive(String option, Duration value) {
        if (value.isNegative() || value.isZero() || value.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException(option + " must be above zero and at most a year, not " + value);
        }
        return value;
    }
}
