package dev.tailrace.postgres;

import static dev.tailrace.Operation.INSERT;
import static dev.tailrace.Operation.SCHEMA;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.ChangeStream;
import dev.tailrace.Checkpoint;
import dev.tailrace.CheckpointStore;
import dev.tailrace.CheckpointingSink;
import dev.tailrace.Outbox;
import dev.tailrace.Pipeline;
import dev.tailrace.RetryableException;
import dev.tailrace.RowChange;
import dev.tailrace.Sink;
import dev.tailrace.SnapshotMode;
import dev.tailrace.Source;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.internal.source.SourceKind;
import dev.tailrace.internal.source.SourceSession;
import dev.tailrace.testkit.PostgresServer;
import dev.tailrace.testkit.TestDatabase;
import dev.tailrace.testkit.internal.conformance.Follower;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class MessagesTest {
    @RegisterExtension
    final SharedServer pg = new SharedServer();

    @BeforeEach
    void createTable() {
        pg.execute("CREATE TABLE t (id int PRIMARY KEY)");
    }

    @Test
    void messagesFollowTheirTransactionsRowsAndRenumberNothing() {
        Follower all = started(pg.source("t").messages("*"));
        Follower some = started(pg.source("t").excludeTables("*.log*").messages(" orders.* ", "audit"));
        Follower none = started(pg.source("t"));
        pg.execute(emit("other", "a") + "INSERT INTO t VALUES (1);" + emit("orders.é", "b") + emit("tailrace", "")
                + "INSERT INTO t VALUES (2);" + emit("audit", "") + emit("audits", "c"));
        pg.execute("BEGIN;" + emit("audit", "lost") + "ROLLBACK");
        pg.execute("INSERT INTO t VALUES (3)");

        List<Change> changes = all.sync();

        assertThat(brief(changes)).containsExactly("1", "2", "other:a", "orders.é:b", "audit:", "audits:c", "3");
        assertThat(changes).map(Change::order).isSorted().doesNotHaveDuplicates();
        assertThat(changes).map(Change::endsTransaction).containsExactly(false, false, false, false, false, true, true);
        assertThat(changes.get(2).transactionId()).isEqualTo(changes.get(0).transactionId());
        assertThat(changes.get(2).txSeq()).isEqualTo(3_000_000_000_003L);
        assertThat(keyed(some.sync())).hasSize(5).isSubsetOf(keyed(changes));
        assertThat(keyed(none.sync())).hasSize(3).isSubsetOf(keyed(changes));
    }

    /** A server that streams gives each message the id of the top transaction, and so would bring the lost ones too. */
    @Test
    void aLargeTransactionLosesTheMessagesOfItsRolledBackSavepointsAndNoOthers(@TempDir Path spool) {
        pg.execute("ALTER DATABASE " + pg.database().name() + " SET logical_decoding_work_mem = '64kB'");
        Follower follower = started(pg.source("t").messages("m"));
        String many =
                "SELECT pg_logical_emit_message(true, 'm', n || repeat('%s', 1000)) FROM generate_series(1, 2000) n;";
        pg.execute("BEGIN;" + many.formatted("k") + "SAVEPOINT a;" + many.formatted("x") + "INSERT INTO t VALUES (1);"
                + "ROLLBACK TO a; SAVEPOINT b;" + emit("m", "last") + "RELEASE b; INSERT INTO t VALUES (2); COMMIT");
        pg.execute("BEGIN;" + many.formatted("x") + "ROLLBACK");

        follower.with(builder -> builder.spoolFolder(spool).spoolMemory(1 << 16).spoolLimit(1 << 20))
                .assertStops("logical messages", "--spool-limit");
        follower.with(builder -> builder.spoolFolder(spool).spoolMemory(1 << 16))
                .sync();

        List<String> expected = new ArrayList<>(List.of("2"));
        IntStream.rangeClosed(1, 2000).forEach(n -> expected.add("m:" + n + "k".repeat(1000)));
        expected.add("m:last");
        assertThat(brief(follower.changes()).stream().distinct()).isEqualTo(expected);
        assertThatThrownBy(() ->
                        pg.source("t").messages("m").transactionStreaming(true).build())
                .hasMessageContaining("savepoint");
    }

    @Test
    void aRunThatEndsAfterAnyChangeGoesOnWithTheNextUnderTheSameKeys() throws Exception {
        Follower whole = started(pg.source("t").messages("m"));
        Follower cut = started(pg.source("t")).with(builder -> builder.batchSize(1));
        pg.execute(emit("m", "a") + "INSERT INTO t VALUES (1), (2);" + emit("m", "b"));
        // The commit's record begins where the second message's ends.
        pg.execute("INSERT INTO t VALUES (3);" + emitAlone("m", "c") + emitAlone("m", "d"));
        List<String> expected = keyed(whole.sync());

        List<Change> changes = new ArrayList<>();
        while (Follower.rows(changes).size() < expected.size()) {
            try (ChangeStream stream = Pipeline.builder(Follower.NAME)
                    .source(
                            changes.isEmpty()
                                    ? pg.source("t").build()
                                    : pg.source("t").messages("m").build())
                    .checkpoints(cut.store())
                    .batchSize(1)
                    .open()) {
                for (int had = changes.size(); changes.size() == had; ) {
                    Batch batch = stream.poll(Follower.PATIENCE).orElseThrow();
                    changes.addAll(batch.changes());
                    stream.ack(batch);
                }
            }
        }

        assertThat(brief(changes)).containsExactly("1", "2", "m:a", "m:b", "m:c", "m:d", "3");
        assertThat(keyed(changes)).isEqualTo(expected);
        assertThat(changes).map(Change::order).isSorted().doesNotHaveDuplicates();
        assertThat(changes.get(2).operation()).isEqualTo(SCHEMA);
    }

    @Test
    void aSinkThatIsDownAtTheFirstStartMissesNoMessage() throws Exception {
        AtomicBoolean down = new AtomicBoolean(true);
        List<Change> changes = new CopyOnWriteArrayList<>();
        try (Pipeline pipeline = Pipeline.builder(Follower.NAME)
                .source(pg.source("t").messages("m").build())
                .checkpoints(CheckpointStore.inMemory())
                .backoff(Duration.ofMillis(1), Duration.ofMillis(1))
                .sink(batch -> {
                    if (down.getAndSet(false)) {
                        pg.execute(emit("m", "early"));
                        throw new IOException("down");
                    }
                    changes.addAll(batch.changes());
                })
                .start()) {
            assertThat(pipeline.awaitCaughtUp(Follower.PATIENCE)).isTrue();
        }

        assertThat(brief(changes)).containsExactly("m:early");
    }

    @Test
    void withSnapshotsOffASinkThatFailsOnItsFirstPlaceMissesNeitherMessageNorRow() {
        AtomicBoolean down = new AtomicBoolean(true);
        AtomicReference<Checkpoint> held = new AtomicReference<>();
        Follower follower =
                new Follower(pg.database(), pg.source("t").messages("m").build());
        CheckpointingSink keeper = new CheckpointingSink() {
            @Override
            public Optional<Checkpoint> loadCheckpoint(String pipeline) {
                return Optional.ofNullable(held.get());
            }

            @Override
            public void write(Batch batch) throws IOException {
                if (batch.checkpoint().resumePoint().isPresent() && down.getAndSet(false)) {
                    pg.execute("INSERT INTO t VALUES (1);" + emit("m", "early"));
                    throw new IOException("down");
                }
                follower.write(batch);
                held.set(batch.checkpoint());
            }
        };
        follower.with(builder -> builder.snapshot(SnapshotMode.NEVER).sink(keeper));

        assertThat(brief(follower.sync())).containsExactly("1", "m:early");
    }

    @Test
    void withSnapshotsOffAFirstViewThatFailsCostsNoMessage() {
        AtomicBoolean down = new AtomicBoolean(true);
        Connector failing =
                tapped(Connector.class, pg.source("t").messages("m").build().connector(), method -> {
                    if (method.equals("openSnapshot") && down.getAndSet(false)) {
                        pg.execute(emit("m", "early"));
                        throw new RetryableException("down");
                    }
                });
        Follower follower =
                new Follower(pg.database(), () -> failing).with(builder -> builder.snapshot(SnapshotMode.NEVER));

        assertThat(brief(follower.sync())).containsExactly("m:early");
    }

    @Test
    void aNonTransactionalMessageStandsAloneAndOutlivesARollbackButReachesNoHandler() {
        List<String> events = new CopyOnWriteArrayList<>();
        Sink handlers = Outbox.builder()
                .messages()
                .build()
                .route()
                .otherwise(event -> events.add(event.payload()))
                .build();
        Follower follower = started(pg.source().messages("m"));
        Follower outbox = started(pg.source().messages("m")).with(builder -> builder.sink(handlers));
        pg.execute("BEGIN;" + emit("m", "lost") + emitAlone("m", "alone") + emitAlone("n", "other") + "ROLLBACK");
        pg.execute(emit("m", "bound"));

        List<RowChange> rows = Follower.rows(follower.sync());

        assertThat(brief(rows)).containsExactly("m:alone", "m:bound");
        assertThat(rows).map(row -> row.after().getBoolean("transactional")).containsExactly(false, true);
        assertThat(rows.get(0).transactionId()).isEqualTo("0");
        assertThat(rows.get(0).endsTransaction()).isTrue();
        outbox.assertStops("may have rolled back", "transactional = true");
        outbox.from(pg.source()
                        .messages("m")
                        .where("_cdc.logical_messages", "transactional = true")
                        .build())
                .sync();
        assertThat(events).containsExactly("bound");
    }

    @Test
    void theTableIsNeverReadOrSweptAndALostLogIsAStop() {
        Follower follower =
                new Follower(pg.database(), pg.source().messages("m").build());
        assertThat(follower.syncBriefly()).containsExactly("SCHEMA _cdc.logical_messages");
        pg.execute(emit("m", "a"));
        assertThat(follower.resnapshot()).containsExactly(Outbox.MESSAGE_TABLE);
        assertThat(follower.sync()).map(Change::operation).containsExactly(INSERT);

        Follower.await("the slot is dropped", () -> {
            pg.execute("SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots"
                    + " WHERE database = current_database() AND NOT active");
            return pg.leftovers().size() == 1;
        });
        follower.assertStops("_cdc.logical_messages", "resnapshot");
        follower.resnapshot();
        assertThat(follower.sync()).isEmpty();
        pg.execute(emit("m", "b"));

        assertThat(brief(follower.sync())).containsExactly("m:b");
        assertThat(follower.checkpoint().isSnapshotPending(Outbox.MESSAGE_TABLE))
                .isFalse();
        follower.from(pg.source("*.*").build()).sync();
        assertThat(follower.checkpoint().tables()).map(Object::toString).containsExactly("public.t");
    }

    @Test
    void messagesFlowAmongTheChunksOfASnapshot() {
        pg.execute("INSERT INTO t SELECT generate_series(1, 30)");
        Follower follower = new Follower(
                        pg.database(), pg.source("t").messages("m").build())
                .with(builder -> builder.snapshotChunkRows(5).snapshotRate(100));
        int emitted = 0;
        try (Pipeline pipeline = follower.builder().start()) {
            Follower.await(
                    "the first rows", () -> !Follower.rows(follower.changes()).isEmpty());
            for (; emitted < 5; emitted++) {
                pg.execute(emitAlone("m", "alone") + emit("m", "bound"));
            }
            Follower.awaitCaughtUp(pipeline);
        }
        follower.sync();

        assertThat(Follower.rows(follower.changes()))
                .hasSize(30 + 2 * emitted)
                .map(Change::order)
                .isSorted();
    }

    @Test
    void aStatusThatIsNotToldThePrefixesCountsWaitingMessagesAsLag() {
        Follower follower =
                started(pg.source("t").messages("m")).from(pg.source("t").build());
        pg.execute(emit("other", "a") + emitAlone("other", "b"));
        assertThat(follower.builder().admin().status().lag()).contains(Duration.ZERO);

        pg.execute(emit("m", "c"));

        assertThat(follower.builder().admin().status().lag().orElseThrow()).isPositive();
    }

    @Test
    void aMessageOverTheLimitStopsUntilTheLimitIsRaised() {
        Follower follower = started(pg.source().messages("m").maxRowBytes(1000));
        pg.execute(emit("other", "x".repeat(2000)) + emit("m".repeat(2000), "") + emit("m", "fits"));
        pg.execute("SELECT pg_logical_emit_message(true, 'm', decode(repeat('00ff', 200000), 'hex'))");

        follower.assertStops("_cdc.logical_messages", "--max-row-size");
        assertThat(brief(follower.changes())).containsExactly("m:fits");

        List<RowChange> rows =
                Follower.rows(follower.from(pg.source().messages("m").build()).sync());
        assertThat(rows).hasSize(1);
        assertThat(rows.get(0).after().getString("content")).isEqualTo("\\x" + "00ff".repeat(200_000));
    }

    @Test
    void aCrashOfTheServerLosesNoCommittedMessageAndBringsNoOther() throws Exception {
        try (PostgresServer server = PostgresServer.start();
                TestDatabase db = server.createDatabase()) {
            Source source = SourceKind.of(db.url()).source(db.url(), Map.of("messages", "m, n"), builder -> {});
            Follower follower = new Follower(db, source).with(builder -> builder.parkAfter(1000, Duration.ofHours(1)));
            try (Pipeline pipeline = follower.builder().start();
                    Connection open = db.connect()) {
                Follower.awaitCaughtUp(pipeline);
                Sql.execute(open, "BEGIN;" + emit("m", "open"));
                db.execute(emit("m", "before"));
                server.restart();
                db.execute(emit("n", "after"));
                Follower.await(
                        "the last message", () -> brief(follower.changes()).contains("n:after"));
            }

            assertThat(keyed(follower.changes()).stream().distinct()).hasSize(2);
            assertThat(brief(follower.changes()).stream().distinct()).containsExactly("m:before", "n:after");
        }
    }

    @Test
    void anEphemeralSourceFollowsMessagesToo() {
        Follower follower = new Follower(
                pg.database(), pg.source().messages("m").ephemeral().build());
        try (Pipeline pipeline = Pipeline.builder("live")
                .source(pg.source().messages("m").ephemeral().build())
                .sink(follower)
                .start()) {
            Follower.awaitCaughtUp(pipeline);
            pg.execute(emit("m", "a"));
            Follower.await("the message", () -> brief(follower.changes()).equals(List.of("m:a")));
        }
    }

    @Test
    void mistakesAreNamed() {
        for (String prefix : List.of(" ", "a*b", "a\nb", ".*")) {
            assertThatThrownBy(() -> pg.source().messages(prefix)).hasMessageContaining("is no message prefix");
        }
        assertThat(pg.follow("_cdc.logical_messages").findings()).contains("--messages");
    }

    private Follower started(PostgresSource.Builder source) {
        Follower follower = new Follower(pg.database(), source.build());
        follower.sync();
        return follower;
    }

    /** Names each method before it is called, also those of the sessions that it gives. */
    private static <T> T tapped(Class<T> type, T real, Consumer<String> before) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
            before.accept(method.getName());
            try {
                Object result = method.invoke(real, args);
                return result instanceof SourceSession session ? tapped(SourceSession.class, session, before) : result;
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        }));
    }

    private static String emit(String prefix, String content) {
        return "SELECT pg_logical_emit_message(true, '" + prefix + "', '" + content + "');";
    }

    private static String emitAlone(String prefix, String content) {
        return emit(prefix, content).replace("(true", "(false");
    }

    private static List<String> brief(List<? extends Change> changes) {
        return Follower.rows(List.copyOf(changes)).stream()
                .map(row -> row.table().equals(Outbox.MESSAGE_TABLE)
                        ? row.after().getString("prefix") + ":"
                                + new String(row.after().getBytes("content"), UTF_8)
                        : row.after().getString("id"))
                .toList();
    }

    private static List<String> keyed(List<Change> changes) {
        return Follower.rows(changes).stream().map(Object::toString).toList();
    }
}
