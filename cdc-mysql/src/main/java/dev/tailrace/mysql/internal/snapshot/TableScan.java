package dev.tailrace.mysql.internal.snapshot;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.source.RowLimit;
import dev.tailrace.internal.source.Snapshot;
import dev.tailrace.mysql.internal.bytes.Cursor;
import dev.tailrace.mysql.internal.bytes.UndecodableException;
import dev.tailrace.mysql.internal.charset.Charsets;
import dev.tailrace.mysql.internal.row.Oversize;
import dev.tailrace.mysql.internal.row.ValueReader;
import dev.tailrace.mysql.internal.sql.Names;
import dev.tailrace.mysql.internal.table.Family;
import dev.tailrace.mysql.internal.table.SqlType;
import dev.tailrace.mysql.internal.table.TableDefinition;
import dev.tailrace.mysql.internal.value.Temporals;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Streams rows of one table, asking for each value in a form that the driver cannot bend. One thread uses it.
 *
 * <p>The driver takes each row into memory before we see it. So the server leaves out the values of a large row and
 * sends its size; if a chunk has such a row, its query is repeated from there in the same view, with those sizes known.
 */
final class TableScan {
    private static final int ROWS_PER_FETCH = 128;
    private static final int NUMBER_BYTES = 8;
    private static final long LARGE_ROW = 1 << 20;
    private static final String ALL_ROWS = "18446744073709551615";

    @FunctionalInterface
    private interface Getter {
        @Nullable
        Object get(ResultSet row, int index) throws SQLException;
    }

    private final TableSchema schema;
    private final RowLimit limit;
    private final boolean repeatable;
    private final int rowsPerFetch;
    private final List<String> expressions = new ArrayList<>();
    private final List<Getter> getters = new ArrayList<>();

    /** By a column's index, its size if that can be large. */
    private final Map<Integer, String> sizes = new TreeMap<>();

    private long rowBytes;

    TableScan(TableDefinition table, TableSchema schema, Charsets charsets, RowLimit limit) {
        this.schema = schema;
        this.limit = limit;
        this.repeatable = table.isTransactional();
        Map<String, SqlType> types = new HashMap<>();
        table.columns().forEach(column -> types.put(column.name(), column.type()));
        long capacity = 0;
        for (Column column : schema.columns()) {
            SqlType type = requireNonNull(types.get(column.name()));
            String name = Names.quote(column.name());
            boolean unbounded = type.family() == Family.JSON || type.family() == Family.GEOMETRY;
            capacity += NUMBER_BYTES + (unbounded ? Integer.MAX_VALUE : type.capacity());
            if (unbounded || type.family() == Family.LARGE) {
                sizes.put(
                        expressions.size(),
                        "IFNULL(" + (type.family() == Family.JSON ? "JSON_STORAGE_SIZE(" : "LENGTH(") + name + "), 0)");
            }
            plan(name, type, charsets);
        }
        rowsPerFetch = (int) Math.max(1, Math.min(ROWS_PER_FETCH, LARGE_ROW / capacity));
        if (capacity <= LARGE_ROW) {
            sizes.clear();
        }
    }

    /** {@code rest} is all that follows the columns. */
    Optional<ArrayRow> first(Connection connection, String rest) throws SQLException {
        return Sql.first(connection, "SELECT " + String.join(", ", expressions) + rest, this::row);
    }

    /** Call it in a transaction. After a failure the connection is of no further use. */
    void readChunk(Connection connection, Query query, Snapshot.Rows rows) throws SQLException {
        read(connection, query, repeatable ? Math.min(LARGE_ROW, limit.bytes()) : limit.bytes(), rows);
    }

    /** In one pass: a lone reader need not announce large rows, and skipping to one could outlast the network timeout. */
    void readWhole(Connection connection, Query query, Snapshot.Rows rows) throws SQLException {
        read(connection, query, limit.bytes(), rows);
    }

    private void read(Connection connection, Query query, long most, Snapshot.Rows rows) throws SQLException {
        String rest = query.unordered() + query.orderBy();
        NavigableMap<Long, Long> large = new TreeMap<>();
        Statement statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        statement.setFetchSize(rowsPerFetch);
        ResultSet result = statement.executeQuery(select(most) + rest);
        for (long n = 0; result.next(); n++) {
            long size = checkedSize(result);
            if (size > most) {
                large.put(n, size);
            } else if (large.isEmpty()) {
                if (size > LARGE_ROW) {
                    rows.expect(size); // late, but there is no second look
                }
                add(result, rows);
            }
        }
        if (!large.isEmpty()) {
            long n = large.firstKey();
            rows.expect(large.firstEntry().getValue());
            result = statement.executeQuery(select(limit.bytes()) + rest + " LIMIT " + n + ", " + ALL_ROWS);
            while (result.next()) {
                checkedSize(result);
                add(result, rows);
                Long next = large.remove(++n);
                if (next != null) {
                    rows.expect(next);
                }
            }
        }
        statement.close(); // not on failure, since closing reads all the rows that are left
    }

    /** A larger row comes without its large values, but with enough of its key to be named. */
    private String select(long mostBytes) {
        List<String> selected = new ArrayList<>(expressions);
        if (!sizes.isEmpty()) {
            String size = String.join(" + ", sizes.values());
            for (int i : sizes.keySet()) {
                if (!schema.key().contains(schema.columns().get(i).name())) {
                    selected.set(i, "IF(" + size + " > " + mostBytes + ", NULL, " + expressions.get(i) + ")");
                }
            }
            selected.add(size);
        }
        return "SELECT " + String.join(", ", selected);
    }

    private long checkedSize(ResultSet result) throws SQLException {
        long size = sizes.isEmpty() ? 0 : result.getLong(getters.size() + 1);
        if (limit.refuses(size)) {
            throw Oversize.refusal(limit, row(result), size);
        }
        return size;
    }

    private void add(ResultSet result, Snapshot.Rows rows) throws SQLException {
        ArrayRow row = row(result);
        if (limit.refuses(rowBytes)) {
            throw Oversize.refusal(limit, row, rowBytes);
        }
        rows.add(row, (int) rowBytes);
    }

    private ArrayRow row(ResultSet result) throws SQLException {
        @Nullable Object[] values = new Object[getters.size()];
        rowBytes = (long) NUMBER_BYTES * values.length;
        for (int i = 0; i < values.length; i++) {
            try {
                values[i] = getters.get(i).get(result, i + 1);
            } catch (UndecodableException e) {
                throw new TailraceException(
                        "Column " + schema.columns().get(i).name() + " of " + schema.table()
                                + " cannot be read: " + e.getMessage()
                                + ".\nFix: repair the value or the column's character"
                                + " set, or leave the column out with excludeColumns(...).",
                        e);
            }
        }
        return new ArrayRow(schema, values);
    }

    private void plan(String column, SqlType type, Charsets charsets) {
        Family family = type.family();
        int digits = type.scale();

        expressions.add(
                switch (family) {
                    case FLOAT, DOUBLE ->
                        column + " * 1e0"; // a FLOAT prints with six digits, and a DOUBLE(m,d) with d decimals
                    case YEAR -> column + " + 0";
                    case DATE, TIME, DATETIME, TIMESTAMP -> "CONCAT(" + column + ")";
                    case UUID, INET, VECTOR -> "CAST(" + column + " AS BINARY)";
                    // As stored: the server would turn bytes that are no character into question marks.
                    case FIXED, VARYING, LARGE, ENUM, SET ->
                        type.collation().isBinary() ? column : "CONVERT(" + column + " USING binary)";
                    default -> column;
                });
        getters.add(
                switch (family) {
                    case INTEGER, YEAR, DECIMAL -> number(type.kind());
                    case FLOAT -> text(text -> (float) Double.parseDouble(text));
                    case DOUBLE -> text(Double::valueOf);
                    case DATE -> text(Temporals::parseDate);
                    case TIME -> text(Temporals::parseTime);
                    case DATETIME -> text(text -> Temporals.parseDateTime(text, digits));
                    case TIMESTAMP -> text(text -> Temporals.parseTimestamp(text, digits));
                    case JSON -> text(text -> text);
                    default -> bytes(ValueReader.ofContent(type, charsets));
                });
    }

    private static Getter number(ColumnType.Kind kind) {
        if (kind == ColumnType.Kind.DECIMAL) {
            return ResultSet::getBigDecimal;
        }
        return (row, index) -> {
            long value = row.getLong(index);
            return row.wasNull()
                    ? null
                    : switch (kind) {
                        case SMALLINT -> (Object) (short) value;
                        case INTEGER -> (Object) (int) value;
                        default -> (Object) value;
                    };
        };
    }

    private Getter text(Function<String, Object> parser) {
        return (row, index) -> {
            String text = row.getString(index);
            rowBytes += text == null ? 0 : text.length();
            return text == null ? null : parser.apply(text);
        };
    }

    private Getter bytes(ValueReader content) {
        return (row, index) -> {
            byte[] bytes = row.getBytes(index);
            rowBytes += bytes == null ? 0 : bytes.length;
            return bytes == null ? null : content.read(new Cursor(bytes));
        };
    }
}
