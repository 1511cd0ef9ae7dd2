package dev.tailrace.testkit.internal.script;

import dev.tailrace.Position;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.json.JsonText;
import dev.tailrace.internal.source.ChunkedTable;
import dev.tailrace.internal.source.Snapshot;
import dev.tailrace.testkit.internal.value.Literals;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A keyed table's rows in chunks. They are those of one moment, so the script must stand still while a pipeline runs. */
final class ScriptChunks implements ChunkedTable {
    private final NavigableMap<String, ArrayRow> byKey = new TreeMap<>();

    ScriptChunks(List<ArrayRow> rows) {
        rows.forEach(row -> byKey.put(keyOf(row), row));
    }

    static String keyOf(ArrayRow row) {
        return JsonText.of(Literals.identity(Literals.cells(row.key())));
    }

    @Override
    public String order() {
        return "the key's text";
    }

    @Override
    public @Nullable String keyAfter(@Nullable String after, int n) {
        return above(after).keySet().stream().skip(n - 1L).findFirst().orElse(null);
    }

    @Override
    public void read(Position shown, @Nullable String after, @Nullable String upTo, Snapshot.Rows rows) {
        (upTo == null ? above(after) : above(after).headMap(upTo, true))
                .values()
                .forEach(row -> rows.add(row, ScriptSession.size(row)));
    }

    @Override
    public void fetch(Position shown, List<String> keys, Snapshot.Rows rows) {
        keys.stream().map(byKey::get).filter(Objects::nonNull).forEach(row -> rows.add(row, ScriptSession.size(row)));
    }

    private NavigableMap<String, ArrayRow> above(@Nullable String key) {
        return key == null ? byKey : byKey.tailMap(key, false);
    }
}
