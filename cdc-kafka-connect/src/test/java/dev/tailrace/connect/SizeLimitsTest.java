package dev.tailrace.connect;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The limits that a task finds with no broker's answer. */
class SizeLimitsTest {
    private static final String OF_NEW_TOPICS = "topic.creation.default.max.message.bytes";

    private final Map<String, String> config = new HashMap<>(Map.of(OF_NEW_TOPICS, " 5000 "));
    private ServerSocket silent;

    @BeforeEach
    void listen() throws IOException {
        silent = new ServerSocket(0, 50, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}));
    }

    @AfterEach
    void stopListening() throws IOException {
        silent.close();
    }

    private String stop(String topic, int characters) {
        try (LimitProbe probe = new LimitProbe(config)) {
            return probe.stop(topic, characters);
        }
    }

    @Test
    void aTopicHasTheLimitOfTheFirstGroupThatWouldCreateIt() {
        config.putAll(Map.of(
                "topic.creation.groups", "small, plain",
                "topic.creation.small.include", "shop\\.a.*, shop\\.b",
                "topic.creation.small.exclude", "shop\\.ax",
                "topic.creation.small.max.message.bytes", "2000",
                "topic.creation.plain.include", "shop\\.a.*"));
        assertThat(stop("shop.b", 1_800)).isEmpty();
        assertThat(stop("shop.b", 3_000))
                .contains("A record of public.orders", "\nKey: id=7\n", "\nTopic: shop.b\n")
                .contains("the limit is 2000 (topic.creation.small.max.message.bytes)");
        assertThat(stop("shop.ay", 3_000)).contains("the limit is 2000");
        assertThat(stop("shop.ax", 9_000)).isEmpty();
        assertThat(stop("shop.bb", 9_000)).contains("the limit is 5000 (" + OF_NEW_TOPICS + ")");
    }

    @ParameterizedTest
    @CsvSource({"producer.override.compression.type, lz4", "transforms, route", "max.record.bytes, 1500000"})
    void aTopicsLimitIsLeftToKafkaIfRecordsChangeOnTheWayOrTheUserSaysSo(String key, String value) {
        config.put("producer.override.compression.type", "none");
        assertThat(stop("shop.a", 9_000)).contains("the limit is 5000", "give a higher max.record.bytes");
        config.put(key, value);
        assertThat(stop("shop.a", 9_000)).isEmpty();
        assertThat(stop("shop.a", 2_000_000)).contains("\nKey: id=7\n");
    }

    @Test
    void theProducersBufferIsALimitToo() {
        config.remove(OF_NEW_TOPICS);
        config.put("producer.override.buffer.memory", "8000");
        assertThat(stop("shop.a", 9_000)).contains("the limit is 8000 (producer.override.buffer.memory)");
    }

    @Test
    void aSilentBrokerCostsOneWaitAndOneWarningAndLeavesNoThread() {
        config.putAll(Map.of(
                "admin.override.bootstrap.servers", "127.0.0.1:" + silent.getLocalPort(),
                "admin.override.security.protocol", "PLAINTEXT",
                "admin.override.request.timeout.ms", "50"));
        Set<Thread> before = LimitProbe.adminThreads();
        try (LimitProbe probe = new LimitProbe(config)) {
            assertThat(LimitProbe.logOf(() -> {
                        assertThat(probe.stop("shop.a", 10)).isEmpty();
                        assertThat(probe.stop("shop.b", 9_000)).contains("the limit is 5000");
                    }))
                    .containsOnlyOnce("Kafka cannot be asked for the topics' size limits (TimeoutException)");
            assertThat(LimitProbe.adminThreads()).isSubsetOf(before);
        }
    }

    @Test
    void aMalformedLoginIsAWarningWithoutItsPassword() {
        config.putAll(Map.of(
                "producer.override.bootstrap.servers", "127.0.0.1:" + silent.getLocalPort(),
                "producer.override.security.protocol", "SASL_PLAINTEXT",
                "producer.override.sasl.mechanism", "PLAIN",
                "producer.override.sasl.jaas.config",
                        "org.apache.kafka.common.security.plain.PlainLoginModule required password=my hunter;"));
        assertThat(LimitProbe.logOf(() -> assertThat(stop("shop.a", 10)).isEmpty()))
                .contains("Kafka cannot be asked", "producer.override.*")
                .doesNotContain("hunter");
    }

    @Test
    void theProtocolIsNeitherAssumedNorTakenFromTheOtherClient() {
        config.put("admin.override.bootstrap.servers", "127.0.0.1:" + silent.getLocalPort());
        config.put("producer.override.security.protocol", "PLAINTEXT");
        assertThat(LimitProbe.logOf(() -> assertThat(stop("shop.a", 10)).isEmpty()))
                .contains("also set admin.override.security.protocol")
                .doesNotContain("cannot be asked");
    }
}
