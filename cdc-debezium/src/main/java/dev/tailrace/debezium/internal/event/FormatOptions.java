package dev.tailrace.debezium.internal.event;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tailrace.Source;
import dev.tailrace.debezium.DebeziumFormat.BinaryMode;
import dev.tailrace.debezium.DebeziumFormat.DecimalMode;
import dev.tailrace.debezium.DebeziumFormat.TimeMode;
import dev.tailrace.debezium.internal.value.Modes;
import dev.tailrace.debezium.internal.value.Placeholder;
import dev.tailrace.internal.jdbc.JdbcUrl;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The format's options, under Debezium's names. */
public final class FormatOptions {
    /** An option. With no choices, it takes any text. */
    public record Property(String name, String defaultValue, List<String> choices, String doc) {}

    public static final Property DECIMALS = choice(
            "decimal.handling.mode", "How decimals are encoded; double rounds them.", "precise", "string", "double");
    public static final Property TIMES = choice(
            "time.precision.mode",
            "How dates and times with no zone are encoded; connect cuts them to milliseconds.",
            "adaptive",
            "adaptive_time_microseconds",
            "connect",
            "isostring",
            "microseconds",
            "nanoseconds");
    public static final Property BINARIES =
            choice("binary.handling.mode", "How bytes are encoded.", "bytes", "base64", "base64-url-safe", "hex");
    public static final Property TOMBSTONES =
            choice("tombstones.on.delete", "Whether a delete is followed by a record with no value.", "true", "false");
    static final Property INTERVALS = choice(
            "interval.handling.mode",
            "How intervals are encoded; numeric counts a month as 30.4375 days.",
            "numeric",
            "string");
    static final Property UNSIGNED =
            choice("bigint.unsigned.handling.mode", "How MySQL's BIGINT UNSIGNED is encoded.", "long", "precise");
    static final Property SKIPPED = choice("skipped.operations", "With none, truncates are sent.", "t", "none");
    static final Property RESNAPSHOT = choice(
            "resnapshot.handling.mode",
            "With truncate, a truncate is sent before each snapshot of a table, so that consumers drop the rows that it lacks.",
            "warn",
            "truncate");
    static final Property UNFIT = choice(
            "unfit.value.handling.mode",
            "Whether a value that its encoding cannot hold is a stop, or is sent as null.",
            "fail",
            "null");
    static final Property PLACEHOLDER = new Property(
            "unavailable.value.placeholder",
            "__debezium_unavailable_value",
            List.of(),
            "Stands for an unchanged value that the log does not carry; after hex: it is bytes.");
    static final Property KEY_COLUMNS = new Property(
            "message.key.columns",
            "",
            List.of(),
            "The columns of some tables' keys, in order, as in public.orders:id,region;public.notes:name.");
    static final Property BINLOG = new Property(
            "binlog.basename",
            "",
            List.of(),
            "The name in MySQL's source.file up to the dot; by default the server's.");

    /** Those that shape events. The others are for a converter, or name the database. */
    public static final List<Property> PROPERTIES = List.of(
            DECIMALS,
            TIMES,
            BINARIES,
            INTERVALS,
            UNSIGNED,
            KEY_COLUMNS,
            TOMBSTONES,
            SKIPPED,
            RESNAPSHOT,
            PLACEHOLDER,
            UNFIT,
            BINLOG);

    public static final Property SCHEMAS = choice("schemas.enable", "Sets the next two.", "true", "false");
    public static final Property KEY_SCHEMAS =
            choice("key.converter.schemas.enable", "Whether keys come with their schema.", "true", "false");
    public static final Property VALUE_SCHEMAS =
            choice("value.converter.schemas.enable", "Whether values come with their schema.", "true", "false");
    static final Property DATABASE = new Property("database.dbname", "", List.of(), "The name for source.db.");

    static final List<Property> ALL = Stream.concat(
                    PROPERTIES.stream(), Stream.of(SCHEMAS, KEY_SCHEMAS, VALUE_SCHEMAS, DATABASE))
            .toList();

    private static final Pattern POSTGRES_DATABASE = Pattern.compile("(?i)jdbc:postgresql:(?://[^/]*/)?([^/]+)$");
    private static final Pattern ORACLE_SERVICE =
            Pattern.compile("(?i)\\(\\s*(?:SERVICE_NAME|SID)\\s*=\\s*([\\w$#]+)|(?::\\d+:|[^/]/)([\\w$#]+)[\\w.:]*$");

    private final String topicPrefix;
    private final Map<Property, String> values = new HashMap<>();
    private @Nullable Source source;

    public FormatOptions(String topicPrefix) {
        this.topicPrefix = topicPrefix.strip();
        if (this.topicPrefix.isEmpty() || !Topics.isLegal(this.topicPrefix)) {
            throw new IllegalArgumentException("'" + topicPrefix + "' cannot begin a topic's name."
                    + "\nFix: give a prefix of ASCII letters, digits, dots, dashes and underscores.");
        }
    }

    private static Property choice(String name, String doc, String... choices) {
        return new Property(name, choices[0], List.of(choices), doc);
    }

    public void source(Source given) {
        source = requireNonNull(given, "source");
    }

    private String database() {
        return !get(DATABASE).isEmpty() || source == null
                ? get(DATABASE)
                : source.connector().url().flatMap(FormatOptions::databaseOf).orElse("");
    }

    /** Empty for a URL that names no database, or whose tables' names have it already. */
    private static Optional<String> databaseOf(JdbcUrl url) {
        String address = url.address().toLowerCase(Locale.ROOT);
        if (address.startsWith("jdbc:sqlserver:")) {
            return url.option("databaseName").or(() -> url.option("database"));
        } else if (address.startsWith("jdbc:oracle:")) {
            return find(ORACLE_SERVICE, address).map(service -> service.toUpperCase(Locale.ROOT));
        } else if (address.startsWith("jdbc:postgresql:")) {
            return find(POSTGRES_DATABASE, url.address())
                    .map(path -> URLDecoder.decode(path, UTF_8))
                    .or(() -> url.option("user"));
        }
        return Optional.empty();
    }

    private static Optional<String> find(Pattern pattern, String text) {
        Matcher match = pattern.matcher(text);
        return match.find() ? Optional.of(match.group(match.group(1) != null ? 1 : 2)) : Optional.empty();
    }

    public void set(String name, String value) {
        Property property = ALL.stream()
                .filter(known -> known.name().equalsIgnoreCase(name.strip()))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "Debezium's format has no option '" + name + "' here." + "\nFix: use one of "
                                + ALL.stream().map(Property::name).collect(joining(", ")) + "."));
        String chosen = property.choices().isEmpty() ? requireNonNull(value, "value") : chosen(property, value);
        if (property.equals(PLACEHOLDER)) {
            Placeholder.parse(chosen);
        } else if (property.equals(KEY_COLUMNS)) {
            KeyColumns.parse(chosen);
        } else if (property.equals(SCHEMAS)) {
            values.put(KEY_SCHEMAS, chosen);
            values.put(VALUE_SCHEMAS, chosen);
        }
        values.put(property, chosen);
    }

    private static String chosen(Property property, String value) {
        return property.choices().stream()
                .filter(choice -> constant(choice).equals(constant(value)))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(property.name() + " cannot be '" + value + "'."
                        + "\nFix: use one of " + String.join(", ", property.choices()) + "."));
    }

    private static String constant(String choice) {
        return choice.strip().toUpperCase(Locale.ROOT).replace('-', '_');
    }

    private String get(Property property) {
        return values.getOrDefault(property, property.defaultValue());
    }

    public boolean isOn(Property property) {
        return get(property).equals("true");
    }

    EventRules rules() {
        return new EventRules(
                topicPrefix,
                database(),
                get(BINLOG),
                modes(),
                KeyColumns.parse(get(KEY_COLUMNS)),
                isOn(TOMBSTONES),
                !get(SKIPPED).equals("t"),
                get(RESNAPSHOT).equals("truncate"),
                get(UNFIT).equals("null"),
                source);
    }

    private Modes modes() {
        return new Modes(
                DecimalMode.valueOf(constant(get(DECIMALS))),
                TimeMode.valueOf(constant(get(TIMES))),
                BinaryMode.valueOf(constant(get(BINARIES))),
                get(INTERVALS).equals("string"),
                get(UNSIGNED).equals("precise"),
                Placeholder.parse(get(PLACEHOLDER)));
    }
}
