package dev.tailrace.merge;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Row;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.merge.internal.options.MergeOptions;
import dev.tailrace.merge.internal.options.NameMap;
import dev.tailrace.merge.internal.options.PerTable;
import dev.tailrace.merge.internal.script.Script;
import dev.tailrace.merge.internal.script.ScriptTable;
import dev.tailrace.merge.internal.script.ScriptText;
import dev.tailrace.merge.internal.script.Scripts;
import dev.tailrace.merge.internal.sink.TextColumns;
import dev.tailrace.merge.internal.stage.RowHash;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The SQL that keeps one table, for those who load changes and schedule the merge themselves. It needs no driver and no
 * connection. Each method returns one or more statements that end in semicolons, and {@link #script} all of them.
 *
 * <p>Run the three {@code create} texts once. Load the changes table in the order of delivery; repeats do no harm. Then
 * run {@link #sweep}, {@link #merge}, {@link #advanceWatermark} and {@link #deleteApplied} in that order. On DuckDB,
 * PostgreSQL, MySQL and MariaDB make them one repeatable-read transaction; the other dialects need none.
 */
public final class MergeSql {
    private final ScriptTable table;
    private final Dialect dialect;
    private final @Nullable String catalog;
    private final Script script;

    private MergeSql(ScriptTable table, Dialect dialect, @Nullable String catalog) {
        this.table = table;
        this.dialect = dialect;
        this.catalog = catalog;
        this.script = Scripts.of(table, dialect, catalog);
    }

    /**
     * The SQL for one shape of a table, with the default options.
     *
     * @throws TailraceException if the dialect cannot keep the table's names
     */
    public static MergeSql of(TableSchema schema, Dialect dialect) {
        return builder(dialect).build(requireNonNull(schema, "schema"));
    }

    /** Begins the SQL with options, for one table or several. */
    public static Builder builder(Dialect dialect) {
        return new Builder(requireNonNull(dialect, "dialect"));
    }

    /**
     * Names the catalog in every statement: on MySQL the database, on Oracle the schema, on BigQuery the project.
     * DuckDB needs that when its file is named like the table's schema.
     */
    public MergeSql inCatalog(String catalog) {
        Scripts.checkNames(List.of(table), dialect, requireNonNull(catalog, "catalog"));
        return new MergeSql(table, dialect, catalog);
    }

    /** The value of {@code _cdc_hash} for a row of a table with no key. No column may be absent. */
    public static String hash(Row row) {
        return RowHash.of(row);
    }

    /** The quoted name of the table to load changes into. */
    public String changesTable() {
        return script.changesTable();
    }

    /** Creates the target table, and its schema if that is missing. */
    public String createTarget() {
        return ScriptText.statements(script.createTarget());
    }

    /** Creates the changes table, and the work tables if the script has any. */
    public String createChanges() {
        return ScriptText.statements(script.createChanges());
    }

    /** Creates the row that holds the table's watermark and floor. */
    public String createWatermark() {
        return ScriptText.statements(script.createWatermark());
    }

    /** Begins every run. Applies the latest truncate or sweep among the changes, and raises the floor to it. */
    public String sweep() {
        return ScriptText.statements(script.sweep());
    }

    /**
     * A query to run between {@link #sweep} and {@link #merge}. It returns the key, or the hash, of each change that
     * needs a row that the target lacks. The merge passes over those, which is right only while a snapshot is pending.
     */
    public String findMissingRows() {
        return ScriptText.statements(List.of(script.findMissingRows()));
    }

    /** Applies the reads, and the logged changes past the watermark. */
    public String merge() {
        return ScriptText.statements(script.merge());
    }

    /** Advances the watermark, and with hard deletes removes the deleted rows. */
    public String advanceWatermark() {
        return ScriptText.statements(script.advanceWatermark());
    }

    /** Deletes the changes that are applied. Without it each run reads all that were ever loaded. */
    public String deleteApplied() {
        return ScriptText.statements(script.deleteApplied());
    }

    /** All of the above for a person to read, in marked sections, with comments on how to load the changes. */
    public String script() {
        return ScriptText.of(table, script, Scripts.dialect(dialect, catalog));
    }

    /** The options of a {@link MergeSql}. They shape its tables, so they stay the same for as long as those do. */
    public static final class Builder {
        private final Dialect dialect;
        private TextColumns textColumns = TextColumns.NONE;
        private NameMap names = NameMap.NONE;
        private PerTable<TableMode> modes = MergeOptions.DEFAULT_MODES;
        private boolean syncedAt;

        private Builder(Dialect dialect) {
            this.dialect = dialect;
        }

        /**
         * Stores columns as text, for values that the target's own type cannot hold.
         *
         * @param columns each {@code schema.table.column} or {@code table.column}, quoted as in the source's SQL
         * @throws IllegalArgumentException if one is not such a name
         */
        public Builder storeAsText(String... columns) {
            textColumns = textColumns.plus(columns);
            return this;
        }

        /** Puts in one schema all tables for which no other mapping names one. */
        public Builder targetSchema(String schema) {
            names = names.withSchema(schema);
            return this;
        }

        /** Puts the tables of one source schema in a schema of another name. By default the name is kept. */
        public Builder mapSchema(String source, String target) {
            names = names.withSchema(source, target);
            return this;
        }

        /** Gives a table another name on the target, with or without a schema. */
        public Builder mapTable(String table, String target) {
            names = names.withTable(table, target);
            return this;
        }

        /**
         * Chooses between soft deletes, the default, and hard ones.
         *
         * @throws IllegalArgumentException for any other mode, which only {@link MergeSink} has
         */
        public Builder mode(TableMode mode) {
            modes = modes.withAll(supported(mode));
            return this;
        }

        /** As {@link #mode(TableMode)} for one table, which it overrides. */
        public Builder mode(String table, TableMode mode) {
            modes = modes.with(table, supported(mode));
            return this;
        }

        private static TableMode supported(TableMode mode) {
            if (requireNonNull(mode, "mode") != TableMode.SOFT_DELETE && mode != TableMode.HARD_DELETE) {
                throw new IllegalArgumentException("The script does soft and hard deletes, and has no "
                        + mode.name().toLowerCase(Locale.ROOT) + " mode. Use cdc sync (MergeSink) for that.");
            }
            return mode;
        }

        /** Adds the column {@code _cdc_synced_at}, which says when a run last wrote the row. */
        public Builder syncedAt() {
            syncedAt = true;
            return this;
        }

        /** As {@link #build(List)}, for one table. */
        public MergeSql build(TableSchema table) {
            return build(List.of(table)).get(0);
        }

        /**
         * The SQL for each of the tables, in their order.
         *
         * @throws TailraceException if the dialect cannot keep their names, or an option names what none of them has
         */
        public List<MergeSql> build(List<TableSchema> tables) {
            textColumns.requireAllAmong(tables);
            names.requireAllAmong(tables);
            modes.requireAllAmong(tables);
            List<ScriptTable> wanted = tables.stream()
                    .map(table -> new ScriptTable(
                            table,
                            names.of(table),
                            textColumns.of(table, Set.of()),
                            modes.of(table) == TableMode.HARD_DELETE,
                            syncedAt))
                    .toList();
            Scripts.checkNames(wanted, dialect, null);
            return wanted.stream()
                    .map(table -> new MergeSql(table, dialect, null))
                    .toList();
        }
    }
}
