package dev.tailrace.connect.cluster;

import static dev.tailrace.testkit.CdcDatabase.Engine.MYSQL;
import static dev.tailrace.testkit.CdcDatabase.Engine.POSTGRESQL;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tailrace.connect.LimitProbe;
import dev.tailrace.testkit.CdcDatabase;
import dev.tailrace.testkit.TestDatabase;
import dev.tailrace.testkit.internal.process.Sandbox;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The plugin on a real broker and distributed workers, each a JVM of its own. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterTest {
    private static final int ROWS = 3_000;
    private static final String UNCONFIRMED = "before Kafka confirmed it";
    private static Cluster cluster;

    @BeforeAll
    static void startBroker(@TempDir Path folder) throws Exception {
        cluster = new Cluster(folder);
    }

    @AfterAll
    static void stopAll() {
        cluster.close();
    }

    @Test
    void exactlyOnceSurvivesAKillDuringASnapshotUnderWrites(
            @CdcDatabase(POSTGRESQL) TestDatabase postgres, @CdcDatabase(MYSQL) TestDatabase mysql) throws Exception {
        List<Worker> workers = List.of(cluster.startWorker("once", true), cluster.startWorker("once", true));
        fill(postgres);
        fill(mysql);
        Map<String, String> config = config("pg", postgres);
        enlargeCheckpoint(postgres, config);
        config.putAll(Map.of("exactly.once.support", "required", "transaction.boundary", "connector"));
        config.putAll(Map.of("snapshot.rate", "50", "batch.size", "20"));
        Map<String, String> ofMySql = config("my", mysql);
        ofMySql.put("exactly.once.support", "required");
        awaitReady(workers);
        put(workers.get(0), ofMySql);
        put(workers.get(0), config);
        try (TopicCopy copy = new TopicCopy(cluster, "pg.public.counts");
                TopicCopy my = new TopicCopy(cluster, "my." + mysql.name() + ".counts")) {
            cluster.await("both have begun", () -> !of(copy, "read").isEmpty() && isSwept(my));
            List<String> inserts;
            List<String> myInserts;
            Worker survivor;
            List<String> firstPieces;
            try (Writes writes = new Writes(postgres);
                    Writes myWrites = new Writes(mysql)) {
                cluster.await("changes flow", () -> of(copy, "insert").size() > 20);
                firstPieces = awaitPieces(workers.get(0), "pg");
                survivor = killOwnerOf("pg", workers);
                cluster.await("the survivor has the task", () -> runs(survivor, "pg"));
                config.remove("snapshot.rate");
                config.remove("batch.size");
                put(survivor, config);
                cluster.await("the snapshot ends", () -> isSwept(copy));
                inserts = writes.end();
                myInserts = myWrites.end();
            }
            awaitEqual(postgres, copy);
            awaitEqual(mysql, my);
            assertThat(copy.changes()).doesNotHaveDuplicates();
            assertThat(my.changes()).doesNotHaveDuplicates();
            assertThat(of(copy, "insert")).isEqualTo(inserts);
            assertThat(of(my, "insert")).isEqualTo(myInserts);
            cluster.await(
                    "the first base is removed",
                    () -> Collections.disjoint(
                            firstPieces, offsets(survivor, "pg").findValuesAsText("tailrace")));
            survivor.jvm().kill();
        }
    }

    @Test
    void atLeastOnceSurvivesAKillAndARecordThatIsTooLarge(@CdcDatabase(POSTGRESQL) TestDatabase db) throws Exception {
        List<Worker> workers = List.of(cluster.startWorker("least", false), cluster.startWorker("least", false));
        fill(db);
        Map<String, String> config = config("shop", db);
        enlargeCheckpoint(db, config);
        awaitReady(workers);
        assertThat(validate(workers.get(0), config, "tables", "counts, ordres")).contains("no table public.ordres");
        assertThat(validate(
                        workers.get(0),
                        config,
                        "connection.url",
                        "jdbc:oracle:thin:@//127.0.0.1:" + Sandbox.freePort() + "/shop"))
                .contains("put ojdbc11");
        put(workers.get(0), config);
        try (TopicCopy copy = new TopicCopy(cluster, "shop.public.counts")) {
            cluster.await("the table is read", () -> isSwept(copy));
            String slots = " FROM pg_replication_slots WHERE database = current_database() AND NOT temporary";
            Worker survivor;
            List<String> firstPieces;
            List<String> inserts;
            try (Writes writes = new Writes(db)) {
                String begun = db.queryValue("SELECT pg_current_wal_lsn() + 1000");
                cluster.await(
                        "log is let go",
                        () -> !db.query("SELECT 1" + slots + " AND confirmed_flush_lsn > '" + begun + "'")
                                .isEmpty());
                firstPieces = awaitPieces(workers.get(0), "shop");
                survivor = killOwnerOf("shop", workers);
                cluster.await("the survivor has the task", () -> runs(survivor, "shop"));
                db.execute("INSERT INTO counts VALUES (-7, 0, repeat('x', 2000000))");
                cluster.await(
                        "the task stops", () -> survivor.tasks("shop").get(0).has("trace"));
                inserts = writes.end();
            }
            assertThat(survivor.tasks("shop").get(0).get("trace").asText())
                    .contains("A record of public.counts has about 200", "\nKey: id=-7\n");
            config.put("producer.override.max.request.size", "3000000");
            assertThat(survivor.jvm().logged()).doesNotContain(UNCONFIRMED);
            put(survivor, config);
            cluster.await(
                    "the topic refuses it",
                    () -> survivor.tasks("shop").get(0).path("trace").asText().contains("RecordTooLargeException"));
            cluster.await("the log names it", () -> survivor.jvm().logged().contains(UNCONFIRMED));
            assertThat(survivor.jvm().logged())
                    .containsPattern("A record of public.counts .*" + UNCONFIRMED + ".*\nKey: id=-7\n");
            config.putAll(brokerKeys("admin.override."));
            put(survivor, config);
            cluster.await(
                    "the status names it",
                    () -> survivor.tasks("shop").get(0).path("trace").asText().contains("\nKey: id=-7\n"));
            assertThat(survivor.tasks("shop").get(0).get("trace").asText())
                    .contains("A record of public.counts", "(max.message.bytes of topic shop.public.counts)");
            setLimitOf("shop.public.counts", 3_000_000);
            cluster.await(
                    "the task is restarted",
                    () -> survivor.call("POST", "/connectors/shop/tasks/0/restart", null) != null);
            awaitEqual(db, copy);
            assertThat(copy.changes()).containsAll(inserts).contains("insert -7 0");
            int logged = survivor.jvm().logged().length();

            cluster.await(
                    "the first base is removed",
                    () -> Collections.disjoint(
                            firstPieces, offsets(survivor, "shop").findValuesAsText("tailrace")));

            cluster.await("it is told to stop", () -> survivor.call("PUT", "/connectors/shop/stop", null) != null);
            cluster.await(
                    "the connector has stopped", () -> survivor.tasks("shop").isEmpty());
            JsonNode offsets = offsets(survivor, "shop");
            cluster.await(
                    "the offsets are restored",
                    () -> survivor.call("PATCH", "/connectors/shop/offsets", offsets) != null);
            cluster.await(
                    "the offsets are reset", () -> survivor.call("DELETE", "/connectors/shop/offsets", null) != null);
            assertThat(db.query("SELECT slot_name" + slots)).isEmpty();
            assertThat(survivor.jvm().logged().substring(logged)).doesNotContain(UNCONFIRMED);
            assertThat(workers).anyMatch(worker -> worker.jvm().logged().contains("Nothing is captured yet"));
            survivor.jvm().kill();
        }
    }

    @Test
    @Order(Integer.MAX_VALUE) // so that the broker starts beside the other tests' workers
    void theBrokersAreAskedForATopicsPresentLimit(@CdcDatabase(POSTGRESQL) TestDatabase db) throws Exception {
        try (Admin admin = cluster.admin()) {
            admin.createTopics(List.of(new NewTopic("small", 1, (short) 1)))
                    .all()
                    .get();
        }
        Set<Thread> before = LimitProbe.adminThreads();
        Map<String, String> keys = new HashMap<>(brokerKeys("producer.override."));
        keys.putAll(Map.of(
                "producer.override.max.request.size", "3000000",
                "topic.creation.groups", "tiny",
                "topic.creation.tiny.include", "small, planned",
                "topic.creation.tiny.max.message.bytes", "2000"));
        try (LimitProbe probe = new LimitProbe(keys)) {
            setLimitOf("small", 9_000);
            assertThat(probe.stop("small", 3_000)).isEmpty();
            setLimitOf("small", 5_000);
            assertThat(probe.stop("small", 8_000)).contains("the limit is 5000 (max.message.bytes of topic small)");
            setLimitOf("small", 9_000);
            assertThat(probe.stop("small", 8_000)).isEmpty();
            assertThat(probe.stop("planned", 3_000)).contains("the limit is 2000 (topic.creation.tiny.");
            assertThat(probe.stop("unplanned", 2_000_000)).contains("1048588 (the broker's message.max.bytes)");
        }
        db.execute("CREATE TABLE counts (id int PRIMARY KEY)");
        keys.putAll(config("asking", db));
        LimitProbe.runTask(keys, "sweep counts");
        assertThat(LimitProbe.adminThreads()).isSubsetOf(before);
    }

    private static Map<String, String> brokerKeys(String prefix) {
        return Map.of(
                prefix + "bootstrap.servers",
                cluster.broker(),
                prefix + "security.protocol",
                "PLAINTEXT",
                prefix + "request.timeout.ms",
                "60000");
    }

    private static void setLimitOf(String topic, int bytes) throws Exception {
        String limit = Integer.toString(bytes);
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        AlterConfigOp change = new AlterConfigOp(new ConfigEntry("max.message.bytes", limit), AlterConfigOp.OpType.SET);
        try (Admin admin = cluster.admin()) {
            cluster.await("the limit is taken", () -> {
                admin.incrementalAlterConfigs(Map.of(resource, List.of(change)))
                        .all()
                        .get();
                return true;
            });
            cluster.await(
                    "the broker has the limit",
                    () -> admin.describeConfigs(List.of(resource))
                            .all()
                            .get()
                            .get(resource)
                            .get("max.message.bytes")
                            .value()
                            .equals(limit));
        }
    }

    private static void fill(TestDatabase db) {
        db.execute("CREATE TABLE counts (id int PRIMARY KEY, n int, note text)");
        db.execute("INSERT INTO counts (id, n) VALUES "
                + IntStream.rangeClosed(1, ROWS)
                        .mapToObj(id -> "(" + id + ", 0)")
                        .collect(Collectors.joining(", ")));
    }

    /** So that it is stored in pieces, which each start of the task replaces. */
    private static void enlargeCheckpoint(TestDatabase db, Map<String, String> config) {
        db.execute(IntStream.range(0, 200)
                .mapToObj(n -> "c" + n + " int")
                .collect(Collectors.joining(", ", "CREATE TABLE wide (id int PRIMARY KEY, ", ")")));
        config.put("tables", "counts, wide");
    }

    private static Map<String, String> config(String name, TestDatabase db) {
        return new HashMap<>(Map.of(
                "name",
                name,
                "connector.class",
                "dev.tailrace.connect.TailraceSourceConnector",
                "connection.url",
                db.url(),
                "topic.prefix",
                name,
                "tables",
                "counts"));
    }

    private static void awaitReady(List<Worker> workers) throws InterruptedException {
        for (Worker worker : workers) {
            cluster.await(worker.id() + " is ready", () -> worker.call("GET", "/health", null) != null);
        }
    }

    /** Returns the errors under the key, when it has this value. */
    private static String validate(Worker worker, Map<String, String> config, String key, String value)
            throws Exception {
        Map<String, String> changed = new HashMap<>(config);
        changed.put(key, value);
        return worker
                .call("PUT", "/connector-plugins/TailraceSourceConnector/config/validate", changed)
                .findParents("errors")
                .stream()
                .filter(field -> field.get("name").asText().equals(key))
                .map(field -> field.get("errors").toString())
                .collect(Collectors.joining());
    }

    private static void put(Worker worker, Map<String, String> config) throws InterruptedException {
        String path = "/connectors/" + config.get("name") + "/config";
        cluster.await(path + " is taken", () -> worker.call("PUT", path, config) != null);
    }

    /** Returns the other worker. */
    private static Worker killOwnerOf(String connector, List<Worker> workers) throws Exception {
        List<Worker> owners = new ArrayList<>();
        cluster.await("the task runs", () -> {
            for (Worker worker : workers) {
                if (runs(worker, connector)) {
                    return owners.add(worker);
                }
            }
            return false;
        });
        owners.get(0).jvm().kill();
        return workers.get(1 - workers.indexOf(owners.get(0)));
    }

    private static boolean runs(Worker worker, String connector) throws Exception {
        JsonNode task = worker.tasks(connector).get(0);
        return task.get("worker_id").asText().equals(worker.id())
                && task.get("state").asText().equals("RUNNING");
    }

    private static List<String> awaitPieces(Worker worker, String connector) throws Exception {
        List<String> named = new ArrayList<>();
        cluster.await(
                "a head names its base",
                () -> named.addAll(offsets(worker, connector).findValuesAsText("base")));
        return named.stream().map(series -> "piece/" + series + "/0").toList();
    }

    private static JsonNode offsets(Worker worker, String connector) throws Exception {
        return worker.call("GET", "/connectors/" + connector + "/offsets", null);
    }

    private static List<String> of(TopicCopy copy, String operation) throws Exception {
        return copy.changes().stream()
                .filter(change -> change.startsWith(operation))
                .toList();
    }

    private static boolean isSwept(TopicCopy copy) throws Exception {
        return !of(copy, "sweep").isEmpty();
    }

    private static void awaitEqual(TestDatabase db, TopicCopy copy) throws InterruptedException {
        List<List<String>> rows = db.query("SELECT id, n FROM counts ORDER BY id");
        cluster.await("the topic equals the table", () -> copy.rows().equals(rows));
    }
}
