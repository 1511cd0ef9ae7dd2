package dev.tailrace.connect.internal.config;

import static java.util.stream.Collectors.joining;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Core's errors name the command line's ways on. This adds what they are called here. */
public final class Hints {
    private static final Map<String, String> COUNTERPARTS = new TreeMap<>(Map.ofEntries(
            Map.entry("cdc resnapshot", "a new " + Keys.RESNAPSHOT_ID),
            Map.entry("cdc drop", "DELETE /connectors/NAME/offsets"),
            Map.entry("includeNonTransactional()", Keys.OUTBOX_NON_TRANSACTIONAL),
            Map.entry("ignoreUpdates()", Keys.OUTBOX_IGNORE_UPDATES),
            Map.entry("idColumn(...)", Keys.OUTBOX_ID),
            Map.entry("routeColumn(...)", Keys.OUTBOX_ROUTE),
            Map.entry("keyColumn(...)", Keys.OUTBOX_KEY),
            Map.entry("typeColumn(...)", Keys.OUTBOX_TYPE),
            Map.entry("payloadColumn(...)", Keys.OUTBOX_PAYLOAD),
            Map.entry("messages(...)", "postgres.messages"),
            Map.entry("--messages", "postgres.messages"),
            Map.entry("--from-debezium", Keys.FROM_DEBEZIUM),
            Map.entry("--debezium-connector", Keys.DEBEZIUM_CONNECTOR),
            Map.entry("--table", Keys.TABLES),
            Map.entry("--exclude-table", Keys.EXCLUDED_TABLES),
            Map.entry("--exclude-column", Keys.EXCLUDED_COLUMNS),
            Map.entry("--mask", Keys.MASKED),
            Map.entry("--hash", Keys.HASHED),
            Map.entry("--push-down", Keys.PUSH_DOWN),
            Map.entry("--schema-changes", Keys.SCHEMA_CHANGES),
            Map.entry("--snapshot-replica", Keys.SNAPSHOT_REPLICA),
            Map.entry("--max-row-size", Keys.MAX_ROW_BYTES),
            Map.entry("--slot", "postgres.slot"),
            Map.entry("--publication", "postgres.publication"),
            Map.entry("--server-id", "mysql.server.id"),
            Map.entry("--accept-cascade-drift", "mysql.accept.cascade.drift")));

    private Hints() {}

    public static String inConnectTerms(String message) {
        String hints = COUNTERPARTS.entrySet().stream()
                .filter(term -> Pattern.compile(Pattern.quote(term.getKey()) + "(?![\\w-])")
                        .matcher(message)
                        .find())
                .map(term -> term.getKey() + " is " + term.getValue())
                .collect(joining(", and "));
        return hints.isEmpty() ? message : message + "\nIn Kafka Connect, " + hints + ".";
    }
}
