package dev.tailrace.postgres.internal.replication;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What we know of a membership that we replaced to change its row filter or column list. A new OID would otherwise read
 * as a gap in the log. These are kept in the publication's comment, so that they commit with the replacement.
 *
 * @param first the OID of the first membership in the unbroken run
 * @param signature of what is pushed down; empty if nothing is
 */
record Lineage(long first, String signature) {
    private static final String HEADER = "tailrace-push-down 1";
    private static final Pattern LINE = Pattern.compile("(?m)^(\\d{1,10}) (\\d{1,10}):(\\w*)$");

    /** By the OID of the present membership. Any other comment has none. */
    static Map<Long, Lineage> parse(@Nullable String comment) {
        Map<Long, Lineage> lineages = new HashMap<>();
        if (comment != null && comment.startsWith(HEADER + "\n")) {
            LINE.matcher(comment)
                    .results()
                    .forEach(line -> lineages.put(
                            Long.valueOf(line.group(1)), new Lineage(Long.parseLong(line.group(2)), line.group(3))));
        }
        return lineages;
    }

    static String format(Map<Long, Lineage> lineages) {
        return new TreeMap<>(lineages)
                .entrySet().stream()
                        .map(entry -> entry.getKey() + " " + entry.getValue().first + ":" + entry.getValue().signature)
                        .collect(joining("\n", HEADER + "\n", ""));
    }
}
