package dev.tailrace.mysql.internal.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.ColumnType;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.source.Declarations;
import dev.tailrace.internal.source.Declarations.Declared;
import dev.tailrace.mysql.internal.connection.Connections;
import dev.tailrace.mysql.internal.value.ResultText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a table's {@link Declarations}. Of the functions that a default can call, it knows only the clock. */
public final class MySqlDeclarations {
    private static final String COLUMNS = "SELECT column_name, is_nullable = 'NO', column_default, extra"
            + " FROM information_schema.columns WHERE table_schema = ? AND table_name = ?";
    private static final Pattern CLOCK = Pattern.compile("(?i)current_timestamp(\\(\\d?\\))?");
    private static final Pattern MARIADB_CONSTANT = Pattern.compile("'((?:[^']++|'')*+)'|(-?[\\d.]+|b'[01]+')");

    private record Entry(
            String name, boolean notNull, @Nullable String byDefault, String extra) {}

    private MySqlDeclarations() {}

    public static Declarations of(Connections connections, TableSchema schema) throws SQLException {
        List<Entry> entries = Sql.list(
                connections.control(),
                COLUMNS,
                row -> new Entry(
                        row.getString(1), row.getBoolean(2), row.getString(3), Objects.toString(row.getString(4), "")),
                schema.table().schema(),
                schema.table().name());
        Map<String, Declared> columns = new HashMap<>();
        for (Entry entry : entries) {
            int index = schema.indexOf(entry.name());
            if (index >= 0) {
                ColumnType type = schema.columns().get(index).type();
                String text = constantText(entry, connections.server().mariaDb());
                boolean clock = text == null
                        && CLOCK.matcher(String.valueOf(entry.byDefault())).matches();
                columns.put(
                        entry.name(),
                        new Declared(entry.notNull(), text == null ? null : constant(text, type), clock, List.of()));
            }
        }
        String path = Sql.one(connections.control(), "SELECT IFNULL(@@log_bin_basename, '')", row -> row.getString(1));
        return new Declarations(List.of(), columns, path.replaceFirst(".*[/\\\\]", ""));
    }

    /** MariaDB prints a default as SQL. MySQL prints a constant bare, and marks the others. */
    private static @Nullable String constantText(Entry entry, boolean mariaDb) {
        String printed = entry.byDefault();
        if (printed == null || !mariaDb) {
            return entry.extra().contains("DEFAULT_GENERATED") ? null : printed;
        }
        Matcher literal = MARIADB_CONSTANT.matcher(printed);
        if (!literal.matches()) {
            return null;
        }
        return literal.group(1) != null ? literal.group(1).replace("''", "'").replace("\\\\", "\\") : literal.group(2);
    }

    private static @Nullable Object constant(String text, ColumnType type) {
        byte[] bytes = text.getBytes(UTF_8);
        try {
            return switch (type.kind()) {
                case SMALLINT -> Short.valueOf(text);
                case INTEGER -> Integer.valueOf(text);
                case BIGINT -> Long.valueOf(text);
                case DECIMAL -> new BigDecimal(text);
                case REAL -> Float.valueOf(text);
                case DOUBLE -> Double.valueOf(text);
                case TEXT -> text;
                case DATE -> ResultText.date(bytes, 0, bytes.length);
                case INTERVAL -> ResultText.time(bytes, 0, bytes.length);
                case TIMESTAMP -> ResultText.dateTime(bytes, 0, bytes.length, type.scale());
                case INSTANT -> ResultText.timestamp(bytes, 0, bytes.length, type.scale());
                case BYTES -> text.matches("b'[01]+'") ? bits(text, type.precision()) : null;
                default -> null;
            };
        } catch (RuntimeException ofAnotherType) { // the table has been altered since this schema
            return null;
        }
    }

    private static byte[] bits(String literal, int length) {
        BigInteger number = new BigInteger(literal.substring(2, literal.length() - 1), 2);
        byte[] bytes = new byte[length];
        for (int i = 0; i < length; i++) {
            bytes[length - 1 - i] = number.shiftRight(Byte.SIZE * i).byteValue();
        }
        return bytes;
    }
}
