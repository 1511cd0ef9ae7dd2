package dev.tailrace.connect;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.storage.OffsetStorageReader;
import org.apache.kafka.connect.storage.OffsetUtils;

/** Offsets that pass through JSON and Connect's check of their format, as a worker's do. */
public final class MemoryOffsets implements OffsetStorageReader {
    private final Map<Map<String, ?>, byte[]> stored = new ConcurrentHashMap<>();
    private final JsonConverter json = new JsonConverter();

    public MemoryOffsets() {
        json.configure(Map.of("schemas.enable", "false"), false);
    }

    public void put(Map<String, ?> partition, Map<String, ?> offset) {
        OffsetUtils.validateFormat(partition);
        OffsetUtils.validateFormat(offset);
        if (offset == null) {
            stored.remove(partition);
        } else {
            stored.put(partition, json.fromConnectData("", null, offset));
        }
    }

    public Map<Map<String, ?>, Map<String, ?>> all() {
        Map<Map<String, ?>, Map<String, ?>> all = new HashMap<>();
        stored.keySet().forEach(partition -> all.put(partition, offset(partition)));
        return all;
    }

    public int longest() {
        return stored.values().stream().mapToInt(bytes -> bytes.length).max().orElse(0);
    }

    @Override
    @SuppressWarnings("unchecked")
    public <T> Map<String, Object> offset(Map<String, T> partition) {
        return (Map<String, Object>)
                json.toConnectData("", stored.get(partition)).value();
    }

    @Override
    public <T> Map<Map<String, T>, Map<String, Object>> offsets(Collection<Map<String, T>> partitions) {
        Map<Map<String, T>, Map<String, Object>> found = new HashMap<>();
        partitions.forEach(partition -> found.put(partition, offset(partition)));
        return found;
    }
}
