package dev.tailrace.spring.internal.config;

import dev.tailrace.CheckpointStore;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.debezium.DebeziumOffset;
import java.nio.file.Path;
import java.time.Duration;
import javax.sql.DataSource;
import org.springframework.beans.factory.ListableBeanFactory;

/** Hands a pipeline's keys to its builder, but for the source and the sinks. */
public final class PipelineOptions {
    private final Keys keys;
    private final PipelineBuilder builder;

    public PipelineOptions(Keys keys, PipelineBuilder builder) {
        this.keys = keys;
        this.builder = builder;
    }

    public void apply(PipelineProperties pipeline, ListableBeanFactory beans) {
        keys.set("schema-changes", pipeline.schemaChanges(), builder::schemaChanges);
        keys.set("resnapshot-on-lost-log", pipeline.resnapshotOnLostLog(), builder::resnapshotOnLostLog);
        keys.set("idle-beat", pipeline.idleBeat(), builder::idleBeat);
        keys.set("close-timeout", pipeline.closeTimeout(), builder::closeTimeout);
        start(pipeline);
        checkpoints(pipeline.checkpoints(), beans);
        snapshot(pipeline.snapshot());
        batch(pipeline.batch());
        retry(pipeline.retry());
        spool(pipeline.spool());
        alerts(pipeline.alerts());
    }

    private void start(PipelineProperties pipeline) {
        String connector = pipeline.debeziumConnector();
        if (connector != null) {
            keys.required("from-debezium", pipeline.fromDebezium());
        }
        if (pipeline.startAt() != null && pipeline.fromDebezium() != null) {
            throw Keys.error(keys.prefix() + " has both start-at and from-debezium.", "remove one.");
        }
        keys.<String>set("start-at", pipeline.startAt(), builder::startAt);
        keys.set("from-debezium", pipeline.fromDebezium(), text -> {
            DebeziumOffset offset = DebeziumOffset.of(text);
            builder.startAt(connector == null ? offset : offset.forConnector(connector));
        });
    }

    private void checkpoints(PipelineProperties.Checkpoints checkpoints, ListableBeanFactory beans) {
        Duration leaseTime = checkpoints.leaseTime();
        if (checkpoints.folder() != null && (checkpoints.dataSource() != null || leaseTime != null)) {
            throw Keys.error(
                    keys.name("checkpoints") + " has a folder and also the keys of a database.",
                    "keep either folder, or data-source and lease-time.");
        }
        keys.set(
                "checkpoints.folder",
                checkpoints.folder(),
                text -> builder.checkpoints(CheckpointStore.file(folder(text))));
        if (checkpoints.dataSource() != null || leaseTime != null) {
            String key = "checkpoints.data-source";
            DataSource database = keys.bean(key, keys.required(key, checkpoints.dataSource()), DataSource.class, beans);
            builder.checkpoints(keys.read(
                    "checkpoints.lease-time",
                    () -> leaseTime == null
                            ? CheckpointStore.jdbc(database)
                            : CheckpointStore.jdbc(database, leaseTime)));
        }
    }

    private void snapshot(PipelineProperties.Snapshot snapshot) {
        keys.set("snapshot.mode", snapshot.mode(), builder::snapshot);
        keys.set("snapshot.parallelism", snapshot.parallelism(), builder::snapshotParallelism);
        keys.set("snapshot.rate", snapshot.rate(), builder::snapshotRate);
        keys.set("snapshot.chunk-rows", snapshot.chunkRows(), builder::snapshotChunkRows);
    }

    private void batch(PipelineProperties.Batch batch) {
        keys.set("batch.size", batch.size(), builder::batchSize);
        keys.set("batch.memory", batch.memory(), size -> builder.batchBytes(size.toBytes()));
        keys.set("batch.delay", batch.delay(), builder::batchDelay);
    }

    private void retry(PipelineProperties.Retry retry) {
        keys.read(
                "retry",
                () -> builder.backoff(retry.firstDelay(), retry.longestDelay())
                        .parkAfter(retry.parkAfter(), retry.parkWindow()));
    }

    private void spool(PipelineProperties.Spool spool) {
        keys.set("spool.folder", spool.folder(), text -> builder.spoolFolder(folder(text)));
        keys.set("spool.memory", spool.memory(), size -> builder.spoolMemory(size.toBytes()));
        keys.set("spool.limit", spool.limit(), size -> builder.spoolLimit(size.toBytes()));
        keys.set("spool.while-sink-is-down", spool.whileSinkIsDown(), builder::spoolWhileSinkIsDown);
    }

    private void alerts(PipelineProperties.Alerts alerts) {
        keys.set("alerts.owner", alerts.owner(), builder::owner);
        keys.set("alerts.max-lag", alerts.maxLag(), builder::maxLag);
        keys.set("alerts.max-retained", alerts.maxRetained(), size -> builder.maxRetained(size.toBytes()));
        keys.set("alerts.disk-budget", alerts.diskBudget(), size -> builder.diskBudget(size.toBytes()));
    }

    private static Path folder(String text) {
        if (text.isBlank()) {
            throw new IllegalArgumentException("It is empty.");
        }
        return Path.of(text.strip());
    }
}
