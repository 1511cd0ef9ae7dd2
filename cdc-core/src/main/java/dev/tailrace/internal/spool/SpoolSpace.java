package dev.tailrace.internal.spool;

import dev.tailrace.TailraceException;
import dev.tailrace.internal.jdbc.Failures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Where a pipeline may spool, and how much. All its spool files count against the one cap. */
public final class SpoolSpace {
    private static final int PERCENT_OF_FREE_SPACE = 60;
    /** Left free, since even to shrink the queue takes a new manifest and a new checkpoint. */
    private static final long RESERVE = 16 << 20;

    private final Path folder;
    private final long memoryBudget;
    private final long cap;
    private @Nullable Disk disk;
    private long used;
    private long queued;

    @FunctionalInterface
    interface Disk {
        long usableBytes() throws IOException;
    }

    /** @param cap the most bytes on disk, or 0 for a share of what the disk has for the spool at the time */
    public SpoolSpace(Path folder, long memoryBudget, long cap) {
        this(folder, memoryBudget, cap, null);
    }

    SpoolSpace(Path folder, long memoryBudget, long cap, @Nullable Disk disk) {
        this.disk = disk;
        this.folder = folder.toAbsolutePath();
        this.memoryBudget = memoryBudget;
        this.cap = cap;
    }

    public static SpoolSpace byDefault() {
        return new SpoolSpace(temporaryFolder(), defaultMemoryBudget(), 0);
    }

    public static Path temporaryFolder() {
        return Path.of(System.getProperty("java.io.tmpdir"));
    }

    public static long defaultMemoryBudget() {
        return Math.min(64L << 20, Runtime.getRuntime().maxMemory() / 16);
    }

    Path folder() {
        return folder;
    }

    long memoryBudget() {
        return memoryBudget;
    }

    synchronized long usable() throws IOException {
        if (disk == null) {
            disk = Files.getFileStore(folder)::getUsableSpace;
        }
        return disk.usableBytes();
    }

    synchronized long cap() throws IOException {
        return cap != 0 ? cap : Math.max(1, (usable() + used) / 100 * PERCENT_OF_FREE_SPACE);
    }

    private long room() throws IOException {
        return Math.min(cap() - used, usable() - RESERVE);
    }

    /** False, and nothing is taken, if it would pass the cap or fill the disk. */
    synchronized boolean take(long bytes) throws IOException {
        if (bytes > room()) {
            return false;
        }
        used += bytes;
        return true;
    }

    /** The queue leaves a tenth for open transactions, since it can wait and they cannot. */
    synchronized boolean hasRoomInQueue(long bytes) throws IOException {
        long limit = cap();
        return bytes <= room() && bytes <= limit - limit / 10 - queued;
    }

    synchronized void queueGrew(long bytes) {
        queued += bytes;
        used += bytes;
    }

    synchronized ScratchException tooSmallForScratch() throws IOException {
        String bound = room() < cap() - used ? "the disk has free" : "the spool's limit of " + cap() + " bytes";
        return new ScratchException(
                "The source's open transactions need more than " + bound + " in " + folder
                        + (queued == 0 ? "." : ", where " + queued + " bytes wait for the sink.")
                        + "\nFix: raise --spool-limit (spoolLimit in the API), or name a larger disk with --spool-dir"
                        + " (spoolFolder). Nothing is lost.",
                null);
    }

    synchronized void release(long bytes) {
        used -= bytes;
    }

    synchronized long used() {
        return used;
    }

    TailraceException unusable(IOException cause) {
        String reason = Failures.ofFolder(folder, cause);
        return new TailraceException(
                "Cannot spool in " + folder + ": " + reason + ".\nFix: make room there, or name a folder that has room"
                        + " and that this user can write with --spool-dir (spoolFolder in the API). Nothing is lost.",
                cause);
    }
}
