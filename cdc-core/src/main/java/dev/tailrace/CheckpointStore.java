package dev.tailrace;

import dev.tailrace.internal.checkpoint.FileCheckpointStore;
import dev.tailrace.internal.checkpoint.MemoryCheckpointStore;
import dev.tailrace.internal.lease.JdbcCheckpointStore;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import javax.sql.DataSource;

/** Keeps checkpoints by pipeline name, and lets one owner at a time write each. */
public interface CheckpointStore {
    /** Keeps each pipeline's checkpoint in a file of this folder, which is made when first needed. */
    static CheckpointStore file(Path folder) {
        return new FileCheckpointStore(folder);
    }

    /** As {@link #jdbc(DataSource, Duration)}, with a lease time of 10 seconds. */
    static CheckpointStore jdbc(DataSource database) {
        return jdbc(database, JdbcCheckpointStore.DEFAULT_LEASE_TIME);
    }

    /**
     * Keeps checkpoints in the table {@code _cdc_checkpoints} of a PostgreSQL, MySQL, MariaDB, SQLite, H2 or DuckDB
     * database, which is made when first needed. Of several instances that start one pipeline on this store, one runs and
     * the others stand by. Each holds one connection, and borrows a second as it connects or takes a request.
     *
     * @param leaseTime how long a silent leader keeps the pipeline, from a second to an hour; a standby takes over
     *     within 1.2 times that
     */
    static CheckpointStore jdbc(DataSource database, Duration leaseTime) {
        return new JdbcCheckpointStore(database, leaseTime);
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

        /** Removes the checkpoint, if there is one, so that the pipeline's next start is its first. */
        void delete();

        /** Gives the lease up, and leaves the checkpoint. */
        @Override
        void close();
    }
}
