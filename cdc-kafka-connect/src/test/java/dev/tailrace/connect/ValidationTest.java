package dev.tailrace.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.connect.internal.config.Keys;
import dev.tailrace.internal.source.SourceKind;
import dev.tailrace.testkit.internal.process.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.config.Config;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValidationTest extends PostgresTasks {
    private Map<String, String> errors() {
        Map<String, String> errors = new TreeMap<>();
        new TailraceSourceConnector()
                .validate(config).configValues().stream()
                        .filter(value -> !value.errorMessages().isEmpty())
                        .forEach(value -> errors.put(value.name(), String.join("\n", value.errorMessages())));
        return errors;
    }

    @Test
    void aGoodConfigurationPassesAndMakesNothing() {
        db.execute("CREATE TABLE \"a,b\" (id int PRIMARY KEY)");
        config.putAll(Map.of("tables", " ORDERS , \"a,b\",", "snapshot", "Never", "columns.exclude", " "));
        assertThat(errors()).isEmpty();
        assertThat(slots()).isZero();
    }

    @Test
    void eachFindingIsOnTheKeyThatCanMendIt() {
        db.execute("CREATE TABLE keyless (n int)");
        config.putAll(Map.of(
                "tables", "orders, keyless, ordres",
                "columns.exclude", "orders.secret",
                "columns.mask", "orders.email",
                "columns.hash", "orders.phone",
                "columns.hash.secret", "sixteen characters",
                "where.orders", "colour = 'red'",
                "postgres.publication", "given"));
        Map<String, String> errors = errors();
        assertThat(errors)
                .containsOnlyKeys(
                        "tables",
                        "columns.exclude",
                        "columns.mask",
                        "columns.hash",
                        "where.orders",
                        "postgres.publication");
        assertThat(errors.get("tables")).contains("public.ordres", "REPLICA IDENTITY FULL");
        assertThat(errors.values()).allMatch(message -> message.contains("Fix: "));
    }

    @Test
    void aBadValueIsOnItsOwnKey() {
        Map<String, String> good = Map.copyOf(config);
        Map<String, String> bad = new TreeMap<>(Map.of(
                "connection.url", "jdbc:db2://localhost/shop",
                "topic.prefix", "my shop",
                "tables", "a.b.c.d",
                "postgres.transaction.streaming", "maybe",
                "postgres.slot", "alone",
                "mysql.server.id", "7",
                "decimal.handling.mode", "string",
                "errors.tolerance", "all",
                "producer.override.acks", "1",
                "column.exclude.list", "orders.note"));
        bad.putAll(Map.of(
                "postgres.ephemeral",
                "true",
                "batch.size",
                "0",
                "format",
                "avro",
                "debezium.connector",
                "shop",
                "outbox.tables",
                "orders",
                "resnapshot.tables",
                "ordres",
                "where.orders",
                "id ="));
        bad.put("topic.creation.default.max.message.bytes", "1 MB");
        bad.put("from.debezium", "{\"lsn\": ");
        bad.forEach((key, value) -> {
            config = new TreeMap<>(good);
            config.put(key, value);
            assertThat(errors()).containsOnlyKeys(key);
        });
    }

    @Test
    void debeziumsKeysThatWouldChangeTheRecordsAreNotPassedOver() {
        List<String> foreign = List.of(
                "schema.exclude.list",
                "schema.change",
                "schema.name.adjustment.mode",
                "message.prefix.exclude.list",
                "topic.naming.strategy",
                "hstore.handling.mode",
                "converters");
        foreign.forEach(key -> config.put(key, "x"));
        List.of("schema.registry.url", "topic.creation.default.partitions", "transforms.unwrap.delete.handling.mode")
                .forEach(key -> config.put(key, "1"));
        assertThat(errors()).containsOnlyKeys(foreign);
    }

    @Test
    void aProducerThatCouldReorderChangesOrNeverCommitIsRefused() {
        config.putAll(Map.of("preflight", "false", "transaction.boundary", "connector"));
        config.put("producer.override.max.in.flight.requests.per.connection", "5");
        assertThat(errors()).containsOnlyKeys("producer.override.max.in.flight.requests.per.connection");
        config.put("producer.override.enable.idempotence", "true");
        config.put("producer.override.transaction.timeout.ms", "30000");
        assertThat(errors()).containsOnlyKeys("producer.override.transaction.timeout.ms");
        config.put("transaction.max.ms", "15000");
        assertThat(errors()).isEmpty();
    }

    @Test
    void aRefusedSecretIsNotQuoted() {
        Map<String, String> good = Map.copyOf(config);
        for (Map<String, String> bad : List.of(
                Map.of("connection.url", "postgres://a:hunter2@127.0.0.1:x/shop"),
                Map.of("connection.url", "jdbc:db2://127.0.0.1/shop:password=hunter2;"),
                Map.of("connection.url", "hunter2"),
                Map.of("snapshot.replica.url", "jdbc:db2://127.0.0.1/shop?password=hunter2"),
                Map.of("columns.hash", "orders.note", "columns.hash.secret", "hunter2"),
                Map.of("database.password", "hunter2"))) {
            config = new TreeMap<>(good);
            config.putAll(bad);
            assertThat(errors()).as("%s", bad).isNotEmpty();
            assertThat(new TailraceSourceConnector()
                            .validate(config)
                            .configValues()
                            .toString())
                    .doesNotContain("hunter");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://127.0.0.1/shop",
                "jdbc:mysql://127.0.0.1/shop",
                "jdbc:sqlserver://127.0.0.1;databaseName=shop"
            })
    void aReplicaOfAnotherKindIsRefusedBeforeAnythingConnects(String url) {
        String replica = "jdbc:db2://127.0.0.1/shop";
        assertThatThrownBy(() -> SourceKind.of(url)
                        .source(url, Map.of(), source -> source.tables("orders").snapshotReplica(replica)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("URL");
        config.putAll(Map.of("connection.url", url, "snapshot.replica.url", replica, "preflight", "false"));
        assertThat(errors()).containsOnlyKeys("snapshot.replica.url");
    }

    @Test
    void aSourceThatIsDownIsNamedWithoutItsPasswordsAndIsTriedAgain() {
        config.put(
                "connection.url",
                "jdbc:postgresql://127.0.0.1:" + Sandbox.freePort() + "/shop?user=a&password=hunter2");
        config.put("connection.password", "hunter3");
        Config validated = new TailraceSourceConnector().validate(config);
        assertThat(errors()).containsOnlyKeys("connection.url");
        assertThat(validated.configValues().toString())
                .contains("Cannot connect")
                .doesNotContain("hunter");

        config.putAll(Map.of("preflight", "false", "retry.max", "2"));
        assertThat(errors()).isEmpty();
        try (DrivenTasks tasks = start()) {
            assertThatThrownBy(() -> tasks.await("read orders 1"))
                    .hasMessageContainingAll("Cannot connect", "tried again 2 times")
                    .hasMessageNotContaining("hunter");
        }
    }

    @Test
    void theManualNamesEveryKey() throws Exception {
        String manual = Files.readString(Path.of("../docs/kafka-connect.md"));
        Keys.definition().configKeys().values().stream()
                .filter(key -> !key.group.startsWith("Debezium"))
                .forEach(key -> assertThat(manual).contains("`" + key.name + "`"));
    }
}
