package dev.tailrace.connect.internal.config;

import static org.apache.kafka.clients.CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG;
import static org.apache.kafka.clients.CommonClientConfigs.CLIENT_ID_CONFIG;
import static org.apache.kafka.clients.CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG;
import static org.apache.kafka.clients.CommonClientConfigs.SECURITY_PROTOCOL_CONFIG;

import dev.tailrace.connect.internal.limit.Brokers;
import dev.tailrace.connect.internal.limit.Limit;
import dev.tailrace.connect.internal.limit.TopicLimits;
import dev.tailrace.connect.internal.record.SizeLimit;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds Kafka's size limits, and a way to ask for them, in Connect's own keys. A task cannot see the worker's. */
final class SizeLimits {
    private static final Logger LOG = LoggerFactory.getLogger(SizeLimits.class);
    private static final String PRODUCER = "producer.override.";
    private static final String ADMIN = "admin.override.";
    private static final String CREATION = "topic.creation.";
    private static final long DEFAULT_REQUEST_BYTES = 1 << 20;
    private static final long DEFAULT_BUFFER_BYTES = 32 << 20;
    private static final long DEFAULT_WAIT_MILLIS = 10_000;
    private static final long LONGEST_WAIT_MILLIS = 60_000;

    private record CreationGroup(Predicate<String> topics, Limit limit) {}

    private final Settings settings;

    SizeLimits(Settings settings) {
        this.settings = settings;
    }

    /** Connects to nothing yet. */
    SizeLimit sizeLimit() {
        long chosen = settings.number(Keys.MAX_RECORD_BYTES);
        if (chosen > 0) {
            return new SizeLimit(ofEveryRecord(Keys.MAX_RECORD_BYTES, chosen), TopicLimits.unknown(), settings.given());
        }
        Limit request = ofProducer("max.request.size", DEFAULT_REQUEST_BYTES);
        Limit buffer = ofProducer("buffer.memory", DEFAULT_BUFFER_BYTES);
        TopicLimits topics = reachTopicsUnchanged() ? new TopicLimits(atCreation(), brokers()) : TopicLimits.unknown();
        return new SizeLimit(buffer.bytes() < request.bytes() ? buffer : request, topics, settings.given());
    }

    private Limit ofProducer(String name, long byDefault) {
        return ofEveryRecord(PRODUCER + name, number(PRODUCER + name, byDefault));
    }

    private static Limit ofEveryRecord(String key, long bytes) {
        return new Limit(
                bytes,
                key,
                "raise the connector's " + key + " and any of Kafka's limits that is as low, such as"
                        + " the topic's max.message.bytes");
    }

    /** A topic measures records after compression, and a transform may shrink them or send them elsewhere. */
    private boolean reachTopicsUnchanged() {
        String compression = settings.given().getOrDefault(PRODUCER + "compression.type", "none");
        return compression.strip().equalsIgnoreCase("none") && !settings.has("transforms");
    }

    /** As in Connect, the first group that has the topic counts, and inherits no limit from the default group. */
    private Function<String, Limit> atCreation() {
        Limit byDefault = ofGroup("default");
        List<CreationGroup> groups = list(CREATION + "groups").stream()
                .filter(group -> !group.equals("default"))
                .map(group -> new CreationGroup(
                        topics(group, "include").and(topics(group, "exclude").negate()), ofGroup(group)))
                .toList();
        return topic -> groups.stream()
                .filter(group -> group.topics().test(topic))
                .map(CreationGroup::limit)
                .findFirst()
                .orElse(byDefault);
    }

    private Limit ofGroup(String group) {
        String key = CREATION + group + ".max.message.bytes";
        return settings.has(key)
                ? new Limit(
                        number(key, 0),
                        key,
                        "raise the connector's " + key + " and, if the topic exists, its max.message.bytes")
                : Limit.NONE;
    }

    private Predicate<String> topics(String group, String rule) {
        String key = CREATION + group + "." + rule;
        return BadSetting.under(key, () -> Pattern.compile(String.join("|", list(key))))
                .asMatchPredicate();
    }

    /**
     * The two clients' keys are never mixed, since they may be for different users. The protocol is not assumed either:
     * a client without TLS takes a TLS port's answer for a length, and allocates some 350 MB of the worker's heap.
     */
    private @Nullable Brokers brokers() {
        List<String> addressed = Stream.of(ADMIN, PRODUCER)
                .filter(prefix -> settings.has(prefix + BOOTSTRAP_SERVERS_CONFIG))
                .toList();
        for (String prefix : addressed) {
            if (settings.has(prefix + SECURITY_PROTOCOL_CONFIG)) {
                Map<String, Object> client = new HashMap<>(settings.under(prefix));
                client.remove(CLIENT_ID_CONFIG); // Connect's own client has registered its metrics under it
                long wait =
                        Math.min(LONGEST_WAIT_MILLIS, number(prefix + REQUEST_TIMEOUT_MS_CONFIG, DEFAULT_WAIT_MILLIS));
                return new Brokers(() -> Admin.create(client), prefix, Duration.ofMillis(wait));
            }
        }
        if (!addressed.isEmpty()) {
            LOG.warn(
                    "Kafka is not asked for the topics' size limits.\nFix: also set {}, even if it is PLAINTEXT.",
                    addressed.get(0) + SECURITY_PROTOCOL_CONFIG);
        }
        return null;
    }

    /** Split as Connect does, at every comma. */
    private List<String> list(String key) {
        return Stream.of(settings.given().getOrDefault(key, "").split(",", -1))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    private long number(String key, long byDefault) {
        String text = settings.given().get(key);
        try {
            return text == null ? byDefault : Long.parseLong(text.strip());
        } catch (NumberFormatException e) {
            throw new BadSetting(key, key + " is not a whole number.\nFix: give it as digits, with no unit.");
        }
    }
}
