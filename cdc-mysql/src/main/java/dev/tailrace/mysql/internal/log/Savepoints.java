package dev.tailrace.mysql.internal.log;

import dev.tailrace.mysql.internal.bytes.UndecodableException;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where one transaction's savepoints are. The log does not show their release, and there can be millions, so only the
 * latest are remembered, and those that an earlier reading of the transaction has missed.
 */
final class Savepoints {
    static final int REMEMBERED = 10_000;

    private final Set<String> missedBefore;
    private final Map<String, Long> needed = new HashMap<>();
    private final Map<String, Long> latest = new LinkedHashMap<>();
    private boolean forgotSome;

    Savepoints(Set<String> missedBefore) {
        this.missedBefore = missedBefore;
    }

    void set(String quoted, long ordinal) {
        String name = name(quoted);
        if (missedBefore.contains(name)) {
            needed.put(name, ordinal);
            return;
        }
        latest.remove(name);
        latest.put(name, ordinal);
        if (latest.size() > REMEMBERED) {
            latest.remove(latest.keySet().iterator().next());
            forgotSome = true;
        }
    }

    /** Returns the savepoint's ordinal, or else null after adding its name to those missed. */
    @Nullable
    Long find(String quoted, Set<String> missed) {
        String name = name(quoted);
        boolean wasMissed = missedBefore.contains(name);
        Long ordinal = (wasMissed ? needed : latest).get(name);
        if (ordinal == null && (wasMissed || !forgotSome)) {
            throw new UndecodableException("it rolls back to a savepoint that its transaction does not have");
        } else if (ordinal == null) {
            missed.add(name);
        }
        return ordinal;
    }

    /** The server ignores letter case and accents in these names. */
    private static String name(String quoted) {
        char quote = quoted.length() < 2 ? ' ' : quoted.charAt(0);
        String name = quote == '`' || quote == '"'
                ? quoted.substring(1, quoted.length() - 1).replace("" + quote + quote, "" + quote)
                : quoted;
        return name.chars().allMatch(c -> c < 0x80)
                ? name.toUpperCase(Locale.ROOT)
                : Normalizer.normalize(name, Normalizer.Form.NFD)
                        .replaceAll("\\p{M}", "")
                        .toUpperCase(Locale.ROOT);
    }
}
