package dev.tailrace;

import dev.tailrace.internal.checkpoint.FileCheckpointStore;
import dev.tailrace.internal.checkpoint.MemoryCheckpointStore;
import java.nio.file.Path;
import java.util.Optional;

/** Keeps checkpoints by pipeline name, and lets one owner at a time write each. */
public interface CheckpointStore {
    /** Keeps each pipeline's checkpoint in a file of this folder, which is made when first needed. */
    static CheckpointStore file(Path folder) {
        return new FileCheckpointStore(folder);
    }

    /** Keeps checkpoints for as long as this object lives. A pipeline that loses them leaves its slot behind. */
    static CheckpointStore inMemory() {
        return new MemoryCheckpointStore();
    }

    /** Reads the latest checkpoint, without a lease. */
    Optional<Checkpoint> read(String pipeline);

    /**
     * Takes the sole right to write the pipeline's checkpoint.
     *
     * @throws TailraceException if another owner has it
     */
    Lease acquire(String pipeline);

    /** The right to write one pipeline's checkpoint, until closed. */
    interface Lease extends AutoCloseable {
        /** Replaces the checkpoint whole or not at all, and returns once that is durable. */
        void save(Checkpoint checkpoint);

        void delete();

        @Override
        void close();
    }
}
