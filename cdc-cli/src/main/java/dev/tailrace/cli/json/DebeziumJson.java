package dev.tailrace.cli.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.Change;
import dev.tailrace.debezium.DebeziumFormat;
import dev.tailrace.debezium.DebeziumRecord;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes a line of JSON for each record that Debezium would send for a change. */
final class DebeziumJson {
    private final JsonOutput json;
    private final DebeziumFormat format;

    DebeziumJson(JsonOutput json, DebeziumFormat format) {
        this.json = json;
        this.format = format;
    }

    void writeLines(Change change) throws IOException {
        for (DebeziumRecord record : format.records(change)) {
            json.raw("{\"topic\":");
            json.string(record.topic());
            json.raw(",\"key\":");
            embed(record.key());
            json.raw(",\"value\":");
            embed(record.value());
            json.raw(",\"headers\":{");
            String separator = "";
            for (Map.Entry<String, String> header : record.headers().entrySet()) {
                json.raw(separator);
                json.string(header.getKey());
                json.raw(':');
                embed(header.getValue());
                separator = ",";
            }
            json.raw("}}\n");
        }
    }

    private void embed(@Nullable String text) throws IOException {
        json.raw(String.valueOf(text).getBytes(UTF_8));
    }
}
