package dev.tailrace.merge;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Row;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.merge.internal.sink.Dialects;
import dev.tailrace.merge.internal.sql.MergeScript;
import dev.tailrace.merge.internal.stage.RowHash;
import org.jspecify.annotations.Nullable;

/**
 * The SQL that keeps one table, for those who load changes and schedule the merge themselves. It needs no driver and no
 * connection. Each method returns one or more statements that end in semicolons.
 *
 * <p>Run the three {@code create} texts once. Load the changes table in the order of delivery; repeats do no harm. Then
 * run {@link #sweep}, {@link #merge} and {@link #advanceWatermark} in that order, in one repeatable-read transaction.
 */
public final class MergeSql {
    private final TableSchema schema;
    private final Dialect dialect;
    private final MergeScript script;

    private MergeSql(TableSchema schema, Dialect dialect, @Nullable String catalog) {
        this.schema = requireNonNull(schema, "schema");
        this.dialect = requireNonNull(dialect, "dialect");
        this.script = new MergeScript(schema, Dialects.of(dialect, catalog));
    }

    /**
     * The SQL for one shape of a table.
     *
     * @throws TailraceException if the dialect cannot keep the table's names
     */
    public static MergeSql of(TableSchema schema, Dialect dialect) {
        return new MergeSql(schema, dialect, null);
    }

    /**
     * Names the catalog, or on MySQL the database, in every statement. DuckDB needs that when its file is named like
     * the table's schema.
     */
    public MergeSql inCatalog(String catalog) {
        return new MergeSql(schema, dialect, requireNonNull(catalog, "catalog"));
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
        return script.createTarget();
    }

    public String createChanges() {
        return script.createChanges();
    }

    /** Creates the row that holds the table's watermark and floor. */
    public String createWatermark() {
        return script.createWatermark();
    }

    /** Applies the latest truncate or sweep among the changes, and raises the floor to it. */
    public String sweep() {
        return script.sweep();
    }

    /**
     * A query to run between {@link #sweep} and {@link #merge}. It returns the key, or the hash, of each change that
     * needs a row that the target lacks. The merge passes over those, which is right only while a snapshot is pending.
     */
    public String findMissingRows() {
        return script.findMissingRows();
    }

    /** Applies the reads, and the logged changes past the watermark. */
    public String merge() {
        return script.merge();
    }

    public String advanceWatermark() {
        return script.advanceWatermark();
    }
}
