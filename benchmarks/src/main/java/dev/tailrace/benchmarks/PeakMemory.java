package dev.tailrace.benchmarks;

import com.sun.management.GarbageCollectionNotificationInfo;
import java.io.IOException;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;

/** The most memory that this process has needed. Only a full collection tells live objects from old garbage. */
final class PeakMemory {
    private static final long COLLECTION_GAP_MILLIS = 500;
    private static final Path STATUS = Path.of("/proc/self/status");

    private final List<String> heapPools = ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .map(MemoryPoolMXBean::getName)
            .toList();
    private final AtomicLong peak = new AtomicLong();

    private PeakMemory() {}

    static PeakMemory watch() {
        PeakMemory memory = new PeakMemory();
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            ((NotificationEmitter) collector).addNotificationListener((news, unused) -> memory.note(news), null, null);
        }
        Thread collecting = new Thread(PeakMemory::collectForEver, "benchmark-collector");
        collecting.setDaemon(true);
        collecting.start();
        return memory;
    }

    private static void collectForEver() {
        while (true) {
            System.gc();
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(COLLECTION_GAP_MILLIS));
        }
    }

    private void note(Notification news) {
        var collection = GarbageCollectionNotificationInfo.from((CompositeData) news.getUserData());
        if (collection.getGcAction().contains("major")) {
            long used = collection.getGcInfo().getMemoryUsageAfterGc().entrySet().stream()
                    .filter(pool -> heapPools.contains(pool.getKey()))
                    .mapToLong(pool -> pool.getValue().getUsed())
                    .sum();
            peak.accumulateAndGet(used, Math::max);
        }
    }

    double heapMegabytes() {
        return peak.get() / 1e6;
    }

    /** NaN where the system is not Linux. */
    static double residentMegabytes() throws IOException {
        return (Files.exists(STATUS) ? Files.readAllLines(STATUS) : List.<String>of())
                .stream()
                        .filter(line -> line.startsWith("VmHWM:"))
                        .mapToDouble(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024 / 1e6)
                        .findFirst()
                        .orElse(Double.NaN);
    }
}
