package dev.tailrace;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An immutable event that an application wrote to its {@link Outbox}. Tailrace implements this; users do not. */
public interface OutboxEvent {
    /** The event's own id, which a repeat shares. For a plain logical message it is the text of {@link #order()}. */
    String id();

    /** Where the event should go, such as a topic. By default {@code outbox.event.} and the row's aggregate type. */
    String destination();

    /** What the event is about, such as an order's id. Events with one key should stay in order. */
    @Nullable
    String key();

    /** What happened, such as {@code OrderPlaced}; null if the outbox has no such column. */
    @Nullable
    String type();

    /**
     * The payload as text. Bytes are read as UTF-8.
     *
     * @throws IllegalStateException if the payload is bytes that are not UTF-8
     */
    @Nullable
    String payload();

    /** A copy of the payload's bytes. Text is written as UTF-8. */
    byte @Nullable [] payloadBytes();

    /** Whether the payload is stored as bytes and not as text. */
    boolean hasBinaryPayload();

    /** The id under the name {@code id}, and then each {@linkplain Outbox.Builder#header header} that is not null. */
    Map<String, String> headers();

    /** The order key of the event's change. */
    default OrderKey order() {
        return change().order();
    }

    /** When the event's transaction committed; null for a row that a snapshot found. */
    default @Nullable Instant commitTime() {
        return change().commitTime();
    }

    /** The insert or read that the event was made of, with all its columns. */
    RowChange change();
}
