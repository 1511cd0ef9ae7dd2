package dev.tailrace;

import static java.util.Objects.requireNonNull;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetTime;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A column's type: what its values are in Java, and what the source calls it. */
public final class ColumnType {
    /** The Java class of a column's values. A value that the class cannot hold is a {@link SpecialValue}. */
    public enum Kind {
        /** Values are {@link Boolean}. */
        BOOLEAN(Boolean.class),
        /** An integer that fits 16 signed bits, as a {@link Short}. */
        SMALLINT(Short.class),
        /** An integer that fits 32 signed bits, as an {@link Integer}. */
        INTEGER(Integer.class),
        /** An integer that fits 64 signed bits, as a {@link Long}. */
        BIGINT(Long.class),
        /** A 32-bit {@link Float}, which may be NaN or infinite. */
        REAL(Float.class),
        /** A 64-bit {@link Double}, which may be NaN or infinite. */
        DOUBLE(Double.class),
        /** An exact number, as a {@link BigDecimal} with the source's scale. */
        DECIMAL(BigDecimal.class),
        /** Characters, as a {@link String}. */
        TEXT(String.class),
        /** Binary data, as a {@code byte[]}. */
        BYTES(byte[].class),
        /** A day, as a {@link LocalDate}. */
        DATE(LocalDate.class),
        /** A time of day with no zone, as a {@link LocalTime}. */
        TIME(LocalTime.class),
        /** A time of day with its offset, as an {@link OffsetTime}. */
        OFFSET_TIME(OffsetTime.class),
        /** A date and time with no zone, as a {@link LocalDateTime}. */
        TIMESTAMP(LocalDateTime.class),
        /** A moment, such as PostgreSQL's {@code timestamptz}, as an {@link Instant}. */
        INSTANT(Instant.class),
        /** Months, days and microseconds, as an {@link Interval}. */
        INTERVAL(Interval.class),
        /** Values are {@link java.util.UUID}. */
        UUID(java.util.UUID.class),
        /** JSON text, as the source prints it. */
        JSON(String.class),
        /** An {@link ArrayValue}, whose elements are of the type {@link ColumnType#element()}. */
        ARRAY(ArrayValue.class),
        /** Any other type, as the source prints it. */
        OTHER(String.class);

        private final Class<?> javaType;

        Kind(Class<?> javaType) {
            this.javaType = javaType;
        }

        /** The class of what {@link Row#get(int)} returns, but for a {@link SpecialValue}. */
        public Class<?> javaType() {
            return javaType;
        }
    }

    private final Kind kind;
    private final String name;
    private final String declaration;
    private final int precision;
    private final int scale;
    private final @Nullable ColumnType element;

    private ColumnType(
            Kind kind, String name, String declaration, int precision, int scale, @Nullable ColumnType element) {
        this.kind = requireNonNull(kind, "kind");
        this.name = requireNonNull(name, "name");
        this.declaration = requireNonNull(declaration, "declaration");
        this.precision = precision;
        this.scale = scale;
        this.element = element;
    }

    /** A type with no stated size, whose declaration is its name. */
    public static ColumnType of(Kind kind, String name) {
        return new ColumnType(kind, name, name, 0, 0, null);
    }

    /** A copy with this {@link #precision()} and {@link #scale()}. Its name and declaration stay as they are. */
    public ColumnType withSize(int precision, int scale) {
        return new ColumnType(kind, name, declaration, precision, scale, element);
    }

    /** A copy with this {@link #declaration()}. */
    public ColumnType withDeclaration(String declaration) {
        return new ColumnType(kind, name, declaration, precision, scale, element);
    }

    /** A copy with this {@link #element()} type, for an array. */
    public ColumnType withElement(ColumnType element) {
        return new ColumnType(kind, name, declaration, precision, scale, element);
    }

    /** What the values are in Java, whichever database they come from. */
    public Kind kind() {
        return kind;
    }

    /** What the source calls the type, for people: {@code numeric(12,2)}, {@code public.mood}. */
    public String name() {
        return name;
    }

    /**
     * SQL for a type that holds and prints the same values on any server of the source's kind: the base type of a
     * domain, {@code text} for an enum.
     */
    public String declaration() {
        return declaration;
    }

    /** A decimal's digits, or the most characters or bytes of a string; 0 when there is no stated limit. */
    public int precision() {
        return precision;
    }

    /** The digits after the point, of a decimal or of seconds. A decimal's can be negative or above its precision. */
    public int scale() {
        return scale;
    }

    /** An array's element type; null for other kinds. */
    public @Nullable ColumnType element() {
        return element;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ColumnType type
                && kind == type.kind
                && name.equals(type.name)
                && declaration.equals(type.declaration)
                && precision == type.precision
                && scale == type.scale
                && Objects.equals(element, type.element);
    }

    @Override
    public int hashCode() {
        return Objects.hash(kind, name, declaration, precision, scale, element);
    }

    @Override
    public String toString() {
        return name;
    }
}
