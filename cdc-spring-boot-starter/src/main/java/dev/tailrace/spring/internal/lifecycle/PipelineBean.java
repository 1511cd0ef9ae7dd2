package dev.tailrace.spring.internal.lifecycle;

import dev.tailrace.Pipeline;
import dev.tailrace.PipelineStatus;
import dev.tailrace.SnapshotProgress;
import dev.tailrace.TableId;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.pipeline.RunningPipeline;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.SmartLifecycle;

/** A pipeline as a bean, which can be injected before it runs. Each start of the context starts a new one behind it. */
@DependsOnDatabaseInitialization // which a lazy context would otherwise put off
public final class PipelineBean implements Pipeline, SmartLifecycle {
    /** Below the web server's, so a failed preflight opens no port, and the last request still has its pipeline. */
    private static final int PHASE = DEFAULT_PHASE - 4096;

    private static final long START_PATIENCE_SECONDS = 10;
    private static final Duration PLACE_PATIENCE = Duration.ofSeconds(30);
    private static final Logger LOG = LoggerFactory.getLogger(PipelineBean.class);

    private final String name;
    private final PipelineStarter starter;
    private final List<AutoCloseable> watches = new ArrayList<>();
    private volatile CountDownLatch starting = new CountDownLatch(0);
    private volatile @Nullable Pipeline latest;
    private volatile Troubles troubles;
    private volatile boolean running;

    public PipelineBean(String name, PipelineStarter starter) {
        this.name = name;
        this.starter = starter;
        this.troubles = new Troubles(name);
    }

    public String name() {
        return name;
    }

    public boolean isEnabled() {
        return starter.isEnabled(name);
    }

    public Troubles troubles() {
        return troubles;
    }

    @Override
    public synchronized void start() {
        if (running || !isEnabled()) {
            return;
        }
        Pipeline pipeline;
        starting = new CountDownLatch(1);
        try {
            latest = null;
            troubles = new Troubles(name);
            pipeline = starter.start(name, troubles);
            latest = pipeline;
            running = true;
        } finally {
            starting.countDown();
        }
        starter.watchers().forEach(watcher -> watches.add(watcher.watch(pipeline)));
        awaitPlaceInLog(pipeline);
    }

    /** No snapshot could find a message, or an outbox's deleted row, that the first requests write before that. */
    private void awaitPlaceInLog(Pipeline pipeline) {
        try {
            if (pipeline instanceof RunningPipeline own && !own.awaitPlaceInLog(PLACE_PATIENCE)) {
                LOG.warn(
                        "Pipeline {} has no place in the log yet, perhaps for an open transaction on the source. Start-up"
                                + " goes on. A new pipeline misses what is written meanwhile, unless its snapshot finds it.",
                        name);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public synchronized void stop() {
        close();
        watches.forEach(Failures::closeQuietly);
        watches.clear();
        running = false;
    }

    /** Takes no lock, since a listener may call it while {@link #stop} waits for that listener. */
    @Override
    public void close() {
        Pipeline pipeline = onceStarted();
        if (pipeline != null) {
            pipeline.close();
        }
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    /** A listener can get its first change just before the start returns. */
    private @Nullable Pipeline onceStarted() {
        try {
            boolean unused = starting.await(START_PATIENCE_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return latest;
    }

    private Pipeline pipeline() {
        Pipeline pipeline = onceStarted();
        if (pipeline == null) {
            throw new IllegalStateException("Pipeline " + name
                    + (isEnabled() ? " has not started. It starts once all beans are ready." : " is not enabled."));
        }
        return pipeline;
    }

    @Override
    public State state() {
        boolean connecting = starting.getCount() > 0;
        Pipeline pipeline = latest;
        return pipeline != null ? pipeline.state() : connecting ? State.CONNECTING : State.CLOSED;
    }

    @Override
    public boolean isHealthy() {
        boolean connecting = starting.getCount() > 0;
        Pipeline pipeline = latest;
        return pipeline != null ? pipeline.isHealthy() : connecting;
    }

    @Override
    public List<SnapshotProgress> snapshotProgress() {
        Pipeline pipeline = latest;
        return pipeline == null ? List.of() : pipeline.snapshotProgress();
    }

    @Override
    public void await() throws InterruptedException {
        pipeline().await();
    }

    @Override
    public boolean awaitCaughtUp(Duration timeout) throws InterruptedException {
        return pipeline().awaitCaughtUp(timeout);
    }

    @Override
    public void resume() {
        pipeline().resume();
    }

    @Override
    public PipelineStatus status() {
        return pipeline().status();
    }

    @Override
    public void pauseSnapshots() {
        pipeline().pauseSnapshots();
    }

    @Override
    public void resumeSnapshots() {
        pipeline().resumeSnapshots();
    }

    @Override
    public List<TableId> resnapshot(String... tables) {
        return pipeline().resnapshot(tables);
    }

    @Override
    public void addTables(String... tables) {
        pipeline().addTables(tables);
    }

    @Override
    public void removeTables(String... tables) {
        pipeline().removeTables(tables);
    }

    @Override
    public String toString() {
        return "Pipeline " + name;
    }
}
