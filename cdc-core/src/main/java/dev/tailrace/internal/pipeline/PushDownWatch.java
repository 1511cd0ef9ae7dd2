package dev.tailrace.internal.pipeline;

import dev.tailrace.TailraceException;
import dev.tailrace.internal.filter.Rules;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.source.SourceSession;
import java.sql.SQLException;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Has the source take back a push-down that fails the application's writes. Unlike {@link Watch} it leaves the batches
 * alone, so it can look inside a transaction and while the sink is behind.
 */
final class PushDownWatch {
    private static final Logger LOG = LoggerFactory.getLogger(PushDownWatch.class);
    private static final long INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final SourceSession session;
    private final boolean pushesDown;
    private long nextNanos = System.nanoTime() + INTERVAL_NANOS;

    PushDownWatch(SourceSession session, Rules rules) {
        this.session = session;
        this.pushesDown = rules.pushDown();
    }

    void lookIfDue() {
        if (!pushesDown || System.nanoTime() - nextNanos < 0) {
            return;
        }
        try {
            session.withdrawHarmfulPushDown();
        } catch (SQLException | TailraceException e) {
            // To end the connection would end the tries too, for as long as the sink is behind.
            LOG.warn(
                    "Cannot make sure that push-down lets the application write. {}",
                    Failures.headline(Failures.ofSource(e)));
        }
        nextNanos = System.nanoTime() + INTERVAL_NANOS;
    }
}
