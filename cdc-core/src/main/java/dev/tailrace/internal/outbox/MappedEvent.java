package dev.tailrace.internal.outbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.OutboxEvent;
import dev.tailrace.RowChange;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The one implementation of {@link OutboxEvent}.
 *
 * @param content the payload, as a string or as bytes
 */
record MappedEvent(
        String id,
        String destination,
        @Nullable String key,
        @Nullable String type,
        boolean hasBinaryPayload,
        @Nullable Object content,
        Map<String, String> headers,
        RowChange change)
        implements OutboxEvent {

    @Override
    public @Nullable String payload() {
        try {
            return content instanceof byte[] bytes
                    ? UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString()
                    : (String) content;
        } catch (CharacterCodingException e) {
            throw new IllegalStateException(
                    "The payload of the event at " + order() + " is not UTF-8 text. Use payloadBytes().", e);
        }
    }

    @Override
    public byte @Nullable [] payloadBytes() {
        if (content instanceof byte[] bytes) {
            return bytes.clone();
        }
        return content instanceof String text ? text.getBytes(UTF_8) : null;
    }

    @Override
    public String toString() {
        return "Event " + id + (type == null ? "" : " " + type) + " for " + destination + " at " + order();
    }
}
