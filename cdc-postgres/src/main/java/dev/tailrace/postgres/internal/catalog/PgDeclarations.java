package dev.tailrace.postgres.internal.catalog;

import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.source.Declarations;
import dev.tailrace.internal.source.Declarations.Declared;
import dev.tailrace.postgres.internal.types.PgType;
import dev.tailrace.postgres.internal.types.TypeCatalog;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a table's {@link Declarations}. Printing a default briefly takes the lock that a SELECT takes. */
public final class PgDeclarations {
    private static final String COLUMNS = """
            SELECT attname, atttypid, atttypmod, attnotnull, pg_get_expr(adbin, adrelid),
                   ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid IN (t.oid, typelem, typbasetype) ORDER BY enumsortorder),
                   (SELECT min(n) FROM generate_series(1, indnkeyatts) n WHERE indkey[n - 1] = attnum)
            FROM pg_class c JOIN pg_namespace s ON s.oid = relnamespace
            JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 AND NOT attisdropped
            JOIN pg_type t ON t.oid = atttypid
            LEFT JOIN LATERAL (SELECT indkey, indnkeyatts FROM pg_index JOIN pg_class i ON i.oid = indexrelid
                               WHERE indrelid = c.oid AND indisunique AND indexprs IS NULL
                               ORDER BY indisprimary DESC, indisreplident DESC, i.relname LIMIT 1) best ON true
            LEFT JOIN pg_attrdef ON attgenerated = '' AND adrelid = attrelid AND adnum = attnum
            WHERE nspname = ?::name AND relname = ?::name
            """;

    private static final Pattern CONSTANT = Pattern.compile("'((?:[^']++|'')*+)'(?:::[^']*)?|([\\d.]+|true|false)");
    private static final Pattern CALL = Pattern.compile("\\(?[\\w.]+\\(|CURRENT_(DATE|TIME)|LOCALTIME");

    /** The place in the key counts from 1, and is 0 outside it. */
    private record Entry(
            String name, long type, int modifier, boolean notNull, String byDefault, List<String> labels, int inKey) {}

    private PgDeclarations() {}

    public static Declarations of(Connection connection, TableSchema schema) throws SQLException {
        List<Entry> entries = Sql.list(
                connection,
                COLUMNS,
                PgDeclarations::entry,
                schema.table().schema(),
                schema.table().name());
        TypeCatalog types = new TypeCatalog(connection);
        Map<String, Declared> columns = new HashMap<>();
        for (Entry entry : entries) {
            PgType type = types.resolve(entry.type(), entry.modifier());
            boolean sameType = schema.columns().contains(Column.of(entry.name(), type.type()));
            columns.put(
                    entry.name(),
                    sameType
                            ? new Declared(
                                    entry.notNull(),
                                    constant(entry.byDefault(), type),
                                    CALL.matcher(entry.byDefault()).lookingAt(),
                                    entry.labels())
                            : new Declared(entry.notNull(), null, false, List.of()));
        }
        List<String> key = entries.stream()
                .filter(entry -> entry.inKey() > 0)
                .sorted(Comparator.comparingInt(Entry::inKey))
                .map(Entry::name)
                .toList();
        return new Declarations(key, columns, "");
    }

    private static Entry entry(ResultSet row) throws SQLException {
        return new Entry(
                row.getString(1),
                row.getLong(2),
                row.getInt(3),
                row.getBoolean(4),
                Objects.toString(row.getString(5), ""),
                List.of((String[]) row.getArray(6).getArray()),
                row.getInt(7));
    }

    private static @Nullable Object constant(String expression, PgType type) {
        Matcher literal = CONSTANT.matcher(expression);
        if (!literal.matches()) {
            return null;
        }
        String text = literal.group(1) != null ? literal.group(1).replace("''", "'") : literal.group(2);
        try {
            return type.type().kind() == ColumnType.Kind.BOOLEAN
                    ? Boolean.valueOf(text)
                    : type.parser().parse(text);
        } catch (RuntimeException ofAnotherType) { // as in integer DEFAULT 1.5
            return null;
        }
    }
}
