package dev.tailrace.internal.snapshot;

import dev.tailrace.SnapshotProgress;
import dev.tailrace.TableId;
import dev.tailrace.internal.checkpoint.ScanState;
import dev.tailrace.internal.checkpoint.SnapshotState;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Works out the progress of snapshots from the batches that the sink has taken. Any thread may ask. */
public final class ProgressBoard {
    private static final long WINDOW_NANOS = TimeUnit.SECONDS.toNanos(30);
    private static final long SAMPLE_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private record Sample(long nanos, long reads) {}

    private record Progress(TableId table, long rows, long estimatedRows, double rowsPerSecond, boolean isPaused)
            implements SnapshotProgress {
        @Override
        public Optional<Duration> timeLeft() {
            return estimatedRows > rows && rowsPerSecond > 0
                    ? Optional.of(Duration.ofMillis((long) ((estimatedRows - rows) * 1000.0 / rowsPerSecond)))
                    : Optional.empty();
        }
    }

    private final LongSupplier clock;
    private final Deque<Sample> samples = new ArrayDeque<>();
    private SnapshotState state = SnapshotState.NONE;
    private @Nullable TableId current;
    private long reads;

    public ProgressBoard(LongSupplier nanoClock) {
        this.clock = nanoClock;
    }

    /** {@code lastRead} is the table of the batch's last read, if it has any. */
    public synchronized void update(SnapshotState now, long newReads, @Nullable TableId lastRead) {
        long nanos = clock.getAsLong();
        reads += newReads;
        current = lastRead != null ? lastRead : current;
        if (now.paused() || now.scans().isEmpty()) {
            samples.clear();
        } else if (samples.isEmpty() || nanos - samples.getLast().nanos() >= SAMPLE_NANOS) {
            samples.add(new Sample(nanos, reads));
            while (samples.size() > 2 && nanos - samples.getFirst().nanos() > WINDOW_NANOS) {
                samples.removeFirst();
            }
        }
        state = now;
    }

    public synchronized List<SnapshotProgress> all() {
        return state.scans().keySet().stream()
                .sorted(Comparator.comparing((TableId table) -> !table.equals(current))
                        .thenComparing(Comparator.naturalOrder()))
                .flatMap(table -> of(table).stream())
                .toList();
    }

    public synchronized Optional<SnapshotProgress> of(TableId table) {
        ScanState scan = state.scans().get(table);
        if (scan == null) {
            return Optional.empty();
        }
        long estimate = scan.estimatedRows() == 0 ? 0 : Math.max(scan.estimatedRows(), scan.rows());
        return Optional.of(
                new Progress(table, scan.rows(), estimate, table.equals(current) ? rate() : 0, state.paused()));
    }

    private double rate() {
        Sample first = samples.peekFirst();
        long nanos = first == null ? 0 : clock.getAsLong() - first.nanos();
        return first == null || nanos <= 0 ? 0 : (reads - first.reads()) * 1e9 / nanos;
    }
}
