package dev.tailrace.testkit.internal.recording;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.TableEvent;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.checkpoint.SchemaFormat;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Writes a stream as a recording. */
public final class RecordingWriter {
    static final String MAGIC = "tailrace-recording";
    /** Written only where a transaction lies inside a snapshot, so that other files open in earlier releases too. */
    static final int VERSION = 2;

    /** The txSeq values that each logged change owns. */
    private static final int SLOTS = 3;

    private final StringBuilder text = new StringBuilder();
    private final Map<TableId, TableSchema> declared = new HashMap<>();

    private final Map<TableId, String> lastSnapshots = new HashMap<>();

    private int version = 1;

    private RecordingWriter() {}

    /** As far as {@link Outline#of} takes the stream. */
    public static String write(List<Change> stream) {
        RecordingWriter writer = new RecordingWriter();
        for (Outline.Item item : Outline.of(stream)) {
            if (item instanceof Outline.Shape shape) {
                writer.declare(shape.schema());
            } else if (item instanceof Outline.Transaction transaction) {
                writer.transaction(transaction.changes(), transaction.reading());
            } else if (item instanceof Outline.Snapshot snapshot) {
                writer.snapshot(snapshot);
            }
        }
        if (writer.declared.isEmpty()) {
            throw new IllegalStateException(
                    "Nothing has been recorded.\nFix: let the pipeline catch up before saving.");
        }
        return MAGIC + " " + writer.version + "\n" + writer.text + "end\n";
    }

    private void snapshot(Outline.Snapshot snapshot) {
        TableEvent sweep = snapshot.sweep();
        Map<String, Object> head = about(sweep);
        head.put("position", snapshot.position().toString());
        if (sweep.dropsTable()) {
            head.put("dropped", true);
        }
        int start = text.length();
        line("snapshot", head);
        snapshot.rows().forEach(row -> line("read", RowJson.format(row)));
        String written = text.substring(start);
        if (written.equals(lastSnapshots.put(sweep.table(), written))) {
            text.setLength(start); // the same rows at the same position are a repeat
        }
    }

    private void transaction(List<Change> changes, List<TableId> reading) {
        Change first = changes.get(0);
        Map<String, Object> head = new TreeMap<>(Map.of(
                "id", requireNonNull(first.transactionId()),
                "position", first.position().toString(),
                "time", requireNonNull(first.commitTime()).toString()));
        if (!reading.isEmpty()) {
            version = VERSION;
            head.put("reading", reading.stream().map(TableId::toString).toList());
        }
        line("begin", head);
        long previous = 0;
        for (int i = 0; i < changes.size(); i++) {
            Change change = changes.get(i);
            Map<String, Object> json = about(change);
            long ordinal = ordinal(change);
            if (ordinal != previous + 1) {
                json.put("n", ordinal);
            }
            previous = ordinal;
            String word = change.operation() == Operation.SCHEMA
                    ? "alter"
                    : change.operation().name().toLowerCase(Locale.ROOT);
            if (change instanceof RowChange row) {
                Row after = row.after();
                // A changed key is one update in the log, which the pipeline splits again.
                if (after == null && i + 1 < changes.size() && ordinal(changes.get(i + 1)) == ordinal) {
                    after = ((RowChange) changes.get(++i)).after();
                    word = "update";
                }
                put(json, "before", row.before());
                put(json, "after", after);
            }
            line(word, json);
        }
        text.append("commit\n");
    }

    private static long ordinal(Change change) {
        return (change.txSeq() + SLOTS - 1) / SLOTS;
    }

    private static void put(Map<String, Object> json, String name, @Nullable Row row) {
        if (row != null) {
            json.put(name, RowJson.format(row));
        }
    }

    private Map<String, Object> about(Change change) {
        declare(change.schema());
        return new LinkedHashMap<>(Map.of("table", change.table().toString()));
    }

    private void declare(TableSchema schema) {
        if (!schema.equals(declared.put(schema.table(), schema))) {
            line("table", SchemaFormat.toJson(schema));
        }
    }

    private void line(String word, Object json) {
        text.append(word).append(' ').append(Json.format(json)).append('\n');
    }
}
