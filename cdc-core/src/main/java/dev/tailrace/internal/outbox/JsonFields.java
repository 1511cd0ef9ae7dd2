package dev.tailrace.internal.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.tailrace.Column;
import dev.tailrace.ColumnType;
import dev.tailrace.Row;
import dev.tailrace.RowChange;
import dev.tailrace.TableSchema;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.change.MessageTable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a message's JSON object as a row of text. A value that is no string keeps its JSON, exactly as written. */
final class JsonFields {
    private static final ColumnType TEXT = ColumnType.of(ColumnType.Kind.TEXT, "text");

    /** A field or a level takes far more memory than its text. */
    private static final int MOST_FIELDS_OR_LEVELS = 1000;

    /** The source's row limit has bounded the whole. A payload's names are values, which no shared table is to keep. */
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .maxNestingDepth(MOST_FIELDS_OR_LEVELS)
                    .build())
            .build();

    private JsonFields() {}

    static Row of(RowChange change, Row message) {
        Map<String, @Nullable String> fields;
        try {
            fields = parse(message.get(MessageTable.CONTENT) instanceof byte[] bytes ? bytes : new byte[0]);
        } catch (StreamConstraintsException tooMuch) {
            throw BadEvent.of(
                    change,
                    " has more than 1,000 fields or levels of nesting, or a name of more than 50,000 characters.",
                    "emit the payload as a JSON string, or take any content with messages() in place of jsonMessages().");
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

    private static Map<String, @Nullable String> parse(byte[] content) throws IOException {
        CharBuffer text = UTF_8.newDecoder().decode(ByteBuffer.wrap(content));
        char[] json = text.array();
        if (text.hasRemaining() && json[0] == '\uFEFF') {
            json[0] = ' ';
        }
        Map<String, @Nullable String> fields = new LinkedHashMap<>();
        try (JsonParser in = FACTORY.createParser(json, 0, text.limit())) {
            if (in.nextToken() != JsonToken.START_OBJECT) {
                throw new IOException("no object");
            }
            for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                if (fields.containsKey(name)) {
                    throw new IOException("a field is repeated");
                } else if (fields.size() == MOST_FIELDS_OR_LEVELS) {
                    throw new StreamConstraintsException("too many fields");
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
            return token == JsonToken.VALUE_NULL ? null : requireWhole(in.getText());
        }
        int start = (int) in.currentTokenLocation().getCharOffset();
        in.skipChildren();
        return new String(json, start, (int) in.currentLocation().getCharOffset() - start);
    }

    /** An escape can name half a character, which would become a question mark in UTF-8. */
    private static String requireWhole(String text) throws IOException {
        if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
            throw new IOException("a lone surrogate");
        }
        return text;
    }
}
