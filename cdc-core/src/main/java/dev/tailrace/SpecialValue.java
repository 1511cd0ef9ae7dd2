package dev.tailrace;

/**
 * A value that its column's Java type cannot hold, as the source prints it: a decimal {@code NaN}, a date of
 * {@code infinity} or {@code 0000-00-00}, the time {@code 24:00:00}.
 */
public record SpecialValue(String text) {
    @Override
    public String toString() {
        return text;
    }
}
