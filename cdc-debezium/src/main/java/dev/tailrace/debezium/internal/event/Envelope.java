package dev.tailrace.debezium.internal.event;

import dev.tailrace.Change;
import dev.tailrace.debezium.internal.data.Datum;
import dev.tailrace.debezium.internal.data.Shape;
import dev.tailrace.debezium.internal.data.StructValue;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The value of one table's events. */
final class Envelope {
    static final Shape TIME = Shape.of(Shape.Type.INT64).orNull();

    /** Always null, as it is in Debezium without {@code provide.transaction.metadata}. */
    static final Shape TRANSACTION = Shape.struct(
                    "event.block",
                    List.of(
                            Shape.of(Shape.Type.STRING).as("id"),
                            Shape.of(Shape.Type.INT64).as("total_order"),
                            Shape.of(Shape.Type.INT64).as("data_collection_order")))
            .withVersion(1)
            .orNull();

    private final SourceBlock source;
    private final Shape shape;

    Envelope(String topic, Shape row, SourceBlock source) {
        this.source = source;
        this.shape = Shape.struct(
                        topic + ".Envelope",
                        List.of(
                                row.orNull().as("before"),
                                row.orNull().as("after"),
                                source.shape().as("source"),
                                TRANSACTION.as("transaction"),
                                Shape.of(Shape.Type.STRING).as("op"),
                                TIME.as("ts_ms"),
                                TIME.as("ts_us"),
                                TIME.as("ts_ns")))
                .withVersion(2);
    }

    Datum of(String op, @Nullable StructValue before, @Nullable StructValue after, Change change) {
        Instant now = Instant.now();
        long nanos = nanos(now);
        return new Datum(
                shape,
                StructValue.of(
                        before, after, source.of(change, now), null, op, nanos / 1_000_000, nanos / 1000, nanos));
    }

    static long nanos(Instant time) {
        return time.getEpochSecond() * 1_000_000_000 + time.getNano();
    }
}
