package dev.tailrace.connect.internal.config;

import static org.apache.kafka.common.config.ConfigDef.NO_DEFAULT_VALUE;
import static org.apache.kafka.common.config.ConfigDef.Range.atLeast;
import static org.apache.kafka.common.config.ConfigDef.Range.between;
import static org.apache.kafka.common.config.ConfigDef.Type.BOOLEAN;
import static org.apache.kafka.common.config.ConfigDef.Type.INT;
import static org.apache.kafka.common.config.ConfigDef.Type.LONG;
import static org.apache.kafka.common.config.ConfigDef.Type.PASSWORD;
import static org.apache.kafka.common.config.ConfigDef.Type.STRING;

import dev.tailrace.debezium.internal.event.FormatOptions;
import dev.tailrace.internal.source.SourceKind;
import dev.tailrace.internal.source.TextOption;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.CaseInsensitiveValidString;
import org.jspecify.annotations.Nullable;

/** The connector's configuration keys. Users depend on their names. */
public final class Keys {
    public static final String URL = "connection.url";
    public static final String USER = "connection.user";
    public static final String SECRET = "connection.password";
    public static final String NETWORK_TIMEOUT = "network.timeout.ms";
    public static final String PREFLIGHT = "preflight";
    public static final String RETRY_MAX = "retry.max";
    public static final String RETRY_BACKOFF = "retry.backoff.ms";

    public static final String TABLES = "tables";
    public static final String EXCLUDED_TABLES = "tables.exclude";
    public static final String EXCLUDED_COLUMNS = "columns.exclude";
    public static final String MASKED = "columns.mask";
    public static final String HASHED = "columns.hash";
    public static final String HASH_SECRET = "columns.hash.secret";
    public static final String PUSH_DOWN = "push.down";
    public static final String SCHEMA_CHANGES = "schema.changes";

    /** Followed by a table's name. */
    public static final String WHERE = "where.";

    public static final String SNAPSHOT = "snapshot";
    public static final String SNAPSHOT_PARALLELISM = "snapshot.parallelism";
    public static final String SNAPSHOT_RATE = "snapshot.rate";
    public static final String SNAPSHOT_REPLICA = "snapshot.replica.url";
    public static final String RESNAPSHOT_ID = "resnapshot.id";
    public static final String RESNAPSHOT_TABLES = "resnapshot.tables";
    public static final String RESNAPSHOT_ON_LOST_LOG = "resnapshot.on.lost.log";
    public static final String START_AT = "start.at";
    public static final String FROM_DEBEZIUM = "from.debezium";
    public static final String DEBEZIUM_CONNECTOR = "debezium.connector";

    public static final String TOPIC_PREFIX = "topic.prefix";
    public static final String FORMAT = "format";
    public static final String HEARTBEAT_TOPIC = "heartbeat.topic";
    public static final String HEARTBEAT_INTERVAL = "heartbeat.interval.ms";
    public static final String SWEEP_TOPIC = "sweep.topic";

    public static final String BATCH_SIZE = "batch.size";
    public static final String MAX_RECORD_BYTES = "max.record.bytes";
    public static final String MAX_ROW_BYTES = "max.row.bytes";
    public static final String TRANSACTION_MAX = "transaction.max.ms";
    public static final String SPOOL_FOLDER = "spool.folder";

    public static final String OUTBOX_TABLES = "outbox.tables";
    public static final String OUTBOX_MESSAGES = "outbox.messages";
    public static final String OUTBOX_TOPIC = "outbox.topic";
    public static final String OUTBOX_ID = "outbox.id.column";
    public static final String OUTBOX_ROUTE = "outbox.route.column";
    public static final String OUTBOX_KEY = "outbox.key.column";
    public static final String OUTBOX_TYPE = "outbox.type.column";
    public static final String OUTBOX_PAYLOAD = "outbox.payload.column";
    public static final String OUTBOX_HEADERS = "outbox.headers";
    public static final String OUTBOX_IGNORE_UPDATES = "outbox.ignore.updates";
    public static final String OUTBOX_SKIP_SNAPSHOT = "outbox.skip.snapshot.rows";
    public static final String OUTBOX_NON_TRANSACTIONAL = "outbox.include.non.transactional";

    private static final long DAY_MILLIS = 86_400_000;

    private final ConfigDef keys = new ConfigDef();
    private String group = "";

    private Keys() {}

    public static ConfigDef definition() {
        Keys all = new Keys();
        all.connection();
        all.selection();
        all.snapshots();
        all.records();
        all.limits();
        all.outbox();
        all.ofOtherModules();
        return all.keys;
    }

    /** Such as {@code postgres.transaction.streaming}. */
    static String of(SourceKind<?> kind, TextOption<?> option) {
        return kind.name() + "." + option.name().replace('-', '.');
    }

    private void connection() {
        group = "Connection";
        add(
                URL,
                PASSWORD,
                NO_DEFAULT_VALUE,
                null,
                "The source's JDBC URL. It is hidden, since it may hold a password.");
        text(USER, "The user, if the URL names none.");
        add(SECRET, PASSWORD, null, null, "The user's password.");
        add(NETWORK_TIMEOUT, LONG, 90_000L, between(1_000, DAY_MILLIS), "How long the source may be silent.");
        add(PREFLIGHT, BOOLEAN, true, null, "Whether validation and a reset of the offsets need the source's answer.");
        add(RETRY_MAX, INT, 60, between(0, 1_000_000), "How many passing failures in a row are tried again.");
        add(RETRY_BACKOFF, LONG, 1_000L, between(1, 60_000), "The first wait, which grows fivefold up to a minute.");
    }

    private void selection() {
        group = "Tables";
        text(TABLES, "The tables to capture, with commas between them. Quote as in SQL; * matches anything.");
        text(EXCLUDED_TABLES, "Tables to leave out.");
        text(EXCLUDED_COLUMNS, "Columns to leave out, as table.column or schema.table.column.");
        text(MASKED, "Columns whose text becomes ****, and whose other values become null.");
        text(HASHED, "Columns whose values become their HMAC-SHA-256.");
        add(HASH_SECRET, PASSWORD, null, null, "The key of the hashes, of at least 16 characters.");
        flag(PUSH_DOWN, "Whether the server keeps filtered rows and excluded columns out of the log that it sends.");
        choice(SCHEMA_CHANGES, "Which schema changes pass without a stop.", "additive", "freeze", "evolve");
    }

    private void snapshots() {
        group = "Snapshots";
        choice(SNAPSHOT, "Whether the rows that a table already has are read.", "first", "never", "only");
        add(SNAPSHOT_PARALLELISM, INT, 2, between(1, 64), "How many chunks of a share's tables are read at once.");
        add(SNAPSHOT_RATE, LONG, 0L, atLeast(0), "The most rows that a share reads in a second; 0 for no limit.");
        add(SNAPSHOT_REPLICA, PASSWORD, null, null, "The JDBC URL of a replica from which keyed tables are read.");
        text(RESNAPSHOT_ID, "Any text. Each new value has tables read again, once.");
        text(RESNAPSHOT_TABLES, "The tables that a new resnapshot.id means; all by default.");
        flag(RESNAPSHOT_ON_LOST_LOG, "Whether a lost log has all tables read again, instead of stopping the task.");
        text(START_AT, "Where in the log a connector with no offsets begins, with no snapshot.");
        text(FROM_DEBEZIUM, "A stopped Debezium's offset to begin at, as JSON or the path of its file on the worker.");
        text(DEBEZIUM_CONNECTOR, "Whose offset from.debezium means, if it holds several.");
    }

    private void records() {
        group = "Records";
        add(TOPIC_PREFIX, STRING, NO_DEFAULT_VALUE, null, "A table's topic is PREFIX.schema.table.");
        choice(FORMAT, "The shape of the records.", "tailrace", "debezium");
        text(HEARTBEAT_TOPIC, "Takes the records that only carry an offset; __tailrace-heartbeat.PREFIX by default.");
        add(HEARTBEAT_INTERVAL, LONG, 10_000L, between(10, DAY_MILLIS), "How often idle tables' offset moves.");
        text(
                SWEEP_TOPIC,
                "Takes sweeps and skipped truncates under format=debezium; __tailrace-sweeps.PREFIX by default.");
    }

    private void limits() {
        group = "Limits";
        add(BATCH_SIZE, INT, 2_048, atLeast(1), "The most changes in one poll.");
        add(
                MAX_RECORD_BYTES,
                LONG,
                0L,
                atLeast(0),
                "A larger record is a stop; 0 for the producer's and the topics' limits, as far as the task finds them.");
        add(MAX_ROW_BYTES, LONG, 0L, atLeast(0), "A larger row is a stop; 0 for an eighth of the heap, up to 400 MB.");
        add(TRANSACTION_MAX, LONG, 30_000L, between(1, DAY_MILLIS), "When a source transaction is cut in Kafka.");
        text(SPOOL_FOLDER, "Where open transactions wait that outgrow memory; the temporary folder by default.");
    }

    private void outbox() {
        group = "Outbox";
        text(OUTBOX_TABLES, "Captured tables whose inserts are application events.");
        choice(
                OUTBOX_MESSAGES,
                "What PostgreSQL's logical messages hold, if they are events.",
                "none",
                "payload",
                "json");
        text(OUTBOX_TOPIC, "An event's topic; outbox.event.${routedByValue} by default.");
        text(OUTBOX_ID, "The column for the id header; id by default.");
        text(OUTBOX_ROUTE, "The column for ${routedByValue}; aggregatetype by default.");
        text(OUTBOX_KEY, "The column for the key; aggregateid by default.");
        text(OUTBOX_TYPE, "The column for the type header; type by default.");
        text(OUTBOX_PAYLOAD, "The column for the value; payload by default.");
        text(OUTBOX_HEADERS, "Further headers, each as column or column:header.");
        flag(OUTBOX_IGNORE_UPDATES, "Whether an update of an outbox row is passed over, instead of stopping the task.");
        flag(OUTBOX_SKIP_SNAPSHOT, "Whether the rows that a snapshot finds in the outbox are passed over.");
        flag(
                OUTBOX_NON_TRANSACTIONAL,
                "Whether a message that may have been rolled back is an event, instead of a stop.");
    }

    private void ofOtherModules() {
        group = "Debezium's format";
        for (FormatOptions.Property property : FormatOptions.PROPERTIES) {
            add(property.name(), STRING, property.defaultValue(), null, property.doc());
        }
        for (SourceKind<?> kind : SourceKind.installed()) {
            group = kind.name();
            kind.options().stream()
                    .filter(option -> !option.name().equals("ephemeral")) // it has no offsets to keep
                    .forEach(option -> text(of(kind, option), option.description()));
        }
    }

    private void text(String name, String doc) {
        add(name, STRING, null, null, doc);
    }

    private void flag(String name, String doc) {
        add(name, BOOLEAN, false, null, doc);
    }

    private void choice(String name, String doc, String... choices) {
        add(name, STRING, choices[0], CaseInsensitiveValidString.in(choices), doc);
    }

    private void add(
            String name,
            ConfigDef.Type type,
            @Nullable Object byDefault,
            ConfigDef.@Nullable Validator validator,
            String doc) {
        boolean needed = NO_DEFAULT_VALUE.equals(byDefault) || name.equals(TABLES);
        ConfigDef.Importance importance = needed ? ConfigDef.Importance.HIGH : ConfigDef.Importance.LOW;
        keys.define(
                name,
                type,
                byDefault,
                validator,
                importance,
                doc,
                group,
                keys.names().size(),
                ConfigDef.Width.NONE,
                name);
    }
}
