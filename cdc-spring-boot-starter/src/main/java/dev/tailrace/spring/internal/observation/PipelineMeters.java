package dev.tailrace.spring.internal.observation;

import dev.tailrace.Pipeline;
import dev.tailrace.metrics.PipelineMetrics;
import dev.tailrace.spring.internal.lifecycle.PipelineWatcher;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.beans.factory.ObjectProvider;

/** Gives the registry a pipeline's meters while it runs. A MeterBinder bean would be bound before that. */
public final class PipelineMeters implements PipelineWatcher {
    private final ObjectProvider<MeterRegistry> registry;

    public PipelineMeters(ObjectProvider<MeterRegistry> registry) {
        this.registry = registry;
    }

    @Override
    public AutoCloseable watch(Pipeline pipeline) {
        PipelineMetrics metrics = new PipelineMetrics(pipeline);
        MeterRegistry primary = registry.getIfUnique();
        if (primary != null) {
            metrics.bindTo(primary);
        } else {
            registry.forEach(metrics::bindTo);
        }
        return metrics;
    }
}
