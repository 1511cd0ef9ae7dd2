package dev.tailrace.spring.internal.lifecycle;

import dev.tailrace.Alert;
import dev.tailrace.PipelineListener;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.spring.internal.listener.Trace;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What is amiss with one run of a pipeline, in words that hold no row value. Asking never waits for the source. */
public final class Troubles implements PipelineListener {
    private static final Logger LOG = LoggerFactory.getLogger(Troubles.class);

    private final String pipeline;
    private final Map<Alert.Kind, String> alerts = new ConcurrentSkipListMap<>();
    private volatile @Nullable String lastError;

    Troubles(String pipeline) {
        this.pipeline = pipeline;
    }

    public Optional<String> lastError() {
        return Optional.ofNullable(lastError);
    }

    public Map<Alert.Kind, String> alerts() {
        return Map.copyOf(alerts);
    }

    @Override
    public void onRetrying(TailraceException cause, Duration delay) {
        lastError = Failures.headline(cause);
    }

    @Override
    public void onParked(TailraceException cause) {
        onFailed(cause);
    }

    /** In a service nobody awaits the pipeline, so the log is where the way on must be. */
    @Override
    public void onFailed(TailraceException cause) {
        lastError = Failures.headline(cause);
        List<String> fixes = cause.getMessage()
                .lines()
                .filter(line -> line.startsWith("Fix: "))
                .toList();
        fixes.forEach(fix -> LOG.error("Pipeline {}: {}", pipeline, fix));
        if (fixes.isEmpty() && cause.getCause() != null) {
            LOG.error("Pipeline {} met this, shown without its messages:", pipeline, Trace.of(cause.getCause()));
        }
    }

    @Override
    public void onAlert(Alert alert) {
        alerts.put(alert.kind(), alert.problem());
    }

    @Override
    public void onAlertCleared(Alert alert) {
        alerts.remove(alert.kind());
    }
}
