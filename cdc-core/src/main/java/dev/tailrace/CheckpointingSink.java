package dev.tailrace;

import java.util.Optional;

/**
 * A sink that stores {@link Batch#checkpoint()} in the same transaction as the batch, and so sees each logged change
 * exactly once. Its copy is the one that counts, and the pipeline needs no {@link CheckpointStore}.
 *
 * <p>It also gets empty batches, whose checkpoint it must store: one before anything is created on the source, one
 * with the place in the log of tables that begin with no snapshot, and one at a slow beat while the tables are idle.
 */
public interface CheckpointingSink extends Sink {
    /** Returns the last checkpoint stored under this pipeline name. Called before {@link #open}; changes nothing. */
    Optional<Checkpoint> loadCheckpoint(String pipeline) throws Exception;

    /**
     * As {@link #loadCheckpoint}, when the pipeline asks again only to see whether another writer has moved it. A sink
     * that examines its tables while loading can leave that out here.
     */
    default Optional<Checkpoint> peekCheckpoint(String pipeline) throws Exception {
        return loadCheckpoint(pipeline);
    }

    /**
     * As {@link #peekCheckpoint}, for a status. It may come from any thread while the pipeline runs, and no {@link #close}
     * follows. Override it if that one takes a lock, or shares a connection with {@link #write}.
     */
    default Optional<Checkpoint> readCheckpoint(String pipeline) throws Exception {
        return peekCheckpoint(pipeline);
    }

    /**
     * Ends whatever an earlier instance of the pipeline still holds on the target, such as an open transaction and its
     * locks. Called before {@link #loadCheckpoint} under a lease from {@link CheckpointStore#jdbc}, when such an
     * instance is paused or dead, and on reconnecting, when it may be this one's own lost connection.
     */
    default void evictEarlierWriter(String pipeline) throws Exception {}
}
