package dev.tailrace.postgres.internal.types;

import dev.tailrace.ColumnType;
import dev.tailrace.ColumnType.Kind;
import dev.tailrace.internal.jdbc.Sql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Resolves type OIDs through domains and arrays. A type that we do not know is its text. */
public final class TypeCatalog {
    /** The name of a type that the log mentions and the catalog no longer has. */
    public static final String DROPPED = "a dropped type";

    private static final long FIRST_USER_OID = 10_000;
    private static final int VARLENA_HEADER = 4;

    // Values of the reg* types and aclitem name objects of this server, and category Z cannot be read back.
    private static final String QUERY = """
            SELECT format_type(t.oid, modifier), typname, typtype, typbasetype, typtypmod, typelem, typinput = 'array_in'::regproc, typdelim,
                   typname !~ '^(reg|aclitem|gtsvector|pg_(node|ndistinct|dependencies|mcv|brin))' AND typtype <> 'c',
                   ARRAY(SELECT e.oid || '=' || left(md5(enumlabel), 8) FROM pg_enum e WHERE enumtypid = t.oid
                         UNION ALL
                         SELECT t.oid || '=' || left(md5(string_agg(attnum::text, ',' ORDER BY attnum)), 8) FROM pg_attribute
                         WHERE typrelid <> 0 AND attrelid = typrelid AND attnum > 0 AND NOT attisdropped HAVING count(*) > 0),
                   ARRAY(SELECT atttypid::bigint FROM pg_attribute WHERE typrelid <> 0 AND attrelid = typrelid AND attnum > 0 AND NOT attisdropped
                         UNION SELECT rngsubtype::bigint FROM pg_range WHERE t.oid IN (rngtypid, rngmultitypid)),
                   t.oid, modifier
            FROM unnest(?::oid[], ?::int[]) AS wanted (id, modifier) JOIN pg_type t ON t.oid = id
            """;

    private record Key(long oid, int modifier) {}

    private record Entry(
            String name,
            String shortName,
            char category,
            Key base,
            long element,
            boolean array,
            char delimiter,
            boolean portable,
            List<String> parts,
            List<Long> inner) {}

    private final Connection connection;
    private final Map<Key, PgType> known = new HashMap<>();
    private final Map<Key, Entry> ahead = new HashMap<>();

    public TypeCatalog(Connection connection) {
        this.connection = connection;
    }

    /** Users can alter their own types. */
    public void forgetUserTypes() {
        known.keySet().removeIf(key -> key.oid() >= FIRST_USER_OID);
    }

    /** Resolves the types of these tables' columns, with one query for each level of nesting. */
    public void resolveColumnsOf(String tableOids) throws SQLException {
        List<Key> ofColumns = Sql.list(
                connection,
                "SELECT DISTINCT atttypid, atttypmod FROM pg_attribute WHERE attrelid = ANY (?::oid[]) AND attnum > 0 AND NOT attisdropped",
                row -> new Key(row.getLong(1), row.getInt(2)),
                tableOids);
        try {
            for (List<Key> level = unknownOf(ofColumns.stream()); !level.isEmpty(); ) {
                Map<Key, Entry> found = entries(level);
                ahead.putAll(found);
                level = unknownOf(found.entrySet().stream().flatMap(type -> nestedIn(type.getKey(), type.getValue())));
            }
            for (Key key : ofColumns) {
                resolve(key.oid(), key.modifier());
            }
        } finally {
            ahead.clear();
        }
    }

    private List<Key> unknownOf(Stream<Key> keys) {
        return keys.filter(key -> !known.containsKey(key) && !ahead.containsKey(key))
                .distinct()
                .toList();
    }

    private static Stream<Key> nestedIn(Key key, Entry entry) {
        return entry.category() == 'd'
                ? Stream.of(entry.base())
                : entry.array()
                        ? Stream.of(new Key(entry.element(), key.modifier()))
                        : entry.inner().stream().map(oid -> new Key(oid, -1));
    }

    private Map<Key, Entry> entries(List<Key> keys) throws SQLException {
        return Sql.list(
                        connection,
                        QUERY,
                        row -> Map.entry(new Key(row.getLong(12), row.getInt(13)), entry(row)),
                        keys.stream().mapToLong(Key::oid).toArray(),
                        keys.stream().mapToInt(Key::modifier).toArray())
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    public PgType resolve(long oid, int modifier) throws SQLException {
        Key key = new Key(oid, modifier);
        PgType type = known.get(key);
        if (type == null) {
            Entry entry = (ahead.containsKey(key) ? ahead : entries(List.of(key))).get(key);
            type = entry != null ? build(key, entry) : asText(Kind.OTHER, DROPPED, false, ',', List.of());
            known.put(key, type);
        }
        return type;
    }

    private static Entry entry(ResultSet row) throws SQLException {
        return new Entry(
                row.getString(1),
                row.getString(2),
                row.getString(3).charAt(0),
                new Key(row.getLong(4), row.getInt(5)),
                row.getLong(6),
                row.getBoolean(7),
                row.getString(8).charAt(0),
                row.getBoolean(9),
                List.of((String[]) row.getArray(10).getArray()),
                List.of((Long[]) row.getArray(11).getArray()));
    }

    private PgType build(Key key, Entry entry) throws SQLException {
        if (entry.category() == 'd') {
            return domain(entry.name(), resolve(entry.base().oid(), entry.base().modifier()));
        } else if (entry.array()) {
            return array(entry.name(), resolve(entry.element(), key.modifier()));
        } else if (key.oid() < FIRST_USER_OID && entry.portable()) {
            return builtIn(entry, key.modifier());
        }
        List<String> parts = new ArrayList<>(entry.parts());
        for (long inner : entry.inner()) {
            parts.addAll(resolve(inner, -1).parts());
        }
        return asText(
                entry.category() == 'e' ? Kind.TEXT : Kind.OTHER,
                entry.name(),
                entry.inner().isEmpty(),
                entry.delimiter(),
                parts);
    }

    private static PgType asText(Kind kind, String name, boolean runsNoUserCode, char delimiter, List<String> parts) {
        return new PgType(
                ColumnType.of(kind, name).withDeclaration("text"),
                ScalarText::string,
                name,
                false,
                runsNoUserCode,
                delimiter,
                parts);
    }

    private static PgType domain(String name, PgType base) {
        ColumnType type = ColumnType.of(base.type().kind(), name)
                .withDeclaration(base.type().declaration())
                .withSize(base.type().precision(), base.type().scale());
        ColumnType element = base.type().element();
        return new PgType(
                element == null ? type : type.withElement(element),
                base.parser(),
                base.baseName(),
                base.builtIn(),
                base.runsNoUserCode(),
                base.delimiter(),
                base.parts());
    }

    private static PgType array(String name, PgType element) {
        boolean builtIn = element.builtIn() && element.type().kind() != Kind.ARRAY;
        ColumnType type = ColumnType.of(Kind.ARRAY, name)
                .withDeclaration(builtIn ? element.type().declaration() + "[]" : "text")
                .withElement(element.type());
        ValueParser parser = (text, start, end) ->
                new PgArray(ScalarText.string(text, start, end), element.parser(), element.delimiter());
        boolean plainElement = element.runsNoUserCode()
                && element.baseName().equals(element.type().name());
        return new PgType(type, parser, name, builtIn, plainElement, ',', element.parts());
    }

    private static PgType builtIn(Entry entry, int modifier) {
        int fraction = modifier < 0 || (modifier & 0xFFFF) > 6 ? 6 : modifier & 0xFFFF;
        int size = Math.max(modifier - VARLENA_HEADER, 0);
        Builder as = (kind, precision, scale, parser) -> new PgType(
                ColumnType.of(kind, entry.name()).withSize(precision, scale),
                parser,
                entry.name(),
                true,
                true,
                entry.delimiter(),
                List.of());
        return switch (entry.shortName()) {
            case "bool" -> as.type(Kind.BOOLEAN, 0, 0, ScalarText::bool);
            case "int2" ->
                as.type(Kind.SMALLINT, 0, 0, (text, start, end) -> (short) ScalarText.whole(text, start, end));
            case "int4" -> as.type(Kind.INTEGER, 0, 0, (text, start, end) -> (int) ScalarText.whole(text, start, end));
            case "int8", "oid" -> as.type(Kind.BIGINT, 0, 0, ScalarText::whole);
            case "float4" ->
                as.type(Kind.REAL, 0, 0, (text, start, end) -> Float.valueOf(ScalarText.string(text, start, end)));
            case "float8" ->
                as.type(Kind.DOUBLE, 0, 0, (text, start, end) -> Double.valueOf(ScalarText.string(text, start, end)));
            // The scale is a signed number of 11 bits.
            case "numeric" -> as.type(Kind.DECIMAL, size >> 16, ((size & 0x7FF) ^ 1024) - 1024, ScalarText::decimal);
            case "money" -> as.type(Kind.DECIMAL, 19, 2, ScalarText::money);
            case "text", "varchar", "bpchar", "name" -> as.type(Kind.TEXT, size, 0, ScalarText::string);
            case "bytea" -> as.type(Kind.BYTES, 0, 0, ScalarText::bytes);
            case "uuid" -> as.type(Kind.UUID, 0, 0, ScalarText::uuid);
            case "json", "jsonb" -> as.type(Kind.JSON, 0, 0, ScalarText::string);
            case "date" -> as.type(Kind.DATE, 0, 0, TemporalText::date);
            case "time" -> as.type(Kind.TIME, 0, fraction, TemporalText::time);
            case "timetz" -> as.type(Kind.OFFSET_TIME, 0, fraction, TemporalText::offsetTime);
            case "timestamp" -> as.type(Kind.TIMESTAMP, 0, fraction, TemporalText::timestamp);
            case "timestamptz" -> as.type(Kind.INSTANT, 0, fraction, TemporalText::instant);
            case "interval" -> as.type(Kind.INTERVAL, 0, fraction, TemporalText::interval);
            default -> as.type(Kind.OTHER, 0, 0, ScalarText::string);
        };
    }

    private interface Builder {
        PgType type(Kind kind, int precision, int scale, ValueParser parser);
    }
}
