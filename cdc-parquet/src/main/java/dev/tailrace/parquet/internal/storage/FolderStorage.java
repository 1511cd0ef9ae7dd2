package dev.tailrace.parquet.internal.storage;

import static java.util.Objects.requireNonNull;

import dev.tailrace.TailraceException;
import dev.tailrace.internal.checkpoint.DurableFiles;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** A folder of a file system that has hard links and atomic renames. */
public final class FolderStorage implements Storage {
    public static final String STAGING = "_staging";

    private final Path root;

    public FolderStorage(Path root) {
        this.root = root.toAbsolutePath().normalize();
    }

    @Override
    public List<Item> list(String folder) throws IOException {
        requireFolder();
        List<Item> items = new ArrayList<>();
        try (DirectoryStream<Path> paths = Files.newDirectoryStream(root.resolve(folder))) {
            for (Path path : paths) {
                File file = path.toFile();
                items.add(new Item(file.getName(), file.isDirectory() ? -1 : file.length()));
            }
        } catch (NoSuchFileException | NotDirectoryException none) {
            return List.of();
        }
        return items;
    }

    private void requireFolder() {
        for (Path part = root; part != null && !Files.isDirectory(part); part = part.getParent()) {
            if (Files.exists(part)) {
                throw new TailraceException(
                        "The landing cannot be at " + root + ", since " + part + " is a file.\nFix: name a folder.");
            }
        }
    }

    @Override
    public Optional<byte[]> read(String path) throws IOException {
        try {
            return Optional.of(Files.readAllBytes(root.resolve(path)));
        } catch (NoSuchFileException none) {
            return Optional.empty();
        }
    }

    @Override
    public byte[] read(String path, long offset, int length) throws IOException {
        Path file = root.resolve(path);
        try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
            byte[] bytes = new byte[length];
            in.seek(offset);
            in.readFully(bytes);
            return bytes;
        } catch (FileNotFoundException unopened) {
            throw Files.notExists(file)
                    ? new NoSuchFileException(file.toString())
                    : new AccessDeniedException(file.toString());
        }
    }

    @Override
    public boolean create(String path, byte[] content) throws IOException {
        Path folder = requireNonNull(root.resolve(path).getParent());
        makeFolder(folder);
        boolean isNew = link(root.resolve(path), content);
        DurableFiles.syncFolder(folder);
        return isNew;
    }

    @Override
    public void createAll(Map<String, byte[]> contents) throws IOException {
        Set<Path> changed = makeFoldersOf(contents.keySet());
        SideBySide.each(contents.entrySet(), file -> link(root.resolve(file.getKey()), file.getValue()));
        SideBySide.each(changed, DurableFiles::syncFolder);
    }

    private boolean link(Path file, byte[] content) throws IOException {
        Path draft = Files.createFile(staging().resolve(UUID.randomUUID() + Drafts.LOOSE));
        try {
            try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
                out.write(content);
                out.getFD().sync();
            }
            Files.createLink(file, draft); // a rename would replace a rival's file
        } catch (FileAlreadyExistsException taken) {
            return false;
        } finally {
            Files.deleteIfExists(draft);
        }
        return true;
    }

    @Override
    public void requireExclusiveCreate() throws IOException {
        Path draft = Files.createFile(staging().resolve(UUID.randomUUID() + Drafts.LOOSE));
        try {
            Files.delete(Files.createLink(draft.resolveSibling(UUID.randomUUID() + Drafts.LOOSE), draft));
        } catch (FileSystemException | UnsupportedOperationException e) {
            throw new TailraceException(
                    "The file system of " + root + " makes no hard links, which keep two writers apart."
                            + "\nFix: land on a local disk or NFS, or in a bucket through its own API and not through a mount.",
                    e);
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    @Override
    public Path staging() throws IOException {
        Path staging = root.resolve(STAGING);
        makeFolder(staging);
        return staging;
    }

    @Override
    public void publish(Map<String, Path> staged) throws IOException {
        Set<Path> changed = makeFoldersOf(staged.keySet());
        SideBySide.each(staged.entrySet(), entry -> {
            try (FileChannel channel = FileChannel.open(entry.getValue(), StandardOpenOption.WRITE)) {
                channel.force(true);
            }
            Files.move(entry.getValue(), root.resolve(entry.getKey()), StandardCopyOption.ATOMIC_MOVE);
        });
        SideBySide.each(changed, DurableFiles::syncFolder);
    }

    @Override
    public void delete(String path) throws IOException {
        Files.deleteIfExists(root.resolve(path));
    }

    @Override
    public String locate(String path) {
        return root.resolve(path).toString();
    }

    /** Returns the folders that must be synced once the files are in place. */
    private Set<Path> makeFoldersOf(Set<String> paths) throws IOException {
        makeFolder(root);
        Set<Path> changed = new HashSet<>();
        for (String path : paths) {
            Path folder = requireNonNull(root.resolve(path).getParent());
            changed.add(folder);
            for (Path missing = folder; !Files.isDirectory(missing); changed.add(missing)) {
                missing = requireNonNull(missing.getParent());
            }
            Files.createDirectories(folder);
        }
        return changed;
    }

    /** A new folder is only as durable as its entry in its parent. */
    private static void makeFolder(Path folder) throws IOException {
        Path parent = folder.getParent();
        if (parent != null && !Files.isDirectory(folder)) {
            makeFolder(parent);
            Files.createDirectories(folder);
            DurableFiles.syncFolder(parent);
        }
    }
}
