package dev.tailrace.cli.command;

import dev.tailrace.cli.json.JsonLinesSink;
import dev.tailrace.debezium.DebeziumFormat;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what a line of {@code stream} looks like. */
final class LineFormatOptions {
    enum Format {
        JSON,
        DEBEZIUM
    }

    @Option(
            names = "--format",
            order = 13,
            paramLabel = "FORMAT",
            description = "The form of a line: json, or debezium for Debezium's topic, key, value and headers.")
    Format format = Format.JSON;

    @Option(
            names = "--topic-prefix",
            order = 13,
            paramLabel = "PREFIX",
            description = "Debezium's topic.prefix, for --format debezium. Default: the pipeline's name")
    @Nullable
    String topicPrefix;

    @Option(
            names = "--format-option",
            order = 13,
            paramLabel = "NAME=VALUE",
            description = "An option of --format debezium, such as decimal.handling.mode=string or"
                    + " schemas.enable=false. Repeatable.")
    List<String> properties = new ArrayList<>();

    JsonLinesSink sink(PipelineOptions pipeline, OutputStream out, boolean isFile) {
        if (format == Format.DEBEZIUM) {
            return new JsonLinesSink(
                    out, isFile, debezium(pipeline).source(pipeline.source()).build());
        } else if (topicPrefix != null || !properties.isEmpty()) {
            throw pipeline.badUsage(
                    (topicPrefix != null ? "--topic-prefix" : "--format-option") + " needs --format debezium.");
        }
        return new JsonLinesSink(out, isFile);
    }

    private DebeziumFormat.Builder debezium(PipelineOptions pipeline) {
        String option = "--topic-prefix";
        try {
            DebeziumFormat.Builder builder = DebeziumFormat.builder(topicPrefix != null ? topicPrefix : pipeline.name);
            option = "--format-option";
            for (String property : properties) {
                String[] parts = property.split("=", 2);
                if (parts.length < 2) {
                    throw new IllegalArgumentException("write it as NAME=VALUE, such as decimal.handling.mode=string.");
                }
                builder.property(parts[0], parts[1].strip());
            }
            return builder;
        } catch (IllegalArgumentException e) {
            throw pipeline.badUsage("Invalid value for option '" + option + "': " + e.getMessage());
        }
    }
}
