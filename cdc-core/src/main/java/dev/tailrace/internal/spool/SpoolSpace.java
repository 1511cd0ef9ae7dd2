package dev.tailrace.internal.spool;

import dev.tailrace.RetryableException;
import dev.tailrace.TailraceException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where a pipeline may spool, and how much. All its spool files count against the one cap. */
public final class SpoolSpace {
    private static final int PERCENT_OF_FREE_SPACE = 60;

    private final Path folder;
    private final long memoryBudget;
    private long cap;
    private long used;
    private long queued;

    /** @param cap the most bytes on disk, or 0 for a share of what is free when the disk is first needed */
    public SpoolSpace(Path folder, long memoryBudget, long cap) {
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

    synchronized long cap() throws IOException {
        if (cap == 0) {
            cap = Math.max(1, (Files.getFileStore(folder).getUsableSpace() + used) / 100 * PERCENT_OF_FREE_SPACE);
        }
        return cap;
    }

    /** False, and nothing is taken, if it would pass the cap. */
    synchronized boolean take(long bytes) throws IOException {
        if (bytes > cap() - used) {
            return false;
        }
        used += bytes;
        return true;
    }

    /** The queue leaves a tenth for open transactions, since it can wait and they cannot. */
    synchronized boolean hasRoomInQueue(long bytes) throws IOException {
        return bytes <= cap() - used && bytes <= cap() - cap() / 10 - queued;
    }

    synchronized void queueGrew(long bytes) {
        queued += bytes;
        used += bytes;
    }

    synchronized TailraceException tooSmallForScratch() throws IOException {
        String message =
                "The source's open transactions need more than the spool's limit of " + cap() + " bytes in " + folder
                        + (queued == 0 ? "." : " leaves beside the " + queued + " that wait for the sink.")
                        + "\nFix: raise --spool-limit (spoolLimit in the API), or name a larger disk with --spool-dir"
                        + " (spoolFolder). Nothing is lost.";
        return queued == 0 ? new TailraceException(message) : new RetryableException(message);
    }

    synchronized void release(long bytes) {
        used -= bytes;
    }

    synchronized long used() {
        return used;
    }

    TailraceException unusable(IOException cause) {
        String reason = cause instanceof AccessDeniedException
                ? "permission is denied"
                : Files.isRegularFile(folder) ? "it is a file" : cause.getMessage();
        return new TailraceException(
                "Cannot spool in " + folder + ": " + reason + ".\nFix: make room there, or name a folder that has room"
                        + " and that this user can write with --spool-dir (spoolFolder in the API). Nothing is lost.",
                cause);
    }
}
