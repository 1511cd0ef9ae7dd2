package dev.tailrace.spring.internal.config;

import java.util.Map;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The keys under {@code tailrace}. This is no bean, since Spring Boot's own binding errors would quote a password.
 *
 * @param enabled Whether any pipeline starts.
 * @param pipelines The pipelines by name. The name identifies a pipeline's checkpoint, so it must not change.
 */
@ConfigurationProperties(TailraceProperties.PREFIX)
public record TailraceProperties(
        @DefaultValue("true") boolean enabled,
        @DefaultValue Map<String, PipelineProperties> pipelines,
        @DefaultValue Metrics metrics) {
    static final String PREFIX = "tailrace";

    /**
     * The keys under {@code tailrace.metrics}.
     *
     * @param enabled Whether to give the MeterRegistry each pipeline's meters, for which the pipeline opens one more
     *     connection to the source.
     */
    public record Metrics(@DefaultValue("true") boolean enabled) {}
}
