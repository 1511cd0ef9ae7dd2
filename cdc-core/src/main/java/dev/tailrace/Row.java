package dev.tailrace;

import dev.tailrace.internal.change.Absent;
import dev.tailrace.internal.change.ArrayRow;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * An immutable row. A column holds a value, is null, or is <em>absent</em>: the log did not carry it, so it is as it
 * was before. Tailrace implements this; users do not.
 *
 * <p>Getters never round or guess. They throw {@link IllegalStateException} for an absent column, for a value that the
 * asked type cannot hold exactly, and, where they return a primitive, for null. Indexes start at 0. A name must be
 * spelt exactly as in the schema, or it is an {@link IllegalArgumentException}.
 */
public interface Row {
    /** In {@link #of}, stands for a column that the log did not carry. */
    Object ABSENT = Absent.VALUE;

    /** Makes a row, for tests. Each value is null, {@link #ABSENT}, special, or of its column's Java type. */
    static Row of(TableSchema schema, @Nullable Object... values) {
        return ArrayRow.checkedCopy(schema, values);
    }

    /** The row's columns, in the order of their indexes. */
    TableSchema schema();

    /** A copy with another value in one column. The value is as for {@link #of}. */
    default Row with(String column, @Nullable Object value) {
        @Nullable Object[] values = new Object[schema().columns().size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = isAbsent(i) ? ABSENT : get(i);
        }
        values[schema().requireIndex(column)] = value;
        return of(schema(), values);
    }

    /** Whether the log did not carry the column, as with an unchanged TOAST value. Getters throw for such a column. */
    boolean isAbsent(int column);

    /** Whether the column is SQL NULL. An absent column is not. */
    boolean isNull(int column);

    /** The value as its {@link ColumnType.Kind}'s Java type, or a {@link SpecialValue}. */
    @Nullable
    Object get(int column);

    /** The value as the given type, if that holds it exactly. Any value can be had as a {@code String}. */
    <T> @Nullable T get(int column, Class<T> type);

    /**
     * Maps the row to a record. A component takes the column of its name, ignoring case and underscores, so
     * {@code customerId} takes {@code customer_id}. Other columns are left out.
     */
    <R extends Record> R as(Class<R> recordType);

    /** A boolean, or an integer that is 0 or 1. Ask {@link #isNull(int)} first if it may be null. */
    boolean getBoolean(int column);

    /** An integer or decimal that an {@code int} holds exactly. Ask {@link #isNull(int)} first if it may be null. */
    int getInt(int column);

    /** An integer or decimal that a {@code long} holds exactly. Ask {@link #isNull(int)} first if it may be null. */
    long getLong(int column);

    /** A number that a {@code double} holds exactly. Ask {@link #isNull(int)} first if it may be null. */
    double getDouble(int column);

    /** Any value as exact text: ISO 8601 for times, plain digits for decimals, {@code \x} and hex for bytes. */
    default @Nullable String getString(int column) {
        return get(column, String.class);
    }

    /** An integer or decimal with all its digits. It throws for {@code NaN} and the infinities. */
    default @Nullable BigDecimal getDecimal(int column) {
        return get(column, BigDecimal.class);
    }

    /** A copy of the bytes. */
    default byte @Nullable [] getBytes(int column) {
        return get(column, byte[].class);
    }

    /** A date. It throws for a {@link SpecialValue}, such as {@code infinity} or {@code 0000-00-00}. */
    default @Nullable LocalDate getDate(int column) {
        return get(column, LocalDate.class);
    }

    /** A date and time with no zone. No zone is assumed, so a moment needs {@link #getInstant(int)}. */
    default @Nullable LocalDateTime getDateTime(int column) {
        return get(column, LocalDateTime.class);
    }

    /** A moment. No zone is assumed, so a timestamp without one needs {@link #getDateTime(int)}. */
    default @Nullable Instant getInstant(int column) {
        return get(column, Instant.class);
    }

    /** The value of a {@link ColumnType.Kind#UUID} column. */
    default @Nullable UUID getUuid(int column) {
        return get(column, UUID.class);
    }

    /** As {@link #isAbsent(int)}, by the column's name. */
    default boolean isAbsent(String column) {
        return isAbsent(schema().requireIndex(column));
    }

    /** As {@link #isNull(int)}, by the column's name. */
    default boolean isNull(String column) {
        return isNull(schema().requireIndex(column));
    }

    /** As {@link #get(int)}, by the column's name. */
    default @Nullable Object get(String column) {
        return get(schema().requireIndex(column));
    }

    /** As {@link #getBoolean(int)}, by the column's name. */
    default boolean getBoolean(String column) {
        return getBoolean(schema().requireIndex(column));
    }

    /** As {@link #getInt(int)}, by the column's name. */
    default int getInt(String column) {
        return getInt(schema().requireIndex(column));
    }

    /** As {@link #getLong(int)}, by the column's name. */
    default long getLong(String column) {
        return getLong(schema().requireIndex(column));
    }

    /** As {@link #getDouble(int)}, by the column's name. */
    default double getDouble(String column) {
        return getDouble(schema().requireIndex(column));
    }

    /** As {@link #getString(int)}, by the column's name. */
    default @Nullable String getString(String column) {
        return getString(schema().requireIndex(column));
    }

    /** As {@link #getDecimal(int)}, by the column's name. */
    default @Nullable BigDecimal getDecimal(String column) {
        return getDecimal(schema().requireIndex(column));
    }

    /** As {@link #getBytes(int)}, by the column's name. */
    default byte @Nullable [] getBytes(String column) {
        return getBytes(schema().requireIndex(column));
    }

    /** As {@link #getDate(int)}, by the column's name. */
    default @Nullable LocalDate getDate(String column) {
        return getDate(schema().requireIndex(column));
    }

    /** As {@link #getDateTime(int)}, by the column's name. */
    default @Nullable LocalDateTime getDateTime(String column) {
        return getDateTime(schema().requireIndex(column));
    }

    /** As {@link #getInstant(int)}, by the column's name. */
    default @Nullable Instant getInstant(String column) {
        return getInstant(schema().requireIndex(column));
    }

    /** As {@link #getUuid(int)}, by the column's name. */
    default @Nullable UUID getUuid(String column) {
        return getUuid(schema().requireIndex(column));
    }

    /** As {@link #get(int, Class)}, by the column's name. */
    default <T> @Nullable T get(String column, Class<T> type) {
        return get(schema().requireIndex(column), type);
    }
}
