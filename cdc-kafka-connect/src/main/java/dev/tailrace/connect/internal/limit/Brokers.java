package dev.tailrace.connect.internal.limit;

import static org.apache.kafka.common.config.TopicConfig.MAX_MESSAGE_BYTES_CONFIG;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks Kafka for topics' limits. It connects at the first question, and no failure of its own stops a task. */
public final class Brokers implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Brokers.class);
    private static final String BROKER_LIMIT = "message.max.bytes";

    /** After a failure, so that not every topic waits for the timeout. */
    private static final Duration PAUSE = Duration.ofMinutes(5);

    private final Supplier<Admin> connector;
    private final String keyPrefix;
    private final Duration timeout;
    private @Nullable Admin admin;
    private long dueNanos = System.nanoTime();
    private boolean wasDenied;

    public Brokers(Supplier<Admin> connector, String keyPrefix, Duration timeout) {
        this.connector = connector;
        this.keyPrefix = keyPrefix;
        this.timeout = timeout;
    }

    /** Returns the planned limit if Kafka does not say, or if the topic is yet to be created with it. */
    Limit limitOf(String topic, Limit planned) {
        if (System.nanoTime() - dueNanos < 0) {
            return planned;
        }
        try {
            if (admin == null) {
                admin = connector.get();
            }
            return ask(admin, topic, planned).orElse(planned);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (AuthorizationException denied) {
            warnOfDenial(topic);
        } catch (RuntimeException | TimeoutException failure) {
            pause(failure);
        }
        return planned;
    }

    private Optional<Limit> ask(Admin kafka, String topic, Limit planned)
            throws InterruptedException, TimeoutException {
        try {
            return number(kafka, new ConfigResource(ConfigResource.Type.TOPIC, topic), MAX_MESSAGE_BYTES_CONFIG)
                    .map(bytes -> new Limit(
                            bytes,
                            MAX_MESSAGE_BYTES_CONFIG + " of topic " + topic,
                            "raise the topic's " + MAX_MESSAGE_BYTES_CONFIG));
        } catch (UnknownTopicOrPartitionException notYetMade) {
            return planned.equals(Limit.NONE) ? ofNewTopic(kafka, topic) : Optional.empty();
        }
    }

    private Optional<Limit> ofNewTopic(Admin kafka, String topic) throws InterruptedException, TimeoutException {
        Optional<ConfigResource> broker = await(kafka.describeCluster().nodes()).stream()
                .map(node -> new ConfigResource(ConfigResource.Type.BROKER, node.idString()))
                .findFirst();
        if (broker.isEmpty()) {
            return Optional.empty();
        }
        return number(kafka, broker.get(), BROKER_LIMIT)
                .map(bytes -> new Limit(
                        bytes,
                        "the broker's " + BROKER_LIMIT,
                        "create topic " + topic + " with a larger " + MAX_MESSAGE_BYTES_CONFIG));
    }

    /** A service that only speaks Kafka's protocol may lack the key. */
    private Optional<Long> number(Admin kafka, ConfigResource resource, String key)
            throws InterruptedException, TimeoutException {
        Config config = await(kafka.describeConfigs(List.of(resource)).all()).get(resource);
        return Optional.ofNullable(config)
                .map(found -> found.get(key))
                .map(ConfigEntry::value)
                .filter(text -> text.matches("\\d{1,18}"))
                .map(Long::valueOf);
    }

    private <T> T await(Future<T> answer) throws InterruptedException, TimeoutException {
        try {
            return answer.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException failed) {
            throw failed.getCause() instanceof KafkaException known ? known : new KafkaException(failed.getCause());
        }
    }

    private void warnOfDenial(String topic) {
        if (!wasDenied) {
            wasDenied = true;
            LOG.warn(
                    "Kafka does not tell the size limit of topic {}, and perhaps of others. The task goes on without."
                            + "\nFix: allow the user in {}* DescribeConfigs on the topics, and for those that do not"
                            + " exist yet on the cluster.",
                    topic,
                    keyPrefix);
        }
    }

    private void pause(Exception failure) {
        Throwable cause = failure;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        // Not its message, which can quote the password in a malformed sasl.jaas.config.
        LOG.warn(
                "Kafka cannot be asked for the topics' size limits ({}). The task goes on without them for {} minutes."
                        + "\nFix: check the connector's {}* keys, which inherit nothing from the worker's.",
                cause.getClass().getSimpleName(),
                PAUSE.toMinutes(),
                keyPrefix);
        close();
        dueNanos = System.nanoTime() + PAUSE.toNanos();
    }

    @Override
    public void close() {
        if (admin != null) {
            admin.close(Duration.ZERO); // gives up open requests, and waits for its thread to end
            admin = null;
        }
    }
}
