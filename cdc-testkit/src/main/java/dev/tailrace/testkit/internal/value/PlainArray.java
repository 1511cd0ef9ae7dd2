package dev.tailrace.testkit.internal.value;

import static java.util.stream.Collectors.joining;

import dev.tailrace.internal.change.TextArray;
import dev.tailrace.internal.change.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An array that no database made. */
public final class PlainArray extends TextArray {
    private static final Pattern BARE = Pattern.compile("(?i)(?!null$)[^\\s{},\"\\\\]+");

    private final List<Integer> lowerBounds;
    private final List<@Nullable Object> elements;

    public PlainArray(String text, List<Integer> lowerBounds, List<@Nullable Object> elements) {
        super(text);
        this.lowerBounds = lowerBounds;
        this.elements = elements;
    }

    /** The array of these elements, printed as PostgreSQL would. */
    public static PlainArray of(List<@Nullable Object> elements) {
        List<Integer> bounds = new ArrayList<>();
        for (Object level = elements; level instanceof List<?> list && !list.isEmpty(); level = list.get(0)) {
            bounds.add(1);
        }
        return new PlainArray(print(elements), List.copyOf(bounds), elements);
    }

    static String print(@Nullable Object element) {
        if (element == null) {
            return "NULL";
        } else if (element instanceof List<?> list) {
            return list.stream().map(PlainArray::print).collect(joining(",", "{", "}"));
        }
        String text = element instanceof Boolean flag ? (flag ? "t" : "f") : Values.text(element);
        return BARE.matcher(text).matches()
                ? text
                : '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
    }

    @Override
    public List<@Nullable Object> elements() {
        return elements;
    }

    @Override
    public List<Integer> lowerBounds() {
        return lowerBounds;
    }
}
