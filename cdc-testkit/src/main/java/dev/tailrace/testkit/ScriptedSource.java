package dev.tailrace.testkit;

import dev.tailrace.CheckpointStore;
import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.ColumnType.Kind;
import dev.tailrace.Sink;
import dev.tailrace.Source;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.testkit.internal.script.Author;
import dev.tailrace.testkit.internal.script.PostgresTypes;
import dev.tailrace.testkit.internal.script.ShortRun;
import dev.tailrace.testkit.internal.script.TableNames;
import java.util.ArrayList;
import java.util.List;

/**
 * A source with no database: a test writes to its tables, and a real pipeline delivers the changes. Rows written before
 * a pipeline first starts arrive in its snapshot, and later writes through its log. Any thread may write.
 */
public final class ScriptedSource implements Source {
    private final Author author = new Author();
    private final CheckpointStore checkpoints = CheckpointStore.inMemory();

    private ScriptedSource() {}

    /** A source with no tables and an empty log. */
    public static ScriptedSource create() {
        return new ScriptedSource();
    }

    /** Begins a table, named as in PostgreSQL: {@code orders} is {@code public.orders}. */
    public TableBuilder table(String name) {
        return new TableBuilder(TableNames.parse(name));
    }

    /** Creates a table of exactly this shape. A pipeline that is running sees it when it next connects. */
    public ScriptedTable table(TableSchema schema) {
        author.create(schema);
        return new ScriptedTable(author, schema.table());
    }

    /** Commits the body's writes together, or none of them if it throws. Any other write commits by itself. */
    public ScriptedSource transaction(Runnable body) {
        author.transaction(body);
        return this;
    }

    /** Has a new pipeline take its snapshot here, so that the writes that follow reach it as logged changes. */
    public ScriptedSource logFromHere() {
        author.script().startHere();
        return this;
    }

    /**
     * Runs a pipeline until it has caught up, and closes it. Each call goes on from the checkpoint of the last, and
     * follows every schema change.
     *
     * @throws TailraceException at the sink's first failure, which is its cause
     */
    public void deliverTo(Sink sink) {
        ShortRun.caughtUp(ShortRun.builder("scripted", this, checkpoints).sink(sink), ShortRun.PATIENCE)
                .close();
    }

    @Override
    public Connector connector() {
        return author.script();
    }

    /** The columns of a table that is still to be created. Each kind stands for its usual PostgreSQL type. */
    public final class TableBuilder {
        private final TableId table;
        private final List<Column> columns = new ArrayList<>();
        private final List<String> key = new ArrayList<>();

        private TableBuilder(TableId table) {
            this.table = table;
        }

        /** Adds a column that is the primary key, or its next part. */
        public TableBuilder key(String name, Kind kind) {
            key.add(name);
            return column(name, kind);
        }

        /** Adds a column outside the key. */
        public TableBuilder column(String name, Kind kind) {
            return column(name, PostgresTypes.of(kind));
        }

        /** Adds a column of an exact type, such as a decimal with a size, or an array. */
        public TableBuilder column(String name, ColumnType type) {
            columns.add(Column.of(name, type));
            return this;
        }

        /**
         * Creates the table, with no rows.
         *
         * @throws IllegalStateException if it has no column
         */
        public ScriptedTable create() {
            if (columns.isEmpty()) {
                throw new IllegalStateException(table + " has no column. Call key(...) or column(...).");
            }
            return table(TableSchema.of("postgresql", table, columns, key));
        }
    }
}
