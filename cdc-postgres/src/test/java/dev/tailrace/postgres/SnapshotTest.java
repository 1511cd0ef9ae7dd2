package dev.tailrace.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.Pipeline;
import dev.tailrace.PipelineListener;
import dev.tailrace.RowChange;
import dev.tailrace.SnapshotProgress;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.testkit.internal.conformance.Follower;
import dev.tailrace.testkit.internal.conformance.Writers;
import dev.tailrace.testkit.internal.net.LoopbackProxy;
import dev.tailrace.testkit.internal.net.Trigger;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SnapshotTest {
    private static final String ITEMS = """
            CREATE TABLE items (id int PRIMARY KEY, n int, body text);
            ALTER TABLE items ALTER body SET STORAGE EXTERNAL;
            INSERT INTO items SELECT g, 0, repeat(md5(g::text), CASE WHEN g <= 50 THEN 100 ELSE 1 END) FROM generate_series(1, 3000) g;
            """;

    @RegisterExtension
    final SharedServer pg = new SharedServer();

    /** Counts updates in {@code n}, and swaps keys under large values that the log leaves out. */
    private static String swap(int a) {
        int b = a + 25;
        return "UPDATE items SET n = n + 1 WHERE id = 3000; UPDATE items SET id = 0 WHERE id = " + a
                + "; UPDATE items SET id = " + a + " WHERE id = " + b + "; UPDATE items SET id = " + b
                + " WHERE id = 0";
    }

    @Test
    void thePublicationFollowsTheSelection() {
        pg.execute("CREATE TABLE a (id int PRIMARY KEY); CREATE TABLE b (id int PRIMARY KEY)");
        Follower follower = pg.follow("a");
        follower.sync();

        follower.from(PostgresSource.builder(pg.database().url()).tables("b").build())
                .sync();

        assertThat(pg.database().queryValue("SELECT tablename FROM pg_publication_tables"))
                .isEqualTo("b");
    }

    @Test
    void joinsTheLogWithNoGapOrOverlapWhileWritersRunEvenIfInterrupted() throws Exception {
        pg.execute(ITEMS);
        Follower follower = pg.follow("items");
        Random dice = new Random(7);
        AtomicInteger interruptions = new AtomicInteger();
        Set<String> slots = ConcurrentHashMap.newKeySet();
        Writers writer = new Writers(pg.database(), 1, () -> swap(1 + dice.nextInt(25)));
        try (writer) {
            follower.with(builder -> builder.batchSize(500).sink(batch -> {
                        follower.write(batch);
                        if (interruptions.get() < 2
                                && Chunks.count(follower, Operation.READ) > 1000 * (interruptions.get() + 1L)) {
                            interruptions.incrementAndGet();
                            slots.add(
                                    pg.database()
                                            .queryValue(
                                                    "SELECT string_agg(slot_name, ',') FROM pg_replication_slots WHERE NOT temporary"));
                            writer.awaitMore(21);
                            throw new IOException("interrupted");
                        }
                    }))
                    .sync();
        }
        follower.sync();

        follower.assertEqualTo("items");
        assertThat(slots).containsExactly(pg.leftovers().get(0));
        List<Change> changes = follower.changes();
        assertThat(interruptions).hasValue(2);
        assertThat(Chunks.count(follower, Operation.SNAPSHOT_BEGUN)).isEqualTo(1);
        List<Integer> counts = changes.stream()
                .filter(change -> change.operation() == Operation.UPDATE)
                .map(change -> ((RowChange) change).after().getInt("n"))
                .distinct() // the batch that failed comes again
                .toList();
        assertThat(counts)
                .isEqualTo(IntStream.rangeClosed(counts.get(0), (int) writer.commits())
                        .boxed()
                        .toList());
    }

    @Test
    void aKeylessTableRewrittenAfterTheViewBeganIsNotReadAsEmpty() throws Exception {
        pg.execute(ITEMS + "ALTER TABLE items DROP CONSTRAINT items_pkey, REPLICA IDENTITY FULL;"
                + "CREATE TABLE later (id int); ALTER TABLE later REPLICA IDENTITY FULL; INSERT INTO later VALUES (1)");
        Follower follower = pg.follow("items", "later");
        AtomicBoolean rewritten = new AtomicBoolean();
        List<String> retries = new CopyOnWriteArrayList<>();
        follower.with(builder -> builder.batchSize(110)
                        .sink(batch -> {
                            follower.write(batch);
                            if (!rewritten.getAndSet(true)) {
                                pg.execute("ALTER TABLE later ALTER id TYPE int USING id + 1");
                            }
                        })
                        .listener(new PipelineListener() {
                            @Override
                            public void onRetrying(TailraceException cause, Duration delay) {
                                retries.add(cause.getMessage());
                            }
                        }))
                .sync();
        assertThat(retries).containsExactly("public.later was altered or truncated after its snapshot began.");
        follower.assertEqualTo("later");
        assertThat(follower.changes())
                .filteredOn(change -> change.operation() == Operation.READ)
                .as("items is read once")
                .hasSize(3001);
    }

    @Test
    void waitsForAnOpenWriterAndClosesPromptlyMeanwhile() throws Exception {
        pg.execute("CREATE TABLE t (id int PRIMARY KEY)");
        Follower follower = pg.follow("t");
        String waiting = "SELECT FROM pg_stat_activity WHERE backend_type = 'walsender' AND wait_event_type = 'Lock'";
        try (Connection writer = pg.database().connect();
                Statement statement = writer.createStatement()) {
            statement.execute("BEGIN; INSERT INTO t VALUES (1)");
            Pipeline pipeline = follower.builder().start();
            Follower.await(
                    "the slot to wait", () -> !pg.database().query(waiting).isEmpty());
            pipeline.close();
            assertThat(pipeline.state()).isEqualTo(Pipeline.State.CLOSED);
            Follower.await(
                    "the server to stop waiting",
                    () -> pg.database().query(waiting).isEmpty());
            assertThat(Thread.getAllStackTraces().keySet())
                    .noneMatch(thread -> thread.getName().startsWith("tailrace-test"));
            statement.execute("COMMIT");
        }
        assertThat(follower.syncBriefly()).contains("READ {id=1}");
    }

    @Test
    void manyTablesWithTypesOfTheirOwnStartWithFewQueries() throws Exception {
        pg.execute("""
          DO $$ BEGIN FOR i IN 1..501 LOOP
            EXECUTE format('CREATE TYPE e%s AS ENUM (); CREATE TABLE t%1$s (id int PRIMARY KEY, e e%1$s)', i);
          END LOOP; END $$
          """);
        AtomicInteger queries = new AtomicInteger();
        try (LoopbackProxy proxy = LoopbackProxy.to(pg.server().port())) {
            proxy.beforeEach(Trigger.clientSends("SELECT"), queries::incrementAndGet);
            try (Chunks chunks =
                    new Chunks(PostgresSource.builder(proxy.url(pg.database().url()) + "&prepareThreshold=0")
                            .tables("t*"))) {
                assertThat(chunks.session.watch(chunks.states)).isEmpty();
                chunks.session.openLog(chunks.start, chunks.states).close();
            }
        }
        assertThat(pg.database().query("SELECT FROM pg_publication_rel")).hasSize(501);
        assertThat(queries).hasValueBetween(10, 250);
    }

    /** The link is slow, so that the readers cannot just pass one connection round while they wait for another. */
    @Test
    void theReadersMakeDoWithOneConnection() {
        String role = pg.role("REPLICATION");
        pg.execute(
                "CREATE TABLE t (id int PRIMARY KEY); INSERT INTO t VALUES (1), (2), (3); CREATE PUBLICATION given FOR TABLE t;"
                        + " GRANT SELECT ON t TO " + role + "; ALTER ROLE " + role + " CONNECTION LIMIT 2");
        try (LoopbackProxy relay = LoopbackProxy.to(pg.server().port())) {
            relay.beforeEach(Trigger.clientSends("COPY ("), () -> LockSupport.parkNanos(300_000_000));
            Follower follower = new Follower(
                            pg.database(),
                            PostgresSource.builder(relay.url(pg.urlAs(role)))
                                    .tables("t")
                                    .publication("given")
                                    .build())
                    .with(builder ->
                            builder.snapshotParallelism(2).snapshotChunkRows(2).parkAfter(1, Duration.ofMinutes(1)));
            follower.sync();
            follower.assertEqualTo("t");
        }
    }

    @Test
    void aTableThatWasNeverAnalysedHasAnEstimate() throws SQLException {
        try (Connection loader = pg.database().connect()) { // a session reports its counts as it ends
            Sql.execute(
                    loader,
                    "CREATE TABLE t (id int PRIMARY KEY) WITH (autovacuum_enabled = off); INSERT INTO t SELECT generate_series(1, 50)");
        }
        Follower.await(
                "the counts",
                () -> pg.database()
                        .queryValue("SELECT n_live_tup FROM pg_stat_user_tables")
                        .equals("50"));
        Set<Long> estimates = ConcurrentHashMap.newKeySet();
        pg.follow("t")
                .with(builder -> builder.batchSize(10).listener(new PipelineListener() {
                    @Override
                    public void onProgress(SnapshotProgress progress) {
                        estimates.add(progress.estimatedRows());
                    }
                }))
                .sync();
        assertThat(estimates).containsExactly(50L);
    }
}
