package dev.tailrace.internal.change;

import dev.tailrace.Position;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What all changes of one transaction, or of one snapshot, share. */
public record Origin(
        Position position,
        @Nullable String transactionId,
        @Nullable Instant commitTime) {
    public static Origin snapshot(Position position) {
        return new Origin(position, null, null);
    }
}
