package dev.tailrace.internal.spool;

import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.DurableFiles;
import dev.tailrace.internal.checkpoint.PipelineState;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The folder {@code NAME.spool}: a manifest and numbered segments. It exists only while a queue does. */
public final class QueueFolder {
    private static final String MANIFEST = "manifest";
    private static final String DRAFT = "draft";
    private static final Pattern SEGMENT = Pattern.compile("\\d{10}\\.segment");

    static final String WITHOUT_IT =
            "The pipeline then goes on from what the sink has if the source still has that log,"
                    + " and otherwise stops and names `cdc resnapshot`.";

    private final SpoolSpace space;
    private final Path path;

    public QueueFolder(SpoolSpace space, String pipeline) {
        this.space = space;
        this.path = space.folder().resolve(pipeline + ".spool");
    }

    /** For a start that would not deliver what is spooled. */
    public void requireNothingFor(PipelineState state) {
        try {
            if (manifest()
                    .filter(found -> !found.isEmpty() && found.pipelineId().equals(state.pipelineId()))
                    .isPresent()) {
                throw new TailraceException("The spool " + path + " holds changes that the sink has not had."
                        + "\nFix: run with --spool-when-down (spoolWhileSinkIsDown in the API) until the pipeline has"
                        + " caught up. Nothing is lost.");
            }
        } catch (IOException e) {
            throw space.unusable(e);
        }
    }

    /** Removes the queue unless it is plainly another pipeline's, and describes what was removed. */
    public Optional<String> drop(PipelineState state) {
        try {
            if (!Files.isDirectory(path) || (state.isBorn() && isOwnedByOtherThan(state))) {
                return Optional.empty();
            }
            delete();
            return Optional.of("the spool " + path);
        } catch (IOException e) {
            throw space.unusable(e);
        }
    }

    private boolean isOwnedByOtherThan(PipelineState state) throws IOException {
        try {
            return manifest()
                    .filter(found -> !found.pipelineId().equals(state.pipelineId()))
                    .isPresent();
        } catch (TailraceException damaged) {
            return false;
        }
    }

    Optional<Manifest> manifest() throws IOException {
        Path file = path.resolve(MANIFEST);
        if (!Files.exists(file)) {
            if (!segments().isEmpty()) {
                throw damage(file, "it is missing");
            }
            return Optional.empty();
        }
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            return Optional.of(Manifest.read(BlockInput.of(in, 0), file));
        } catch (BlockInput.Damage e) {
            throw damage(file, e.getMessage());
        }
    }

    /** Fails if the folder is there, as when two pipelines of one name share a disk. */
    void create(Manifest empty) throws IOException {
        if (!Files.isDirectory(space.folder())) {
            Files.createDirectories(space.folder());
        }
        Files.createDirectory(path, PrivateFiles.folder(path));
        save(empty);
        DurableFiles.syncFolder(space.folder());
    }

    void save(Manifest manifest) throws IOException {
        Path draft = path.resolve(DRAFT);
        try (RandomAccessFile file = createFile(draft)) {
            manifest.write(new BlockOutput((block, length) -> file.write(block, 0, length), 0));
            file.getFD().sync();
        }
        Files.move(draft, path.resolve(MANIFEST), StandardCopyOption.ATOMIC_MOVE);
        DurableFiles.syncFolder(path);
    }

    /** The name is durable before a manifest can speak of it. */
    RandomAccessFile createSegment(long number) throws IOException {
        RandomAccessFile file = createFile(segment(number));
        try {
            DurableFiles.syncFolder(path);
            return file;
        } catch (IOException e) {
            file.close();
            throw e;
        }
    }

    Path segment(long number) {
        return path.resolve(String.format(Locale.ROOT, "%010d.segment", number));
    }

    List<Long> segments() throws IOException {
        if (!Files.isDirectory(path)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(path)) {
            return files.map(file -> file.getFileName().toString())
                    .filter(SEGMENT.asMatchPredicate())
                    .map(name -> Long.parseLong(name, 0, 10, 10))
                    .toList();
        }
    }

    /** The manifest goes last, so a crash leaves nothing that looks like damage to an empty queue. */
    void delete() throws IOException {
        if (!Files.isDirectory(path)) {
            return;
        }
        for (long number : segments()) {
            Files.delete(segment(number));
        }
        Files.deleteIfExists(path.resolve(DRAFT));
        DurableFiles.syncFolder(path);
        Files.deleteIfExists(path.resolve(MANIFEST));
        try {
            Files.delete(path);
        } catch (DirectoryNotEmptyException e) {
            throw new TailraceException(
                    "The spool " + path
                            + " holds files that are not Tailrace's.\nFix: move them away. Nothing is lost.",
                    e);
        }
    }

    TailraceException damage(Path file, @Nullable String what) {
        return new TailraceException("The spool file " + file + " is damaged: " + what + ".\nFix: put back the right"
                + " file, or delete the folder " + path + ". " + WITHOUT_IT);
    }

    private static RandomAccessFile createFile(Path file) throws IOException {
        Files.deleteIfExists(file);
        return new RandomAccessFile(
                Files.createFile(file, PrivateFiles.file(file)).toFile(), "rw");
    }

    @Override
    public String toString() {
        return path.toString();
    }
}
