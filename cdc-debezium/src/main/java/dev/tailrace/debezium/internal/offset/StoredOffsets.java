package dev.tailrace.debezium.internal.offset;

import static java.util.stream.Collectors.joining;

import dev.tailrace.TailraceException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The latest offset of each Debezium connector in one store. */
public final class StoredOffsets {
    private static final int MOST_LISTED = 10;

    /** Either part is empty if the store does not tell it. */
    private record Connector(String name, String prefix) {
        static final Connector UNNAMED = new Connector("", "");

        boolean answersTo(String wanted) {
            return equals(UNNAMED) || wanted.equals(name) || wanted.equals(prefix) || wanted.equals(toString());
        }

        @Override
        public String toString() {
            return name.isEmpty() || name.equals(prefix) ? prefix : name + "/" + prefix;
        }
    }

    /** One that was reset stays in, so that another's offset is never taken for it. */
    private final Map<Connector, Optional<Object>> offsets = new HashMap<>();

    StoredOffsets() {}

    /** Kafka Connect's key is the connector's name and its partition. */
    static boolean isKey(@Nullable Object value) {
        return unwrapped(value) instanceof List<?> parts && parts.size() == 2 && parts.get(0) instanceof String;
    }

    /** Passes over other kinds of connector: Debezium's partition holds its topic prefix as {@code server}. */
    void put(@Nullable Object key, @Nullable Object offset) {
        if (unwrapped(key) instanceof List<?> parts
                && parts.size() == 2
                && parts.get(0) instanceof String name
                && parts.get(1) instanceof Map<?, ?> partition
                && partition.get("server") instanceof String prefix) {
            offsets.put(new Connector(name, prefix), Optional.ofNullable(unwrapped(offset)));
        }
    }

    void putUnnamed(@Nullable Object offset) {
        if (offsets.put(Connector.UNNAMED, Optional.ofNullable(unwrapped(offset))) != null) {
            throw withoutKeys();
        }
    }

    private static TailraceException withoutKeys() {
        return new TailraceException("There are several offsets, and no keys to tell whose they are."
                + "\nFix: give only the connector's last offset, or print each after its key.");
    }

    /** The JSON converter wraps what it writes, unless schemas are off. */
    private static @Nullable Object unwrapped(@Nullable Object value) {
        return value instanceof Map<?, ?> fields && fields.containsKey("schema") && fields.containsKey("payload")
                ? fields.get("payload")
                : value;
    }

    /** The offset of the connector with this name or topic prefix, or else of the only one. */
    public Map<?, ?> choose(@Nullable String wanted) {
        List<Connector> found = offsets.keySet().stream()
                .filter(connector -> wanted == null || connector.answersTo(wanted))
                .toList();
        if (offsets.isEmpty()) {
            throw new TailraceException("There is no offset of a Debezium connector in what was given."
                    + "\nFix: check where it came from. If Debezium has stored none yet, start with a snapshot.");
        } else if (offsets.size() > 1 && offsets.containsKey(Connector.UNNAMED)) {
            throw withoutKeys();
        } else if (found.isEmpty()) {
            throw notOne("There is no offset of connector " + wanted + ", only of ", offsets.keySet());
        } else if (found.size() > 1) {
            throw notOne("There are offsets of several connectors: ", found);
        } else if (offsets.getOrDefault(found.get(0), Optional.empty()).orElse(null) instanceof Map<?, ?> offset) {
            return offset;
        }
        throw new TailraceException(("Debezium's offset " + found.get(0)).strip() + " was reset, or is missing."
                + "\nFix: give the last offset that it stored, or start with a snapshot.");
    }

    private static TailraceException notOne(String problem, Collection<Connector> connectors) {
        return new TailraceException(problem
                + connectors.stream()
                        .map(Connector::toString)
                        .sorted()
                        .limit(MOST_LISTED)
                        .collect(joining(", "))
                + (connectors.size() > MOST_LISTED ? " and " + (connectors.size() - MOST_LISTED) + " more" : "")
                + ".\nFix: name one, with forConnector(...) or --debezium-connector.");
    }
}
