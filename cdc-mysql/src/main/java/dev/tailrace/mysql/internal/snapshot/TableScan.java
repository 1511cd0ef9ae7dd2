package dev.tailrace.mysql.internal.snapshot;

import dev.tailrace.ColumnType;
import dev.tailrace.TableSchema;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.source.Snapshot;
import dev.tailrace.mysql.internal.bytes.Cursor;
import dev.tailrace.mysql.internal.bytes.UndecodableException;
import dev.tailrace.mysql.internal.charset.Charsets;
import dev.tailrace.mysql.internal.row.ValueReader;
import dev.tailrace.mysql.internal.sql.Names;
import dev.tailrace.mysql.internal.table.ColumnDefinition;
import dev.tailrace.mysql.internal.table.Family;
import dev.tailrace.mysql.internal.table.SqlType;
import dev.tailrace.mysql.internal.table.TableDefinition;
import dev.tailrace.mysql.internal.value.Temporals;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Streams one table's rows, asking for each value in a form that the driver cannot bend. */
final class TableScan {
    private static final int ROWS_PER_FETCH = 128;
    private static final int NUMBER_BYTES = 8;

    @FunctionalInterface
    private interface Getter {
        @Nullable
        Object get(ResultSet row, int index) throws SQLException;
    }

    private final TableSchema schema;
    private final List<String> expressions = new ArrayList<>();
    private final List<Getter> getters = new ArrayList<>();
    private boolean hasLargeValues;
    private long rowBytes;

    TableScan(TableDefinition table, TableSchema schema, Charsets charsets) {
        this.schema = schema;
        for (ColumnDefinition column : table.columns()) {
            if (schema.indexOf(column.name()) >= 0) {
                plan(Names.quote(column.name()), column.type(), charsets);
            }
        }
    }

    /** After a failure the connection is of no further use. */
    void read(Connection connection, Snapshot.Rows rows) throws SQLException {
        Statement statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        statement.setFetchSize(hasLargeValues ? 1 : ROWS_PER_FETCH);
        ResultSet result = statement.executeQuery(
                "SELECT " + String.join(", ", expressions) + " FROM " + Names.quote(schema.table()));
        while (result.next()) {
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
            rows.add(new ArrayRow(schema, values), (int) Math.min(rowBytes, Integer.MAX_VALUE));
        }
        statement.close(); // not on failure, since closing reads all the rows that are left
    }

    private void plan(String column, SqlType type, Charsets charsets) {
        Family family = type.family();
        int digits = type.scale();
        hasLargeValues |=
                family == Family.JSON || family == Family.GEOMETRY || (family == Family.LARGE && type.width() > 2);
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
