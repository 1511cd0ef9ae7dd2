package dev.tailrace;

import java.time.Instant;
import java.util.Optional;

/** Something that needs a person, though it has not stopped the pipeline. Tailrace implements this; users do not. */
public interface Alert {
    /** A pipeline has at most one alert of each kind. More may be added, so a switch over these needs a default. */
    enum Kind {
        /** The lag is past the builder's {@code maxLag}, or cannot be shown to be within it. */
        LAG,
        /** The source keeps more log for the pipeline than the builder's {@code maxRetained}. */
        RETAINED,
        /** The source's log no longer reaches back to the checkpoint. */
        LOG_LOST,
        /** The source does not answer, or refuses what a status asks. */
        SOURCE_UNREACHABLE,
        /** The source's own capture job is not running, so no changes arrive. */
        CAPTURE_STOPPED,
        /** A transaction has been open for long, and the log from its start on is needed until it ends. */
        LONG_TRANSACTION,
        /**
         * The checkpoint store does not answer, or only the sink's checkpoint can tell whether the log is lost and it was
         * not read. Only {@link PipelineAdmin#status} raises it: a running pipeline fails and tries again.
         */
        STATE_UNREACHABLE
    }

    /** What it is about. Match on this, since the wording of {@link #problem} may change. */
    Kind kind();

    /** The name given to {@link Pipeline#builder}. */
    String pipelineName();

    /** Who is to act, if the pipeline's builder names anyone. */
    Optional<String> owner();

    /** When it was first seen. */
    Instant since();

    /** What was found, with no row values. */
    String problem();

    /** The statement or step that ends it. */
    String fix();
}
