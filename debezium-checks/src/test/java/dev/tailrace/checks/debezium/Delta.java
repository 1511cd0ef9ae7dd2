package dev.tailrace.checks.debezium;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One field in which Debezium's record and ours differ. A side that lacks the field has a missing node.
 *
 * @param path such as {@code value/payload/after/id}, or {@code value/schema/.after/.id/optional}
 */
record Delta(Pair pair, String path, JsonNode theirs, JsonNode ours) {
    /** Two records for one change, each with a topic, a key, a value and headers. */
    record Pair(Map<String, String> options, String table, JsonNode theirs, JsonNode ours) {
        String op() {
            return theirs.at("/value/payload/op").asText();
        }

        List<Delta> deltas() {
            List<Delta> deltas = new ArrayList<>();
            compare("", theirs, ours, deltas);
            return deltas;
        }

        private void compare(String path, JsonNode one, JsonNode other, List<Delta> deltas) {
            if (one.equals(other) && one.toString().equals(other.toString())) {
                return;
            } else if (!one.isObject() || !other.isObject()) {
                deltas.add(new Delta(this, path.substring(1), one, other));
                return;
            }
            Map<String, JsonNode> left = parts(path, one);
            Map<String, JsonNode> right = parts(path, other);
            if (!left.keySet().stream()
                    .filter(right::containsKey)
                    .toList()
                    .equals(right.keySet().stream().filter(left::containsKey).toList())) {
                deltas.add(new Delta(this, (path + "/(order)").substring(1), one, other));
            }
            Set<String> names = new LinkedHashSet<>(left.keySet());
            names.addAll(right.keySet());
            JsonNode missing = MissingNode.getInstance();
            for (String name : names) {
                compare(path + "/" + name, left.getOrDefault(name, missing), right.getOrDefault(name, missing), deltas);
            }
        }

        /** A schema's fields go by their names, with a dot in front to tell them from its attributes. */
        private static Map<String, JsonNode> parts(String path, JsonNode node) {
            Map<String, JsonNode> parts = new LinkedHashMap<>();
            for (Map.Entry<String, JsonNode> part : node.properties()) {
                if (part.getKey().equals("fields") && path.matches("/\\w+/schema.*")) {
                    part.getValue()
                            .forEach(field -> parts.put("." + field.get("field").asText(), field));
                } else {
                    parts.put(part.getKey(), part.getValue());
                }
            }
            return parts;
        }
    }

    long id() {
        return pair.theirs().at("/key/payload/id").asLong();
    }

    boolean at(String pattern) {
        return path.matches(pattern);
    }

    /** Whether this is in the old or new value of one of these columns. */
    boolean inValue(String table, String columns) {
        return pair.table().matches(table) && at("value/payload/(before|after)/(" + columns + ")");
    }

    /** Whether this is in the schema of one of these columns. */
    boolean inSchema(String table, String columns, String attributes) {
        return pair.table().matches(table) && at("value/schema/\\.(before|after)/\\.(" + columns + ")" + attributes);
    }

    boolean under(String option, String values) {
        return pair.options().getOrDefault(option, "").matches(values);
    }

    @Override
    public String toString() {
        return pair.table() + " " + path + ": Debezium has " + shown(theirs) + ", we have " + shown(ours);
    }

    private static String shown(JsonNode node) {
        String text = node.isMissingNode() ? "nothing" : node.toString();
        return text.length() > 200 ? text.substring(0, 200) + "..." : text;
    }
}
