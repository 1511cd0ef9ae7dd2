package dev.tailrace.debezium;

import dev.tailrace.TailraceException;
import dev.tailrace.debezium.internal.offset.OffsetFile;
import dev.tailrace.debezium.internal.offset.OffsetPlace;
import dev.tailrace.debezium.internal.offset.OffsetText;
import dev.tailrace.debezium.internal.offset.StoredOffsets;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where a stopped Debezium connector for PostgreSQL, MySQL or MariaDB left off. Give it to {@link
 * dev.tailrace.PipelineBuilder#startAt(Supplier)} to go on from there, with no snapshot and no gap. Debezium's last
 * transaction may be delivered again.
 *
 * <p>It is read only by a pipeline that has no checkpoint, so it can stay in place after Debezium's files are gone. A
 * PostgreSQL source must also name Debezium's slot and publication.
 */
public final class DebeziumOffset implements Supplier<String> {
    private final Supplier<StoredOffsets> offsets;
    private final @Nullable String connector;

    /** Kept for a retry, since a pipe can be read only once. */
    private volatile @Nullable String position;

    private DebeziumOffset(Supplier<StoredOffsets> offsets, @Nullable String connector) {
        this.offsets = offsets;
        this.connector = connector;
    }

    /**
     * Takes JSON, or else the path of a file for {@link #of(Path)}. The JSON is one offset, the answer of Kafka
     * Connect's REST API, or the keys and values of its offsets topic or of Debezium's JDBC store.
     */
    public static DebeziumOffset of(String jsonOrPath) {
        if (jsonOrPath.isBlank()) {
            throw new IllegalArgumentException("Debezium's offset is empty. Give its JSON, or the path of its file.");
        }
        return OffsetText.isJson(jsonOrPath)
                ? new DebeziumOffset(() -> OffsetText.read(jsonOrPath), null)
                : of(Path.of(jsonOrPath.strip()));
    }

    /** Takes the file named by Debezium's {@code offset.storage.file.filename}, or one that holds JSON, of up to 16 MiB. */
    public static DebeziumOffset of(Path file) {
        return new DebeziumOffset(() -> OffsetFile.read(file), null);
    }

    /** Chooses among the offsets of several connectors, by the connector's {@code name} or its {@code topic.prefix}. */
    public DebeziumOffset forConnector(String name) {
        if (name.isBlank()) {
            throw new IllegalArgumentException("The name of Debezium's connector is empty.");
        }
        return new DebeziumOffset(offsets, name.strip());
    }

    /**
     * Reads the offset, and returns it as a position to start at. The text is for this release alone: do not store it.
     *
     * @throws TailraceException if it cannot be read, may be one of several, or was stored during a snapshot
     */
    @Override
    public String get() {
        String found = position;
        if (found == null) {
            found = OffsetPlace.of(offsets.get().choose(connector));
            position = found;
        }
        return found;
    }
}
