package dev.tailrace.connect;

import dev.tailrace.Source;
import dev.tailrace.TailraceException;
import dev.tailrace.connect.internal.config.Keys;
import dev.tailrace.connect.internal.config.Pipelines;
import dev.tailrace.connect.internal.config.Settings;
import dev.tailrace.connect.internal.config.Validation;
import dev.tailrace.connect.internal.offset.OffsetEdit;
import dev.tailrace.connect.internal.offset.Plan;
import dev.tailrace.connect.internal.task.CaptureTask;
import dev.tailrace.connect.internal.task.Sessions;
import dev.tailrace.internal.jdbc.Failures;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.connect.connector.Task;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.source.ConnectorTransactionBoundaries;
import org.apache.kafka.connect.source.ExactlyOnceSupport;
import org.apache.kafka.connect.source.SourceConnector;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends a database's rows and changes to Kafka. Name it as a connector's {@code connector.class}; its keys are in
 * {@link #config()}.
 */
public final class TailraceSourceConnector extends SourceConnector {
    private static final Logger LOG = LoggerFactory.getLogger(TailraceSourceConnector.class);

    private Map<String, String> properties = Map.of();

    /** For Kafka Connect. */
    public TailraceSourceConnector() {}

    @Override
    public String version() {
        return CaptureTask.pluginVersion();
    }

    @Override
    public ConfigDef config() {
        return Keys.definition();
    }

    /** Also runs the source's preflight, which changes nothing, unless {@code preflight} is false. */
    @Override
    public Config validate(Map<String, String> config) {
        return Validation.of(config);
    }

    @Override
    public void start(Map<String, String> config) {
        properties = new HashMap<>(config);
    }

    @Override
    public Class<? extends Task> taskClass() {
        return CaptureTask.class;
    }

    @Override
    public List<Map<String, String>> taskConfigs(int maxTasks) {
        boolean splits =
                new Pipelines(new Settings(properties)).obstacleToSplitting().isEmpty();
        return CaptureTask.configs(properties, splits ? Math.min(maxTasks, Plan.MOST_SHARES) : 1);
    }

    @Override
    public ExactlyOnceSupport exactlyOnceSupport(Map<String, String> config) {
        return ExactlyOnceSupport.SUPPORTED;
    }

    @Override
    public ConnectorTransactionBoundaries canDefineTransactionBoundaries(Map<String, String> config) {
        return ConnectorTransactionBoundaries.SUPPORTED;
    }

    /** Offsets can be restored as they were read, or removed together. That drops what the connector made on the source. */
    @Override
    public boolean alterOffsets(Map<String, String> config, Map<Map<String, ?>, Map<String, ?>> offsets) {
        List<Plan> removed;
        try {
            removed = OffsetEdit.removedPlans(offsets);
        } catch (TailraceException refused) {
            throw new ConnectException(refused.getMessage());
        }
        Settings settings = new Settings(config);
        removed.forEach(plan -> drop(settings, plan));
        return true;
    }

    private static void drop(Settings settings, Plan plan) {
        try {
            Source source = new Pipelines(settings).source();
            for (int share = 0; share < plan.shares(); share++) {
                Sessions.drop(source, plan.unborn(share));
            }
        } catch (TailraceException failure) {
            if (settings.flag(Keys.PREFLIGHT)) {
                throw new ConnectException(
                        failure.getMessage() + "\nThe offsets stay, since the source may still hold log"
                                + " for them. If it is gone for good, set " + Keys.PREFLIGHT + "=false and try again.");
            }
            LOG.warn(
                    "The offsets are reset, but what {} made on the source may remain, such as a slot that holds log. {}",
                    plan.name(),
                    Failures.headline(failure));
        }
    }

    @Override
    public void stop() {}
}
