package dev.tailrace.connect.internal.task;

import dev.tailrace.RetryableException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.storage.OffsetStorageReader;

/**
 * A task's view of the stored offsets, which are the only proof that log may go. {@code commitRecord} comes before the
 * offset is stored and also for dropped records, and {@code commit} does not say which offsets it means.
 */
final class Offsets implements OffsetStorageReader, AutoCloseable {
    static final String WHEN_STORED = "which can take the worker's offset.flush.interval.ms (60 seconds by default)";

    private final OffsetStorageReader store;
    private final ExecutorService background;
    private final AtomicLong commits = new AtomicLong();

    Offsets(OffsetStorageReader store, String connector) {
        this.store = store;
        this.background = Executors.newSingleThreadExecutor(work -> {
            Thread thread = new Thread(work, "tailrace-" + connector + "-offsets");
            thread.setDaemon(true);
            return thread;
        });
    }

    /** From any thread: something may have been stored. */
    void committed() {
        commits.incrementAndGet();
    }

    long commits() {
        return commits.get();
    }

    /** A read waits for every transaction that is open on the offsets topic, and changes must flow meanwhile. */
    CompletableFuture<Map<Map<String, String>, Map<String, Object>>> readAside(List<Map<String, String>> partitions) {
        return CompletableFuture.supplyAsync(() -> offsets(partitions), background);
    }

    @Override
    @SuppressWarnings("NullAway") // null if there is none, as the interface says
    public <T> Map<String, Object> offset(Map<String, T> partition) {
        return offsets(List.of(partition)).get(partition);
    }

    @Override
    public <T> Map<Map<String, T>, Map<String, Object>> offsets(Collection<Map<String, T>> partitions) {
        try {
            return store.offsets(partitions);
        } catch (ConnectException e) {
            throw new RetryableException("Connect's offsets cannot be read: " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        background.shutdownNow();
    }
}
