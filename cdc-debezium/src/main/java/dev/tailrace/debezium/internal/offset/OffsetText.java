package dev.tailrace.debezium.internal.offset;

import dev.tailrace.TailraceException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads offsets as they are printed: alone, by Kafka Connect's REST API, or as the keys and values of its topic or of
 * Debezium's JDBC store, with a value after each key or both in one object.
 */
public final class OffsetText implements Consumer<@Nullable Object> {
    static final int LIMIT = 16 << 20;
    private static final Pattern JSON = Pattern.compile("\\A[\\s'\"\uFEFF]*+[\\[{]|\\{\\s*+\\\\?\"");

    private final StoredOffsets offsets = new StoredOffsets();

    /** The key whose value comes next. */
    private @Nullable Object key;

    private OffsetText() {}

    /** Whether the text is meant as JSON, or has some among a client's headings. */
    public static boolean isJson(String text) {
        return JSON.matcher(text).find();
    }

    public static StoredOffsets read(String text) {
        requireWithinLimit(text.length());
        OffsetText reader = new OffsetText();
        JsonValues.each(text, reader);
        return reader.offsets;
    }

    static void requireWithinLimit(int size) {
        if (size > LIMIT) {
            throw new TailraceException(
                    "Debezium's offsets take more than " + (LIMIT >> 20) + " MiB."
                            + "\nFix: check that this is the right file. Of a topic's records, give only the connector's last.");
        }
    }

    @Override
    public void accept(@Nullable Object value) {
        Object before = key;
        key = null;
        if (StoredOffsets.isKey(value)) {
            key = value;
            offsets.put(value, null); // some tools print nothing for a tombstone
        } else if (before != null) {
            offsets.put(before, value);
        } else {
            record(value);
        }
    }

    private void record(@Nullable Object value) {
        if (value instanceof List<?> records) {
            records.forEach(this);
        } else if (!(value instanceof Map<?, ?> fields)) {
            offsets.putUnnamed(value);
        } else if (fields.get("offsets") instanceof List<?> records) {
            records.forEach(this::record);
        } else if (fields.get("partition") instanceof Map<?, ?> partition) {
            offsets.put(Arrays.asList("", partition), fields.get("offset"));
        } else if (fields.containsKey("offset_key")) {
            offsets.put(inner(fields.get("offset_key")), inner(fields.get("offset_val")));
        } else if (fields.containsKey("key")) {
            offsets.put(inner(fields.get("key")), inner(fields.get(fields.containsKey("value") ? "value" : "payload")));
        } else {
            offsets.putUnnamed(fields);
        }
    }

    private static @Nullable Object inner(@Nullable Object value) {
        return value instanceof String text ? text.isBlank() ? null : JsonValues.one(text) : value;
    }
}
