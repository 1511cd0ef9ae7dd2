package dev.tailrace.mysql.internal.row;

import dev.tailrace.TableId;
import dev.tailrace.mysql.internal.binlog.Event;
import dev.tailrace.mysql.internal.bytes.Cursor;
import dev.tailrace.mysql.internal.bytes.UndecodableException;
import dev.tailrace.mysql.internal.charset.Charsets;
import dev.tailrace.mysql.internal.charset.Collation;
import dev.tailrace.mysql.internal.charset.TextDecoder;
import dev.tailrace.mysql.internal.table.ColumnDefinition;
import dev.tailrace.mysql.internal.table.Family;
import dev.tailrace.mysql.internal.table.Index;
import dev.tailrace.mysql.internal.table.SqlType;
import dev.tailrace.mysql.internal.table.TableDefinition;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the log says of a table before its rows. How much that is depends on {@code binlog_row_metadata}. */
public final class TableMap {
    private static final int SIGNEDNESS = 1;
    private static final int DEFAULT_CHARSET = 2;
    private static final int COLUMN_CHARSET = 3;
    private static final int NAMES = 4;
    private static final int SET_LABELS = 5;
    private static final int ENUM_LABELS = 6;
    private static final int GEOMETRY_TYPES = 7;
    private static final int KEY = 8;
    private static final int KEY_WITH_PREFIXES = 9;
    private static final int LABEL_DEFAULT_CHARSET = 10;
    private static final int LABEL_COLUMN_CHARSET = 11;
    private static final int DIMENSIONS = 13;
    private static final List<String> SHAPES = List.of(
            "geometry",
            "point",
            "linestring",
            "polygon",
            "multipoint",
            "multilinestring",
            "multipolygon",
            "geometrycollection");

    private final boolean mariaDb;
    private final Charsets charsets;
    private final List<Wire> wires = new ArrayList<>();
    private final BitSet nullable;
    private final Map<Integer, Boolean> unsigned = new HashMap<>();
    private final Map<Integer, Collation> collations = new HashMap<>();
    private final Map<Integer, List<String>> labels = new HashMap<>();
    private final Map<Integer, Integer> subtypes = new HashMap<>();
    private final List<String> names = new ArrayList<>();
    private final List<String> key = new ArrayList<>();

    public TableMap(Event event, boolean mariaDb, Charsets charsets) {
        this.mariaDb = mariaDb;
        this.charsets = charsets;
        Cursor in = event.body();
        table(in);
        Cursor types = in.slice(in.packedInt());
        Cursor metadata = in.slice(in.packedInt());
        while (types.hasMore()) {
            wires.add(Wire.read(types.u8(), metadata));
        }
        nullable = BitSet.valueOf(in.bytes((wires.size() + 7) / 8));
        Map<Integer, Cursor> fields = new HashMap<>();
        while (in.hasMore()) {
            fields.put(in.u8(), in.slice(in.packedInt()));
        }
        for (int field : new int[] {
            SIGNEDNESS,
            DEFAULT_CHARSET,
            COLUMN_CHARSET,
            LABEL_DEFAULT_CHARSET,
            LABEL_COLUMN_CHARSET,
            NAMES,
            SET_LABELS,
            ENUM_LABELS,
            GEOMETRY_TYPES,
            DIMENSIONS,
            KEY,
            KEY_WITH_PREFIXES
        }) {
            Cursor value = fields.get(field);
            if (value != null) {
                optional(field, value);
            }
        }
    }

    public static TableId table(Event event) {
        return table(event.body());
    }

    private static TableId table(Cursor in) {
        in.take(8);
        String database = in.utf8(in.packedInt());
        in.u8();
        String name = in.utf8(in.packedInt());
        in.u8();
        return new TableId(database, name);
    }

    List<Wire> wires() {
        return wires;
    }

    /** How the map contradicts the definition, or null if it does not. */
    public @Nullable String difference(TableDefinition table) {
        int count = table.placedColumns().size();
        if (wires.size() < count
                || !(table.isPartial()
                        || endsInHashes(
                                count,
                                table.indexes().stream().filter(Index::unique).count()))) {
            return "the log has " + wires.size() + " columns where " + count + " are known";
        }
        for (int i = 0; i < count; i++) {
            ColumnDefinition column = table.columns().get(i);
            SqlType type = column.type();
            boolean same = wires.get(i).holds(type)
                    && (type.family() != Family.INTEGER || unsigned.getOrDefault(i, type.unsigned()) == type.unsigned())
                    && (!type.family().hasCollation()
                            || collations
                                    .getOrDefault(i, type.collation())
                                    .charset()
                                    .equals(type.collation().charset()))
                    && labels.getOrDefault(i, type.labels()).equals(type.labels())
                    && (names.isEmpty() || column.isNamed(names.get(i)));
            if (!same && !column.isHidden()) {
                return "the log's column " + (i + 1) + " is not the known " + column.name() + " " + type.toColumnType();
            }
        }
        return null;
    }

    /** The table as FULL metadata describes it, or null without that. It lacks display widths and other indexes. */
    public @Nullable TableDefinition definition() {
        if (names.isEmpty()) {
            return null;
        }
        List<ColumnDefinition> columns = new ArrayList<>();
        for (int i = 0; i < wires.size(); i++) {
            if (!mariaDb || !names.get(i).startsWith("DB_ROW_HASH_")) {
                columns.add(new ColumnDefinition(names.get(i), type(i), nullable.get(i), false));
            }
        }
        Set<String> distinct = columns.stream().map(ColumnDefinition::name).collect(Collectors.toSet());
        if (distinct.size() < columns.size()
                || !distinct.containsAll(key)
                || Set.copyOf(key).size() < key.size()) {
            throw new UndecodableException("its table map repeats a column, or has a key of others");
        }
        Collation usual = collations.values().stream()
                .filter(each -> !each.isBinary())
                .findFirst()
                .orElse(Collation.BINARY);
        List<Index> indexes = key.isEmpty() ? List.of() : List.of(new Index(Index.PRIMARY, true, key));
        return new TableDefinition(columns, indexes, key, usual, usual, TableDefinition.INNODB);
    }

    /** MariaDB logs a hidden hash column for each unique index that is too long for a tree. */
    private boolean endsInHashes(int from, long uniqueIndexes) {
        List<Wire> extra = wires.subList(from, wires.size());
        return extra.size() <= (mariaDb ? uniqueIndexes : 0)
                && extra.stream().allMatch(wire -> wire.type() == Wire.LONGLONG)
                && names.stream().skip(from).allMatch(name -> name.startsWith("DB_ROW_HASH_"));
    }

    private SqlType type(int column) {
        Wire wire = wires.get(column).uncompressed();
        Collation collation = collations.getOrDefault(column, Collation.BINARY);
        SqlType type =
                switch (wire.type()) {
                    case Wire.TINY -> SqlType.of("tinyint", 0, 0);
                    case Wire.SHORT -> SqlType.of("smallint", 0, 0);
                    case Wire.INT24 -> SqlType.of("mediumint", 0, 0);
                    case Wire.LONG -> SqlType.of("int", 0, 0);
                    case Wire.LONGLONG -> SqlType.of("bigint", 0, 0);
                    case Wire.FLOAT -> SqlType.of("float", 0, 0);
                    case Wire.DOUBLE -> SqlType.of("double", 0, 0);
                    case Wire.DECIMAL -> SqlType.of("decimal", wire.size(), wire.scale());
                    case Wire.BIT -> SqlType.of("bit", wire.size(), 0);
                    case Wire.YEAR -> SqlType.of("year", 0, 0);
                    case Wire.DATE -> SqlType.of("date", 0, 0);
                    case Wire.TIME -> SqlType.of("time", 0, wire.scale());
                    case Wire.DATETIME -> SqlType.of("datetime", 0, wire.scale());
                    case Wire.TIMESTAMP -> SqlType.of("timestamp", 0, wire.scale());
                    case Wire.STRING ->
                        SqlType.of("char", wire.size() / collation.longest(), 0).in(collation);
                    case Wire.VARCHAR ->
                        SqlType.of("varchar", wire.size() / collation.longest(), 0)
                                .in(collation);
                    case Wire.BLOB -> SqlType.large((1L << (8 * wire.size())) - 1, collation);
                    case Wire.ENUM, Wire.SET ->
                        SqlType.of(wire.type() == Wire.ENUM ? "enum" : "set", 0, 0)
                                .withLabels(labels.getOrDefault(column, List.of()))
                                .in(collation);
                    case Wire.JSON -> SqlType.of("json", 0, 0);
                    case Wire.VECTOR -> SqlType.of("vector", subtypes.getOrDefault(column, 0), 0);
                    default -> SqlType.of(item(SHAPES, subtypes.getOrDefault(column, 0)), 0, 0);
                };
        return type.withSign(wire.type() != Wire.YEAR && unsigned.getOrDefault(column, false), false);
    }

    private void optional(int field, Cursor in) {
        switch (field) {
            case SIGNEDNESS -> {
                int[] numbers = columnsOf(
                        Wire.TINY,
                        Wire.SHORT,
                        Wire.INT24,
                        Wire.LONG,
                        Wire.LONGLONG,
                        Wire.FLOAT,
                        Wire.DOUBLE,
                        Wire.DECIMAL,
                        Wire.YEAR);
                byte[] bits = in.bytes((numbers.length + 7) / 8);
                for (int n = 0; n < numbers.length; n++) {
                    unsigned.put(numbers[n], (bits[n / 8] & 0x80 >> n % 8) != 0);
                }
            }
            case DEFAULT_CHARSET, COLUMN_CHARSET ->
                collations(
                        in,
                        field == DEFAULT_CHARSET,
                        columnsOf(Wire.STRING, Wire.VARCHAR, Wire.BLOB, mariaDb ? Wire.GEOMETRY : Wire.VECTOR));
            case LABEL_DEFAULT_CHARSET, LABEL_COLUMN_CHARSET ->
                collations(in, field == LABEL_DEFAULT_CHARSET, columnsOf(Wire.ENUM, Wire.SET));
            case NAMES -> wires.forEach(unused -> names.add(in.utf8(in.packedInt())));
            case SET_LABELS, ENUM_LABELS -> {
                for (int column : columnsOf(field == SET_LABELS ? Wire.SET : Wire.ENUM)) {
                    TextDecoder text = charsets.decoder(collations.getOrDefault(column, Collation.BINARY));
                    List<String> listed = new ArrayList<>();
                    for (int left = in.packedInt(); left > 0; left--) {
                        listed.add(text.decode(in, in.packedInt()));
                    }
                    labels.put(column, List.copyOf(listed));
                }
            }
            case GEOMETRY_TYPES, DIMENSIONS -> {
                for (int column : columnsOf(field == DIMENSIONS ? Wire.VECTOR : Wire.GEOMETRY)) {
                    subtypes.put(column, in.packedInt());
                }
            }
            default -> {
                while (in.hasMore() && !names.isEmpty()) {
                    key.add(item(names, in.packedInt()));
                    if (field == KEY_WITH_PREFIXES) {
                        in.packed();
                    }
                }
            }
        }
    }

    /** Either one for each column, or a usual one and then the exceptions. */
    private void collations(Cursor in, boolean byExceptions, int[] columns) {
        int usual = byExceptions ? in.packedInt() : 0;
        for (int column : columns) {
            collations.put(column, charsets.byId(byExceptions ? usual : in.packedInt()));
        }
        while (in.hasMore()) {
            int index = in.packedInt();
            if (!byExceptions || index >= columns.length) {
                throw new UndecodableException("its table map names more character sets than it has columns");
            }
            collations.put(columns[index], charsets.byId(in.packedInt()));
        }
    }

    private static String item(List<String> items, int index) {
        if (index >= items.size()) {
            throw new UndecodableException("its table map names a column or shape that there is not");
        }
        return items.get(index);
    }

    private int[] columnsOf(int... types) {
        return IntStream.range(0, wires.size())
                .filter(i -> Arrays.stream(types)
                        .anyMatch(type -> type == wires.get(i).uncompressed().type()))
                .toArray();
    }
}
