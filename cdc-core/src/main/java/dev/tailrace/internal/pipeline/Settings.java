package dev.tailrace.internal.pipeline;

import dev.tailrace.CheckpointStore;
import dev.tailrace.CheckpointingSink;
import dev.tailrace.SchemaPolicy;
import dev.tailrace.Sink;
import dev.tailrace.SnapshotMode;
import dev.tailrace.internal.snapshot.SnapshotOptions;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.internal.spool.SpoolSpace;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The options of a pipeline that both the pull API and the push API use. */
public record Settings(
        String name,
        Connector connector,
        @Nullable CheckpointStore store,
        SchemaPolicy schemaPolicy,
        int batchSize,
        long batchBytes,
        Duration batchDelay,
        Duration idleBeat,
        SnapshotOptions snapshots,
        SpoolSpace spool) {

    /** The heap for the changes that a snapshot's open views may not show. Its rows get twice that. */
    long snapshotBytes() {
        return Math.max(1L << 20, Math.min(batchBytes, 128L << 20));
    }

    boolean endsWhenCaughtUp() {
        return snapshots.mode() == SnapshotMode.ONLY || connector.isReplay();
    }

    Settings withConnector(Connector other) {
        return new Settings(
                name, other, store, schemaPolicy, batchSize, batchBytes, batchDelay, idleBeat, snapshots, spool);
    }

    /** The store to use with this sink, which is a throwaway one where none is needed. */
    CheckpointStore storeFor(@Nullable Sink sink) {
        if (connector.isEphemeral()) {
            if (store != null || sink instanceof CheckpointingSink) {
                throw new IllegalStateException("An ephemeral source starts from now and keeps no checkpoint."
                        + " Remove checkpoints(...) and use a plain sink, or remove ephemeral().");
            } else if (snapshots.mode() == SnapshotMode.ONLY || snapshots.startAt() != null) {
                throw new IllegalStateException("An ephemeral source starts from now and takes no snapshot."
                        + " Remove snapshot(...) and startAt(...), or remove ephemeral().");
            }
        } else if (store != null) {
            return store;
        } else if (!(sink instanceof CheckpointingSink) && !connector.isReplay()) {
            throw new IllegalStateException(
                    "The pipeline has nowhere to keep its checkpoint. Call checkpoints(CheckpointStore.file(...)).");
        }
        return CheckpointStore.inMemory();
    }
}
