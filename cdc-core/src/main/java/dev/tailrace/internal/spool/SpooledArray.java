package dev.tailrace.internal.spool;

import dev.tailrace.ArrayValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An array as read from the spool. Like a source's, it is known by its text. */
record SpooledArray(String text, List<@Nullable Object> elements, List<Integer> lowerBounds) implements ArrayValue {
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ArrayValue array && text.equals(array.toString());
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
