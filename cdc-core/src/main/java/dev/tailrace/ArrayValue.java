package dev.tailrace;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An array of any depth. {@code toString()} is the source's exact text, and arrays are equal if that is.
 * Tailrace implements this; users do not.
 */
public interface ArrayValue {
    /** The elements as values of the element type. An array of several dimensions is a list of lists. */
    List<@Nullable Object> elements();

    /** The index of the first element in each dimension, 1 unless the array says otherwise. Empty if the array is. */
    List<Integer> lowerBounds();
}
