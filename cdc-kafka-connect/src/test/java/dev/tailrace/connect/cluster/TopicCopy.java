package dev.tailrace.connect.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** A consumer's copy of a table of {@code id} and {@code n}, made from the committed records of its topic. */
final class TopicCopy implements AutoCloseable {
    private final KafkaConsumer<String, String> consumer;
    private final Map<Integer, JsonNode> rows = new TreeMap<>();
    private final List<String> changes = new ArrayList<>();

    TopicCopy(Cluster cluster, String topic) {
        consumer = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers", cluster.broker(),
                        "isolation.level", "read_committed",
                        "auto.offset.reset", "earliest",
                        "max.poll.records", "100000"),
                new StringDeserializer(),
                new StringDeserializer());
        consumer.assign(List.of(new TopicPartition(topic, 0)));
    }

    /** Reads on, and returns each change so far as its operation, id and n. */
    List<String> changes() throws IOException {
        for (ConsumerRecord<String, String> record : consumer.poll(Duration.ofMillis(100))) {
            if (record.value() != null) {
                apply(Worker.JSON.readTree(record.value()).get("payload"));
            }
        }
        return changes;
    }

    private void apply(JsonNode change) {
        String op = change.get("op").asText();
        JsonNode row = change.get(op.equals("delete") ? "before" : "after");
        if (op.equals("sweep")) {
            rows.values().removeIf(held -> order(held).compareTo(order(change)) < 0);
        } else if (op.equals("delete")) {
            rows.remove(row.get("id").asInt());
        } else {
            rows.put(row.get("id").asInt(), change);
        }
        changes.add(op + " " + row.path("id") + " " + row.path("n"));
    }

    private static String order(JsonNode change) {
        return "%s/%019d"
                .formatted(change.get("position").asText(), change.get("txSeq").asLong());
    }

    /** Reads on, and returns the rows in the order of their ids. */
    List<List<String>> rows() throws IOException {
        changes();
        return rows.values().stream()
                .map(change -> List.of(
                        change.at("/after/id").asText(), change.at("/after/n").asText()))
                .toList();
    }

    @Override
    public void close() {
        consumer.close();
    }
}
