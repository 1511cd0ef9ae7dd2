package dev.tailrace.parquet;

import static dev.tailrace.ColumnType.Kind.BIGINT;
import static dev.tailrace.ColumnType.Kind.TEXT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.fail;

import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.ChangeStream;
import dev.tailrace.Checkpoint;
import dev.tailrace.CheckpointStore;
import dev.tailrace.CheckpointingSink;
import dev.tailrace.Operation;
import dev.tailrace.Pipeline;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.PipelineListener;
import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.RetryableException;
import dev.tailrace.Sink;
import dev.tailrace.SinkContext;
import dev.tailrace.Sinks;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.pipeline.CutBatch;
import dev.tailrace.internal.sink.OpenContext;
import dev.tailrace.merge.MergeSink;
import dev.tailrace.merge.TableMode;
import dev.tailrace.parquet.Runs.Warehouse;
import dev.tailrace.testkit.Eventually;
import dev.tailrace.testkit.ScriptedSource;
import dev.tailrace.testkit.ScriptedTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReplayTest {
    @TempDir
    Path folder;

    private final ScriptedSource shop = ScriptedSource.create();
    private final ScriptedTable orders =
            shop.table("orders").key("id", BIGINT).column("status", TEXT).create();
    private final ScriptedTable people =
            shop.table("people").key("id", BIGINT).column("name", TEXT).create();
    private final CheckpointStore store = CheckpointStore.inMemory();
    private final Warehouse warehouse = new Warehouse();
    private final List<Change> seen = new ArrayList<>();
    private Landing landing;

    @BeforeEach
    void landSomething() {
        landing = Landing.at(folder);
        orders.insert(1, "new").insert(2, "new");
        people.insert(1, "Ada");
        sync();
        shop.transaction(() -> {
            orders.update(1, "paid").insert(3, "new");
            people.insert(2, "Bo");
        });
        orders.delete(2);
        sync();
    }

    @AfterEach
    void closeWarehouse() {
        warehouse.close();
    }

    private void sync() {
        run(Sinks.fanOut(warehouse.sink(), ParquetSink.into(landing), batch -> seen.addAll(batch.changes())));
    }

    private void run(Sink sink) {
        Runs.catchUp(Runs.pipeline(shop, sink).checkpoints(store));
    }

    /** Syncs the target alone, and returns the tables that were read from the source for that. */
    private List<String> tablesReadBySync(Warehouse target) {
        seen.clear();
        run(Sinks.fanOut(target.sink(), batch -> seen.addAll(batch.changes())));
        target.assertEquals(orders, people);
        return seen.stream()
                .filter(change -> change.operation() == Operation.SWEEP)
                .map(change -> change.table().name())
                .toList();
    }

    @Test
    void givesAnySinkTheVeryChangesThatWereDelivered() {
        assertThat(Runs.replayed(landing)).isEqualTo(seen);
    }

    @Test
    void aCallerCanPullThem() throws InterruptedException {
        List<Change> pulled = new ArrayList<>();
        try (ChangeStream stream = Pipeline.builder("pull")
                .source(ReplaySource.of(landing))
                .batchSize(2)
                .open()) {
            Batch batch;
            do {
                batch = stream.poll(Runs.PATIENCE).orElseThrow();
                assertThat(batch.changes()).hasSizeLessThan(3);
                pulled.addAll(batch.changes());
                stream.ack(batch);
            } while (!batch.catchesUp());
        }
        assertThat(pulled).isEqualTo(seen);
    }

    @Test
    void aChosenTableComesAloneWithItsTransactionsEnded() {
        List<Change> changes =
                Runs.replayed(ReplaySource.builder(landing).tables(" Orders").build());

        assertThat(changes).map(change -> change.table().name()).containsOnly("orders");
        assertThat(changes)
                .filteredOn(change -> change.transactionId() != null)
                .map(Change::endsTransaction)
                .containsExactly(false, true, true);
        assertThatThrownBy(() -> Runs.replayed(
                        ReplaySource.builder(landing).tables("order").build()))
                .hasMessageContainingAll("No landed table matches order", "did you mean public.orders?");
    }

    @Test
    void aPlainSinkWithAStoreGoesOnWhereItStopped() {
        CheckpointStore own = CheckpointStore.inMemory();
        List<Change> got = new ArrayList<>();
        AtomicBoolean failed = new AtomicBoolean();
        Sink flaky = batch -> {
            if (got.size() == 3 && !failed.getAndSet(true)) {
                throw new TailraceException("planned");
            }
            got.addAll(batch.changes());
        };
        Supplier<PipelineBuilder> copy = () -> Pipeline.builder("copy")
                .source(ReplaySource.of(landing))
                .checkpoints(own)
                .batchSize(1)
                .sink(flaky);

        assertThatThrownBy(() -> Runs.catchUp(copy.get())).hasMessage("planned");
        Runs.catchUp(copy.get());
        assertThat(got).as("all but the last read is passed over").hasSizeLessThan(seen.size() + 3);
        orders.insert(9, "late");
        sync();
        Runs.catchUp(copy.get());

        assertThat(got.stream().distinct()).isEqualTo(seen);
        assertThat(got).filteredOn(change -> change.transactionId() != null).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @ValueSource(strings = {"DROP TABLE", "DELETE FROM"})
    void oneLostTableIsRebuiltAndSyncGoesOnWithoutReadingIt(String loss) {
        warehouse.execute(loss + " public.orders");

        Runs.replay(ReplaySource.builder(landing).tables("orders").build(), warehouse.sink());

        warehouse.assertEquals(orders, people);
        orders.insert(4, "new");
        assertThat(tablesReadBySync(warehouse)).isEmpty();
    }

    @Test
    void aTableThatHasLostSomeRowsIsNotDroppedForTheUser() {
        warehouse.execute("DELETE FROM public.orders WHERE id < 3");

        assertThatThrownBy(() -> Runs.replay(ReplaySource.of(landing), warehouse.sink()))
                .hasMessageContainingAll("public.orders", "drop or rename");
        assertThat(warehouse.rows(orders.schema())).hasSize(1);
    }

    @Test
    void afterAKillTheTargetIsTakenBackToWhereTheLandingEnds() {
        orders.insert(4, "unlanded").insert(5, "fatal");
        Sink dying = Sinks.filter(
                change -> {
                    if (change.key().getLong("id") == 5) {
                        throw new TailraceException("planned");
                    }
                    return true;
                },
                ParquetSink.into(landing));
        assertThatThrownBy(() -> run(Sinks.fanOut(warehouse.sink(), dying))).hasMessage("planned");
        warehouse.execute("DROP TABLE public.orders");
        replayOrdersUpToTheirUpdate();

        Runs.replay(ReplaySource.of(landing), warehouse.sink());

        assertThat(warehouse.rows(orders.schema())).hasSize(2);
        assertThat(tablesReadBySync(warehouse)).isEmpty();
    }

    @Test
    void aTableFromALandingThatFellBehindIsReadAgainAndNeverLeftShort() {
        orders.insert(4, "unlanded");
        run(warehouse.sink());
        warehouse.execute("DROP TABLE public.orders");

        Runs.replay(ReplaySource.of(landing), warehouse.sink());

        assertThat(tablesReadBySync(warehouse)).containsExactly("orders");
    }

    @Test
    void aLiveTargetKeepsAllThatIsNewer() {
        orders.update(1, "shipped").delete(3).insert(2, "again");
        run(warehouse.sink());
        List<List<String>> before = warehouse.query("SELECT * FROM public.orders");

        Runs.replay(ReplaySource.of(landing), warehouse.sink());

        assertThat(warehouse.query("SELECT * FROM public.orders")).isEqualTo(before);
        assertThat(tablesReadBySync(warehouse)).isEmpty();
    }

    @Test
    void tablesCanBeReplayedOneAfterAnother() {
        try (Warehouse fresh = new Warehouse()) {
            Runs.replay(ReplaySource.builder(landing).tables("people").build(), fresh.sink());
            Runs.replay(ReplaySource.builder(landing).tables("orders").build(), fresh.sink());

            assertThat(tablesReadBySync(fresh)).isEmpty();
        }
    }

    @Test
    void syncRefusesATargetThatWasReplayedToThePastUntilTheReplayIsFinished() {
        Position paid = seen.stream()
                .filter(change -> change.operation() == Operation.UPDATE)
                .findFirst()
                .orElseThrow()
                .position();
        try (Warehouse past = new Warehouse()) {
            Runs.replay(ReplaySource.builder(landing).until(paid).build(), past.sink());

            assertThat(past.rows(orders.schema()))
                    .containsExactlyInAnyOrder(List.of("1", "paid"), List.of("2", "new"), List.of("3", "new"));
            assertThatThrownBy(() -> run(past.sink())).hasMessageContaining("run `cdc replay` to the end");
            Runs.replay(ReplaySource.of(landing), past.sink());
            assertThat(tablesReadBySync(past)).isEmpty();
        }
    }

    @Test
    void aSnapshotThatIsStillUnderWayIsReplayedAndReportedAndSyncFinishesIt(@TempDir Path other) {
        AtomicInteger reads = new AtomicInteger();
        Sink dying = Sinks.filter(
                change -> {
                    if (reads.incrementAndGet() == 2) {
                        throw new TailraceException("planned");
                    }
                    return true;
                },
                ParquetSink.builder(Landing.at(other)).rollSize(1).build());
        assertThatThrownBy(() -> Runs.catchUp(Runs.pipeline(shop, dying).batchSize(1)))
                .hasMessage("planned");

        try (Warehouse fresh = new Warehouse()) {
            assertThatThrownBy(() -> Runs.replay(ReplaySource.of(Landing.at(other)), fresh.sink()))
                    .hasMessageContainingAll("public.orders", "rows may be missing");
            Runs.catchUp(Runs.pipeline(shop, Sinks.fanOut(fresh.sink(), ParquetSink.into(Landing.at(other)))));
            fresh.assertEquals(orders, people);
        }
    }

    @Test
    void aLandingThatJoinsLaterGetsASnapshotAndTheHistoryMissesNothing(@TempDir Path other) {
        try (Warehouse history = new Warehouse();
                Warehouse fresh = new Warehouse()) {
            Sink merge = MergeSink.builder(history.dataSource())
                    .mode(TableMode.HISTORY)
                    .build();
            Runs.catchUp(Runs.pipeline(shop, merge));
            orders.update(1, "packed").update(1, "shipped");

            Runs.catchUp(Runs.pipeline(shop, Sinks.fanOut(merge, ParquetSink.into(Landing.at(other)))));

            assertThat(history.query("SELECT status FROM public.orders WHERE id = 1"))
                    .contains(List.of("packed"));
            Runs.replay(ReplaySource.of(Landing.at(other)), fresh.sink());
            fresh.assertEquals(orders, people);
        }
    }

    @Test
    void theLandingMissesNothingWhileALostTableIsReadAgain() {
        orders.update(1, "packed").update(1, "shipped");
        warehouse.execute("DROP TABLE public.orders");

        sync();

        warehouse.assertEquals(orders, people);
        assertThat(Runs.replayed(landing)).anyMatch(change -> change.toString().contains("packed"));
    }

    @Test
    void anEmptyTargetBesideTheLandingIsSentToReplay() {
        try (Warehouse fresh = new Warehouse()) {
            Sink sinks = Sinks.fanOut(fresh.sink(), ParquetSink.into(landing));

            assertThatThrownBy(() -> run(sinks)).hasMessageContaining("cdc replay");
            assertThatThrownBy(() -> Runs.catchUp(Runs.pipeline(shop, sinks))).hasMessageContaining("cdc replay");
            Runs.replay(ReplaySource.of(landing), fresh.sink());
            assertThat(tablesReadBySync(fresh)).isEmpty();
        }
    }

    @Test
    void everyFileThatIsMissingOrDamagedIsNamed() throws IOException {
        List<Path> files;
        try (Stream<Path> paths = Files.walk(folder)) {
            files = paths.filter(Files::isRegularFile).sorted().toList();
        }
        Path lastEntry = files.stream()
                .filter(file -> file.getParent().endsWith("_manifest"))
                .max(Comparator.naturalOrder())
                .orElseThrow();
        assertThat(files).hasSizeGreaterThan(9);
        Random random = new Random(1);
        for (Path file : files) {
            byte[] whole = Files.readAllBytes(file);
            byte[] flipped = whole.clone();
            flipped[4 + random.nextInt(whole.length - 6)] ^= 1;
            for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, whole.length / 2))) {
                Files.write(file, damaged);
                assertThatThrownBy(() -> Runs.replayed(landing)).hasMessageContainingAll(file.toString(), "Fix:");
            }
            Files.delete(file);
            assertThatThrownBy(() -> Runs.replay(ReplaySource.of(landing), batch -> fail("Nothing may be delivered.")))
                    .hasMessageContainingAll(file.equals(lastEntry) ? "checkpoints" : file.toString(), "is missing");
            Files.write(file, whole);
        }
        assertThat(Runs.replayed(landing)).isEqualTo(seen);
    }

    @Test
    void aReplayGoesOnWhenACompactionReplacesItsFiles() throws InterruptedException {
        for (int id = 10; id < 20; id++) {
            orders.insert(id, "new");
            sync();
        }
        List<Change> got = new ArrayList<>();
        List<TailraceException> retries = new CopyOnWriteArrayList<>();
        PipelineBuilder replay = Pipeline.builder("copy")
                .source(ReplaySource.of(landing))
                .batchSize(1)
                .backoff(Duration.ofMillis(1), Duration.ofMillis(1))
                .listener(new PipelineListener() {
                    @Override
                    public void onRetrying(TailraceException cause, Duration delay) {
                        retries.add(cause);
                    }
                })
                .sink(batch -> {
                    if (got.isEmpty()) {
                        landing.compact();
                    }
                    got.addAll(batch.changes());
                });

        try (Pipeline pipeline = replay.start()) {
            pipeline.await();
        }

        assertThat(retries).singleElement().asString().contains("A compaction has replaced");
        assertThat(got.stream().distinct()).isEqualTo(seen);
        assertThat(got).filteredOn(change -> change.transactionId() != null).doesNotHaveDuplicates();
    }

    @Test
    void aReplayThatFillsATableStopsARunningSyncBeforeThatWritesToIt() throws InterruptedException {
        Sink sinks = Sinks.fanOut(warehouse.sink(), ParquetSink.into(landing));
        try (Pipeline running = Runs.pipeline(shop, sinks).checkpoints(store).start()) {
            assertThat(running.awaitCaughtUp(Runs.PATIENCE)).isTrue();
            Runs.replay(ReplaySource.of(landing), warehouse.sink());
            people.insert(3, "Cy");
            Eventually.assertRows(Runs.textOf(people), () -> warehouse.rows(people.schema()));

            warehouse.execute("DROP TABLE public.orders");
            replayOrdersUpToTheirUpdate();
            orders.insert(4, "newer than what is still to be replayed");
            Eventually.assertRows(List.of(List.of(Pipeline.State.FAILED)), () -> List.of(List.of(running.state())));
            assertThatThrownBy(running::await).hasMessageContaining("taken over");
        } catch (TailraceException sameOnClosing) {
            assertThat(sameOnClosing).hasMessageContaining("taken over");
        }
        Runs.replay(ReplaySource.of(landing), warehouse.sink());
        assertThat(tablesReadBySync(warehouse)).isEmpty();
    }

    private void replayOrdersUpToTheirUpdate() {
        Sink dying = Sinks.filter(
                change -> {
                    if (change.operation() == Operation.UPDATE) {
                        throw new TailraceException("planned");
                    }
                    return true;
                },
                warehouse.sink());
        assertThatThrownBy(() -> Runs.catchUp(Pipeline.builder("rebuild")
                        .source(ReplaySource.of(landing))
                        .sink(dying)
                        .batchSize(1)))
                .hasMessage("planned");
    }

    @Test
    void aReplayWithNothingToWriteDoesNotTakeTheCheckpointOfARunningSyncBack() {
        List<Checkpoint> newer = new ArrayList<>();
        Sink meanwhile = batch -> {
            if (newer.isEmpty()) {
                PipelineState held = PipelineState.from(
                        warehouse.sink().readCheckpoint("shop").orElseThrow());
                newer.add(held.withProgress(
                        held.source(), new ResumePoint(Position.of(9, 9), Map.of()), held.delivered()));
                MergeSink sync = warehouse.sink();
                try {
                    sync.open(new OpenContext(newer.get(0), List.of()));
                    sync.write(new CutBatch(List.of(), PipelineState.from(newer.get(0)), false, false));
                } finally {
                    sync.close();
                }
            }
        };
        MergeSink merge = warehouse.sink();
        Runs.replay(ReplaySource.of(landing), new CheckpointingSink() {
            @Override
            public Optional<Checkpoint> loadCheckpoint(String pipeline) {
                return merge.loadCheckpoint(pipeline);
            }

            @Override
            public void open(SinkContext context) {
                merge.open(context);
            }

            @Override
            public void write(Batch batch) throws Exception {
                meanwhile.write(batch);
                merge.write(batch);
            }

            @Override
            public void close() {
                merge.close();
            }
        });
        assertThat(warehouse.sink().readCheckpoint("shop")).contains(newer.get(0));
    }

    @Test
    void aTableThatTheTargetLosesWhileChangesAreSpooledIsReadAgain(@TempDir Path state) throws Exception {
        AtomicBoolean down = new AtomicBoolean(true);
        Sink merge = Sinks.filter(
                change -> {
                    if (down.get()) {
                        throw new RetryableException("down");
                    }
                    return true;
                },
                warehouse.sink());
        Supplier<PipelineBuilder> spooling = () -> Runs.pipeline(shop, Sinks.fanOut(merge, ParquetSink.into(landing)))
                .checkpoints(CheckpointStore.file(state))
                .spoolWhileSinkIsDown(true);
        CompletableFuture<Long> spooled = new CompletableFuture<>();
        orders.insert(4, "spooled");
        try (Pipeline unused = spooling.get()
                .listener(new PipelineListener() {
                    @Override
                    public void onSpooling(long bytes, boolean full) {
                        spooled.complete(bytes);
                    }
                })
                .start()) {
            assertThat(spooled.get()).isPositive();
        }
        warehouse.execute("DROP TABLE public.orders");
        down.set(false);

        try (Pipeline pipeline = spooling.get().start()) {
            assertThat(pipeline.awaitCaughtUp(Runs.PATIENCE)).isTrue();
        }
        warehouse.assertEquals(orders, people);
        assertThat(Runs.replayed(landing))
                .anyMatch(change -> change.operation() == Operation.INSERT
                        && change.toString().contains("spooled"));
    }
}
