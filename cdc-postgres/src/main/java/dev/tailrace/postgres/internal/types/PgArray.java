package dev.tailrace.postgres.internal.types;

import dev.tailrace.TailraceException;
import dev.tailrace.internal.change.TextArray;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An array as the server's text, which is parsed only when its elements are asked for. */
final class PgArray extends TextArray {
    private static final int MAX_DIMENSIONS = 6;

    private final String text;
    private final ValueParser elementParser;
    private final char delimiter;

    PgArray(String text, ValueParser elementParser, char delimiter) {
        super(text);
        this.text = text;
        this.elementParser = elementParser;
        this.delimiter = delimiter;
    }

    @Override
    public List<@Nullable Object> elements() {
        return checked(() -> new Reader().list(1));
    }

    /** Bounds are printed, as in {@code [0:1][5:6]={...}}, only if one does not start at 1. */
    @Override
    public List<Integer> lowerBounds() {
        return checked(this::bounds);
    }

    private static <T> T checked(Supplier<T> reading) {
        try {
            return reading.get();
        } catch (IndexOutOfBoundsException | IllegalArgumentException | ArithmeticException | DateTimeException e) {
            throw new TailraceException("The source sent a damaged array.\n" + e, e);
        }
    }

    private static void checkDimensions(int count) {
        if (count > MAX_DIMENSIONS) {
            throw new IllegalArgumentException("it has too many dimensions");
        }
    }

    private List<Integer> bounds() {
        List<Integer> bounds = new ArrayList<>();
        for (int at = 0; text.charAt(at) == '['; at = text.indexOf(']', at) + 1) {
            checkDimensions(bounds.size() + 1);
            bounds.add(Integer.parseInt(text, at + 1, text.indexOf(':', at), 10));
        }
        for (int at = 0; text.charAt(at) == '{' && text.length() > 2; at++) {
            bounds.add(1);
        }
        return List.copyOf(bounds);
    }

    private final class Reader {
        private int at = text.indexOf('{');

        List<@Nullable Object> list(int depth) {
            checkDimensions(depth);
            List<@Nullable Object> items = new ArrayList<>();
            at++;
            while (text.charAt(at) != '}') {
                char first = text.charAt(at);
                items.add(first == '{' ? list(depth + 1) : first == '"' ? quoted() : bare());
                at += text.charAt(at) == delimiter ? 1 : 0;
            }
            at++;
            return Collections.unmodifiableList(items);
        }

        private Object quoted() {
            StringBuilder element = new StringBuilder();
            for (at++; text.charAt(at) != '"'; at++) {
                element.append(text.charAt(text.charAt(at) == '\\' ? ++at : at));
            }
            at++;
            return elementParser.parse(element.toString());
        }

        private @Nullable Object bare() {
            int start = at;
            while (text.charAt(at) != delimiter && text.charAt(at) != '}') {
                at++;
            }
            String element = text.substring(start, at);
            return element.equals("NULL") ? null : elementParser.parse(element);
        }
    }
}
