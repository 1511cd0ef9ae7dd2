package dev.tailrace.faults.takeover;

import static dev.tailrace.faults.takeover.Instances.LEASE;
import static dev.tailrace.faults.takeover.Instances.PATIENCE;
import static dev.tailrace.faults.takeover.Instances.pipeline;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.CheckpointStore;
import dev.tailrace.Pipeline;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.TableId;
import dev.tailrace.faults.rig.Await;
import dev.tailrace.faults.takeover.Keeper.Database;
import dev.tailrace.testkit.internal.jdbc.UrlDataSource;
import dev.tailrace.testkit.internal.net.LoopbackProxy;
import java.io.BufferedReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Several instances of one pipeline on a shared store, under a writer. */
class TakeoverTest {
    @TempDir
    Path folder;

    private Database source;
    private Database store;
    private Database target;
    private final AtomicBoolean writing = new AtomicBoolean(true);
    private CompletableFuture<Void> writer = CompletableFuture.completedFuture(null);

    private void create(Keeper kind, boolean merges) {
        source = kind.create(folder);
        store = kind.create(folder);
        target = kind.create(folder);
        source.execute("CREATE TABLE events (id int PRIMARY KEY, writer varchar(10))");
        if (!merges) {
            target.execute("CREATE TABLE events (id int, writer varchar(10))");
        }
    }

    private void startWriter() {
        writer = CompletableFuture.runAsync(
                () -> {
                    try (Connection connection = source.dataSource().getConnection();
                            Statement statement = connection.createStatement()) {
                        for (int id = 0; writing.get(); id += 2) {
                            statement.execute("INSERT INTO events (id) VALUES (" + id + "), (" + (id + 1) + ")");
                            LockSupport.parkNanos(10_000_000);
                        }
                    } catch (SQLException e) {
                        throw new IllegalStateException(e);
                    }
                },
                task -> new Thread(task).start());
    }

    @AfterEach
    void stopWriter() {
        writing.set(false);
        writer.join();
    }

    private PipelineBuilder instance(String storeUrl, boolean merges, String name) {
        return pipeline(source.url())
                .checkpoints(CheckpointStore.jdbc(new UrlDataSource(storeUrl), LEASE))
                .sink(PausingLeader.sink(target.dataSource(), merges, name));
    }

    private void awaitEqual() {
        String ids = "SELECT id FROM events ORDER BY id";
        List<String> expected = source.column(ids);
        Await.until("the target has every row", () -> target.column(ids).containsAll(expected));
        assertThat(target.column(ids)).hasSizeGreaterThan(1).isEqualTo(expected);
    }

    private boolean hasWritten(String name) {
        return !target.column("SELECT id FROM events WHERE writer = '" + name + "'")
                .isEmpty();
    }

    @ParameterizedTest(name = "{0}, merging: {1}, {2}")
    @CsvSource({
        "POSTGRESQL, true, BEFORE_COMMITTING",
        "POSTGRESQL, true, BEFORE_WRITING",
        "POSTGRESQL, false, BEFORE_COMMITTING",
        "MYSQL, true, BEFORE_COMMITTING",
        "MYSQL, false, BEFORE_WRITING",
        "MARIADB, false, BEFORE_COMMITTING"
    })
    void aPausedLeaderIsReplacedAndMovesNeitherCheckpointNorTarget(
            Keeper kind, boolean merges, PausingLeader.Moment moment) throws Exception {
        create(kind, merges);
        Process old = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-XX:TieredStopAtLevel=1",
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=off",
                        "-cp",
                        System.getProperty("java.class.path"),
                        PausingLeader.class.getName(),
                        source.url(),
                        store.url(),
                        target.url(),
                        Boolean.toString(merges),
                        moment.name())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try (BufferedReader said = old.inputReader(UTF_8)) {
            assertThat(said.readLine()).isEqualTo("leading");
            startWriter();
            Await.until("the old leader writes", () -> hasWritten("old"));
            try (Pipeline heir = instance(store.url(), merges, "new").start()) {
                assertThat(heir.state()).isEqualTo(Pipeline.State.STANDBY);
                Await.until("the standby is healthy", heir::isHealthy);

                source.execute("INSERT INTO events (id) VALUES (" + PausingLeader.PAUSE_ID + ")");
                assertThat(said.readLine()).isEqualTo("pausing");
                assertThat(heir.awaitCaughtUp(PATIENCE)).isTrue();
                stopWriter();
                awaitEqual();
                String rows = "SELECT concat(id, writer) FROM events ORDER BY id";
                List<String> before = target.column(rows);
                CheckpointStore reader = CheckpointStore.jdbc(store.dataSource());
                long token = reader.read("events").orElseThrow().fencingToken();

                PausingLeader.signal("CONT", old.toHandle());
                assertThat(said.readLine()).isEqualTo("standing by");
                assertThat(target.column(rows)).isEqualTo(before).contains(PausingLeader.PAUSE_ID + "new");
                assertThat(reader.read("events").orElseThrow().fencingToken()).isEqualTo(token);
            }
            assertThat(said.readLine()).isEqualTo("leading");
            source.execute("INSERT INTO events (id) VALUES (-2)");
            awaitEqual();
        } finally {
            old.destroyForcibly().waitFor();
        }
    }

    @Test
    void aLeaderThatCannotReachTheStoreGivesWayAndStandsByOnceItCan() throws Exception {
        create(Keeper.POSTGRESQL, false);
        try (LoopbackProxy proxy = LoopbackProxy.to(Keeper.POSTGRESQL.port());
                Pipeline first = instance(proxy.url(store.url()), false, "old").start();
                Pipeline second = instance(store.url(), false, "new").start()) {
            assertThat(first.awaitCaughtUp(PATIENCE)).isTrue();
            startWriter();
            Await.until("the first instance writes", () -> hasWritten("old"));
            proxy.partition();
            Await.until("the second instance writes", () -> hasWritten("new"));
            Await.until("the first reports its trouble", () -> !first.isHealthy());
            proxy.heal();
            Await.until("the first stands by", () -> first.state() == Pipeline.State.STANDBY);
            Await.until("both are healthy", () -> first.isHealthy() && second.isHealthy());
            stopWriter();
            awaitEqual();
        }
    }

    @Test
    void ofSeveralThatStartAtOnceOneRunsAndEachHandsOverAsItCloses() throws Exception {
        create(Keeper.POSTGRESQL, false);
        List<Pipeline> running = new ArrayList<>(IntStream.range(0, 3)
                .mapToObj(n -> CompletableFuture.supplyAsync(
                        instance(store.url(), false, "n" + n)::start, task -> new Thread(task).start()))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList());
        try {
            while (running.size() > 1) {
                Await.until(
                        "one runs", () -> running.stream().anyMatch(each -> each.state() == Pipeline.State.RUNNING));
                List<Pipeline> leaders = running.stream()
                        .filter(each -> each.state() != Pipeline.State.STANDBY)
                        .toList();
                assertThat(leaders).hasSize(1);
                assertThat(leaders.get(0).awaitCaughtUp(PATIENCE)).isTrue();
                if (running.size() == 3) {
                    startWriter();
                }
                leaders.get(0).close();
                running.removeAll(leaders);
            }
            assertThat(running.get(0).awaitCaughtUp(PATIENCE)).isTrue();
            stopWriter();
            awaitEqual();
            assertThat(
                            source.column(
                                    "SELECT slot_name FROM pg_replication_slots WHERE database = current_database() AND NOT temporary"))
                    .hasSize(1);
        } finally {
            running.forEach(Pipeline::close);
        }
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().startsWith("tailrace-events"));
        Await.until(
                "the store has no connection left",
                () -> store.column(
                                "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'")
                        .isEmpty());
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL"})
    void aStoreOnTheSourceIsNotCapturedAndDropRemovesIt(Keeper kind) throws Exception {
        create(kind, false);

        PipelineBuilder builder = Pipeline.builder("events")
                .source(Instances.source(source.url(), "*"))
                .checkpoints(CheckpointStore.jdbc(source.dataSource(), LEASE))
                .sink(batch -> {});
        try (Pipeline pipeline = builder.start()) {
            assertThat(pipeline.awaitCaughtUp(PATIENCE)).isTrue();
            assertThatThrownBy(builder.admin()::drop).hasMessageContaining("already running");
        }
        assertThat(CheckpointStore.jdbc(source.dataSource())
                        .read("events")
                        .orElseThrow()
                        .tables())
                .extracting(TableId::name)
                .containsExactly("events");
        builder.admin().drop();
        assertThatThrownBy(() -> source.execute("SELECT * FROM _cdc_checkpoints"))
                .hasMessageContaining("exist");
    }
}
