package dev.tailrace.internal.outbox;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.change.MessageTable;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a message's JSON object as a row of text. A value that is no string keeps its JSON, exactly as written. */
final class JsonFields {
    private static final ColumnType TEXT = ColumnType.of(ColumnType.Kind.TEXT, "text");

    /** The source's row limit has bounded the whole. */
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private JsonFields() {}

    static Row of(RowChange change, Row message) {
        Map<String, @Nullable String> fields;
        try {
            fields = parse(message.get(MessageTable.CONTENT) instanceof byte[] bytes ? MappedEvent.utf8(bytes) : "");
        } catch (IOException malformed) { // not kept as the cause, since it quotes the content
            throw BadEvent.of(
                    change,
                    " is not one JSON object in UTF-8 with distinct fields.",
                    "emit such objects, or take any content with messages() in place of jsonMessages().");
        }
        List<Column> columns =
                fields.keySet().stream().map(name -> Column.of(name, TEXT)).toList();
        return new ArrayRow(
                TableSchema.of(message.schema().engine(), change.table(), columns, List.of()),
                fields.values().toArray());
    }

    private static Map<String, @Nullable String> parse(String text) throws IOException {
        char[] json = (text.startsWith("\uFEFF") ? text.substring(1) : text).toCharArray();
        Map<String, @Nullable String> fields = new LinkedHashMap<>();
        try (JsonParser in = FACTORY.createParser(json)) {
            if (in.nextToken() != JsonToken.START_OBJECT) {
                throw new IOException("no object");
            }
            for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                if (fields.containsKey(name)) {
                    throw new IOException("a field is repeated");
                }
                fields.put(name, value(in, json));
            }
            if (in.nextToken() != null) {
                throw new IOException("text follows the object");
            }
        }
        return fields;
    }

    private static @Nullable String value(JsonParser in, char[] json) throws IOException {
        JsonToken token = in.nextToken();
        if (!token.isStructStart()) {
            return token == JsonToken.VALUE_NULL ? null : in.getText();
        }
        int start = (int) in.currentTokenLocation().getCharOffset();
        in.skipChildren();
        return new String(json, start, (int) in.currentLocation().getCharOffset() - start);
    }
}
