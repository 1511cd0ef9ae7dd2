package dev.tailrace;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** How a pipeline stands at one moment. A figure that cannot be told is empty. Tailrace implements this; users do not. */
public interface PipelineStatus {
    /** Whether any instance has the pipeline. */
    enum Activity {
        /** An instance has the pipeline's lease, here or elsewhere. */
        RUNNING,
        /** No instance has it, so the source keeps log that nothing reads. */
        STOPPED,
        /** Only the sink or a store of your own has the checkpoint, and neither tells. */
        UNKNOWN
    }

    /** A failure, whether or not the pipeline got over it. */
    interface Failure {
        /** When it happened, by the clock of the instance that met it. */
        Instant time();

        /** Its first line, which has no row values. */
        String message();
    }

    /** The name given to {@link Pipeline#builder}. */
    String pipelineName();

    /** Who is to act on alerts, if {@link PipelineBuilder#owner} names anyone. */
    Optional<String> owner();

    /** Whether the pipeline runs, in this process or another. */
    Activity activity();

    /**
     * The age of the oldest logged change of a captured table that the sink has not made durable. It is zero while those
     * tables are idle. If it cannot be told, a {@linkplain #warnings warning} says why.
     */
    Optional<Duration> lag();

    /** The {@link #lag}, or where that cannot be told, the most that it can be. */
    Optional<Duration> lagAtMost();

    /** The log that the source must keep for this pipeline. */
    OptionalLong retainedBytes();

    /** How fast the source has lately written log, and so how fast the retained log grows while none is released. */
    OptionalLong growthBytesPerHour();

    /**
     * How long the pipeline can release nothing before the retained log passes the builder's {@code diskBudget}, or the
     * source discards log that is needed. Empty if neither is in sight.
     */
    Optional<Duration> timeLeft();

    /** The tables whose snapshots are under way or waiting. Only a running {@link Pipeline} knows their rates. */
    List<SnapshotProgress> snapshots();

    /** What only this kind of source has, such as {@code catalog_xmin_age}. Each value is a Long, a Boolean or a String. */
    Map<String, Object> sourceFacts();

    /** Risks that raise no alert, such as a setting or another's abandoned slot. */
    List<Finding> warnings();

    /** The alerts that are up, at most one of each kind. */
    List<Alert> alerts();

    /** The latest failure, also of an earlier run if the checkpoint store is one of Tailrace's. */
    Optional<Failure> lastError();
}
