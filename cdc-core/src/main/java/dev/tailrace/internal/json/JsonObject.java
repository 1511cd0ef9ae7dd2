package dev.tailrace.internal.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads what {@link JsonText} wrote. Anything unexpected is an {@link IllegalArgumentException}. */
public final class JsonObject {
    private final Map<String, Object> fields = new LinkedHashMap<>();

    private JsonObject() {}

    public static JsonObject parse(String text) {
        try (JsonParser in = JsonText.FACTORY.createParser(text)) {
            in.nextToken();
            Object value = read(in);
            if (in.nextToken() != null) {
                throw new IllegalArgumentException("text follows the JSON object");
            }
            return cast(value, JsonObject.class, "the text");
        } catch (IOException e) {
            throw new IllegalArgumentException("the text is not JSON", e);
        }
    }

    private static Object read(JsonParser in) throws IOException {
        JsonToken token = in.currentToken();
        if (token == JsonToken.START_OBJECT) {
            JsonObject object = new JsonObject();
            for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                in.nextToken();
                object.fields.put(name, read(in));
            }
            return object;
        } else if (token == JsonToken.START_ARRAY) {
            List<Object> items = new ArrayList<>();
            while (in.nextToken() != JsonToken.END_ARRAY) {
                items.add(read(in));
            }
            return items;
        } else if (token == JsonToken.VALUE_NUMBER_INT) {
            return in.getLongValue();
        } else if (token == JsonToken.VALUE_STRING) {
            return in.getText();
        }
        return in.getBooleanValue();
    }

    public boolean has(String name) {
        return fields.containsKey(name);
    }

    public String string(String name) {
        return cast(fields.get(name), String.class, name);
    }

    public long number(String name) {
        return cast(fields.get(name), Long.class, name);
    }

    public boolean flag(String name) {
        return cast(fields.get(name), Boolean.class, name);
    }

    public JsonObject object(String name) {
        return cast(fields.get(name), JsonObject.class, name);
    }

    public <T> List<T> list(String name, Class<T> itemType) {
        List<?> items = cast(fields.get(name), List.class, name);
        return items.stream().map(item -> cast(item, itemType, name)).toList();
    }

    /** All fields, each of which must be a string. */
    public Map<String, String> strings() {
        return fields.keySet().stream().collect(Collectors.toMap(name -> name, this::string));
    }

    private static <T> T cast(@Nullable Object value, Class<T> type, String name) {
        if (value == null || !type.isInstance(value)) {
            throw new IllegalArgumentException(name + " is missing or of the wrong type");
        }
        return type.cast(value);
    }
}
