package dev.tailrace.connect.internal.config;

import static java.util.Objects.requireNonNull;

import dev.tailrace.internal.selection.NameRules;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.types.Password;

/** A connector's configuration as typed values. A blank value counts as not given. */
public final class Settings {
    private static final NameRules ANY_QUOTES = new NameRules(NameRules.ANY_QUOTES, false);

    private final Map<String, String> verbatim;
    private final Map<String, String> given;
    private final Map<String, Object> parsed;

    /** Throws Kafka's ConfigException for a value of the wrong type. */
    public Settings(Map<String, String> properties) {
        this.verbatim = new HashMap<>(properties);
        this.given = withoutBlanks(properties);
        this.parsed = Keys.definition().parse(given);
    }

    static Map<String, String> withoutBlanks(Map<String, String> properties) {
        Map<String, String> kept = new TreeMap<>();
        properties.forEach((key, value) -> {
            if (value != null && !value.isBlank()) {
                kept.put(key, value);
            }
        });
        return kept;
    }

    /** With Connect's own keys. */
    public Map<String, String> given() {
        return given;
    }

    /** The keys of one of Kafka's clients, without their prefix. To those, a blank value can mean "off". */
    Map<String, String> under(String prefix) {
        Map<String, String> found = new HashMap<>();
        verbatim.forEach((key, value) -> {
            if (value != null && key.startsWith(prefix)) {
                found.put(key.substring(prefix.length()), value);
            }
        });
        return found;
    }

    public boolean has(String key) {
        return given.containsKey(key);
    }

    public String connectorName() {
        return given.getOrDefault("name", "connect");
    }

    public Optional<String> optional(String key) {
        Object value = parsed.get(key);
        if (value instanceof Password) {
            return Optional.of(requireNonNull(given.get(key))); // Kafka would cut off its spaces
        }
        return Optional.ofNullable((String) value);
    }

    public String text(String key) {
        return optional(key).orElseThrow();
    }

    public String choice(String key) {
        return text(key).toLowerCase(Locale.ROOT);
    }

    public boolean flag(String key) {
        return (Boolean) requireNonNull(parsed.get(key));
    }

    public long number(String key) {
        return ((Number) requireNonNull(parsed.get(key))).longValue();
    }

    public Duration millis(String key) {
        return Duration.ofMillis(number(key));
    }

    /** Split at the commas outside quotes, which {@link ConfigDef.Type#LIST} knows nothing of. */
    public List<String> names(String key) {
        String list = optional(key).orElse("");
        List<String> names = new ArrayList<>();
        int start = 0;
        char closing = 0;
        for (int i = 0; i < list.length(); i++) {
            char c = list.charAt(i);
            if (closing != 0) {
                closing = c == closing ? 0 : closing;
            } else if (ANY_QUOTES.opens(c)) {
                closing = NameRules.closing(c);
            } else if (c == ',') {
                names.add(list.substring(start, i));
                start = i + 1;
            }
        }
        names.add(list.substring(start));
        return names.stream().map(String::strip).filter(name -> !name.isEmpty()).toList();
    }

    /** Hands a builder the key's text, if it has one. */
    void with(String key, Function<String, ?> setter) {
        optional(key).ifPresent(value -> BadSetting.under(key, () -> setter.apply(value)));
    }

    void withEach(String key, Function<String, ?> setter) {
        names(key).forEach(name -> BadSetting.under(key, () -> setter.apply(name)));
    }
}
