package dev.tailrace.connect.internal.task;

import dev.tailrace.Acknowledgement;
import dev.tailrace.RetryableException;
import dev.tailrace.connect.internal.offset.HeadWriter;
import dev.tailrace.internal.jdbc.Failures;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Acknowledges a share's batches, and so lets their log go, once their offsets have been read back from Connect. */
final class Receipts {
    private static final Logger LOG = LoggerFactory.getLogger(Receipts.class);
    private static final long READ_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    /** A read can fail, and a share that waits for one gives Connect nothing more to commit. */
    private static final long UNPROMPTED_READ_NANOS = TimeUnit.SECONDS.toNanos(10);

    private record Open(long sequence, Runnable acknowledge) {}

    private final Offsets offsets;
    private final HeadWriter heads;
    private final Deque<Open> open = new ArrayDeque<>();
    private @Nullable CompletableFuture<Map<Map<String, String>, Map<String, Object>>> reading;
    private long commitsSeen = -1;
    private long readNanos = System.nanoTime() - READ_INTERVAL_NANOS;

    Receipts(Offsets offsets, HeadWriter heads) {
        this.offsets = offsets;
        this.heads = heads;
    }

    /** For what the latest head covers. */
    void issue(@Nullable Acknowledgement acknowledgement) {
        open.add(new Open(heads.sequence(), acknowledgement == null ? () -> {} : acknowledgement::durable));
    }

    boolean areSettled() {
        return open.isEmpty();
    }

    /** Never waits. Returns whether the heads have a new base. */
    boolean settle() {
        if (reading == null) {
            beginReadIfDue();
            return false;
        } else if (!reading.isDone()) {
            return false;
        }
        try {
            return take(reading.join());
        } catch (CompletionException failed) {
            if (!(failed.getCause() instanceof RetryableException passing)) {
                throw failed;
            }
            LOG.warn("The source keeps its log for now. {}", Failures.headline(passing));
            return false;
        } finally {
            reading = null;
        }
    }

    /** As {@link #settle}, but it reads now, so that a zombie finds out before it touches the source. */
    boolean settleNow() {
        reading = null;
        return take(offsets.offsets(heads.toReadBack()));
    }

    private void beginReadIfDue() {
        long commits = offsets.commits();
        long now = System.nanoTime();
        long interval = commits == commitsSeen ? UNPROMPTED_READ_NANOS : READ_INTERVAL_NANOS;
        if (heads.awaitsStore() && now - readNanos >= interval) {
            commitsSeen = commits;
            readNanos = now;
            reading = offsets.readAside(heads.toReadBack());
        }
    }

    private boolean take(Map<Map<String, String>, Map<String, Object>> stored) {
        boolean newBase = heads.confirm(stored);
        while (!open.isEmpty() && open.getFirst().sequence() <= heads.storedSequence()) {
            open.removeFirst().acknowledge().run();
        }
        return newBase;
    }
}
