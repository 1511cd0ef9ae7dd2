package dev.tailrace;

import java.time.Duration;
import java.util.Optional;

/** How far the snapshot of one table is. Tailrace implements this; users do not. */
public interface SnapshotProgress {
    /** The table's name on the source. */
    TableId table();

    /** The rows given to the sink, those before a restart too. */
    long rows();

    /** The source's estimate for the whole table, and at least {@link #rows}; 0 if it has none. */
    long estimatedRows();

    /** Over the last half minute or so; 0 while the table waits for its turn. */
    double rowsPerSecond();

    /** Empty without an estimate or a rate. */
    Optional<Duration> timeLeft();

    /** Whether {@link Pipeline#pauseSnapshots} holds it up. */
    boolean isPaused();
}
