package dev.tailrace.internal.source;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.change.ArrayRow;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.spool.Spool;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How one database does each step; core decides when. One thread at a time calls it, except for {@link #abort()}.
 *
 * <p>A pipeline calls {@link #inspect}, {@link #awaitSoleUse}, {@link #start} or {@link #resume}, and {@link #head}. From
 * then on it calls {@link #watch} and opens snapshots and the log as it needs them, the log once at a time.
 *
 * <p>A status has a session of its own, beside any pipeline's. That gets only {@link #identity}, {@link #heldPoint}, {@link
 * #furthestKnown}, {@link #report}, and {@link #useSpool} before each {@link #backlog}. It may last for days, and must not
 * lock, confirm, evict or leave anything.
 */
public interface SourceSession extends AutoCloseable {
    /** Gives the place for what the log reader must buffer, before any other call. Core closes it after the session. */
    default void useSpool(Spool spool) {}

    /** Gives a pipeline's session the place for its alerts, before {@link #inspect}. */
    default void useAlerts(SourceAlerts alerts) {}

    /**
     * Takes back what was pushed down and has come to make the application's writes fail. Called before {@link #inspect}
     * on a real start, and under push-down every few seconds, even from within a read of the log or a snapshot.
     */
    default void withdrawHarmfulPushDown() throws SQLException {}

    /** Runs the preflight. It changes nothing. */
    Inspection inspect() throws SQLException;

    /** Names the body of data behind the URL. It stays the same across a failover. */
    String identity();

    /** Names this server, and those that it is known to replicate. A sink must not write to a captured table on one. */
    default Set<String> servers() throws SQLException {
        return Set.of(identity());
    }

    /**
     * Ends the sessions that an earlier instance of this pipeline still has. Called only under a lease from a shared
     * store, when their owner is paused or dead.
     */
    default void evictEarlierReader() throws SQLException {}

    /** Waits a little for an earlier reader of this pipeline's log to leave, and throws if it does not. */
    default void awaitSoleUse() throws SQLException {}

    /** Takes a place in the log at the present, creating what that needs. */
    ResumePoint start(int epoch) throws SQLException;

    /**
     * Takes a place at a position that the user typed: one of our own, or one in the database's notation. The tables
     * of {@link #inspect} are then followed from there, with no snapshot.
     *
     * @throws TailraceException if the text is no position, or the log does not hold all that follows it
     */
    default ResumePoint startAt(int epoch, String position) throws SQLException {
        throw new TailraceException("This source cannot start at a given position.\nFix: remove startAt(...).");
    }

    /**
     * Checks that the log still holds all after the saved point, and returns the point to read from. That has a higher
     * epoch if the coordinates are new.
     *
     * @throws LogLostException if it does not
     */
    ResumePoint resume(ResumePoint saved) throws SQLException;

    /**
     * Checks that the server has all that a sink with a later checkpoint was given, and returns the epoch in which that
     * checkpoint would go on. {@link #resume} follows.
     *
     * @throws LogLostException if it has not
     */
    default int epochAfter(PipelineState later) throws SQLException {
        return resume(requireNonNull(later.resume())).position().epoch();
    }

    /** A position above every transaction committed so far, which the log reader is sure to reach. */
    Position head() throws SQLException;

    /** As {@link #head}, for a source that takes a while to learn it. Core follows the log meanwhile. */
    default AskedHead askHead() throws SQLException {
        Position head = head();
        return () -> head;
    }

    /** A head as of when it was asked for. */
    @FunctionalInterface
    interface AskedHead {
        /** Returns at once: null until the position is known, and from then on always that. */
        @Nullable
        Position poll() throws SQLException;
    }

    /**
     * A position above all that the chunks' views so far can show, which the log reader is sure to reach. A source that
     * chooses its views' places knows a lower one than the head, and its chunks then wait less for the log.
     */
    default AskedHead askChunkHorizon() throws SQLException {
        return askHead();
    }

    /** Compares the catalog with the tables' notes, for what the log does not show. Called every few seconds. */
    default List<TableDrift> watch(Map<TableId, TableState> tables) throws SQLException {
        return List.of();
    }

    /** For a table that the catalog lacks, whether it is gone for sure, and not only hidden from this user. */
    default boolean hasShownGone(TableState table) {
        return true;
    }

    /** The tables that the selection matches by now and that {@link #inspect} did not give. Called with each watch. */
    default List<TableId> newTables() throws SQLException {
        return List.of();
    }

    /** What {@link #openSnapshot} would wait for if it were called now. Core follows the log until that has passed. */
    default Obstacle snapshotObstacle() throws SQLException {
        return () -> true;
    }

    /** Such as transactions that are open. */
    @FunctionalInterface
    interface Obstacle {
        /** Returns at once. */
        boolean hasPassed() throws SQLException;
    }

    Snapshot openSnapshot(List<TableId> tables) throws SQLException;

    /**
     * As {@link #openSnapshot}, for a comparison, which needs a recent view but not its exact place in the log. That has a
     * session of its own beside any pipeline's, which gets only {@link #inspect}, {@link #head}, {@link #keyOf} and this,
     * and whose positions may be of any epoch.
     */
    default Snapshot openView(List<TableId> tables) throws SQLException {
        return openSnapshot(tables);
    }

    /** For such a session: the commits that the log may have given a pipeline by now, and that a new view may not show. */
    default Obstacle hiddenCommits() throws SQLException {
        return () -> true;
    }

    /**
     * The key of a row of a {@link ChunkedTable}, as text that can be stored and given to it in a later session. It
     * asks the server nothing, and is called before any snapshot is open too. Other columns may be absent.
     */
    default String keyOf(ArrayRow row) {
        throw new UnsupportedOperationException("This source reads no table in chunks.");
    }

    /**
     * Makes the calls of all {@link ChunkedTable}s that are under way fail at once, even those that wait on the server,
     * and gives up their connections. Later calls connect anew. {@link #abort} and {@link #close} include this.
     */
    default void releaseChunkReaders() {}

    /** Reads from the point on. Changes of tables other than these are counted but not reported. */
    LogReader openLog(ResumePoint from, Map<TableId, TableState> tables) throws SQLException, IOException;

    /** For a status of a checkpoint that has no resume point yet: where the source already holds log for the pipeline. */
    default @Nullable ResumePoint heldPoint() throws SQLException {
        return null;
    }

    /** For a status of a checkpoint that may be outdated: a later point, if the source knows that it was read so far. */
    default ResumePoint furthestKnown(ResumePoint saved) throws SQLException {
        return saved;
    }

    /**
     * Says how the log after a saved point stands, with a few cheap queries. Called every few seconds. It fills in what
     * it can before it throws, and a view that the user may not read is a warning, not a failure.
     *
     * @throws LogLostException if the log no longer reaches back to the point
     */
    default void report(ResumePoint saved, SourceReport report) throws SQLException, IOException {}

    /**
     * Finds the first committed change of these tables after a saved point, and gives up after about the limit. Called
     * only after a {@link #report} of that point. {@link FirstChange} does it with a reader.
     */
    default Backlog backlog(ResumePoint saved, Map<TableId, TableState> tables, Duration limit)
            throws SQLException, IOException {
        return new Backlog.Unknown(null, "this source cannot be read beside its pipeline");
    }

    /** Removes what this pipeline made, and describes each thing removed. */
    List<String> drop() throws SQLException;

    /** From any thread, makes the call in progress and all later ones fail at once. */
    void abort();

    @Override
    void close();
}
