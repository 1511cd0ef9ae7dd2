package dev.tailrace.internal.checkpoint;

import dev.tailrace.internal.json.JsonObject;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * The row filter and masks under which a table's rows go to the sink.
 *
 * @param fingerprint changes with the filter, a mask or a secret; empty if there are none
 * @param masked the columns that are masked or hashed
 * @param retyped the columns that the sink was last told are masked text
 */
public record AppliedRules(String fingerprint, Set<String> masked, Set<String> retyped) {
    public static final AppliedRules NONE = new AppliedRules("", Set.of(), Set.of());

    public AppliedRules {
        masked = Set.copyOf(masked);
        retyped = Set.copyOf(retyped);
    }

    static AppliedRules fromJson(JsonObject json) {
        return new AppliedRules(
                json.string("fingerprint"),
                Set.copyOf(json.list("masked", String.class)),
                Set.copyOf(json.list("retyped", String.class)));
    }

    Map<String, Object> toJson() {
        return new TreeMap<>(Map.of(
                "fingerprint",
                fingerprint,
                "masked",
                masked.stream().sorted().toList(),
                "retyped",
                retyped.stream().sorted().toList()));
    }
}
