package dev.tailrace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.source.Backlog;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.internal.source.FirstChange;
import dev.tailrace.internal.source.LogLostException;
import dev.tailrace.internal.source.SourceAlerts;
import dev.tailrace.internal.source.SourceReport;
import dev.tailrace.internal.source.SourceSession;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatusTest extends PipelineFixture {
    /** All of the fake's commits are at the epoch, and its clock stands an hour after that. */
    private static final Duration AGE = Duration.ofHours(1);

    private static final long GB = 1_000_000_000;

    private interface Reporting {
        void fill(SourceReport report) throws Exception;
    }

    private final List<String> news = new CopyOnWriteArrayList<>();
    private final CountDownLatch aborted = new CountDownLatch(1);
    private volatile Reporting reporting = report -> {};
    private volatile boolean readsLog = true;
    private volatile SourceAlerts ofReader;

    @TempDir
    Path folder;

    private PipelineBuilder watched() {
        Connector connector = state -> withStatus(source.connect(state));
        return pipeline().source(() -> connector).owner(" data team ").listener(new PipelineListener() {
            @Override
            public void onAlert(Alert alert) {
                news.add("+" + alert.kind() + " " + alert.owner().orElseThrow());
                throw new IllegalStateException("A listener's failure must stop nothing.");
            }

            @Override
            public void onAlertCleared(Alert alert) {
                news.add("-" + alert.kind());
            }
        });
    }

    private SourceSession withStatus(SourceSession real) {
        return (SourceSession) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {SourceSession.class}, (proxy, method, arguments) -> {
                    switch (method.getName()) {
                        case "useAlerts" -> ofReader = (SourceAlerts) arguments[0];
                        case "abort" -> aborted.countDown();
                        case "report" -> {
                            SourceReport report = (SourceReport) arguments[1];
                            real.resume((ResumePoint) arguments[0]);
                            report.now = Instant.EPOCH.plus(AGE);
                            report.end = real.head();
                            reporting.fill(report);
                        }
                        case "backlog" -> {
                            if (!readsLog) {
                                return new Backlog.Unknown(null, "out of time");
                            }
                            return FirstChange.read(
                                    real.openLog((ResumePoint) arguments[0], Map.of()), real.head(), PATIENCE);
                        }
                        default -> {
                            try {
                                return method.invoke(real, arguments);
                            } catch (InvocationTargetException e) {
                                throw e.getCause();
                            }
                        }
                    }
                    return null;
                });
    }

    private static void assertAged(PipelineStatus status) {
        assertThat(status.lag().orElseThrow()).isBetween(AGE, AGE.plus(PATIENCE));
    }

    private static List<String> threads() {
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.equals("tailrace-p-status") || name.equals("tailrace-p-alerts"))
                .toList();
    }

    @Test
    void aPipelineThatNobodyAsksHasNoThreadOrSessionForItsStatus() throws Exception {
        try (Pipeline pipeline = watched().sink(recorder).start()) {
            assertThat(pipeline.awaitCaughtUp(PATIENCE)).isTrue();
            assertThat(threads()).isEmpty();
            assertThat(source.connects).hasValue(1);

            assertThat(pipeline.status().lag()).contains(Duration.ZERO);
            assertThat(threads()).hasSize(2);
        }
        assertThat(threads()).isEmpty();
        assertThat(source.openSessions).hasValue(0);
    }

    @Test
    void aReadersAlertComesOnceWhileTheSinkHangsAndClears() throws Exception {
        attach();
        CountDownLatch back = new CountDownLatch(1);
        source.commit(1);
        try (Pipeline pipeline = watched().sink(batch -> back.await()).start()) {
            ofReader.raise(Alert.Kind.LONG_TRANSACTION, Finding.of("Open for 1 h.", "end it."));
            ofReader.raise(Alert.Kind.LONG_TRANSACTION, Finding.of("Open for 2 h.", "end it."));
            await(() -> !news.isEmpty());
            assertThat(pipeline.status().alerts()).map(Alert::problem).containsExactly("Open for 2 h.");

            ofReader.clear(Alert.Kind.LONG_TRANSACTION);
            await(() -> news.size() == 2);
            back.countDown();
        }
        assertThat(news).containsExactly("+LONG_TRANSACTION data team", "-LONG_TRANSACTION");
    }

    @Test
    void aBatchCountsAsLagUntilItIsAcknowledged() throws Exception {
        attach();
        AtomicReference<Acknowledgement> held = new AtomicReference<>();
        try (Pipeline pipeline = watched()
                .maxLag(Duration.ofSeconds(1))
                .sink(batch -> held.set(batch.acknowledgeLater()))
                .start()) {
            source.commit(1);
            await(() -> held.get() != null && !news.isEmpty());
            assertAged(pipeline.status());

            held.get().durable();
            await(() -> news.contains("-LAG"));
        }
        assertThat(news).containsExactly("+LAG data team", "-LAG");
    }

    @Test
    void theAlertStaysUpAcrossTheRetriesOfAFailingSink() throws Exception {
        attach();
        AtomicBoolean down = new AtomicBoolean(true);
        source.commit(1);
        try (Pipeline pipeline = watched()
                .maxLag(Duration.ofSeconds(1))
                .parkAfter(Integer.MAX_VALUE, Duration.ofMillis(1))
                .sink(batch -> {
                    if (down.get()) {
                        throw new IOException("id=1");
                    }
                })
                .start()) {
            await(() -> !news.isEmpty());
            Instant since = pipeline.status().alerts().get(0).since();
            int connects = source.connects.get();
            while (source.connects.get() < connects + 20) {
                assertThat(pipeline.status().alerts()).map(Alert::since).containsExactly(since);
            }
            assertThat(pipeline.status().lastError().orElseThrow().message())
                    .isEqualTo("The sink or a listener threw java.io.IOException");

            down.set(false);
            await(() -> news.contains("-LAG"));
        }
    }

    @Test
    void anUnreachableSourceIsAnAlertAndLeavesOnlyABoundOnTheLag() throws Exception {
        attach();
        reporting = report -> report.retainedBytes = 2 * GB;
        try (Pipeline pipeline = watched()
                .maxLag(Duration.ofSeconds(1))
                .maxRetained(GB)
                .sink(recorder)
                .start()) {
            await(() -> news.contains("+RETAINED data team")
                    && pipeline.status().lag().isPresent());

            reporting = report -> {
                throw new IOException("no route");
            };
            await(() -> news.contains("+SOURCE_UNREACHABLE data team") && news.contains("+LAG data team"));
            PipelineStatus status = pipeline.status();
            assertThat(status.lag()).isEmpty();
            assertThat(status.lagAtMost().orElseThrow()).isBetween(Duration.ofMillis(900), PATIENCE);
            assertThat(status.retainedBytes()).isEmpty();
            assertThat(status.warnings()).singleElement().asString().contains("the source gives no status");
            assertThat(news).doesNotContain("-RETAINED");

            reporting = report -> report.retainedBytes = GB - 1;
            await(() -> news.contains("-LAG") && news.contains("-SOURCE_UNREACHABLE"));
            assertThat(news).as("just under the limit").doesNotContain("-RETAINED");
            reporting = report -> report.retainedBytes = GB / 2;
            await(() -> news.contains("-RETAINED"));
        }
    }

    @Test
    void aSourceThatHangsHoldsBackNeitherAlertsNorClosing() throws Exception {
        attach();
        reporting = report -> aborted.await();
        CountDownLatch back = new CountDownLatch(1);
        source.commit(1);
        try (Pipeline unused = watched()
                .maxLag(Duration.ofSeconds(1))
                .sink(batch -> back.await())
                .start()) {
            await(() -> news.contains("+LAG data team"));
            back.countDown();
        }
        assertThat(threads()).isEmpty();
    }

    @Test
    void spooledChangesAreLagThoughTheSourceHasLetThemGo() throws Exception {
        AtomicBoolean down = new AtomicBoolean();
        PipelineBuilder builder = watched()
                .checkpoints(CheckpointStore.file(folder))
                .spoolWhileSinkIsDown(true)
                .maxLag(Duration.ofSeconds(1))
                .sink(batch -> {
                    if (down.get()) {
                        throw new IOException("down");
                    }
                });
        try (Pipeline pipeline = builder.start()) {
            assertThat(pipeline.awaitCaughtUp(PATIENCE)).isTrue();
            down.set(true);
            long end = source.commit(1);
            await(() -> source.released == end);
            await(() -> !pipeline.status().alerts().isEmpty());
            assertAged(pipeline.status());
        }
        PipelineStatus stopped = builder.admin().status();
        assertAged(stopped);
        assertThat(stopped.alerts()).map(Alert::kind).containsExactly(Alert.Kind.LAG);
        assertThat(stopped.lastError()).isPresent();

        down.set(false);
        catchUp(builder);
        assertThat(builder.admin().status().lag()).contains(Duration.ZERO);
    }

    @Test
    void whereTheLogCannotTellOnlyACheckpointThatKeepsUpAvoidsTheAlert() throws Exception {
        attach();
        readsLog = false;
        PipelineAdmin admin = watched().maxLag(Duration.ofMinutes(1)).admin();
        assertThat(admin.status().alerts()).singleElement().asString().contains("may be past", "out of time");

        reporting = report -> report.end = Position.of(1, source.commit(1));
        try (Pipeline unused = pipeline().sink(recorder).start()) {
            PipelineStatus status = admin.status();
            assertThat(status.lag()).isEmpty();
            assertThat(status.lagAtMost()).isPresent();
            assertThat(status.alerts()).isEmpty();
        }
    }

    @Test
    void theTimeLeftIsTheLeastOfBudgetAndRetention() throws Exception {
        attach();
        reporting = report -> {
            report.retainedBytes = 50 * GB;
            report.bytesPerHour = 4 * GB;
            report.retentionLeft = Duration.ofDays(2);
        };

        assertThat(watched().diskBudget(200 * GB).admin().status().timeLeft())
                .contains(Duration.ofMinutes(37 * 60 + 30));
        assertThat(watched().admin().status().timeLeft()).contains(Duration.ofDays(2));
        assertThat(watched().diskBudget(GB).admin().status().timeLeft()).contains(Duration.ZERO);
        assertThat(watched().maxRetained(50 * GB).admin().status().alerts()).isEmpty();
        assertThat(watched().maxRetained(40 * GB).admin().status().alerts())
                .singleElement()
                .asString()
                .startsWith("Alert retained of pipeline p, for data team: The source retains 50 GB of log for the"
                        + " pipeline, past the limit of 40 GB.\nFix: ");
    }

    @Test
    void theLastErrorOutlastsTheRunWithoutItsRowValuesAndGoesWithTheDrop() throws Exception {
        PipelineBuilder builder = watched().checkpoints(CheckpointStore.file(folder));
        catchUp(builder.sink(recorder));
        source.commit(7);
        try (Pipeline pipeline = builder.sink(batch -> {
                    throw new TailraceException("A row does not fit.\nKey: id=7");
                })
                .start()) {
            assertThatThrownBy(pipeline::await).hasMessageContaining("id=7");
        }
        Path file = folder.resolve("p.error");
        assertThat(Files.readString(file)).doesNotContain("id=7");
        assertThat(builder.admin().status().lastError().orElseThrow().message()).isEqualTo("A row does not fit.");
        try (Pipeline next = builder.sink(recorder).start()) {
            assertThat(next.status().lastError()).isPresent();
        }

        Files.writeString(file, "{\"epochMillis\":1000,\"format\":1,\"message\":\"Old.\"}\n");
        assertThat(builder.admin().status().lastError().orElseThrow().time()).isEqualTo(Instant.ofEpochSecond(1));
        for (String unreadable : List.of("{\"format\":2}", "{\"epochMil", "")) {
            Files.writeString(file, unreadable);
            PipelineStatus status = builder.admin().status();
            assertThat(status.lastError()).isEmpty();
            assertThat(status.warnings()).singleElement().asString().contains("last error cannot be read");
        }
        builder.admin().drop();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void anInterruptedSnapshotShowsWhileThePipelineIsDown() throws Exception {
        source.commit(1, 2, 3, 4, 5, 6);
        try (Pipeline pipeline = watched()
                .batchSize(1)
                .sink(batch -> {
                    if (idsOf(batch).contains(4)) {
                        throw new TailraceException("No more.");
                    }
                })
                .start()) {
            assertThatThrownBy(pipeline::await).hasMessage("No more.");
        }

        assertThat(watched().admin().status().snapshots()).singleElement().satisfies(progress -> {
            assertThat(progress.table()).isEqualTo(FakeSource.TABLE);
            assertThat(progress.rows()).isEqualTo(3);
        });
    }

    @Test
    void theSinksCheckpointCountsAndTheStoresStandsInWhileTheSinkIsDown() throws Exception {
        attach();
        Checkpoint behind = store.read("p").orElseThrow();
        source.commit(1);
        attach();
        source.released = 0;
        AtomicBoolean down = new AtomicBoolean();
        CheckpointingSink restored = new CheckpointingSink() {
            @Override
            public Optional<Checkpoint> loadCheckpoint(String pipeline) throws IOException {
                if (down.get()) {
                    throw new IOException("down");
                }
                return Optional.of(behind);
            }

            @Override
            public void write(Batch batch) {}
        };

        assertAged(watched().sink(restored).admin().status());
        PipelineStatus stateLost = watched()
                .checkpoints(CheckpointStore.inMemory())
                .sink(restored)
                .admin()
                .status();
        assertAged(stateLost);
        assertThat(stateLost.activity()).isEqualTo(PipelineStatus.Activity.UNKNOWN);

        down.set(true);
        PipelineStatus status = watched().sink(restored).admin().status();
        assertThat(status.lag()).contains(Duration.ZERO);
        assertThat(status.warnings()).singleElement().asString().contains("stands in");
    }

    /** A target that keeps its checkpoint. */
    private static final class Target implements CheckpointingSink {
        private volatile Checkpoint held;
        private volatile Checkpoint swappedFor;
        private volatile boolean down;

        @Override
        public Optional<Checkpoint> loadCheckpoint(String pipeline) throws IOException {
            if (down) {
                throw new IOException("down");
            }
            return Optional.ofNullable(swappedFor == null ? held : swappedFor);
        }

        @Override
        public void write(Batch batch) {
            held = batch.checkpoint();
        }
    }

    private static List<Alert.Kind> kinds(PipelineBuilder builder) {
        return builder.admin().status().alerts().stream().map(Alert::kind).toList();
    }

    private static void assertRefused(PipelineBuilder builder, String words) {
        assertThatThrownBy(() -> catchUp(builder)).hasMessageContaining(words);
    }

    @Test
    void aCopyOfTheCheckpointThatMayBeOutdatedProvesNoLoss() throws Exception {
        Target target = new Target();
        catchUp(watched().sink(target));
        source.commit(1);
        assertThat(watched().maxLag(Duration.ofSeconds(1)).admin().status().alerts())
                .singleElement()
                .asString()
                .contains("Alert lag", "--target");
        catchUp(watched().checkpoints(CheckpointStore.inMemory()).sink(target));

        assertThat(kinds(watched().sink(target))).isEmpty();
        assertThat(watched().admin().status().alerts())
                .singleElement()
                .asString()
                .contains("state_unreachable", "The fake has let that go.", "--target")
                .doesNotContain("resnapshot");
        assertThat(kinds(watched().sink(new Target()))).containsExactly(Alert.Kind.STATE_UNREACHABLE);

        target.down = true;
        assertThat(kinds(watched().sink(target))).containsExactly(Alert.Kind.STATE_UNREACHABLE);
        try (Pipeline retrying = watched().sink(target).start()) {
            PipelineStatus status = retrying.status();
            assertThat(status.alerts()).isEmpty();
            assertThat(status.warnings().toString()).contains("Only the target's checkpoint can tell");
            assertThat(kinds(watched())).containsExactly(Alert.Kind.STATE_UNREACHABLE);
        }
    }

    @Test
    void aLossIsCertainByTheTargetOrIfItIsTotalOrHasStoppedThePipeline() throws Exception {
        Target target = new Target();
        catchUp(watched().sink(target));
        reporting = report -> {
            throw LogLostException.total("The slot is gone.");
        };
        assertThat(kinds(watched())).containsExactly(Alert.Kind.LOG_LOST);

        source.released = source.commit(1);
        assertThat(kinds(watched())).containsExactly(Alert.Kind.STATE_UNREACHABLE);
        assertThat(kinds(watched().sink(target))).containsExactly(Alert.Kind.LOG_LOST);

        assertRefused(watched().sink(target), "The fake has let that go.");
        assertThat(kinds(watched())).containsExactly(Alert.Kind.LOG_LOST);
    }

    @Test
    void aLossThatHasStoppedThePipelineIsCertainInAnyWordsUntilItsCheckpointMoves() throws Exception {
        Target target = new Target();
        CheckpointStore files = CheckpointStore.file(folder);
        catchUp(watched().checkpoints(files).sink(target));
        source.released = source.commit(1);
        assertRefused(watched().checkpoints(files).sink(target), "The fake has let that go.");

        source.released = 0;
        reporting = report -> {
            throw new LogLostException("Still more has been purged.");
        };
        assertThat(kinds(watched().checkpoints(files))).containsExactly(Alert.Kind.LOG_LOST);
        assertThat(folder.resolve("p.error")).content().contains("\"lostAt\":\"00000001-000000000000000A\"");

        catchUp(watched().checkpoints(files).sink(target));
        source.released = source.commit(2);
        assertThat(kinds(watched().checkpoints(files))).containsExactly(Alert.Kind.STATE_UNREACHABLE);
    }

    @Test
    void theTargetOfARunningPipelineIsAskedWhenOnlyItCanTellALoss() throws Exception {
        Target target = new Target();
        try (Pipeline pipeline = pipeline().sink(target).start()) {
            assertThat(pipeline.awaitCaughtUp(PATIENCE)).isTrue();
            target.down = true;
            assertThat(watched().sink(target).admin().status().warnings()).isEmpty();

            reporting = report -> {
                throw new LogLostException("The log was purged.");
            };
            assertThat(kinds(watched().sink(target))).containsExactly(Alert.Kind.STATE_UNREACHABLE);
            target.down = false;
            assertThat(kinds(watched().sink(target))).containsExactly(Alert.Kind.LOG_LOST);
        }
    }

    @Test
    void aStartThatIsNotThePipelineOfItsNameLeavesNoLastError() throws Exception {
        Target target = new Target();
        Target anothers = new Target();
        catchUp(pipeline().checkpoints(CheckpointStore.inMemory()).sink(anothers));
        catchUp(pipeline().sink(target));

        assertRefused(pipeline().sink(recorder), "keeps a target");
        assertRefused(pipeline().sink(anothers), "belongs to another pipeline");
        assertRefused(pipeline().sink(Sinks.fanOut(target, anothers)), "two different pipelines");
        assertRefused(pipeline().sink(new Target()), "holds no checkpoint");
        assertRefused(pipeline().sink(target).snapshot(SnapshotMode.ONLY), "follows the log");
        for (TableId table : List.of(FakeSource.TABLE, new TableId("app", "others"))) {
            assertRefused(pipeline().sink(target).source(new FakeSource("another", table)), "now leads to another");
        }

        assertThat(watched().admin().status().lastError()).isEmpty();
    }

    @Test
    void norDoesOneThatFailsBeforeItFindsTheNameTaken() throws Exception {
        attach();
        Target target = new Target();
        assertRefused(pipeline().sink(target), "feeds a stream");
        target.down = true;
        try (Pipeline retrying = watched().sink(target).start()) {
            assertThat(retrying.status().lastError()).as("its own status").isPresent();
        }

        assertThat(watched().admin().status().lastError()).isEmpty();
    }

    @Test
    void aTargetThatIsSwappedUnderARunningPipelineIsItsLastError() throws Exception {
        Target target = new Target();
        try (Pipeline pipeline = pipeline().sink(target).start()) {
            assertThat(pipeline.awaitCaughtUp(PATIENCE)).isTrue();
            target.swappedFor = PipelineState.unborn("p").withOwner(1, true);
            source.readFailure = new RetryableException("The link broke.");
            assertThatThrownBy(pipeline::await).hasMessageContaining("belongs to another pipeline");
        }

        assertThat(watched().admin().status().lastError().orElseThrow().message())
                .contains("belongs to another pipeline");
    }

    @Test
    void aStoreThatIsDownIsAnAlertBesideWhatTheSinkAndTheSourceTell() throws Exception {
        attach();
        Checkpoint held = store.read("p").orElseThrow();
        source.commit(1);
        DataSource down = (DataSource) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {DataSource.class}, (proxy, method, arguments) -> {
                    throw new SQLException("Connection refused", "08001");
                });
        PipelineBuilder builder = watched().checkpoints(CheckpointStore.jdbc(down));

        PipelineStatus alone = builder.admin().status();
        assertThat(alone.activity()).isEqualTo(PipelineStatus.Activity.UNKNOWN);
        assertThat(alone.lagAtMost()).isEmpty();
        assertThat(alone.warnings()).singleElement().asString().contains("the checkpoint cannot be read");
        assertThat(alone.alerts()).singleElement().asString().contains("state_unreachable", "Connection refused");

        PipelineStatus withSink = builder.sink(new CheckpointingSink() {
                    @Override
                    public Optional<Checkpoint> loadCheckpoint(String pipeline) {
                        return Optional.of(held);
                    }

                    @Override
                    public void write(Batch batch) {}
                })
                .admin()
                .status();
        assertAged(withSink);
        assertThat(withSink.alerts()).singleElement().asString().contains("state_unreachable");

        source.connectFailure = new RetryableException("The source is down too.");
        assertThat(builder.admin().status().alerts()).hasSize(2);
    }

    @Test
    void aTargetThatHasLostAllThatWasDeliveredIsNotUpToDate() throws Exception {
        attach();
        try (CheckpointStore.Lease lease = store.acquire("p")) {
            PipelineState state = PipelineState.from(store.read("p").orElseThrow());
            lease.save(state.withOwner(state.fencingToken(), true));
        }
        CheckpointingSink rebuilt = new CheckpointingSink() {
            @Override
            public Optional<Checkpoint> loadCheckpoint(String pipeline) {
                return Optional.empty();
            }

            @Override
            public void write(Batch batch) {}
        };

        PipelineStatus status =
                watched().maxLag(Duration.ofDays(1)).sink(rebuilt).admin().status();

        assertThat(status.lagAtMost()).isEmpty();
        assertThat(status.alerts())
                .map(Alert::problem)
                .singleElement()
                .asString()
                .contains("the target holds no checkpoint");
    }

    @Test
    void aLostLogHasNoTimeLeftAndNamesTheBackupThatWouldSaveAResnapshot() throws Exception {
        attach();
        reporting = report -> {
            report.retentionLeft = Duration.ofDays(3);
            throw new LogLostException("Log 7 is gone.\nIf a backup has it, restore it.\nThe server said: more");
        };

        PipelineStatus status = watched().admin().status();

        assertThat(status.timeLeft()).isEmpty();
        assertThat(status.alerts().get(0).fix())
                .startsWith("If a backup has it, restore it. Otherwise run `cdc resnapshot`");
    }

    @Test
    void upkeepBesideARunningPipelineLeavesItsSinkOpen() throws Exception {
        AtomicBoolean closed = new AtomicBoolean();
        PipelineBuilder builder = watched().sink(new Sink() {
            @Override
            public void write(Batch batch) {}

            @Override
            public void close() {
                closed.set(true);
            }
        });
        try (Pipeline pipeline = builder.start()) {
            assertThat(pipeline.awaitCaughtUp(PATIENCE)).isTrue();
            assertThat(builder.admin().check()).isEmpty();
            assertThat(builder.admin().status().activity()).isEqualTo(PipelineStatus.Activity.RUNNING);
            assertThat(closed).isFalse();
        }
    }

    @Test
    void refusesAPipelineWithNoStateAndLimitsThatMeanNothing() {
        assertThatThrownBy(() -> watched().admin().status())
                .hasMessageContainingAll("There is no state of pipeline p", "Fix: ");
        assertThatThrownBy(() -> pipeline().owner("a\nb")).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> pipeline().owner(" ")).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> pipeline().maxLag(Duration.ZERO)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> pipeline().maxRetained(0)).isInstanceOf(IllegalArgumentException.class);
    }
}
