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
import org.jspecify.annotations.Nullable;

/** Reads others' JSON, nulls and all, as maps, lists, strings, numbers and booleans. */
final class JsonValues {
    /** What tools print between a key and its value, and between records. */
    private static final String SEPARATORS = " \t\r\n|,;:-=\uFEFF";

    private static final String NULL = "null";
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

    /** Reads objects, arrays and nulls, one after another. */
    static void each(String text, Consumer<@Nullable Object> taker) {
        char[] chars = text.toCharArray();
        int at = 0;
        while (at < chars.length) {
            if (SEPARATORS.indexOf(chars[at]) >= 0) {
                at++;
            } else if (text.regionMatches(true, at, NULL, 0, NULL.length())) {
                taker.accept(null);
                at += NULL.length();
            } else if (chars[at] == '{' || chars[at] == '[') {
                try (JsonParser in = FACTORY.createParser(chars, at, chars.length - at)) {
                    taker.accept(read(in, in.nextToken()));
                    at += (int) in.currentLocation().getCharOffset();
                } catch (IOException e) {
                    throw notJson(at, e);
                }
            } else {
                throw notJson(at, null);
            }
        }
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
                        + "\nFix: copy it whole and with no heading. In a shell, put it in single quotes.",
                cause);
    }
}
