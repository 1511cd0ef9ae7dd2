package dev.tailrace.merge.internal.bookkeeping;

import dev.tailrace.Checkpoint;
import dev.tailrace.OrderKey;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.Journal;
import dev.tailrace.internal.checkpoint.PieceRows;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.merge.internal.sql.SqlDialect;
import dev.tailrace.merge.internal.sql.TableStatements;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Our own tables on the target. Where it has schemas they get their own, so that no search path hides them. */
public final class Bookkeeping {
    public static final String SCHEMA = "_cdc_tailrace";

    private static final int FORMAT = 2;
    private static final int NAMES_PER_QUERY = 200;
    private static final Map<String, String> PIECE_COLUMNS =
            Map.of("pipeline_id", "''", "fencing_token", "0", "resume_position", "''", "delivered_key", "''");
    private static final String BY_TABLE = " WHERE table_schema = ? AND table_name = ?";

    private final Connection connection;
    private final SqlDialect dialect;
    private final String schema;
    private final TableId formatTable;
    private final List<TableId> parts;
    private final String pipelines;
    private final String tables;
    private final Journal journal = new Journal();

    /** Each parsed {@code shape} column, kept so that a batch need not parse it again. */
    private final Map<TableId, Map.Entry<String, RecordFormat.Shape>> shapes = new HashMap<>();

    /** {@code name} is the user's for the schema or, where there are no schemas, for a part of the tables' names. */
    public Bookkeeping(Connection connection, SqlDialect dialect, @Nullable String name) {
        this.connection = connection;
        this.dialect = dialect;
        this.schema = name == null ? SCHEMA : name;
        String prefix = schema.equals(SCHEMA) || dialect.names().keepsSchemas() ? "_cdc_" : "_cdc_" + schema + "_";
        this.formatTable = new TableId(schema, prefix + "format");
        TableId pipelinesTable = new TableId(schema, prefix + "pipelines");
        TableId tablesTable = new TableId(schema, prefix + "tables");
        this.parts = List.of(pipelinesTable, tablesTable);
        this.pipelines = dialect.names().qualify(pipelinesTable);
        this.tables = dialect.names().qualify(tablesTable);
        String longest = dialect.names().keepsSchemas() ? schema : prefix + "pipelines";
        Optional<String> problem = dialect.names().nameProblem(longest, false);
        if (problem.isPresent()) {
            throw new TailraceException("The bookkeeping's name " + longest + " " + problem.get()
                    + ".\nFix: choose another in --bookkeeping (bookkeeping in the API).");
        }
    }

    /** What the pipeline's writers lock. Pipelines of one name in two bookkeepings have nothing to do with each other. */
    public String lockSubject(String pipeline) {
        return schema.equals(SCHEMA) ? pipeline : schema + "/" + pipeline;
    }

    /** Throws if it exists in a format that this release does not know. */
    public boolean exists() throws SQLException {
        return format() > 0; // where DDL commits, a crash can leave the table without its row
    }

    /** As {@link #exists}, but throws if only a part is left. */
    public boolean existsWhole() throws SQLException {
        if (!exists()) {
            return false;
        }
        for (TableId table : parts) {
            if (dialect.session().describe(connection, table).isEmpty()) {
                throw new TailraceException("The target's bookkeeping has lost its table " + table
                        + ", so nothing says which changes the target holds. It was dropped, or the database is damaged."
                        + "\nFix: restore the target from a backup, or sync into an empty one.");
            }
        }
        return true;
    }

    public boolean isCurrent() throws SQLException {
        return format() == FORMAT;
    }

    /** Creates it, or marks it as of this format. Format 1 has the same tables, and each record is migrated alone. */
    public void bringUpToDate() throws SQLException {
        int format = format();
        if (format == 0) {
            create();
            update("INSERT INTO " + dialect.names().qualify(formatTable) + " VALUES (?)", FORMAT);
        } else if (format < FORMAT) {
            update("UPDATE " + dialect.names().qualify(formatTable) + " SET version = ?", FORMAT);
        }
    }

    private int format() throws SQLException {
        if (dialect.session().describe(connection, formatTable).isEmpty()) {
            return 0;
        }
        int format = Sql.one(
                connection, "SELECT max(version) FROM " + dialect.names().qualify(formatTable), row -> row.getInt(1));
        if (format > FORMAT) {
            throw new TailraceException("The target's bookkeeping has format " + format
                    + ", and this release knows formats up to " + FORMAT
                    + ".\nFix: run the release that wrote it, or a later one.");
        }
        return format;
    }

    private void create() throws SQLException {
        if (!dialect.session().hasSchema(connection, schema)) {
            Sql.execute(connection, TableStatements.createSchema(dialect, schema));
        }
        Sql.execute(connection, """
                CREATE TABLE IF NOT EXISTS %1$s (
                  pipeline_name %3$s PRIMARY KEY,
                  pipeline_id %2$s NOT NULL,
                  fencing_token BIGINT NOT NULL,
                  resume_position %2$s NOT NULL,
                  delivered_key %2$s NOT NULL,
                  checkpoint_text %2$s NOT NULL
                )%4$s""".formatted(
                        pipelines,
                        dialect.types().longText(),
                        dialect.types().nameText(),
                        dialect.ddl().tableOptions()));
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
                )%4$s""".formatted(
                        tables,
                        dialect.types().longText(),
                        dialect.types().nameText(),
                        dialect.ddl().tableOptions()));
        Sql.execute(
                connection,
                "CREATE TABLE IF NOT EXISTS " + dialect.names().qualify(formatTable) + " (version INTEGER PRIMARY KEY)"
                        + dialect.ddl().tableOptions());
    }

    /** The stored checkpoint, with the highest fencing token seen. */
    public Optional<Checkpoint> checkpoint(String pipeline) throws SQLException {
        String row = " FROM " + pipelines + " WHERE pipeline_name = ?";
        Optional<PipelineState> stored = Journal.read(
                pipeline,
                pieces(pipeline),
                () -> Sql.first(connection, "SELECT checkpoint_text" + row, found -> found.getString(1), pipeline));
        if (stored.isEmpty()) {
            return Optional.empty();
        }
        long token = Sql.one(connection, "SELECT fencing_token" + row, found -> found.getLong(1), pipeline);
        return Optional.of(stored.get().withOwner(token, stored.get().keptBySink()));
    }

    /** Locks the pipeline's row, and throws unless the holder of this checkpoint may write. */
    public Optional<Standing> claim(Checkpoint writer) throws SQLException {
        String query = "SELECT pipeline_id, fencing_token, resume_position, delivered_key, substr(checkpoint_text, 1, "
                + Journal.HEADER_CHARS + ") FROM " + pipelines + " WHERE pipeline_name = ?"
                + dialect.dml().forUpdate();
        Optional<Standing> stored = Sql.first(
                connection,
                query,
                row -> {
                    journal.compareWith(row.getString(5)); // a rollback or another writer may have changed it
                    return new Standing(row.getString(1), row.getLong(2), row.getString(3), orderKey(row.getString(4)));
                },
                writer.pipelineName());
        stored.ifPresent(standing -> standing.admit(writer));
        return stored;
    }

    public void insertCheckpoint(Checkpoint checkpoint) throws SQLException {
        Standing now = Standing.of(checkpoint);
        String name = checkpoint.pipelineName();
        String insert = "INSERT INTO " + pipelines + " VALUES (?, ?, ?, ?, ?, ?)";
        journal.forget();
        journal.save(checkpoint, pieces(name), head -> {
            update(insert, name, now.pipelineId(), now.token(), now.resume(), text(now.delivered()), head);
            return true;
        });
    }

    /** Must follow {@link #claim} in one transaction. */
    public void updateCheckpoint(Checkpoint checkpoint) throws SQLException {
        Standing now = Standing.of(checkpoint);
        String name = checkpoint.pipelineName();
        String update = "UPDATE " + pipelines
                + " SET fencing_token = ?, resume_position = ?, delivered_key = ?, checkpoint_text = ?"
                + " WHERE pipeline_name = ?";
        journal.save(checkpoint, pieces(name), head -> {
            update(update, now.token(), now.resume(), text(now.delivered()), head, name);
            return true;
        });
    }

    private PieceRows pieces(String pipeline) {
        return new PieceRows(connection, pipelines, pipeline, PIECE_COLUMNS);
    }

    public void updateToken(Checkpoint checkpoint) throws SQLException {
        update(
                "UPDATE " + pipelines + " SET fencing_token = ? WHERE pipeline_name = ?",
                checkpoint.fencingToken(),
                checkpoint.pipelineName());
    }

    /** By the table's name on the target. Empty unless it is this pipeline's. */
    public Optional<TableRecord> table(TableId name, String pipelineId) throws SQLException {
        return records(BY_TABLE + " AND pipeline_id = ?", name.schema(), name.name(), pipelineId).stream()
                .findFirst();
    }

    /** As {@link #table}, in few statements. */
    public Map<TableId, TableRecord> tables(List<TableId> names, String pipelineId) throws SQLException {
        Map<TableId, TableRecord> found = new HashMap<>();
        for (int from = 0; from < names.size(); from += NAMES_PER_QUERY) {
            Map<String, List<String>> bySchema =
                    names.subList(from, Math.min(names.size(), from + NAMES_PER_QUERY)).stream()
                            .collect(Collectors.groupingBy(
                                    TableId::schema, Collectors.mapping(TableId::name, Collectors.toList())));
            for (Map.Entry<String, List<String>> group : bySchema.entrySet()) {
                String where = " WHERE pipeline_id = ? AND table_schema = ? AND table_name IN (?"
                        + ", ?".repeat(group.getValue().size() - 1) + ")";
                Object[] arguments = Stream.concat(Stream.of(pipelineId, group.getKey()), group.getValue().stream())
                        .toArray();
                records(where, arguments)
                        .forEach(record -> found.put(record.table().id(), record));
            }
        }
        return found;
    }

    /** Those of the names under which, or the like of which, no pipeline has a record. */
    public Set<TableId> unrecorded(List<TableId> names) throws SQLException {
        Set<String> taken = Set.copyOf(Sql.list(
                connection,
                "SELECT table_schema, table_name FROM " + tables,
                row -> dialect.names().foldTable(new TableId(row.getString(1), row.getString(2)))));
        return names.stream()
                .filter(name -> !taken.contains(dialect.names().foldTable(name)))
                .collect(Collectors.toSet());
    }

    public List<TableRecord> tables(String pipelineId) throws SQLException {
        return records(" WHERE pipeline_id = ?", pipelineId);
    }

    /** Whether any pipeline has a table of this name. */
    public boolean hasTable(TableId name) throws SQLException {
        return !namedAlike(name).isEmpty();
    }

    private List<TableRecord> records(String where, Object... arguments) throws SQLException {
        String query =
                "SELECT table_schema, table_name, pipeline_id, shape, shape_key, watermark_key, floor_key, witnesses FROM "
                        + tables + where;
        return Sql.list(
                connection,
                query,
                row -> {
                    RecordFormat.Shape shape = shape(new TableId(row.getString(1), row.getString(2)), row.getString(4));
                    return new TableRecord(
                            row.getString(3),
                            shape.table(),
                            shape.types(),
                            OrderKey.parse(row.getString(5)),
                            RecordFormat.progress(
                                    orderKey(row.getString(6)), orderKey(row.getString(7)), row.getString(8)),
                            shape.intent());
                },
                arguments);
    }

    private List<TableId> namedAlike(TableId name) throws SQLException {
        String query = "SELECT table_schema, table_name FROM " + tables
                + " WHERE lower(table_name) = lower(?) OR table_name = ?";
        return Sql.list(
                        connection,
                        query,
                        row -> new TableId(row.getString(1), row.getString(2)),
                        name.name(),
                        name.name())
                .stream()
                .filter(other ->
                        dialect.names().foldTable(other).equals(dialect.names().foldTable(name)))
                .toList();
    }

    /** Stores the whole record, in place of any pipeline's. */
    public void saveTable(TableRecord record) throws SQLException {
        // A record under a name that the target takes for this one would let its pipeline claim the table too.
        for (TableId other : namedAlike(record.table().id())) {
            forgetTable(other);
        }
        addTable(record);
    }

    /** For a table that is {@link #unrecorded}. */
    public void addTable(TableRecord record) throws SQLException {
        TableId id = record.table().id();
        Progress progress = record.progress();
        update(
                "INSERT INTO " + tables + " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                id.schema(),
                id.name(),
                record.pipelineId(),
                RecordFormat.shape(record),
                text(record.shapedAt()),
                text(progress.watermark()),
                text(progress.floor()),
                RecordFormat.witnesses(progress));
    }

    public void forgetTable(TableId id) throws SQLException {
        update("DELETE FROM " + tables + BY_TABLE, id.schema(), id.name());
    }

    public void saveProgress(TableId id, Progress progress) throws SQLException {
        update(
                "UPDATE " + tables + " SET watermark_key = ?, floor_key = ?, witnesses = ?" + BY_TABLE,
                text(progress.watermark()),
                text(progress.floor()),
                RecordFormat.witnesses(progress),
                id.schema(),
                id.name());
    }

    private RecordFormat.Shape shape(TableId name, String json) {
        Map.Entry<String, RecordFormat.Shape> known = shapes.get(name);
        if (known == null || !known.getKey().equals(json)) {
            known = Map.entry(json, RecordFormat.shape(dialect, name, json));
            shapes.put(name, known);
        }
        return known.getValue();
    }

    private static String text(@Nullable OrderKey key) {
        return key == null ? "" : key.toString();
    }

    private static @Nullable OrderKey orderKey(String text) {
        return text.isEmpty() ? null : OrderKey.parse(text);
    }

    private void update(String sql, Object... arguments) throws SQLException {
        Sql.update(connection, sql, arguments);
    }
}
