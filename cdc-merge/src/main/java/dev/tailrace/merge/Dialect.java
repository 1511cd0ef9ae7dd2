package dev.tailrace.merge;

/** A kind of target database. More will be added, so a switch over these needs a default. */
public enum Dialect {
    DUCKDB,
    /** {@link MergeSink} needs version 14 or later, and the text of {@link MergeSql} 15 or later. */
    POSTGRESQL,
    /** Version 8.0 or later. */
    MYSQL,
    /** Version 10.6 or later. It differs from {@link #MYSQL} in its collations and its limit on recursion. */
    MARIADB
}
