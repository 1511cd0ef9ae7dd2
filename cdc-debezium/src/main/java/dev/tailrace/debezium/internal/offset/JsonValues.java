package dev.tailrace.debezium.internal.offset;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import dev.tailrace.TailraceException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads others' JSON, nulls and all, as maps, lists, strings, numbers and booleans. */
final class JsonValues {
    /** Where a quoted value, a bare one or a null begins, or a brace that closes none. */
    private static final Pattern LANDMARK =
            Pattern.compile("\"\\s*+[\\[{][\\s\\[{]*+(?:\\\\|\"\")|[{}]|\\[(?=\\s*+[\\[{\"])|(?<![\\w\"])(?i:null)\\b");

    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(32).build())
            .build();

    private JsonValues() {}

    /** Reads one object, array or null, which is the whole text. */
    static @Nullable Object one(String text) {
        List<@Nullable Object> values = new ArrayList<>();
        each(text, values::add);
        if (values.size() != 1) {
            throw notJson(0, null);
        }
        return values.get(0);
    }

    /** Reads objects, arrays and nulls, one after another, and passes over what a client prints around them. */
    static void each(String text, Consumer<@Nullable Object> taker) {
        char[] chars = text.toCharArray();
        Matcher next = LANDMARK.matcher(text);
        int at = 0;
        while (next.find(at)) {
            at = next.start();
            try {
                at = switch (chars[at]) {
                    case '}' -> throw notJson(at, null); // the start of its object is lost
                    case '{', '[' -> take(chars, at, taker);
                    case '"' -> takeQuoted(chars, at, next.group().endsWith("\\"), taker);
                    default -> {
                        taker.accept(null);
                        yield next.end();
                    }
                };
            } catch (IOException e) {
                throw notJson(at, e);
            }
        }
    }

    /** Returns where the value ends. */
    private static int take(char[] chars, int at, Consumer<@Nullable Object> taker) throws IOException {
        try (JsonParser in = FACTORY.createParser(chars, at, chars.length - at)) {
            taker.accept(read(in, in.nextToken()));
            return at + (int) in.currentLocation().getCharOffset();
        }
    }

    /** Its own quotes have backslashes, as in a JSON string, or are doubled, as in CSV. */
    private static int takeQuoted(char[] chars, int at, boolean backslashes, Consumer<@Nullable Object> taker)
            throws IOException {
        StringBuilder inner = new StringBuilder();
        int end = at + 1;
        if (backslashes) {
            end = take(chars, at, inner::append);
        } else {
            while (end < chars.length && (chars[end] != '"' || (++end < chars.length && chars[end] == '"'))) {
                inner.append(chars[end++]);
            }
        }
        take(inner.toString().toCharArray(), 0, taker);
        return end;
    }

    private static @Nullable Object read(JsonParser in, JsonToken token) throws IOException {
        return switch (token) {
            case START_OBJECT -> {
                Map<String, @Nullable Object> fields = new HashMap<>();
                for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                    fields.put(name, read(in, in.nextToken()));
                }
                yield fields;
            }
            case START_ARRAY -> {
                List<@Nullable Object> items = new ArrayList<>();
                for (JsonToken item = in.nextToken(); item != JsonToken.END_ARRAY; item = in.nextToken()) {
                    items.add(read(in, item));
                }
                yield items;
            }
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> in.getNumberValue();
            case VALUE_TRUE, VALUE_FALSE -> in.getBooleanValue();
            case VALUE_NULL -> null;
            default -> in.getText();
        };
    }

    private static TailraceException notJson(int at, @Nullable IOException cause) {
        return new TailraceException(
                "Debezium's offset is not JSON, or is cut short, from character " + (at + 1) + " on."
                        + "\nFix: copy it whole. In a shell, put it in single quotes.",
                cause);
    }
}
