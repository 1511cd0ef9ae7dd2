package dev.tailrace.internal.checkpoint;

import dev.tailrace.Checkpoint;
import dev.tailrace.TailraceException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Checkpoints that last as long as this object. */
public final class MemoryCheckpointStore extends MemoryMailbox implements ReachableStore {
    private final Map<String, Checkpoint> checkpoints = new ConcurrentHashMap<>();
    private final Map<String, LastError> errors = new ConcurrentHashMap<>();
    private final Map<String, Lease> leases = new ConcurrentHashMap<>();

    @Override
    public Optional<Checkpoint> read(String pipeline) {
        return Optional.ofNullable(checkpoints.get(pipeline));
    }

    @Override
    public boolean isLeased(String pipeline) {
        return leases.containsKey(pipeline);
    }

    @Override
    public void noteError(String pipeline, LastError error) {
        errors.put(pipeline, error);
    }

    @Override
    public Optional<LastError> lastError(String pipeline) {
        return Optional.ofNullable(errors.get(pipeline));
    }

    @Override
    public Lease acquire(String pipeline) {
        Lease lease = new Lease() {
            @Override
            public void save(Checkpoint checkpoint) {
                checkpoints.put(pipeline, checkpoint);
            }

            @Override
            public void delete() {
                requests(pipeline).forEach(request -> remove(pipeline, request));
                checkpoints.remove(pipeline);
                errors.remove(pipeline);
            }

            @Override
            public void close() {
                leases.remove(pipeline, this);
            }
        };
        if (leases.putIfAbsent(pipeline, lease) != null) {
            throw new TailraceException("Pipeline " + pipeline
                    + " is already running.\nFix: stop it, or use another name if you mean a second pipeline.");
        }
        return lease;
    }

    @Override
    public String toString() {
        return "the checkpoint store in memory";
    }
}
