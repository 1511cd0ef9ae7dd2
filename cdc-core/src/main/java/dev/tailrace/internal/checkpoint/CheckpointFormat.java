package dev.tailrace.internal.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.OrderKey;
import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.json.JsonObject;
import dev.tailrace.internal.json.JsonText;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** A checkpoint as two lines: {@code tailrace-checkpoint VERSION CRC32C}, then the JSON that the checksum covers. */
public final class CheckpointFormat {
    private static final int WHOLE = 1;

    /** See {@link PieceFormat}. */
    static final int IN_PIECES = 2;

    private static final Pattern HEADER = Pattern.compile("\\uFEFF?tailrace-checkpoint (\\d{1,9}) (\\w{8})\\r?\\n");

    private CheckpointFormat() {}

    /** A text whose checksum holds. */
    record Framed(int version, JsonObject json) {}

    static String format(PipelineState state) {
        return frame(WHOLE, toJson(state));
    }

    static Map<String, @Nullable Object> toJson(PipelineState state) {
        Map<String, @Nullable Object> json = new LinkedHashMap<>();
        json.put("pipeline", state.pipelineName());
        json.put("id", state.pipelineId());
        json.put("fencingToken", state.fencingToken());
        json.put("keptBySink", state.keptBySink());
        json.put("source", state.source());
        ResumePoint resume = state.resume();
        if (resume != null) {
            json.put("position", resume.position());
            json.put("resumeData", new TreeMap<>(resume.data()));
        }
        json.put("delivered", state.delivered());
        json.put(
                "requested",
                state.requested().stream().sorted().map(SchemaFormat::toJson).toList());
        json.put(
                "tables",
                new TreeMap<>(state.tableStates())
                        .values().stream().map(CheckpointFormat::toJson).toList());
        if (!state.exclusions().isEmpty()) {
            json.put("exclusions", state.exclusions().stream().sorted().toList());
        }
        if (!state.snapshots().equals(SnapshotState.NONE)) {
            json.put("snapshots", SnapshotFormat.toJson(state.snapshots()));
        }
        return json;
    }

    static String frame(int version, Map<String, @Nullable Object> json) {
        String body = JsonText.of(json);
        return "tailrace-checkpoint " + version + " " + checksum(body) + "\n" + body + "\n";
    }

    public static PipelineState parse(String text) {
        Framed framed = unframe(text);
        if (framed.version() != WHOLE) {
            throw new TailraceException("The text is only a part of a stored checkpoint."
                    + "\nFix: get the whole from CheckpointStore.read or the sink's loadCheckpoint.");
        }
        return unlessDamaged(() -> state(framed.json()));
    }

    static Framed unframe(String text) {
        Matcher header = HEADER.matcher(text);
        if (!header.lookingAt()) {
            throw new TailraceException("The checkpoint is damaged: it does not begin with a Tailrace header.");
        }
        int version = Integer.parseInt(header.group(1));
        if (version != WHOLE && version != IN_PIECES) {
            throw new TailraceException("The checkpoint has format version " + header.group(1)
                    + ", and this release reads versions up to " + IN_PIECES + ". Upgrade Tailrace.");
        }
        String body = text.substring(header.end()).strip();
        if (!checksum(body).equals(header.group(2))) {
            throw new TailraceException("The checkpoint is damaged: its checksum does not match.");
        }
        return new Framed(version, unlessDamaged(() -> JsonObject.parse(body)));
    }

    static <T> T unlessDamaged(Supplier<T> reading) {
        try {
            return reading.get();
        } catch (IllegalArgumentException e) {
            throw new TailraceException("The checkpoint is damaged: " + e.getMessage() + ".", e);
        }
    }

    static PipelineState state(JsonObject json) {
        Map<TableId, TableState> tables = new HashMap<>();
        for (JsonObject table : json.list("tables", JsonObject.class)) {
            TableState state = new TableState(
                    SchemaFormat.schema(table),
                    TableState.Snapshotted.valueOf(table.string("snapshot")),
                    table.object("notes").strings(),
                    table.has("rules") ? AppliedRules.fromJson(table.object("rules")) : AppliedRules.NONE);
            tables.put(state.schema().table(), state);
        }
        return new PipelineState(
                json.string("pipeline"),
                json.string("id"),
                json.number("fencingToken"),
                json.flag("keptBySink"),
                json.has("source") ? json.string("source") : null,
                json.has("position")
                        ? new ResumePoint(
                                Position.parse(json.string("position")),
                                json.object("resumeData").strings())
                        : null,
                json.has("delivered") ? OrderKey.parse(json.string("delivered")) : null,
                tables,
                json.list("requested", JsonObject.class).stream()
                        .map(SchemaFormat::table)
                        .collect(Collectors.toSet()),
                json.has("exclusions") ? Set.copyOf(json.list("exclusions", String.class)) : Set.of(),
                json.has("snapshots") ? SnapshotFormat.state(json.object("snapshots")) : SnapshotState.NONE);
    }

    private static Map<String, Object> toJson(TableState table) {
        Map<String, Object> json = SchemaFormat.toJson(table.schema());
        json.put("snapshot", table.snapshot().name());
        json.put("notes", new TreeMap<>(table.notes()));
        if (!table.rules().equals(AppliedRules.NONE)) {
            json.put("rules", table.rules().toJson());
        }
        return json;
    }

    private static String checksum(String body) {
        CRC32C crc = new CRC32C();
        crc.update(body.getBytes(UTF_8));
        return HexFormat.of().toHexDigits((int) crc.getValue());
    }
}
