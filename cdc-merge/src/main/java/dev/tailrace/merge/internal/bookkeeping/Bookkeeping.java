package dev.tailrace.merge.internal.bookkeeping;

import dev.tailrace.Checkpoint;
import dev.tailrace.OrderKey;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.SchemaFormat;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.json.JsonObject;
import dev.tailrace.internal.json.JsonText;
import dev.tailrace.merge.internal.bookkeeping.TableRecord.Progress;
import dev.tailrace.merge.internal.sql.SqlDialect;
import dev.tailrace.merge.internal.sql.TableStatements;
import dev.tailrace.merge.internal.sql.TargetTable;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Our own tables on the target. Where it has schemas they get their own, so that no search path hides them. */
public final class Bookkeeping {
    public static final String SCHEMA = "_cdc_tailrace";

    private static final int FORMAT = 1;
    private static final TableId FORMAT_TABLE = new TableId(SCHEMA, "_cdc_format");
    private static final String BY_TABLE = " WHERE table_schema = ? AND table_name = ?";

    private final Connection connection;
    private final SqlDialect dialect;
    private final String pipelines;
    private final String tables;
    private final Map<TableId, Shape> shapes = new HashMap<>();

    /** A parsed {@code shape} column, kept so that a batch need not parse it again. */
    private record Shape(String json, TargetTable table, Map<String, String> types) {}

    public Bookkeeping(Connection connection, SqlDialect dialect) {
        this.connection = connection;
        this.dialect = dialect;
        this.pipelines = dialect.qualify(new TableId(SCHEMA, "_cdc_pipelines"));
        this.tables = dialect.qualify(new TableId(SCHEMA, "_cdc_tables"));
    }

    /** Throws if it exists in a format that this release does not know. */
    public boolean exists() throws SQLException {
        if (dialect.describe(connection, FORMAT_TABLE).isEmpty()) {
            return false;
        }
        int format =
                Sql.one(connection, "SELECT max(version) FROM " + dialect.qualify(FORMAT_TABLE), row -> row.getInt(1));
        if (format > FORMAT) {
            throw new TailraceException("The target's bookkeeping has format " + format
                    + ", and this release knows formats up to " + FORMAT
                    + ".\nFix: run the release that wrote it, or a later one.");
        }
        return format > 0; // where DDL commits, a crash can leave the table without its row
    }

    public void create() throws SQLException {
        if (!dialect.hasSchema(connection, SCHEMA)) {
            Sql.execute(connection, TableStatements.createSchema(dialect, SCHEMA));
        }
        Sql.execute(
                connection, """
                CREATE TABLE IF NOT EXISTS %1$s (
                  pipeline_name %3$s PRIMARY KEY,
                  pipeline_id %2$s NOT NULL,
                  fencing_token BIGINT NOT NULL,
                  resume_position %2$s NOT NULL,
                  delivered_key %2$s NOT NULL,
                  checkpoint_text %2$s NOT NULL
                )%4$s""".formatted(pipelines, dialect.longText(), dialect.nameText(), dialect.tableOptions()));
        Sql.execute(connection, """
                CREATE TABLE IF NOT EXISTS %1$s (
                  table_schema %3$s,
                  table_name %3$s,
                  pipeline_id %2$s NOT NULL,
                  shape %2$s NOT NULL,
                  shape_key %2$s NOT NULL,
                  watermark_key %2$s NOT NULL,
                  floor_key %2$s NOT NULL,
                  witnesses %2$s NOT NULL,
                  PRIMARY KEY (table_schema, table_name)
                )%4$s""".formatted(tables, dialect.longText(), dialect.nameText(), dialect.tableOptions()));
        Sql.execute(
                connection,
                "CREATE TABLE IF NOT EXISTS " + dialect.qualify(FORMAT_TABLE) + " (version INTEGER PRIMARY KEY)"
                        + dialect.tableOptions());
        Sql.execute(connection, "INSERT INTO " + dialect.qualify(FORMAT_TABLE) + " VALUES (" + FORMAT + ")");
    }

    /** The stored checkpoint, with the highest fencing token seen. */
    public Optional<Checkpoint> checkpoint(String pipeline) throws SQLException {
        String query = "SELECT checkpoint_text, fencing_token FROM " + pipelines + " WHERE pipeline_name = ?";
        return Sql.first(
                connection,
                query,
                row -> {
                    PipelineState state = PipelineState.from(Checkpoint.parse(row.getString(1)));
                    return state.withOwner(row.getLong(2), state.keptBySink());
                },
                pipeline);
    }

    /** Locks the pipeline's row, and throws unless the holder of this checkpoint may write. */
    public Optional<Standing> claim(Checkpoint writer) throws SQLException {
        String query = "SELECT pipeline_id, fencing_token, resume_position, delivered_key FROM " + pipelines
                + " WHERE pipeline_name = ?" + dialect.forUpdate();
        Optional<Standing> stored = Sql.first(
                connection,
                query,
                row -> new Standing(row.getString(1), row.getLong(2), row.getString(3), orderKey(row.getString(4))),
                writer.pipelineName());
        stored.ifPresent(standing -> standing.admit(writer));
        return stored;
    }

    public void insertCheckpoint(Checkpoint checkpoint) throws SQLException {
        Standing now = Standing.of(checkpoint);
        update(
                "INSERT INTO " + pipelines + " VALUES (?, ?, ?, ?, ?, ?)",
                checkpoint.pipelineName(),
                now.pipelineId(),
                now.token(),
                now.resume(),
                text(now.delivered()),
                checkpoint.format());
    }

    public void updateCheckpoint(Checkpoint checkpoint) throws SQLException {
        Standing now = Standing.of(checkpoint);
        update(
                "UPDATE " + pipelines
                        + " SET fencing_token = ?, resume_position = ?, delivered_key = ?, checkpoint_text = ?"
                        + " WHERE pipeline_name = ?",
                now.token(),
                now.resume(),
                text(now.delivered()),
                checkpoint.format(),
                checkpoint.pipelineName());
    }

    public void updateToken(Checkpoint checkpoint) throws SQLException {
        update(
                "UPDATE " + pipelines + " SET fencing_token = ? WHERE pipeline_name = ?",
                checkpoint.fencingToken(),
                checkpoint.pipelineName());
    }

    /** Empty unless this pipeline created the table. */
    public Optional<TableRecord> table(TableId id, String pipelineId) throws SQLException {
        String query = "SELECT shape, shape_key, watermark_key, floor_key, witnesses FROM " + tables + BY_TABLE
                + " AND pipeline_id = ?";
        return Sql.first(
                connection,
                query,
                row -> {
                    Shape shape = shape(id, row.getString(1));
                    List<Witness> witnesses = JsonObject.parse(row.getString(5)).list("rows", JsonObject.class).stream()
                            .map(json ->
                                    new Witness(json.list("key", String.class), OrderKey.parse(json.string("order"))))
                            .toList();
                    Progress progress = new Progress(orderKey(row.getString(3)), orderKey(row.getString(4)), witnesses);
                    return new TableRecord(
                            pipelineId, shape.table(), shape.types(), OrderKey.parse(row.getString(2)), progress);
                },
                id.schema(),
                id.name(),
                pipelineId);
    }

    /** Stores the whole record, in place of any pipeline's. */
    public void saveTable(TableRecord record) throws SQLException {
        TableId id = record.table().id();
        Map<String, Object> shape = SchemaFormat.toJson(record.table().schema());
        shape.put("asText", record.table().asText().stream().sorted().toList());
        shape.put("targetTypes", new TreeMap<>(record.types()));
        Progress progress = record.progress();
        // A record under a name that the target takes for this one would let its pipeline claim the table too.
        String alike = "SELECT table_schema, table_name FROM " + tables + " WHERE lower(table_name) = lower(?)"
                + " OR table_name = ?";
        for (TableId other : Sql.list(
                connection, alike, row -> new TableId(row.getString(1), row.getString(2)), id.name(), id.name())) {
            if (dialect.foldTable(other).equals(dialect.foldTable(id))) {
                forgetTable(other);
            }
        }
        update(
                "INSERT INTO " + tables + " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                id.schema(),
                id.name(),
                record.pipelineId(),
                JsonText.of(shape),
                text(record.shapedAt()),
                text(progress.watermark()),
                text(progress.floor()),
                witnesses(progress));
    }

    public void forgetTable(TableId id) throws SQLException {
        update("DELETE FROM " + tables + BY_TABLE, id.schema(), id.name());
    }

    public void saveProgress(TableId id, Progress progress) throws SQLException {
        update(
                "UPDATE " + tables + " SET watermark_key = ?, floor_key = ?, witnesses = ?" + BY_TABLE,
                text(progress.watermark()),
                text(progress.floor()),
                witnesses(progress),
                id.schema(),
                id.name());
    }

    private Shape shape(TableId id, String text) {
        Shape shape = shapes.get(id);
        if (shape == null || !shape.json().equals(text)) {
            JsonObject json = JsonObject.parse(text);
            TargetTable table =
                    TargetTable.of(dialect, SchemaFormat.schema(json), Set.copyOf(json.list("asText", String.class)));
            shape = new Shape(text, table, json.object("targetTypes").strings());
            shapes.put(id, shape);
        }
        return shape;
    }

    private static String witnesses(Progress progress) {
        return JsonText.of(Map.of(
                "rows",
                progress.witnesses().stream()
                        .map(witness -> new TreeMap<>(Map.of(
                                "key",
                                witness.key(),
                                "order",
                                witness.orderKey().toString())))
                        .toList()));
    }

    private static String text(@Nullable OrderKey key) {
        return key == null ? "" : key.toString();
    }

    private static @Nullable OrderKey orderKey(String text) {
        return text.isEmpty() ? null : OrderKey.parse(text);
    }

    private void update(String sql, Object... arguments) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < arguments.length; i++) {
                statement.setObject(i + 1, arguments[i]);
            }
            statement.executeUpdate();
        }
    }
}
