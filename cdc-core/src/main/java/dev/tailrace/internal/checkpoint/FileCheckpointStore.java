package dev.tailrace.internal.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.Checkpoint;
import dev.tailrace.CheckpointStore;
import dev.tailrace.RetryableException;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.jdbc.Failures;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** Keeps {@code NAME.checkpoint} in a folder, replaced by an atomic rename and guarded by a file lock. */
public final class FileCheckpointStore implements CheckpointStore {
    private static final long MAX_BYTES = 256L << 20;

    private final Path folder;

    public FileCheckpointStore(Path folder) {
        this.folder = folder.toAbsolutePath();
    }

    public Path folder() {
        return folder;
    }

    @Override
    public Optional<Checkpoint> read(String pipeline) {
        Path file = file(pipeline, "checkpoint");
        try {
            if (Files.size(file) > MAX_BYTES) {
                throw new TailraceException("The checkpoint is damaged: it is larger than 256 MiB.");
            }
            return Optional.of(CheckpointFormat.parseFor(pipeline, new String(Files.readAllBytes(file), UTF_8)));
        } catch (NoSuchFileException e) {
            return Optional.empty();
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
                return lease;
            }
        } catch (IOException e) {
            lease.close();
            throw unusable(e);
        }
        lease.close();
        throw new TailraceException("Pipeline " + pipeline + " is already running: its state in " + folder
                + " is locked.\nFix: stop it, or give this one another name.");
    }

    private Path file(String pipeline, String extension) {
        Path file = folder.resolve(pipeline + "." + extension);
        if (!folder.equals(file.getParent())) {
            throw new IllegalArgumentException("'" + pipeline + "' cannot name a pipeline.");
        }
        return file;
    }

    private TailraceException unusable(IOException cause) {
        String reason = cause instanceof AccessDeniedException
                ? "permission is denied"
                : Files.isRegularFile(folder) ? "it is a file" : cause.getMessage();
        return new TailraceException(
                "Cannot keep state in " + folder + ": " + reason + "."
                        + "\nFix: name a folder that this user can read and write.",
                cause);
    }

    @Override
    public String toString() {
        return "the state folder " + folder;
    }

    private final class FileLease implements Lease {
        private final String pipeline;
        private final Deque<FileChannel> channels = new ArrayDeque<>();
        private final List<FileLock> locks = new ArrayList<>(); // the JVM's lock table holds them only weakly

        FileLease(String pipeline) {
            this.pipeline = pipeline;
        }

        boolean lock(String extension, boolean shared) throws IOException {
            FileChannel channel = FileChannel.open(
                    file(pipeline, extension),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE);
            channels.push(channel);
            try {
                FileLock lock = channel.tryLock(0, Long.MAX_VALUE, shared);
                return lock != null && locks.add(lock);
            } catch (OverlappingFileLockException heldInThisProcess) {
                return false;
            }
        }

        @Override
        public void save(Checkpoint checkpoint) {
            Path draft = file(pipeline, "draft");
            try {
                try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
                    out.write(checkpoint.format().getBytes(UTF_8));
                    out.getFD().sync();
                }
                Files.move(draft, file(pipeline, "checkpoint"), StandardCopyOption.ATOMIC_MOVE);
                syncFolder();
            } catch (IOException e) {
                throw new RetryableException("Cannot write the checkpoint in " + folder + ": " + e.getMessage(), e);
            }
        }

        private void syncFolder() throws IOException {
            if (File.separatorChar == '/') { // Windows cannot open a folder
                try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
                    channel.force(true);
                }
            }
        }

        @Override
        public void delete() {
            try {
                for (String extension : List.of("checkpoint", "draft", "guard", "lock")) {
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
