package dev.tailrace.mysql.internal.table;

import dev.tailrace.mysql.internal.bytes.UndecodableException;
import java.util.UUID;

/** Column types that are stored and read alike. */
public enum Family {
    INTEGER,
    DECIMAL,
    FLOAT,
    DOUBLE,
    BIT,
    YEAR,
    DATE,
    TIME,
    DATETIME,
    TIMESTAMP,
    /** CHAR and BINARY. */
    FIXED,
    /** VARCHAR and VARBINARY. */
    VARYING,
    /** The TEXT and BLOB types. */
    LARGE,
    ENUM,
    SET,
    JSON,
    GEOMETRY,
    VECTOR,
    UUID,
    INET;

    /** Throws {@link UndecodableException} if the name is none that the catalog is known to print */
    public static Family of(String base) {
        return switch (base) {
            case "tinyint", "smallint", "mediumint", "int", "bigint" -> INTEGER;
            case "decimal" -> DECIMAL;
            case "float" -> FLOAT;
            case "double" -> DOUBLE;
            case "bit" -> BIT;
            case "year" -> YEAR;
            case "date" -> DATE;
            case "time" -> TIME;
            case "datetime" -> DATETIME;
            case "timestamp" -> TIMESTAMP;
            case "char", "binary" -> FIXED;
            case "varchar", "varbinary" -> VARYING;
            case "tinytext", "text", "mediumtext", "longtext", "tinyblob", "blob", "mediumblob", "longblob" -> LARGE;
            case "enum" -> ENUM;
            case "set" -> SET;
            case "json" -> JSON;
            case "geometry",
                    "point",
                    "linestring",
                    "polygon",
                    "multipoint",
                    "multilinestring",
                    "multipolygon",
                    "geometrycollection" -> GEOMETRY;
            case "vector" -> VECTOR;
            case "uuid" -> UUID;
            case "inet4", "inet6" -> INET;
            default -> throw new UndecodableException("the column type " + base + " is not known");
        };
    }

    public boolean hasCollation() {
        return this == FIXED || this == VARYING || this == LARGE || this == ENUM || this == SET;
    }
}
