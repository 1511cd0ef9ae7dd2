package dev.tailrace.debezium.internal.data;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of a struct, in the order of its shape's fields. */
public record StructValue(List<@Nullable Object> values) {
    public static StructValue of(@Nullable Object... values) {
        return new StructValue(Arrays.<@Nullable Object>asList(values));
    }
}
