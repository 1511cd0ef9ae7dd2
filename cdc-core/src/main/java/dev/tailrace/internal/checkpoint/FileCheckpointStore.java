package dev.tailrace.internal.checkpoint;

import dev.tailrace.Checkpoint;
import dev.tailrace.RetryableException;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.jdbc.Failures;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** Keeps {@code NAME.checkpoint} in a folder, replaced by an atomic rename and guarded by a file lock. */
public final class FileCheckpointStore implements ReachableStore {

    private static final int SIGN_TRIES = 200;
    private static final long SIGN_PAUSE_NANOS = 5_000_000;

    private final Path folder;
    private final RequestFiles requests;

    public FileCheckpointStore(Path folder) {
        this.folder = folder.toAbsolutePath();
        this.requests = new RequestFiles(this.folder);
    }

    public Path folder() {
        return folder;
    }

    @Override
    public Optional<Checkpoint> read(String pipeline) {
        Path file = file(pipeline, "checkpoint");
        try {
            return Journal.read(pipeline, new PieceFiles(folder, pipeline), () -> PieceFiles.read(file))
                    .map(Checkpoint.class::cast);
        } catch (IOException e) {
            throw unusable(e);
        } catch (TailraceException e) {
            throw new TailraceException(
                    "Cannot use the state file " + file + ". " + e.getMessage()
                            + "\nFix: put back the right file. If the target holds the checkpoint, as with sync, deleting the"
                            + " file loses nothing.\nOtherwise deleting it starts a new pipeline with a new snapshot; run"
                            + " `cdc drop` then, to find what the old one left on the source.",
                    e);
        }
    }

    @Override
    public Lease acquire(String pipeline) {
        FileLease lease = new FileLease(pipeline);
        try {
            Files.createDirectories(folder);
            // Closing any channel to a file drops this process's lock on it. So the JVM's own lock table, through the
            // guard, decides who in this process may open the real lock file at all.
            if (lease.lock("guard", true) && lease.lock("lock", false)) {
                lease.putUpSign();
                return lease;
            }
        } catch (IOException e) {
            lease.close();
            throw unusable(e);
        }
        lease.close();
        throw new TailraceException("Pipeline " + pipeline + " is already running: its state in " + folder
                + " is locked.\nFix: stop it, or use another name if you mean a second pipeline.");
    }

    /** Tries the sign that a lease puts up, since trying the lock itself could turn a starting pipeline away. */
    @Override
    public boolean isLeased(String pipeline) {
        if (!Files.exists(file(pipeline, "sign"))) {
            return false;
        }
        try (FileLease probe = new FileLease(pipeline)) {
            return !probe.lock("sign-guard", true) || !probe.lock("sign", true);
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    @Override
    public void noteError(String pipeline, LastError error) {
        try {
            DurableFiles.replace(file(pipeline, "error"), file(pipeline, "error-draft"), error.format());
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    @Override
    public Optional<LastError> lastError(String pipeline) {
        try {
            return PieceFiles.read(file(pipeline, "error")).map(LastError::parse);
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    @Override
    public void post(String pipeline, Request request) {
        try {
            requests.post(pipeline, request);
        } catch (IOException e) {
            throw unusable(e);
        }
    }

    @Override
    public List<Request> requests(String pipeline) {
        try {
            return requests.requests(pipeline);
        } catch (IOException e) {
            throw new RetryableException("Cannot list the requests in " + folder + ": " + e.getMessage(), e);
        }
    }

    @Override
    public void remove(String pipeline, Request request) {
        try {
            requests.remove(pipeline, request);
        } catch (IOException e) {
            throw new RetryableException("Cannot remove a request from " + folder + ": " + e.getMessage(), e);
        }
    }

    private Path file(String pipeline, String extension) {
        Path file = folder.resolve(pipeline + "." + extension);
        if (!folder.equals(file.getParent())) {
            throw new IllegalArgumentException("'" + pipeline + "' cannot name a pipeline.");
        }
        return file;
    }

    private TailraceException unusable(IOException cause) {
        String reason = Failures.ofFolder(folder, cause);
        return new TailraceException(
                "Cannot keep state in " + folder + ": " + reason + "."
                        + "\nFix: name a folder that this user can read and write.",
                cause);
    }

    @Override
    public String toString() {
        return "the state folder " + folder;
    }

    private final class FileLease implements UnconfinedLease {
        private final String pipeline;
        private final Journal journal = new Journal();
        private final Deque<FileChannel> channels = new ArrayDeque<>();
        private final List<FileLock> locks = new ArrayList<>(); // the JVM's lock table holds them only weakly

        FileLease(String pipeline) {
            this.pipeline = pipeline;
        }

        boolean lock(String extension, boolean shared) throws IOException {
            return tryLock(open(extension), shared);
        }

        /** Waits out anyone who is looking at the sign. The lease holds even without it. */
        void putUpSign() throws IOException {
            if (lockPatiently("sign-guard", true)) {
                lockPatiently("sign", false);
            }
        }

        private boolean lockPatiently(String extension, boolean shared) throws IOException {
            FileChannel channel = open(extension);
            for (int tries = 0; tries < SIGN_TRIES; tries++) {
                if (tryLock(channel, shared)) {
                    return true;
                }
                LockSupport.parkNanos(SIGN_PAUSE_NANOS);
            }
            return false;
        }

        private FileChannel open(String extension) throws IOException {
            FileChannel channel = FileChannel.open(
                    file(pipeline, extension),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE);
            channels.push(channel);
            return channel;
        }

        private boolean tryLock(FileChannel channel, boolean shared) throws IOException {
            try {
                FileLock lock = channel.tryLock(0, Long.MAX_VALUE, shared);
                return lock != null && locks.add(lock);
            } catch (OverlappingFileLockException heldInThisProcess) {
                return false;
            }
        }

        @Override
        public void save(Checkpoint checkpoint) {
            try {
                journal.save(checkpoint, new PieceFiles(folder, pipeline), head -> {
                    DurableFiles.replace(file(pipeline, "checkpoint"), file(pipeline, "draft"), head);
                    return true;
                });
            } catch (IOException e) {
                throw new RetryableException("Cannot write the checkpoint in " + folder + ": " + e.getMessage(), e);
            }
        }

        @Override
        public void delete() {
            try {
                requests.clear(pipeline);
                DurableFiles.delete(file(pipeline, "checkpoint"));
                journal.forget();
                PieceFiles pieces = new PieceFiles(folder, pipeline);
                pieces.deleteAll(pieces.names());
                for (String extension :
                        List.of("draft", "error", "error-draft", "sign", "sign-guard", "guard", "lock")) {
                    Files.deleteIfExists(file(pipeline, extension));
                }
            } catch (IOException e) {
                throw unusable(e);
            }
        }

        @Override
        public void close() {
            while (!channels.isEmpty()) {
                Failures.closeQuietly(channels.pop());
            }
        }
    }
}
