package dev.tailrace.spring.internal.observation;

import dev.tailrace.Pipeline;
import dev.tailrace.spring.internal.lifecycle.PipelineBean;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** Down while any pipeline is unhealthy. One that is closed is not, since it was disabled, finished or told to. */
public final class PipelinesHealth implements HealthIndicator {
    private final List<PipelineBean> pipelines;

    public PipelinesHealth(List<PipelineBean> pipelines) {
        this.pipelines = pipelines;
    }

    @Override
    public Health health() {
        Health.Builder health = Health.up();
        for (PipelineBean pipeline : pipelines) {
            boolean healthy = pipeline.isHealthy();
            Pipeline.State state = pipeline.state();
            Map<String, Object> details = new LinkedHashMap<>();
            details.put("state", pipeline.isEnabled() ? state.name() : "DISABLED");
            if (!healthy && state != Pipeline.State.CLOSED) {
                health.down();
                pipeline.troubles().lastError().ifPresent(error -> details.put("error", error));
            }
            List<String> reading = pipeline.snapshotProgress().stream()
                    .map(progress -> progress.table().toString())
                    .toList();
            if (!reading.isEmpty()) {
                details.put("snapshots", reading);
            }
            if (!pipeline.troubles().alerts().isEmpty()) {
                details.put("alerts", pipeline.troubles().alerts());
            }
            health.withDetail(pipeline.name(), details);
        }
        return health.build();
    }
}
