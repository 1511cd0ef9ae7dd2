package dev.tailrace;

import java.time.Duration;
import java.util.List;

/**
 * Moves changes from a source to a sink on its own threads, and reconnects after passing failures. Tailrace implements
 * this; users do not.
 */
public interface Pipeline extends AutoCloseable {
    /** Where a pipeline is in its life. More may be added, so a switch over these needs a default. */
    enum State {
        /** Running the preflight, opening the sink and finding its place in the log. */
        CONNECTING,
        /** Connected, and delivering snapshots or the log. */
        RUNNING,
        /** Waiting before the next try. */
        RETRYING,
        /** Waiting for {@link Pipeline#resume()}. */
        PARKED,
        /** Stopped for good by an error, which {@link Pipeline#await()} throws. */
        FAILED,
        /** Ended without an error. */
        CLOSED,
        /** Another instance has the lease in {@link CheckpointStore#jdbc}, and this one is ready to take over. */
        STANDBY
    }

    /**
     * Begins a pipeline. The name has up to 63 ASCII letters, digits, dots, dashes and underscores, and does not begin
     * with a dot or a dash.
     */
    static PipelineBuilder builder(String name) {
        return new PipelineBuilder(name);
    }

    /** The state at this moment. It never waits. */
    State state();

    /**
     * For a health check: true while running or standing by, and while connecting unless the last try failed. False if a
     * shared checkpoint store has been silent for the lease time, or while changes are spooled for a sink that is down.
     */
    default boolean isHealthy() {
        return state() == State.RUNNING || state() == State.STANDBY;
    }

    /**
     * Waits until the pipeline is closed.
     *
     * @throws TailraceException if it failed
     */
    void await() throws InterruptedException;

    /**
     * Waits until all that was committed before the latest connect or {@link #resnapshot} is delivered and
     * checkpointed, with all snapshots.
     *
     * @return false if the time ran out or the pipeline was closed first
     * @throws TailraceException if it failed or is parked
     */
    boolean awaitCaughtUp(Duration timeout) throws InterruptedException;

    /** Has a parked pipeline try again. Does nothing in another state. */
    void resume();

    /** The tables whose snapshots are under way or waiting, in the order in which they are read. */
    default List<SnapshotProgress> snapshotProgress() {
        return List.of();
    }

    /**
     * The lag, the retained log and the alerts. From the first call on, a connection of its own looks at the source every
     * 10 seconds. That call waits up to 7 seconds for the first look, and later ones do not wait.
     */
    default PipelineStatus status() {
        throw notOurs();
    }

    /** Stops reading tables within a second or so, while the log flows on. The pause outlasts a restart. */
    default void pauseSnapshots() {
        throw notOurs();
    }

    /** Ends a {@linkplain #pauseSnapshots pause}. Each table goes on where it stood. */
    default void resumeSnapshots() {
        throw notOurs();
    }

    /**
     * Reads tables again while all go on streaming, and then sweeps the rows that the source no longer has.
     *
     * @param tables names or patterns as for the source; none for all tables
     * @return the tables that will be read
     * @throws TailraceException if a name matches no table of the pipeline
     */
    default List<TableId> resnapshot(String... tables) {
        throw notOurs();
    }

    /**
     * Captures more tables. The pipeline connects anew at its next batch, and reads them while the others stream. Name
     * them in the source's builder for the next start.
     *
     * @throws PreflightException if they are not ready; the pipeline then goes on as it was
     */
    default void addTables(String... tables) {
        throw notOurs();
    }

    /**
     * Stops capturing tables, as {@link #addTables} begins to. The sink keeps the rows that it has.
     *
     * @throws TailraceException if a name matches no table of the pipeline, or none would be left
     */
    default void removeTables(String... tables) {
        throw notOurs();
    }

    private static UnsupportedOperationException notOurs() {
        return new UnsupportedOperationException("Only Tailrace's own Pipeline can do that.");
    }

    /** Lets the sink finish its batch, checkpoints, and ends all threads. Safe to call twice, and from the sink. */
    @Override
    void close();
}
