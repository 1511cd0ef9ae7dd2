package dev.tailrace.connect.internal.limit;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Each topic's own limit, as far as a task can learn it. The polling thread uses it. */
public final class TopicLimits implements AutoCloseable {
    private record Known(Limit limit, long forBytes) {}

    private final Function<String, Limit> atCreation;
    private final @Nullable Brokers brokers;
    private final Map<String, Known> known = new HashMap<>();

    /** The brokers' answer counts before what Connect would create a topic with. */
    public TopicLimits(Function<String, Limit> atCreation, @Nullable Brokers brokers) {
        this.atCreation = atCreation;
        this.brokers = brokers;
    }

    public static TopicLimits unknown() {
        return new TopicLimits(topic -> Limit.NONE, null);
    }

    /** Asks again whenever a topic's records have doubled in size, which is seldom and finds a lowered limit. */
    public Limit of(String topic, long recordBytes) {
        Known last = known.get(topic);
        return last == null || recordBytes > 2 * last.forBytes() ? current(topic, recordBytes) : last.limit();
    }

    public Limit current(String topic, long recordBytes) {
        Limit planned = atCreation.apply(topic);
        Limit limit = brokers == null ? planned : brokers.limitOf(topic, planned);
        known.put(topic, new Known(limit, recordBytes));
        return limit;
    }

    @Override
    public void close() {
        if (brokers != null) {
            brokers.close();
        }
    }
}
