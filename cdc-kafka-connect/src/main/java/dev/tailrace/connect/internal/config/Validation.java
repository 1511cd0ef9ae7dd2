package dev.tailrace.connect.internal.config;

import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.selection.NamePattern;
import dev.tailrace.internal.source.Inspection;
import dev.tailrace.internal.source.SourceSession;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.config.ConfigValue;

/** Finds what is wrong with a configuration and with its source, each under the key that can mend it. */
public final class Validation {
    /** Connect ignores unknown keys, so a misspelt exclusion, or Debezium's name for one, would let a secret through. */
    private static final Pattern LIKE_OURS = Pattern.compile(
            "(?i)(tables?|columns?|exclude|mask|hash|where|(re)?snapshot|outbox|postgres(ql)?|mysql|mariadb|sqlserver|oracle"
                    + "|connection|database|slot|publication|message|converters|post.processors|topic.(naming|delimiter)"
                    + "|schemas?.(changes?|include|exclude|name)|field.name|[a-z]+.(handling|precision).mode)([._-].*)?");

    /** Connect gives up on a request after 90 seconds. */
    private static final long LONGEST_SILENCE_MILLIS = 20_000;

    private static final String IN_FLIGHT = "producer.override.max.in.flight.requests.per.connection";
    private static final String IDEMPOTENCE = "producer.override.enable.idempotence";
    private static final String TRANSACTION_TIMEOUT = "producer.override.transaction.timeout.ms";

    private final Map<String, String> given;
    private final ConfigDef definition = Keys.definition();
    private final Map<String, ConfigValue> values;

    private Validation(Map<String, String> properties) {
        this.given = Settings.withoutBlanks(properties);
        this.values = new HashMap<>(definition.validateAll(given));
    }

    public static Config of(Map<String, String> properties) {
        Validation validation = new Validation(properties);
        validation.checkKeys();
        validation.checkDelivery();
        if (validation.isClean()) {
            validation.checkValues();
        }
        return new Config(new ArrayList<>(validation.values.values()));
    }

    private boolean isClean() {
        return values.values().stream().allMatch(value -> value.errorMessages().isEmpty());
    }

    private void blame(String key, String message) {
        values.computeIfAbsent(key, ConfigValue::new).addErrorMessage(Hints.inConnectTerms(message));
    }

    private void checkKeys() {
        for (String key : given.keySet()) {
            if (!definition.names().contains(key)
                    && !key.startsWith(Keys.WHERE)
                    && LIKE_OURS.matcher(key).matches()) {
                blame(key, "Tailrace has no key " + key + ".\nFix: check its spelling in docs/kafka-connect.md.");
            }
        }
        if (!given.containsKey(Keys.TABLES) && !given.containsKey("postgres.messages")) {
            blame(Keys.TABLES, "No table is selected.\nFix: name the tables to capture, with commas between them.");
        }
    }

    /** Connect's own keys, where they would lose or reorder changes. */
    private void checkDelivery() {
        if (given.getOrDefault("errors.tolerance", "none").strip().equalsIgnoreCase("all")) {
            blame(
                    "errors.tolerance",
                    "With errors.tolerance=all, Connect would pass over each change that Kafka refuses, and the source"
                            + " would let go of it.\nFix: remove it.");
        }
        String acks = given.getOrDefault("producer.override.acks", "all").strip();
        if (!acks.equalsIgnoreCase("all") && !acks.equals("-1")) {
            blame(
                    "producer.override.acks",
                    "The source would let go of changes that Kafka may still lose.\nFix: remove producer.override.acks.");
        }
        if (!given.getOrDefault(IN_FLIGHT, "1").strip().equals("1")
                && !given.getOrDefault(IDEMPOTENCE, "").strip().equalsIgnoreCase("true")) {
            blame(
                    IN_FLIGHT,
                    "A request that is sent again could put a row's older change after its newer one.\nFix: set "
                            + IDEMPOTENCE + "=true, or remove this key.");
        }
    }

    /** Kafka would abort a long source transaction each time before it is cut, so the task could never pass it. */
    private void checkTransactionTimeout(Settings settings) {
        String timeout = given.get(TRANSACTION_TIMEOUT);
        if (timeout != null
                && given.getOrDefault("transaction.boundary", "").strip().equalsIgnoreCase("connector")
                && BadSetting.under(TRANSACTION_TIMEOUT, () -> Long.parseLong(timeout.strip()))
                        <= settings.number(Keys.TRANSACTION_MAX)) {
            blame(
                    TRANSACTION_TIMEOUT,
                    "Kafka would abort a long transaction before " + Keys.TRANSACTION_MAX
                            + " cuts it.\nFix: raise this, or lower " + Keys.TRANSACTION_MAX + " to about half of it.");
        }
    }

    private void checkValues() {
        try {
            Map<String, String> impatient = new HashMap<>(given);
            long silence = Math.min(LONGEST_SILENCE_MILLIS, new Settings(given).number(Keys.NETWORK_TIMEOUT));
            impatient.put(Keys.NETWORK_TIMEOUT, Long.toString(silence));
            Settings settings = new Settings(impatient);
            Pipelines pipelines = new Pipelines(settings);
            pipelines.checkDebeziumOffset();
            Formats formats = new Formats(settings);
            formats.records(pipelines.source());
            formats.heartbeats();
            formats.sizeLimit();
            checkTransactionTimeout(settings);
            if (settings.flag(Keys.PREFLIGHT)) {
                preflight(settings, pipelines, formats);
            }
        } catch (BadSetting bad) {
            blame(bad.key, bad.getMessage());
        } catch (ConfigException ofConverter) {
            blame("value.converter", String.valueOf(ofConverter.getMessage()));
        } catch (SQLException | TailraceException failure) {
            blame(Keys.URL, Failures.ofSource(failure).getMessage());
        }
    }

    private void preflight(Settings settings, Pipelines pipelines, Formats formats) throws SQLException {
        Inspection found;
        try (SourceSession session = pipelines.source().connector().connect(PipelineState.unborn("validation"))) {
            found = session.inspect();
        }
        found.findings().forEach(finding -> blame(keyFor(finding.problem(), found, pipelines), finding.toString()));
        if (!found.findings().isEmpty()) {
            return;
        }
        for (String name : settings.names(Keys.RESNAPSHOT_TABLES)) {
            NamePattern pattern = pipelines.pattern(name);
            if (found.tableIds().stream().noneMatch(pattern::matchesInAnySchema)) {
                blame(Keys.RESNAPSHOT_TABLES, name + " matches no captured table.\nFix: check its spelling.");
            }
        }
        formats.outbox()
                .ifPresent(outbox -> BadSetting.under(Keys.OUTBOX_TABLES, () -> {
                    outbox.check(found.schemas());
                    return outbox;
                }));
    }

    /** A finding is only words, so they decide: a rule's key, then a named object's, then the tables', then the server's. */
    private String keyFor(String problem, Inspection found, Pipelines pipelines) {
        String words = problem.toLowerCase(Locale.ROOT);
        List<TableId> named = found.tableIds().stream()
                .filter(table -> problem.contains(table.toString()))
                .toList();
        return filterKey(problem, named, pipelines)
                .or(() -> ifGiven(words.contains("masked") && !words.contains("hashed column"), Keys.MASKED))
                .or(() -> ifGiven(words.contains("hashed"), Keys.HASHED))
                .or(() -> ifGiven(words.contains("excluded"), Keys.EXCLUDED_COLUMNS))
                .or(() -> ifGiven(
                        words.contains("snapshot replica") || words.contains("snapshot's replica"),
                        Keys.SNAPSHOT_REPLICA))
                .or(() -> ifGiven(words.startsWith("publication "), "postgres.publication"))
                .or(() -> ifGiven(words.matches("(?s)(replication )?slot .*"), "postgres.slot"))
                .or(() -> ifGiven(!named.isEmpty() || words.contains("no table"), Keys.TABLES))
                .orElse(Keys.URL);
    }

    private Optional<String> filterKey(String problem, List<TableId> named, Pipelines pipelines) {
        if (!problem.contains("row filter") || problem.startsWith("Publication ")) {
            return Optional.empty();
        }
        return given.keySet().stream()
                .filter(key -> key.startsWith(Keys.WHERE))
                .filter(key -> {
                    NamePattern tables = pipelines.pattern(key.substring(Keys.WHERE.length()));
                    return problem.contains("row filter for " + tables + " ")
                            || named.stream().anyMatch(tables::matchesInAnySchema);
                })
                .findFirst();
    }

    private Optional<String> ifGiven(boolean fits, String key) {
        return fits && given.containsKey(key) ? Optional.of(key) : Optional.empty();
    }
}
