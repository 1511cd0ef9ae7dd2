package dev.tailrace.internal.pipeline;

import dev.tailrace.CheckpointStore;
import dev.tailrace.Pipeline;
import dev.tailrace.SnapshotProgress;
import dev.tailrace.TableId;
import dev.tailrace.internal.checkpoint.Request;
import dev.tailrace.internal.source.Connector;
import java.util.List;

/** What callers may ask of a pipeline while it runs: about its snapshots and its tables. */
abstract class SteerablePipeline implements Pipeline {
    final Steering steering;
    private final Settings settings;
    private final LiveTables tables;

    SteerablePipeline(Settings settings, CheckpointStore store) {
        String name = settings.name();
        this.settings = settings;
        this.steering = new Steering(name, store, true);
        this.tables = new LiveTables(settings.connector(), steering, () -> Startup.stored(store, name));
    }

    abstract boolean hasEnded();

    /** So that {@link #awaitCaughtUp} waits for what a caller has just asked for. */
    abstract void fallBehind();

    /** With the tables that callers have added and removed. */
    final Connector connector() {
        return tables.connector();
    }

    @Override
    public List<SnapshotProgress> snapshotProgress() {
        return steering.progress().all();
    }

    @Override
    public void pauseSnapshots() {
        ask(Request.Kind.PAUSE_SNAPSHOTS, List.of());
    }

    @Override
    public void resumeSnapshots() {
        ask(Request.Kind.RESUME_SNAPSHOTS, List.of());
    }

    @Override
    public List<TableId> resnapshot(String... names) {
        requireAlive();
        List<TableId> asked = tables.resolve(List.of(names));
        ask(Request.Kind.RESNAPSHOT, asked);
        fallBehind();
        return asked;
    }

    @Override
    public void addTables(String... names) {
        requireAlive();
        tables.add(List.of(names));
        fallBehind();
    }

    @Override
    public void removeTables(String... names) {
        requireAlive();
        tables.remove(List.of(names));
        fallBehind();
    }

    private void ask(Request.Kind kind, List<TableId> about) {
        requireAlive();
        if (settings.connector().isEphemeral()) {
            throw new IllegalStateException("An ephemeral source takes no snapshot.");
        } else if (settings.connector().isReplay()) {
            throw new IllegalStateException("A replay takes no snapshot.");
        }
        steering.post(Request.of(kind, about));
    }

    private void requireAlive() {
        if (hasEnded()) {
            throw new IllegalStateException("Pipeline " + settings.name() + " has ended. Use its builder's admin().");
        }
    }
}
