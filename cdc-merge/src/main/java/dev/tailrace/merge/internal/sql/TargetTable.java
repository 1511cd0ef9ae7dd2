package dev.tailrace.merge.internal.sql;

import dev.tailrace.ColumnType.Kind;
import dev.tailrace.TableId;
import dev.tailrace.TableSchema;
import dev.tailrace.merge.internal.stage.Fold;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The layout of one shape of a source table on a target.
 *
 * @param asText the columns that the user chose to store as text
 * @param columns the source's columns, in its order
 */
public record TargetTable(SqlDialect dialect, TableSchema schema, Set<String> asText, List<TargetColumn> columns) {
    public static final String OWN_PREFIX = "_cdc_";
    public static final String POSITION = "_cdc_position";
    public static final String TX_SEQ = "_cdc_tx_seq";
    public static final String DELETED = "_cdc_deleted";

    /** The primary key in place of one that the target could not compare byte for byte. */
    public static final String DIGEST = "_cdc_key";

    public static TargetTable of(SqlDialect dialect, TableSchema schema, Set<String> asText) {
        List<TargetColumn> columns = schema.columns().stream()
                .map(column -> dialect.column(
                        schema.engine(),
                        column,
                        asText.contains(column.name())
                                || (schema.key().contains(column.name()) && !dialect.canIndex(column))))
                .toList();
        return new TargetTable(dialect, schema, Set.copyOf(asText), dialect.fitRow(columns, schema.key()));
    }

    public TableId id() {
        return schema.table();
    }

    public String sqlName() {
        return dialect.qualify(id());
    }

    public boolean isKeyed() {
        return !schema.key().isEmpty();
    }

    public boolean isKey(TargetColumn column) {
        return schema.key().contains(column.name());
    }

    /** A row with no key is known by the order key of the change that brought it. */
    public List<String> primaryKey() {
        return hasDigest() ? List.of(DIGEST) : isKeyed() ? schema.key() : List.of("_cdc_row");
    }

    public boolean hasDigest() {
        return isKeyed() && dialect.needsDigest(keyColumns());
    }

    public List<TargetColumn> keyColumns() {
        return schema.key().stream()
                .map(name -> columns.get(schema.indexOf(name)))
                .toList();
    }

    /** The indexed columns by which a change finds its row. */
    public List<TargetColumn> lookupKey() {
        return hasDigest() ? List.of(digest()) : isKeyed() ? keyColumns() : List.of(text("_cdc_hash"));
    }

    /** The values of the {@link #lookupKey} for a change or row. */
    public List<String> lookup(String alias) {
        return lookup(alias, isKeyed() ? keyColumns() : lookupKey());
    }

    /** The values of the {@link #lookupKey} for a change's old key. */
    public List<String> lookupOld(String alias) {
        return lookup(alias, oldKey());
    }

    private List<String> lookup(String alias, List<TargetColumn> key) {
        List<String> values =
                key.stream().map(column -> alias + "." + quote(column)).toList();
        return hasDigest() ? List.of(dialect.digest(key, values)) : values;
    }

    private static TargetColumn digest() {
        return TargetColumn.own(DIGEST, Kind.BYTES, "binary(32)");
    }

    public List<TargetColumn> oldKey() {
        List<TargetColumn> key = keyColumns();
        return IntStream.range(0, key.size())
                .mapToObj(n -> key.get(n).named("_cdc_old_key_" + (n + 1)))
                .toList();
    }

    public @Nullable TargetColumn column(String name) {
        int index = schema.indexOf(name);
        return index < 0 ? null : columns.get(index);
    }

    /** The columns of the target table. */
    public List<TargetColumn> allColumns() {
        List<TargetColumn> all = columnsAndOrder();
        all.add(flag(DELETED));
        all.addAll(isKeyed() ? List.of(flag("_cdc_incomplete")) : List.of(text("_cdc_hash"), text("_cdc_row")));
        if (hasDigest()) {
            all.add(digest());
        }
        return all;
    }

    /** The columns of a changes table. */
    public List<TargetColumn> changeColumns() {
        List<TargetColumn> all = columnsAndOrder();
        all.add(text("_cdc_op"));
        if (isKeyed()) {
            all.add(TargetColumn.own("_cdc_absent", Kind.TEXT, dialect.longText()));
            all.addAll(oldKey());
        } else {
            all.add(text("_cdc_hash"));
        }
        return all;
    }

    /** The columns of the rows that a {@link Fold} makes. */
    public List<TargetColumn> stageColumns() {
        List<TargetColumn> all = changeColumns();
        if (isKeyed()) {
            all.add(flag("_cdc_moved"));
        }
        return all;
    }

    /** Our own names need no quotes, and read better without. */
    public String quote(String column) {
        return column.startsWith(OWN_PREFIX) ? column : dialect.quote(column);
    }

    public String quote(TargetColumn column) {
        return quote(column.name());
    }

    private List<TargetColumn> columnsAndOrder() {
        List<TargetColumn> all = new ArrayList<>(columns);
        all.add(text(POSITION));
        all.add(TargetColumn.own(TX_SEQ, Kind.BIGINT, "BIGINT"));
        return all;
    }

    private TargetColumn text(String name) {
        return TargetColumn.own(name, Kind.TEXT, dialect.bytewiseText());
    }

    private static TargetColumn flag(String name) {
        return TargetColumn.own(name, Kind.BOOLEAN, "BOOLEAN");
    }
}
