package dev.tailrace.connect.internal.config;

import dev.tailrace.Outbox;
import dev.tailrace.Source;
import dev.tailrace.connect.internal.record.DebeziumRecords;
import dev.tailrace.connect.internal.record.Heartbeats;
import dev.tailrace.connect.internal.record.OutboxRecords;
import dev.tailrace.connect.internal.record.RecordFormat;
import dev.tailrace.connect.internal.record.SizeLimit;
import dev.tailrace.connect.internal.record.TailraceFormat;
import dev.tailrace.connect.internal.record.TopicNames;
import dev.tailrace.debezium.internal.event.EventEncoder;
import dev.tailrace.debezium.internal.event.FormatOptions;
import java.util.Optional;

/** The records that a configuration asks for. */
public final class Formats {
    private final Settings settings;
    private final String prefix;

    public Formats(Settings settings) {
        this.settings = settings;
        this.prefix = topic(Keys.TOPIC_PREFIX, "");
    }

    public RecordFormat records(Source source) {
        RecordFormat tables = tables(source);
        return outbox().<RecordFormat>map(outbox -> new OutboxRecords(outbox, tables))
                .orElse(tables);
    }

    private RecordFormat tables(Source source) {
        boolean debezium = settings.choice(Keys.FORMAT).equals("debezium");
        FormatOptions options = new FormatOptions(prefix);
        for (FormatOptions.Property property : FormatOptions.PROPERTIES) {
            String key = property.name();
            if (!settings.has(key)) {
                continue;
            } else if (!debezium && !property.equals(FormatOptions.TOMBSTONES)) {
                throw new BadSetting(key, key + " is for Debezium's format.\nFix: remove it, or set format=debezium.");
            }
            settings.with(key, value -> {
                options.set(key, value);
                return options;
            });
        }
        if (!debezium) {
            return new TailraceFormat(prefix, options.isOn(FormatOptions.TOMBSTONES));
        }
        options.source(source);
        EventEncoder encoder = BadSetting.under(Keys.URL, () -> new EventEncoder(options));
        return new DebeziumRecords(encoder, topic(Keys.SWEEP_TOPIC, "__tailrace-sweeps." + prefix));
    }

    Optional<Outbox> outbox() {
        String messages = settings.choice(Keys.OUTBOX_MESSAGES);
        if (!settings.has(Keys.OUTBOX_TABLES) && messages.equals("none")) {
            return Optional.empty();
        }
        Outbox.Builder outbox = Outbox.builder();
        settings.withEach(Keys.OUTBOX_TABLES, outbox::tables);
        settings.with(Keys.OUTBOX_TOPIC, outbox::destination);
        settings.with(Keys.OUTBOX_ID, outbox::idColumn);
        settings.with(Keys.OUTBOX_ROUTE, outbox::routeColumn);
        settings.with(Keys.OUTBOX_KEY, outbox::keyColumn);
        settings.with(Keys.OUTBOX_TYPE, outbox::typeColumn);
        settings.with(Keys.OUTBOX_PAYLOAD, outbox::payloadColumn);
        settings.withEach(Keys.OUTBOX_HEADERS, header -> {
            String[] parts = header.split(":", 2);
            return outbox.header(parts[0].strip(), parts[parts.length - 1].strip());
        });
        if (messages.equals("payload")) {
            outbox.messages();
        } else if (messages.equals("json")) {
            outbox.jsonMessages();
        }
        if (settings.flag(Keys.OUTBOX_IGNORE_UPDATES)) {
            outbox.ignoreUpdates();
        }
        if (settings.flag(Keys.OUTBOX_SKIP_SNAPSHOT)) {
            outbox.skipSnapshotRows();
        }
        if (settings.flag(Keys.OUTBOX_NON_TRANSACTIONAL)) {
            outbox.includeNonTransactional();
        }
        return Optional.of(BadSetting.under(Keys.OUTBOX_TABLES, outbox::build));
    }

    public Heartbeats heartbeats() {
        return new Heartbeats(topic(Keys.HEARTBEAT_TOPIC, "__tailrace-heartbeat." + prefix), settings.connectorName());
    }

    public SizeLimit sizeLimit() {
        return new SizeLimits(settings).sizeLimit();
    }

    private String topic(String key, String byDefault) {
        String topic = settings.optional(key).orElse(byDefault);
        if (!TopicNames.isLegal(topic)) {
            throw new BadSetting(key, "'" + topic + "' cannot name a topic.\nFix: use " + TopicNames.RULE + ".");
        }
        return topic;
    }
}
