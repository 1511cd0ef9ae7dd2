package dev.tailrace.postgres.internal.connection;

import org.jspecify.annotations.Nullable;
import org.postgresql.replication.LogSequenceNumber;

/** PostgreSQL's spelling of literals and log positions. */
public final class PgText {
    private PgText() {}

    /** A string literal, given that {@code standard_conforming_strings} is on. */
    public static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** 0 for null. */
    public static long lsn(@Nullable String text) {
        return text == null ? 0 : LogSequenceNumber.valueOf(text).asLong();
    }

    public static String lsn(long value) {
        return LogSequenceNumber.valueOf(value).asString();
    }
}
