package dev.tailrace.mysql.internal.table;

import static java.util.stream.Collectors.joining;

import dev.tailrace.ColumnType;
import dev.tailrace.ColumnType.Kind;
import dev.tailrace.mysql.internal.charset.Collation;
import java.util.List;
import java.util.UUID;

/**
 * A column's type in one spelling, whether it came from the catalog, from DDL or from a table map.
 *
 * @param length characters, bytes, bits or digits; for an integer, the display width if that shows in its values
 * @param scale digits after the point
 * @param collation binary for all but text
 */
public record SqlType(
        String base,
        int length,
        int scale,
        boolean unsigned,
        boolean zerofill,
        List<String> labels,
        Collation collation) {
    private static final List<String> SIZES = List.of("tiny", "", "medium", "long");

    public static SqlType of(String base, int length, int scale) {
        return new SqlType(base, length, scale, false, false, List.of(), Collation.BINARY);
    }

    /** The smallest TEXT or BLOB type that holds so many bytes. */
    public static SqlType large(long bytes, Collation collation) {
        int size = bytes < 1 << 8 ? 0 : bytes < 1 << 16 ? 1 : bytes < 1 << 24 ? 2 : 3;
        return of(SIZES.get(size) + "text", 0, 0).in(collation);
    }

    public Family family() {
        return Family.of(base);
    }

    public SqlType withSign(boolean isUnsigned, boolean isZerofill) {
        return new SqlType(base, length, scale, isUnsigned, isZerofill, labels, collation);
    }

    public SqlType withLabels(List<String> changed) {
        return new SqlType(base, length, scale, unsigned, zerofill, List.copyOf(changed), collation);
    }

    /** Text in the binary character set is a binary type. */
    public SqlType in(Collation changed) {
        String name = changed.isBinary() ? base.replace("char", "binary").replace("text", "blob") : base;
        return new SqlType(name, length, scale, unsigned, zerofill, labels, changed);
    }

    /** The bytes of an integer, or of the length in front of a TEXT or BLOB value. */
    public int width() {
        return switch (base) {
            case "tinyint", "tinytext", "tinyblob" -> 1;
            case "smallint", "text", "blob" -> 2;
            case "mediumint", "mediumtext", "mediumblob" -> 3;
            case "bigint" -> 8;
            default -> 4;
        };
    }

    /** The most bytes of a string. */
    public long capacity() {
        return switch (family()) {
            case LARGE -> (1L << (8 * width())) - 1;
            case UUID, INET -> base.equals("inet4") ? 4 : 16;
            case VECTOR -> 4L * length;
            default -> (long) length * collation.longest();
        };
    }

    /** Whether this is the other type, at most with more labels at the end, so that no stored value differs. */
    public boolean continues(SqlType was) {
        return labels.size() >= was.labels.size()
                && withLabels(labels.subList(0, was.labels.size())).equals(was);
    }

    public ColumnType toColumnType() {
        String name = base + arguments() + (unsigned ? " unsigned" : "") + (zerofill ? " zerofill" : "");
        String declaration =
                labels.isEmpty() ? name : labels.stream().map(SqlType::literal).collect(joining(",", base + "(", ")"));
        if (!labels.isEmpty() || !collation.isBinary()) {
            declaration += " CHARACTER SET " + collation.charset() + " COLLATE "
                    + (collation.isBinary() ? "`binary`" : collation.name());
        }
        boolean real = family() == Family.FLOAT || family() == Family.DOUBLE;
        return ColumnType.of(kind(), name).withDeclaration(declaration).withSize(precision(), real ? 0 : scale);
    }

    private String arguments() {
        return switch (family()) {
            case DECIMAL, FLOAT, DOUBLE -> length == 0 ? "" : "(" + length + "," + scale + ")";
            case TIME, DATETIME, TIMESTAMP -> scale == 0 ? "" : "(" + scale + ")";
            case FIXED, VARYING -> "(" + length + ")";
            default -> length == 0 ? "" : "(" + length + ")";
        };
    }

    public Kind kind() {
        return switch (family()) {
            case INTEGER ->
                switch (width() + (unsigned ? 1 : 0)) {
                    case 1, 2 -> Kind.SMALLINT;
                    case 3, 4 -> Kind.INTEGER;
                    case 9 -> Kind.DECIMAL;
                    default -> Kind.BIGINT;
                };
            case DECIMAL -> Kind.DECIMAL;
            case FLOAT -> Kind.REAL;
            case DOUBLE -> Kind.DOUBLE;
            case YEAR -> Kind.SMALLINT;
            case DATE -> Kind.DATE;
            case TIME -> Kind.INTERVAL;
            case DATETIME -> Kind.TIMESTAMP;
            case TIMESTAMP -> Kind.INSTANT;
            case FIXED, VARYING, LARGE -> collation.isBinary() ? Kind.BYTES : Kind.TEXT;
            case ENUM, SET -> Kind.TEXT;
            case JSON -> Kind.JSON;
            case BIT, GEOMETRY, VECTOR -> Kind.BYTES;
            case UUID -> Kind.UUID;
            case INET -> Kind.OTHER;
        };
    }

    private int precision() {
        return switch (family()) {
            case INTEGER -> kind() == Kind.DECIMAL ? 20 : 0;
            case DECIMAL, FIXED, VARYING -> length;
            case BIT -> (length + 7) / 8;
            case VECTOR -> 4 * length;
            case LARGE -> width() == 4 ? 0 : (int) capacity();
            case ENUM -> labels.stream().mapToInt(SqlType::characters).max().orElse(0);
            case SET -> labels.stream().mapToInt(SqlType::characters).sum() + labels.size() - 1;
            default -> 0;
        };
    }

    private static int characters(String label) {
        return label.codePointCount(0, label.length());
    }

    private static String literal(String label) {
        return "'"
                + label.replace("\\", "\\\\")
                        .replace("'", "''")
                        .replace("\0", "\\0")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + "'";
    }
}
