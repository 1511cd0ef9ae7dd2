package dev.tailrace.spring.internal.lifecycle;

import dev.tailrace.Pipeline;

/** A bean that follows each pipeline from its start. */
@FunctionalInterface
public interface PipelineWatcher {
    /** Returns what to close once the pipeline has stopped. */
    AutoCloseable watch(Pipeline pipeline);
}
