package dev.tailrace.connect.internal.task;

import dev.tailrace.RetryableException;
import dev.tailrace.TailraceException;
import dev.tailrace.connect.internal.config.Keys;
import dev.tailrace.connect.internal.config.Settings;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.pipeline.Backoff;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says when to try again. It never sleeps, since Connect can stop a task only between two polls. */
final class Retries {
    private static final Logger LOG = LoggerFactory.getLogger(Retries.class);
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);
    private static final Duration MEMORY = Duration.ofDays(3_650);

    private final Duration firstWait;
    private final int most;
    private @Nullable Backoff backoff;
    private long dueNanos = System.nanoTime();

    Retries(Settings settings) {
        this.firstWait = settings.millis(Keys.RETRY_BACKOFF);
        this.most = (int) settings.number(Keys.RETRY_MAX);
    }

    boolean isDue() {
        return System.nanoTime() - dueNanos >= 0;
    }

    void postpone(Duration wait) {
        dueNanos = System.nanoTime() + wait.toNanos();
    }

    /** Throws after too many in a row. */
    void failed(RetryableException failure) {
        if (backoff == null) {
            backoff = new Backoff(firstWait, LONGEST_WAIT, most + 1, MEMORY);
        }
        Duration wait = backoff.afterFailure(System.nanoTime())
                .orElseThrow(() -> new TailraceException(
                        failure.getMessage() + "\nThat was tried again " + most + " times (" + Keys.RETRY_MAX
                                + "). Restart the task once it is mended. Nothing is lost.",
                        failure));
        LOG.warn("Trying again in {} ms. {}", wait.toMillis(), Failures.headline(failure));
        postpone(wait);
    }

    void progressed() {
        backoff = null;
    }
}
