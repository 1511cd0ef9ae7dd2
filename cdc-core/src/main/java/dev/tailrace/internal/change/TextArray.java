package dev.tailrace.internal.change;

import dev.tailrace.ArrayValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An array that is known by its text, whoever made it. */
public abstract class TextArray implements ArrayValue {
    private final String text;

    protected TextArray(String text) {
        this.text = text;
    }

    /** One whose parts are at hand. */
    public static ArrayValue of(String text, List<@Nullable Object> elements, List<Integer> lowerBounds) {
        return new TextArray(text) {
            @Override
            public List<@Nullable Object> elements() {
                return elements;
            }

            @Override
            public List<Integer> lowerBounds() {
                return lowerBounds;
            }
        };
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof ArrayValue array && text.equals(array.toString());
    }

    @Override
    public final int hashCode() {
        return text.hashCode();
    }

    @Override
    public final String toString() {
        return text;
    }
}
