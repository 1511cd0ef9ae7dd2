package dev.tailrace.spring;

import dev.tailrace.PipelineBuilder;
import dev.tailrace.Sink;
import dev.tailrace.SourceBuilder;

/**
 * A bean that sets what the configuration cannot. Each is asked about every pipeline as it starts, in the beans' order
 * and after the configuration has been applied.
 */
public interface PipelineCustomizer {
    /** Changes a source, for example to give it {@link SourceBuilder#credentials credentials} that expire. */
    default void customizeSource(String pipeline, SourceBuilder<?> source) {}

    /** Changes a pipeline's options. The sink is set afterwards, from {@link #customizeSink}. */
    default void customizePipeline(String pipeline, PipelineBuilder builder) {}

    /** Returns the sink to use, given the one that stands for the pipeline's listener methods and sink beans. */
    default Sink customizeSink(String pipeline, Sink sink) {
        return sink;
    }
}
