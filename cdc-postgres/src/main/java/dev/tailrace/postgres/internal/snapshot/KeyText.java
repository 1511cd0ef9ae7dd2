package dev.tailrace.postgres.internal.snapshot;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.postgres.internal.types.ValueText;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A key as checkpoints store it: its values' texts in the order of {@link TableSchema#key}, with a tab between them and a
 * backslash before each tab or backslash in them. Another form would need another {@link #VERSION}.
 */
public final class KeyText {
    /** Part of a table's order, so that a key of another form is never used. */
    static final int VERSION = 1;

    private KeyText() {}

    public static String of(ArrayRow row) {
        TableSchema schema = row.schema();
        return join(IntStream.range(0, schema.key().size())
                .mapToObj(i -> ValueText.of(requireNonNull(row.get(schema.keyIndex(i)))))
                .toList());
    }

    static String join(List<String> values) {
        return values.stream()
                .map(value -> value.replace("\\", "\\\\").replace("\t", "\\\t"))
                .collect(joining("\t"));
    }

    static List<String> split(String key) {
        List<String> values = new ArrayList<>();
        StringBuilder value = new StringBuilder();
        for (int at = 0; at < key.length(); at++) {
            char next = key.charAt(at);
            if (next == '\t') {
                values.add(value.toString());
                value.setLength(0);
            } else {
                value.append(next == '\\' && at + 1 < key.length() ? key.charAt(++at) : next);
            }
        }
        values.add(value.toString());
        return values;
    }
}
