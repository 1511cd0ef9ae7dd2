package dev.tailrace.checks.debezium;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tailrace.Change;
import dev.tailrace.Source;
import dev.tailrace.checks.debezium.Delta.Pair;
import dev.tailrace.debezium.DebeziumFormat;
import dev.tailrace.debezium.DebeziumRecord;
import dev.tailrace.debezium.internal.data.JsonRecord;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;

/** Sets Debezium's records, as Kafka Connect's own converter writes them, beside ours for the same workload. */
record Comparison(Map<String, String> options, Source source, List<SourceRecord> sent, List<Change> changes) {
    private static final ObjectMapper JSON = new ObjectMapper();

    List<Pair> pairs(boolean schemas) {
        List<DebeziumRecord> theirs = inOrder(theirs(schemas));
        DebeziumFormat format = format().schemas(schemas)
                .property("unfit.value.handling.mode", "null")
                .build();
        List<DebeziumRecord> ours = inOrder(changes.stream()
                .flatMap(change -> format.records(change).stream())
                .toList());
        assertThat(ours.stream().map(Comparison::outline).toList())
                .as("topics and operations with %s", options)
                .containsExactlyElementsOf(
                        theirs.stream().map(Comparison::outline).toList());

        List<Pair> pairs = new ArrayList<>();
        for (int i = 0; i < ours.size(); i++) {
            String topic = ours.get(i).topic();
            Pair pair = new Pair(
                    options,
                    topic.substring(topic.lastIndexOf('.') + 1),
                    tree(theirs.get(i), schemas),
                    tree(ours.get(i), schemas));
            if (pair.deltas().stream().noneMatch(delta -> delta.at("key.*"))) {
                assertThat(ours.get(i).key())
                        .as("the bytes that choose a partition")
                        .isEqualTo(theirs.get(i).key());
            }
            pairs.add(pair);
        }
        return pairs;
    }

    DebeziumFormat.Builder format() {
        DebeziumFormat.Builder builder =
                DebeziumFormat.builder(options.get("topic.prefix")).source(source);
        options.forEach((name, value) -> {
            if (!name.equals("topic.prefix")) {
                builder.property(name, value);
            }
        });
        return builder;
    }

    private List<DebeziumRecord> theirs(boolean schemas) {
        try (JsonConverter converter = converter(schemas);
                JsonConverter plain = converter(false)) {
            List<DebeziumRecord> records = new ArrayList<>();
            for (SourceRecord record : sent) {
                Map<String, String> headers = new HashMap<>();
                record.headers()
                        .forEach(header -> headers.put(header.key(), text(plain, header.schema(), header.value())));
                records.add(new JsonRecord(
                        record.topic(),
                        text(converter, record.keySchema(), record.key()),
                        text(converter, record.valueSchema(), record.value()),
                        headers));
            }
            return records;
        }
    }

    private static JsonConverter converter(boolean schemas) {
        JsonConverter converter = new JsonConverter();
        converter.configure(Map.of("schemas.enable", schemas), false);
        return converter;
    }

    private static String text(JsonConverter converter, Schema schema, Object value) {
        byte[] bytes = converter.fromConnectData("", schema, value);
        return bytes == null ? null : new String(bytes, UTF_8);
    }

    /** The two read tables in different orders. All that comes from the log keeps its place. */
    private static List<DebeziumRecord> inOrder(List<DebeziumRecord> records) {
        return records.stream()
                .sorted(Comparator.comparing(record -> op(record).equals("r") ? "r" + record.topic() : "s"))
                .toList();
    }

    private static String outline(DebeziumRecord record) {
        return record.topic() + " " + op(record);
    }

    private static String op(DebeziumRecord record) {
        return record.value() == null
                ? "tombstone"
                : record.value()
                        .substring(record.value().lastIndexOf("\"op\":\"") + 6)
                        .substring(0, 1);
    }

    /** A record with no schemas is wrapped too, so that a field has one path. */
    private static JsonNode tree(DebeziumRecord record, boolean schemas) {
        ObjectNode tree = JSON.createObjectNode().put("topic", record.topic());
        tree.set("key", wrapped(record.key(), schemas));
        tree.set("value", wrapped(record.value(), schemas));
        ObjectNode headers = tree.putObject("headers");
        new TreeMap<>(record.headers()).forEach(headers::put);
        return tree;
    }

    private static JsonNode wrapped(String json, boolean schemas) {
        return parse(json == null || schemas ? String.valueOf(json) : "{\"payload\":" + json + "}");
    }

    static JsonNode parse(String json) {
        try {
            return JSON.reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
