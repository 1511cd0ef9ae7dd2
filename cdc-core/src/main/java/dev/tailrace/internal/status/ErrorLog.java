package dev.tailrace.internal.status;

import dev.tailrace.Checkpoint;
import dev.tailrace.CheckpointStore;
import dev.tailrace.Finding;
import dev.tailrace.PipelineStatus;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.LastError;
import dev.tailrace.internal.checkpoint.OtherPipelineException;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.ReachableStore;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.source.LogLostException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running pipeline's failures: their number, and the latest, which also goes into the store if that can keep it. */
public final class ErrorLog {
    private static final Logger LOG = LoggerFactory.getLogger(ErrorLog.class);
    private static final Duration REPEAT_AFTER = Duration.ofMinutes(1);

    private final String pipeline;
    private final CheckpointStore store;
    private final boolean keptBySink;
    private final BooleanSupplier hasRun;
    private final AtomicLong count = new AtomicLong();
    private final AtomicReference<PipelineStatus.@Nullable Failure> latest = new AtomicReference<>();
    private @Nullable LastError written;

    /** {@code hasRun} says whether this start has got its place in the log, and so is the pipeline that the store has. */
    public ErrorLog(String pipeline, CheckpointStore store, boolean keptBySink, BooleanSupplier hasRun) {
        this.keptBySink = keptBySink;
        this.hasRun = hasRun;
        this.pipeline = pipeline;
        this.store = store;
    }

    static Optional<LastError> stored(@Nullable CheckpointStore store, String pipeline, List<Finding> warnings) {
        try {
            return store instanceof ReachableStore reachable ? reachable.lastError(pipeline) : Optional.empty();
        } catch (TailraceException e) {
            warnings.add(Finding.of(
                    "The pipeline's last error cannot be read. " + Failures.headline(e),
                    "see the pipeline's log. The next error replaces it."));
            return Optional.empty();
        }
    }

    /** On the pipeline's thread. A store that is itself the failure would only hold the next try up. */
    public void note(TailraceException failure, boolean storeAnswers) {
        LastError error = LastError.of(failure, Instant.now());
        latest.set(error);
        count.incrementAndGet();
        boolean isRepeat = written != null
                && written.message().equals(error.message())
                && written.time().plus(REPEAT_AFTER).isAfter(error.time());
        if (storeAnswers && !isRepeat && store instanceof ReachableStore reachable && !isAnothers(failure)) {
            try {
                reachable.noteError(pipeline, isLoss(failure) ? atCheckpoint(error) : error);
                written = error;
            } catch (TailraceException e) {
                LOG.debug("Pipeline {} cannot store its last error. {}", pipeline, Failures.headline(e));
            }
        }
    }

    private static boolean isLoss(TailraceException failure) {
        return failure instanceof LogLostException || failure.getCause() instanceof LogLostException;
    }

    private LastError atCheckpoint(LastError loss) {
        return store.read(pipeline)
                .flatMap(Checkpoint::resumePoint)
                .map(loss::asLossAt)
                .orElse(loss);
    }

    /** Whether what the store has under this name is not the pipeline that failed. */
    private boolean isAnothers(TailraceException failure) {
        if (hasRun.getAsBoolean()) {
            return false;
        }
        try {
            // A start may fail, as on a target that is down, before it finds out that the name is taken.
            return failure instanceof OtherPipelineException
                    || store.read(pipeline)
                            .map(PipelineState::from)
                            .filter(stored -> stored.isBorn() && stored.keptBySink() != keptBySink)
                            .isPresent();
        } catch (TailraceException unreadable) {
            return false;
        }
    }

    /** Takes up an earlier run's, unless this one has had its own. */
    void recall() {
        stored(store, pipeline, new ArrayList<>()).ifPresent(earlier -> latest.compareAndSet(null, earlier));
    }

    Optional<PipelineStatus.Failure> latest() {
        return Optional.ofNullable(latest.get());
    }

    public long count() {
        return count.get();
    }
}
