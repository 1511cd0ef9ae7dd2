package dev.tailrace.connect.internal.config;

import dev.tailrace.CheckpointStore;
import dev.tailrace.Pipeline;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.SchemaPolicy;
import dev.tailrace.SnapshotMode;
import dev.tailrace.Source;
import dev.tailrace.SourceBuilder;
import dev.tailrace.TableId;
import dev.tailrace.debezium.DebeziumOffset;
import dev.tailrace.debezium.internal.offset.OffsetText;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.filter.HashSecret;
import dev.tailrace.internal.jdbc.JdbcUrl;
import dev.tailrace.internal.selection.NamePattern;
import dev.tailrace.internal.source.FixedCredentials;
import dev.tailrace.internal.source.SourceKind;
import dev.tailrace.internal.source.TextOption;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The source and the pipelines that a configuration describes. Making it connects to nothing. */
public final class Pipelines {
    /** Several tasks share a worker's heap, and each holds its batches twice: as rows and as records. */
    private static final long BATCH_BYTES =
            Math.min(8L << 20, Runtime.getRuntime().maxMemory() / 64);

    /** Each of these names something of which there is one, or a place from which one pipeline goes on. */
    private static final List<String> AGAINST_SPLITTING = List.of(
            "postgres.slot",
            "postgres.publication",
            "postgres.messages",
            "mysql.server.id",
            Keys.START_AT,
            Keys.FROM_DEBEZIUM);

    private final Settings settings;
    private final SourceKind<?> kind;
    private final Source source;

    public Pipelines(Settings settings) {
        String url = settings.text(Keys.URL);
        this.settings = settings;
        this.kind = BadSetting.under(Keys.URL, () -> SourceKind.of(url));
        requireDriver();
        BadSetting.under(Keys.URL, () -> kind.builder().apply(url));
        settings.with(Keys.SNAPSHOT_REPLICA, kind.builder());
        this.source = build(url, ownOptions(url));
        requireOneStart();
        settings.withEach(Keys.RESNAPSHOT_TABLES, this::pattern);
        pipeline(source, PipelineState.unborn("trial"));
    }

    /** The plugin's archive has all drivers but Oracle's. */
    private void requireDriver() {
        if (kind.name().equals("oracle") && Pipelines.class.getResource("/oracle/jdbc/OracleDriver.class") == null) {
            throw new BadSetting(
                    Keys.URL,
                    "The plugin comes without Oracle's driver.\nFix: put ojdbc11 into its lib folder on each worker,"
                            + " and restart them.");
        }
    }

    private Map<String, String> ownOptions(String url) {
        Map<String, String> own = new HashMap<>();
        for (SourceKind<?> other : SourceKind.installed()) {
            for (TextOption<?> option : other.options()) {
                String key = Keys.of(other, option);
                settings.with(key, value -> {
                    if (!other.name().equals(kind.name())) {
                        throw new BadSetting(key, key + " is not for a " + kind.name() + " source.\nFix: remove it.");
                    }
                    own.put(option.name(), value);
                    return tryAlone(kind, url, option.name(), value);
                });
            }
        }
        return own;
    }

    /** So that a bad value is blamed on its own key. Options that need each other are judged at the end. */
    private static <B extends SourceBuilder<B>> B tryAlone(SourceKind<B> kind, String url, String name, String value) {
        B trial = kind.builder().apply(url);
        kind.options().stream()
                .filter(option -> option.name().equals(name))
                .forEach(option -> option.setter().accept(trial, value));
        return trial;
    }

    private Source build(String url, Map<String, String> own) {
        String blamed = settings.has("postgres.slot") ? "postgres.slot" : Keys.URL;
        return BadSetting.under(blamed, () -> kind.source(url, own, this::select));
    }

    private void select(SourceBuilder<?> source) {
        source.networkTimeout(settings.millis(Keys.NETWORK_TIMEOUT));
        credentials().ifPresent(source::credentials);
        settings.withEach(Keys.TABLES, source::tables);
        settings.withEach(Keys.EXCLUDED_TABLES, source::excludeTables);
        settings.withEach(Keys.EXCLUDED_COLUMNS, source::excludeColumns);
        settings.withEach(Keys.MASKED, source::mask);
        settings.with(Keys.SNAPSHOT_REPLICA, source::snapshotReplica);
        if (settings.has(Keys.HASHED)) {
            String secret = settings.optional(Keys.HASH_SECRET).orElse("");
            BadSetting.under(Keys.HASH_SECRET, () -> new HashSecret(secret));
            BadSetting.under(
                    Keys.HASHED,
                    () -> source.hash(secret, settings.names(Keys.HASHED).toArray(String[]::new)));
        }
        settings.given().forEach((key, condition) -> {
            if (key.startsWith(Keys.WHERE)) {
                BadSetting.under(key, () -> source.where(key.substring(Keys.WHERE.length()), condition));
            }
        });
        if (settings.flag(Keys.PUSH_DOWN)) {
            source.pushDown();
        }
        if (settings.number(Keys.MAX_ROW_BYTES) > 0) {
            BadSetting.under(Keys.MAX_ROW_BYTES, () -> source.maxRowBytes(settings.number(Keys.MAX_ROW_BYTES)));
        }
    }

    private Optional<FixedCredentials> credentials() {
        if (!settings.has(Keys.USER) && !settings.has(Keys.SECRET)) {
            return Optional.empty();
        }
        JdbcUrl url = JdbcUrl.parse(settings.text(Keys.URL));
        return Optional.of(FixedCredentials.of(url, settings.optional(Keys.USER), settings.optional(Keys.SECRET))
                .orElseThrow(() ->
                        new BadSetting(Keys.USER, "There is a password but no user.\nFix: set " + Keys.USER + ".")));
    }

    private void requireOneStart() {
        List<String> starts = Stream.of(Keys.START_AT, Keys.FROM_DEBEZIUM)
                .filter(settings::has)
                .toList();
        if (settings.has(Keys.DEBEZIUM_CONNECTOR) && !settings.has(Keys.FROM_DEBEZIUM)) {
            throw new BadSetting(
                    Keys.DEBEZIUM_CONNECTOR,
                    "debezium.connector picks among the offsets in from.debezium.\nFix: set that too, or remove it.");
        } else if (starts.size() > 1) {
            throw new BadSetting(
                    Keys.START_AT, "start.at and from.debezium both say where to begin.\nFix: remove one.");
        } else if (!starts.isEmpty() && settings.has(Keys.SNAPSHOT) && snapshotMode() != SnapshotMode.NEVER) {
            throw new BadSetting(
                    Keys.SNAPSHOT, "With " + starts.get(0) + " there is no snapshot.\nFix: remove one of the two.");
        }
    }

    /** With all of the connector's tables. */
    public Source source() {
        return source;
    }

    public SnapshotMode snapshotMode() {
        return SnapshotMode.valueOf(settings.choice(Keys.SNAPSHOT).toUpperCase(Locale.ROOT));
    }

    /**
     * A crash before the first offset is stored moves the first place in the log. Only a new snapshot's sweep makes up
     * for the changes in between, and neither Debezium's consumers nor an outbox's get one.
     */
    public boolean needsFirstPlaceStored() {
        boolean placeIsGiven = settings.has(Keys.START_AT) || settings.has(Keys.FROM_DEBEZIUM);
        boolean swept = settings.choice(Keys.FORMAT).equals("tailrace")
                && !settings.has(Keys.OUTBOX_TABLES)
                && !settings.has("postgres.messages");
        return switch (snapshotMode()) {
            case NEVER -> !placeIsGiven;
            case FIRST -> !placeIsGiven && !swept;
            case ONLY -> false;
        };
    }

    /** What keeps the tables from being split over tasks. */
    public Optional<String> obstacleToSplitting() {
        // Each LogMiner session would mine all of the redo again, on the server's CPU.
        return kind.name().equals("oracle")
                ? Optional.of("an Oracle source")
                : AGAINST_SPLITTING.stream().filter(settings::has).findFirst();
    }

    /** Those of the tables that a new {@code resnapshot.id} means. */
    public List<TableId> toReadAgain(Collection<TableId> tables) {
        List<NamePattern> named = settings.names(Keys.RESNAPSHOT_TABLES).stream()
                .map(this::pattern)
                .toList();
        return tables.stream()
                .filter(table -> named.isEmpty() || named.stream().anyMatch(name -> name.matchesInAnySchema(table)))
                .toList();
    }

    NamePattern pattern(String table) {
        return NamePattern.table(table, source.connector().names());
    }

    /** A pipeline that goes on from this state. Its own store is a throwaway, since Connect's offsets count. */
    public PipelineBuilder pipeline(Source tables, PipelineState state) {
        CheckpointStore store = CheckpointStore.inMemory();
        try (CheckpointStore.Lease lease = store.acquire(state.pipelineName())) {
            lease.save(state);
        }
        PipelineBuilder pipeline = Pipeline.builder(state.pipelineName())
                .source(tables)
                .checkpoints(store)
                .schemaChanges(SchemaPolicy.valueOf(
                        settings.choice(Keys.SCHEMA_CHANGES).toUpperCase(Locale.ROOT)))
                .snapshotParallelism((int) settings.number(Keys.SNAPSHOT_PARALLELISM))
                .resnapshotOnLostLog(settings.flag(Keys.RESNAPSHOT_ON_LOST_LOG))
                .batchSize((int) settings.number(Keys.BATCH_SIZE))
                .batchBytes(BATCH_BYTES)
                .spoolMemory(2 * BATCH_BYTES)
                .idleBeat(settings.millis(Keys.HEARTBEAT_INTERVAL));
        if (settings.has(Keys.SNAPSHOT)) {
            pipeline.snapshot(snapshotMode());
        }
        if (settings.number(Keys.SNAPSHOT_RATE) > 0) {
            pipeline.snapshotRate(settings.number(Keys.SNAPSHOT_RATE));
        }
        settings.with(Keys.SPOOL_FOLDER, folder -> pipeline.spoolFolder(Path.of(folder)));
        settings.with(Keys.START_AT, pipeline::startAt);
        settings.with(Keys.FROM_DEBEZIUM, given -> pipeline.startAt(debeziumOffset(given)));
        return pipeline;
    }

    /** A file is left to the task, since it may be on another worker, or gone once it has been used. */
    void checkDebeziumOffset() {
        settings.with(
                Keys.FROM_DEBEZIUM,
                given -> OffsetText.isJson(given) ? debeziumOffset(given).get() : given);
    }

    private DebeziumOffset debeziumOffset(String given) {
        DebeziumOffset offset = DebeziumOffset.of(given);
        return settings.optional(Keys.DEBEZIUM_CONNECTOR)
                .map(offset::forConnector)
                .orElse(offset);
    }
}
