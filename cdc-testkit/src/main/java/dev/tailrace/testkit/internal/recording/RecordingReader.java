package dev.tailrace.testkit.internal.recording;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.ColumnType.Kind;
import dev.tailrace.Position;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.checkpoint.SchemaFormat;
import dev.tailrace.internal.json.JsonObject;
import dev.tailrace.testkit.internal.script.Entry;
import dev.tailrace.testkit.internal.script.Script;
import dev.tailrace.testkit.internal.script.Step;
import dev.tailrace.testkit.internal.script.TableRows;
import dev.tailrace.testkit.internal.value.Scalars;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Reads a recording into a script. Whatever is wrong with it gives a {@link TailraceException} that names the line. */
public final class RecordingReader {
    private static final Pattern HEADER = Pattern.compile("(?i)" + RecordingWriter.MAGIC + "\\s+(\\d{1,9})");
    private static final String FIX =
            "\nFix: restore the file, correct it, or record it again with RecordingSink.saveTo.";
    /** From a transaction to the point after it. The position between is free for a snapshot's reads. */
    private static final int TRANSACTION_LENGTH = 2;

    private final Map<String, TableSchema> shapes = new HashMap<>();
    private final Map<TableId, Entry.Contents> firstView = new LinkedHashMap<>();
    private final List<Entry> entries = new ArrayList<>();
    private @Nullable List<Step> transaction;
    private Entry.@Nullable Contents snapshot;
    private boolean ended;

    private RecordingReader() {}

    public static Script read(String name, byte[] content) {
        RecordingReader reader = new RecordingReader();
        CRC32C checksum = new CRC32C();
        boolean headed = false;
        int number = 0;
        for (Iterator<String> lines = decode(name, content).lines().iterator(); lines.hasNext(); ) {
            String line = lines.next().strip();
            number++;
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            } else if (!headed) {
                checkHeader(name, line);
                headed = true;
                continue;
            }
            checksum.update(line.getBytes(UTF_8));
            try {
                reader.take(line);
            } catch (IllegalArgumentException e) {
                throw new TailraceException(
                        "Line " + number + " of the recording " + name + " cannot be read: " + e.getMessage() + "."
                                + FIX,
                        e);
            }
        }
        if (!reader.ended) {
            throw new TailraceException("The recording " + name
                    + (headed ? " is cut short: its last line is not 'end'." : " is empty.") + FIX);
        }
        return reader.script("recording " + Long.toHexString(checksum.getValue()));
    }

    private static String decode(String name, byte[] content) {
        int mark = content.length < 2 ? 0 : ByteBuffer.wrap(content).getChar();
        Charset charset = mark == 0xFEFF || mark == 0xFFFE ? StandardCharsets.UTF_16 : UTF_8;
        CharBuffer text = CharBuffer.allocate(content.length);
        if (charset.newDecoder().decode(ByteBuffer.wrap(content), text, true).isError()) {
            long line = text.flip().chars().filter(c -> c == '\n').count() + 1;
            throw new TailraceException("Line " + line + " of the recording " + name + " is not " + charset
                    + " text.\nFix: save the file as UTF-8, and not compressed.");
        }
        return text.flip().toString().replaceFirst("^\uFEFF", "");
    }

    private static void checkHeader(String name, String line) {
        Matcher header = HEADER.matcher(line);
        if (!header.matches()) {
            throw new TailraceException(name + " is not a recording: it does not begin with '" + RecordingWriter.MAGIC
                    + "' and its format.\nFix: name a file that RecordingSink.saveTo wrote"
                    + (line.indexOf(0) >= 0 ? ", and keep it in UTF-8." : "."));
        } else if (Integer.parseInt(header.group(1)) < 1
                || Integer.parseInt(header.group(1)) > RecordingWriter.VERSION) {
            throw new TailraceException("The recording " + name + " has format " + header.group(1)
                    + ", and this release reads formats 1 to " + RecordingWriter.VERSION
                    + ".\nFix: use a later cdc-testkit, or record it again.");
        }
    }

    private void take(String line) {
        require(!ended, "text follows 'end'");
        String[] parts = line.split("\\s++|(?=\\{)", 2);
        String word = parts[0].toLowerCase(Locale.ROOT);
        String rest = parts.length == 2 ? parts[1] : "";
        if (!word.equals("read")) {
            snapshot = null;
        }
        switch (word) {
            case "table" -> declare(rest);
            case "snapshot" -> beginSnapshot(Json.parse(rest));
            case "read" -> read(Json.parse(rest));
            case "begin" -> begin(Json.parse(rest));
            case "insert", "update", "delete", "truncate", "alter" -> step(word, Json.parse(rest));
            case "commit" -> {
                require(rest.isEmpty(), "text follows 'commit'");
                openTransaction();
                transaction = null;
            }
            case "end" -> {
                require(rest.isEmpty(), "text follows 'end'");
                requireNoTransaction();
                require(!shapes.isEmpty(), "no table was declared");
                ended = true;
            }
            default ->
                throw new IllegalArgumentException("it begins with none of table, snapshot, read, begin, insert,"
                        + " update, delete, truncate, alter, commit and end");
        }
    }

    private void declare(String json) {
        Json.parse(json); // for its limit on depth
        TableSchema schema = SchemaFormat.schema(JsonObject.parse(json));
        shapes.put(schema.table().toString(), schema);
        firstView.putIfAbsent(schema.table(), new Entry.Contents(schema, List.of(), false));
    }

    private void beginSnapshot(Map<?, ?> json) {
        Json.allowOnly(json, "table", "position", "dropped");
        requireNoTransaction();
        Position position = position(json);
        Entry last = entries.isEmpty() ? null : entries.get(entries.size() - 1);
        Entry.View view;
        if (last instanceof Entry.View same && same.position().equals(position)) {
            view = same;
        } else {
            require(last == null || position.compareTo(last.position()) > 0, "its position is not above the last one");
            view = new Entry.View(position, new LinkedHashMap<>());
            entries.add(view);
        }
        boolean dropped =
                json.containsKey("dropped") && (Boolean) Scalars.parse(Kind.BOOLEAN, Json.text(json, "dropped"));
        Entry.Contents contents = new Entry.Contents(shape(json), new ArrayList<>(), dropped);
        view.tables().put(contents.schema().table(), contents);
        snapshot = contents;
    }

    private void read(Map<?, ?> json) {
        Entry.Contents contents = snapshot;
        if (contents == null) {
            throw new IllegalArgumentException("a read must follow a snapshot line or another read");
        }
        require(!contents.dropped(), "a dropped table has no rows");
        ArrayRow row = RowJson.parse(contents.schema(), json);
        require(json.size() == contents.schema().columns().size(), "a read must have every column");
        contents.rows().add(row);
    }

    private void begin(Map<?, ?> json) {
        Json.allowOnly(json, "id", "position", "time", "reading");
        requireNoTransaction();
        Position position = position(json);
        require(
                entries.isEmpty()
                        || position.compareTo(entries.get(entries.size() - 1).next()) >= 0,
                "its position is not far enough above the last one");
        Instant time = (Instant) Scalars.parse(Kind.INSTANT, Json.text(json, "time"));
        List<Step> steps = new ArrayList<>();
        entries.add(new Entry.Transaction(
                position, Entry.plus(position, TRANSACTION_LENGTH), Json.text(json, "id"), time, steps, reading(json)));
        transaction = steps;
    }

    private List<TableId> reading(Map<?, ?> json) {
        List<?> names = json.containsKey("reading") ? Json.field(json, "reading", List.class) : List.of();
        return names.stream().map(name -> shape(String.valueOf(name)).table()).toList();
    }

    private void step(String word, Map<?, ?> json) {
        List<Step> steps = openTransaction();
        Step last = steps.isEmpty() ? null : steps.get(steps.size() - 1);
        long previous = last == null ? 0 : last.ordinal();
        long ordinal = json.containsKey("n") ? (Long) Scalars.parse(Kind.BIGINT, Json.text(json, "n")) : previous + 1;
        require(
                ordinal < Long.MAX_VALUE / 4
                        && (ordinal > previous || (ordinal == previous && last instanceof Step.Alter)),
                "\"n\" must rise within a transaction");
        TableSchema schema = shape(json);
        switch (word) {
            case "insert" -> {
                Json.allowOnly(json, "table", "n", "after");
                steps.add(new Step.Insert(ordinal, row(schema, json, "after")));
            }
            case "update" -> {
                Json.allowOnly(json, "table", "n", "before", "after");
                boolean hasBefore = json.get("before") != null || schema.key().isEmpty();
                steps.add(new Step.Update(
                        ordinal, hasBefore ? row(schema, json, "before") : null, row(schema, json, "after")));
            }
            case "delete" -> {
                Json.allowOnly(json, "table", "n", "before");
                steps.add(new Step.Delete(ordinal, row(schema, json, "before")));
            }
            default -> {
                Json.allowOnly(json, "table", "n");
                steps.add(
                        word.equals("alter")
                                ? new Step.Alter(ordinal, schema, TableRows.byName(schema))
                                : new Step.Truncate(ordinal, schema));
            }
        }
    }

    private static ArrayRow row(TableSchema schema, Map<?, ?> json, String name) {
        return RowJson.parse(schema, Json.field(json, name, Map.class));
    }

    private TableSchema shape(Map<?, ?> json) {
        return shape(Json.text(json, "table"));
    }

    private TableSchema shape(String table) {
        TableSchema schema = shapes.get(table);
        if (schema == null) {
            throw new IllegalArgumentException("no table line above declares " + table);
        }
        return schema;
    }

    private Position position(Map<?, ?> json) {
        Position position = Position.parse(Json.text(json, "position"));
        long last = position.coordinate(position.coordinateCount() - 1);
        require(last > 0 || last < -TRANSACTION_LENGTH, "its position is out of range");
        require(
                entries.isEmpty() || entries.get(0).position().coordinateCount() == position.coordinateCount(),
                "its position has another length than the first one");
        return position;
    }

    private List<Step> openTransaction() {
        List<Step> steps = transaction;
        if (steps == null) {
            throw new IllegalArgumentException("no transaction has begun");
        }
        return steps;
    }

    private void requireNoTransaction() {
        require(transaction == null, "the transaction above has no commit");
    }

    /** A pipeline begins by reading every table. Those with no snapshot at the start are empty then. */
    private Script script(String identity) {
        if (!entries.isEmpty() && entries.get(0) instanceof Entry.View first) {
            firstView.putAll(first.tables());
            return Script.recorded(
                    identity, new Entry.View(first.position(), firstView), entries.subList(1, entries.size()));
        }
        Position position = entries.isEmpty()
                ? Position.of(1, 1)
                : Entry.plus(entries.get(0).position(), -1);
        return Script.recorded(identity, new Entry.View(position, firstView), entries);
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
