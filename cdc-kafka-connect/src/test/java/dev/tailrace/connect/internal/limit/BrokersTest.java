package dev.tailrace.connect.internal.limit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.connect.LimitProbe;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.DescribeConfigsResult;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.junit.jupiter.api.Test;

class BrokersTest {
    private int questions;

    /** Denies the topics whose names begin with "secret", and gives the others a limit of 5000. */
    private Admin admin() {
        return (Admin) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Admin.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("close")) {
                        return null;
                    }
                    questions++;
                    ConfigResource topic = (ConfigResource) ((List<?>) arguments[0]).get(0);
                    KafkaFuture<Config> answer = KafkaFuture.completedFuture(topic.name())
                            .thenApply(name -> {
                                if (name.startsWith("secret")) {
                                    throw new TopicAuthorizationException(name);
                                }
                                return new Config(List.of(new ConfigEntry("max.message.bytes", "5000")));
                            });
                    return new DescribeConfigsResult(Map.of(topic, answer)) {};
                });
    }

    private TopicLimits limits() {
        return new TopicLimits(topic -> Limit.NONE, new Brokers(this::admin, "admin.override.", Duration.ofMinutes(1)));
    }

    @Test
    void deniedTopicsAreOneWarningAndHideNoOther() {
        try (TopicLimits limits = limits()) {
            assertThat(LimitProbe.logOf(() -> {
                        assertThat(limits.of("secret.a", 100)).isEqualTo(Limit.NONE);
                        assertThat(limits.of("secret.b", 100)).isEqualTo(Limit.NONE);
                    }))
                    .containsOnlyOnce("DescribeConfigs");
            assertThat(limits.of("open", 100).bytes()).isEqualTo(5000);
        }
    }

    @Test
    void aTopicIsAskedForOnlyWhenItsRecordsHaveDoubled() {
        try (TopicLimits limits = limits()) {
            for (int bytes = 100; bytes <= 1_000; bytes++) {
                limits.of("open", bytes);
            }
            assertThat(questions).isEqualTo(4);
        }
    }
}
