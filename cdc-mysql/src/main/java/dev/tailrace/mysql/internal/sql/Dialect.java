package dev.tailrace.mysql.internal.sql;

/**
 * What decides how a statement reads.
 *
 * @param version as in versioned comments: 80402 for 8.4.2
 * @param sqlMode the bits of {@code sql_mode}
 */
public record Dialect(boolean mariaDb, int version, long sqlMode) {
    public static final long REAL_AS_FLOAT = 1;
    public static final long ANSI_QUOTES = 1 << 2;
    public static final long NO_BACKSLASH_ESCAPES = 1 << 20;

    public Dialect withSqlMode(long changed) {
        return new Dialect(mariaDb, version, changed);
    }

    boolean has(long mode) {
        return (sqlMode & mode) != 0;
    }
}
