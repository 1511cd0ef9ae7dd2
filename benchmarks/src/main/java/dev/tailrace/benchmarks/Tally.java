package dev.tailrace.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import dev.tailrace.Operation;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Counts and sums the changes that a consumer is given, in order, and measures the process while they come. */
final class Tally {
    private final ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    private final OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    private final CompletableFuture<Result> result = new CompletableFuture<>();
    private final long expected;
    private long inserts;
    private long updates;
    private long deletes;
    private long checksum;
    private long startMillis;
    private long startNanos;
    private long startCpu;
    private long startBytes;

    /** Takes the values that the two libraries give in different forms, so that reading them is not optimised away. */
    int uncompared;

    Tally(long expected) {
        this.expected = expected;
    }

    void add(long value) {
        checksum = 1_000_003 * checksum + value;
    }

    void add(@Nullable Object value) {
        add(Objects.hashCode(value));
    }

    void touch(@Nullable Object value) {
        uncompared += Objects.hashCode(value);
    }

    /** Ends a change whose values were added. */
    void count(Operation operation) {
        switch (operation) {
            case INSERT -> inserts++;
            case UPDATE -> updates++;
            case DELETE -> deletes++;
            default -> fail(new IllegalStateException("The backlog has no " + operation + "."));
        }
        add(operation.name());
        long seen = inserts + updates + deletes;
        if (seen == 1) {
            startMillis = ManagementFactory.getRuntimeMXBean().getUptime();
            startBytes = allocatedBytes();
            startCpu = system.getProcessCpuTime();
            startNanos = System.nanoTime();
        } else if (seen == expected) {
            result.complete(new Result(
                    new Result.Delivered(inserts, updates, deletes, checksum),
                    startMillis,
                    System.nanoTime() - startNanos,
                    system.getProcessCpuTime() - startCpu,
                    allocatedBytes() - startBytes));
        }
    }

    void fail(Throwable cause) {
        result.completeExceptionally(cause);
    }

    Result await() {
        return result.join();
    }

    private long allocatedBytes() {
        return Arrays.stream(threads.getThreadAllocatedBytes(threads.getAllThreadIds()))
                .filter(bytes -> bytes > 0)
                .sum();
    }
}
