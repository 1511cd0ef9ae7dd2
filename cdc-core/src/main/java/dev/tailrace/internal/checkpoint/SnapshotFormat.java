package dev.tailrace.internal.checkpoint;

import dev.tailrace.OrderKey;
import dev.tailrace.TableId;
import dev.tailrace.internal.json.JsonObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The {@code snapshots} field of a checkpoint. A release that ignores it reads unfinished tables from their start. */
final class SnapshotFormat {
    private SnapshotFormat() {}

    static Map<String, Object> toJson(SnapshotState state) {
        List<Map<String, @Nullable Object>> scans = new ArrayList<>();
        new TreeMap<>(state.scans()).forEach((table, scan) -> {
            Map<String, @Nullable Object> json = new LinkedHashMap<>(SchemaFormat.toJson(table));
            json.put("begun", scan.begun());
            json.put("order", scan.order());
            json.put("after", scan.after());
            json.put("scanned", scan.scanned());
            json.put("owed", new TreeSet<>(scan.owed()));
            json.put("rows", scan.rows());
            json.put("estimatedRows", scan.estimatedRows());
            scans.add(json);
        });
        return new TreeMap<>(
                Map.of("scans", scans, "paused", state.paused(), "only", state.only(), "skipping", state.skipping()));
    }

    static SnapshotState state(JsonObject json) {
        Map<TableId, ScanState> scans = new HashMap<>();
        for (JsonObject scan : json.list("scans", JsonObject.class)) {
            scans.put(
                    SchemaFormat.table(scan),
                    new ScanState(
                            scan.has("begun") ? OrderKey.parse(scan.string("begun")) : null,
                            scan.has("order") ? scan.string("order") : null,
                            scan.has("after") ? scan.string("after") : null,
                            scan.flag("scanned"),
                            Set.copyOf(scan.list("owed", String.class)),
                            scan.number("rows"),
                            scan.number("estimatedRows")));
        }
        return new SnapshotState(
                scans, json.flag("paused"), json.flag("only"), json.has("skipping") && json.flag("skipping"));
    }
}
