package dev.tailrace.cli.console;

import dev.tailrace.PipelineListener;
import dev.tailrace.TableId;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Tells how snapshots go: as a line that redraws itself on a terminal, and as a few plain lines elsewhere. */
public final class Progress implements PipelineListener {
    private static final int BAR_WIDTH = 20;
    private static final long REDRAW_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long PLAIN_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Console console;
    private final boolean redraws;
    private final LongSupplier clock;
    private @Nullable TableId table;
    private long firstRows;
    private long firstSeen;
    private long lastShown;

    public Progress(Console console, boolean redraws, LongSupplier nanoClock) {
        this.console = console;
        this.redraws = redraws;
        this.clock = nanoClock;
    }

    @Override
    public void onConnected() {
        table = null;
    }

    @Override
    public void onSnapshotProgress(TableId reading, long rows, long estimatedRows) {
        long now = clock.getAsLong();
        if (!reading.equals(table)) {
            table = reading;
            firstRows = rows;
            firstSeen = now;
        } else if (now - lastShown < (redraws ? REDRAW_NANOS : PLAIN_NANOS)) {
            return;
        }
        lastShown = now;
        // The estimate comes from the source's statistics, and may be far too low.
        boolean estimated = rows < estimatedRows;
        StringBuilder line = new StringBuilder("Reading ").append(reading).append(": ");
        if (estimated && redraws) {
            int filled = (int) (BAR_WIDTH * rows / estimatedRows);
            line.append('[')
                    .append("#".repeat(filled))
                    .append("-".repeat(BAR_WIDTH - filled))
                    .append("] ");
        }
        line.append(estimated ? format("%,d of about %,d rows", rows, estimatedRows) : count(rows));
        if (now > firstSeen) {
            line.append(format(", %,.0f/s", (rows - firstRows) * 1e9 / (now - firstSeen)));
        }
        if (redraws) {
            console.status(line.toString());
        } else {
            console.say(line.toString());
        }
    }

    @Override
    public void onSnapshotDone(TableId done, long rows) {
        if (done.equals(table)) {
            table = null;
        }
        console.say("Read " + done + ": " + count(rows) + ".");
    }

    private static String count(long rows) {
        return rows == 1 ? "1 row" : format("%,d rows", rows);
    }

    @SuppressWarnings("AnnotateFormatMethod") // the annotation is not on the class path
    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
