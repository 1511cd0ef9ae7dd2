package dev.tailrace.mysql.internal.sql;

import dev.tailrace.mysql.internal.bytes.UndecodableException;
import dev.tailrace.mysql.internal.charset.Charsets;
import dev.tailrace.mysql.internal.charset.Collation;
import dev.tailrace.mysql.internal.table.ColumnDefinition;
import dev.tailrace.mysql.internal.table.Family;
import dev.tailrace.mysql.internal.table.SqlType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A column as DDL declares it. Its collation may depend on table options that come later in the statement. */
public final class ColumnClause {
    private static final Map<String, String> SYNONYMS = Map.ofEntries(
            Map.entry("int1", "tinyint"),
            Map.entry("int2", "smallint"),
            Map.entry("int3", "mediumint"),
            Map.entry("middleint", "mediumint"),
            Map.entry("int4", "int"),
            Map.entry("integer", "int"),
            Map.entry("int8", "bigint"),
            Map.entry("dec", "decimal"),
            Map.entry("numeric", "decimal"),
            Map.entry("fixed", "decimal"),
            Map.entry("float4", "float"),
            Map.entry("float8", "double"),
            Map.entry("character", "char"),
            Map.entry("varcharacter", "varchar"),
            Map.entry("geomcollection", "geometrycollection"));
    private static final int FLOAT_BITS = 24;
    private static final int DEFAULT_DIMENSIONS = 2048;

    final String name;
    boolean primary;
    boolean unique;
    boolean generated;
    boolean cascades;
    boolean saysNull;

    private String base = "";
    private long length = -1;
    private int scale = -1;
    private final List<String> labels = new ArrayList<>();
    private boolean unsigned;
    private boolean zerofill;
    private boolean notNull;
    private boolean autoIncrement;
    private boolean binaryCollation;
    private @Nullable String charset;
    private @Nullable String collation;

    /** Reads up to the end of the column, or to its FIRST or AFTER. */
    ColumnClause(String name, Tokens in) {
        this.name = name;
        typeName(in);
        arguments(in);
        while (!in.atItemEnd() && !in.at("first") && !in.at("after") && !in.at("partition") && !in.at("remove")) {
            attribute(in);
        }
    }

    /** Reads the catalog's {@code COLUMN_TYPE}. */
    public static SqlType parseType(String text, Dialect dialect, Charsets charsets, Collation collation) {
        return new ColumnClause("", new Tokens(text, dialect, ""))
                .resolve(charsets, collation)
                .type();
    }

    private void typeName(Tokens in) {
        if (in.peek(1).is(".")) { // MariaDB's mariadb_schema.date
            in.next();
            in.next();
        }
        String word = in.name().toLowerCase(Locale.ROOT);
        if (word.equals("national") || word.equals("nchar") || word.equals("nvarchar")) {
            charset = "utf8mb3";
            word = word.equals("national") ? in.next().keyword() : word.substring(1);
        }
        base = SYNONYMS.getOrDefault(word, word);
        switch (base) {
            case "char" -> base = in.accept("varying") || in.accept("varchar") ? "varchar" : "char";
            case "double" -> in.accept("precision");
            case "real" -> base = in.dialect().has(Dialect.REAL_AS_FLOAT) ? "float" : "double";
            case "bool", "boolean" -> {
                base = "tinyint";
                length = 1;
            }
            case "serial" -> {
                base = "bigint";
                unsigned = true;
                serial();
            }
            case "long" -> {
                base = in.accept("varbinary") ? "mediumblob" : "mediumtext";
                if (!in.accept("char", "varying") && !in.accept("character", "varying")) {
                    in.accept("varchar");
                }
            }
            case "json" -> {
                if (in.dialect().mariaDb()) {
                    base = "longtext";
                    charset = "utf8mb4";
                    binaryCollation = true;
                }
            }
            default -> {}
        }
    }

    private void arguments(Tokens in) {
        Family family = Family.of(base);
        if (!in.accept("(")) {
            return;
        } else if (family == Family.ENUM || family == Family.SET) {
            do {
                labels.add(label(in));
            } while (in.accept(","));
        } else {
            length = in.number();
            scale = in.accept(",") ? (int) in.number() : -1;
        }
        in.expect(")");
    }

    private static String label(Tokens in) {
        Token label = in.next();
        if (label.type() != Token.Type.STRING || label.text().indexOf('\uFFFD') >= 0) {
            throw new UndecodableException("an ENUM or SET label is not plain text");
        }
        return label.text();
    }

    private void attribute(Tokens in) {
        if (in.at("(")) {
            in.skip();
            return;
        }
        switch (in.next().keyword()) {
            case "unsigned" -> unsigned = true;
            case "zerofill" -> zerofill = true;
            case "binary" -> binaryCollation = true;
            case "ascii" -> charset = "latin1";
            case "unicode" -> charset = "ucs2";
            case "byte" -> charset = "binary";
            case "charset" -> charset = in.value();
            case "character", "char" -> {
                in.expect("set");
                charset = in.value();
            }
            case "collate" -> collation = in.accept("default") ? null : in.value();
            case "not" -> notNull |= in.accept("null");
            case "null" -> saysNull = true;
            case "auto_increment" -> {
                autoIncrement = true;
                notNull = true;
            }
            case "serial" -> serial();
            case "primary", "key" -> primary = true;
            case "unique" -> {
                unique = true;
                in.accept("key");
            }
            case "as" -> generated = true;
            case "default", "constraint" -> {
                if (!in.at("check")) {
                    in.skip();
                }
            }
            case "references" -> cascades = ForeignKeys.reference(in);
            case "versioning" -> throw new UndecodableException("it concerns system versioning");
            default -> {}
        }
    }

    private void serial() {
        autoIncrement = true;
        notNull = true;
        unique = true;
    }

    ColumnDefinition resolve(Charsets charsets, Collation tableDefault) {
        return new ColumnDefinition(
                name, type(charsets, tableDefault), !notNull && !primary, generated || autoIncrement);
    }

    private SqlType type(Charsets charsets, Collation tableDefault) {
        int size = (int) length;
        int digits = Math.max(scale, 0);
        return switch (Family.of(base)) {
            case INTEGER -> signed(base, displayWidth(), 0);
            case DECIMAL -> signed(base, size <= 0 ? 10 : size, digits);
            case FLOAT, DOUBLE ->
                scale < 0 ? signed(size > FLOAT_BITS ? "double" : base, 0, 0) : signed(base, size, digits);
            case BIT -> SqlType.of(base, Math.max(size, 1), 0);
            case TIME, DATETIME, TIMESTAMP -> SqlType.of(base, 0, Math.max(size, 0));
            case VECTOR -> SqlType.of(base, size < 0 ? DEFAULT_DIMENSIONS : size, 0);
            case FIXED, VARYING -> SqlType.of(base, size < 0 ? 1 : size, 0).in(collation(charsets, tableDefault));
            case LARGE -> {
                Collation chosen = collation(charsets, tableDefault);
                yield length > 0
                        ? SqlType.large(length * chosen.longest(), chosen)
                        : SqlType.of(base, 0, 0).in(chosen);
            }
            case ENUM, SET -> {
                Collation chosen = collation(charsets, tableDefault);
                yield SqlType.of(base, 0, 0)
                        .withLabels(labels.stream()
                                .map(label -> chosen.isBinary() ? label : label.replaceFirst(" +\\z", ""))
                                .toList())
                        .in(chosen);
            }
            default -> SqlType.of(base, 0, 0);
        };
    }

    private SqlType signed(String type, int size, int digits) {
        return SqlType.of(type, size, digits).withSign(unsigned || zerofill, zerofill);
    }

    /** MySQL forgets a display width unless it pads with zeros or marks a boolean. */
    private int displayWidth() {
        if (!zerofill) {
            return base.equals("tinyint") && length == 1 && !unsigned ? 1 : 0;
        }
        return length > 0
                ? (int) length
                : Long.toUnsignedString(-1L >>> (64 - 8 * SqlType.of(base, 0, 0).width()))
                        .length();
    }

    private Collation collation(Charsets charsets, Collation tableDefault) {
        if (base.endsWith("binary") || base.endsWith("blob")) {
            return Collation.BINARY;
        }
        Collation chosen = charsets.resolve(charset, collation, tableDefault);
        return binaryCollation && collation == null && !chosen.isBinary()
                ? charsets.named(chosen.charset() + "_bin")
                : chosen;
    }
}
