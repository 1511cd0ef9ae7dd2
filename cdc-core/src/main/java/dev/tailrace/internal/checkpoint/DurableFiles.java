package dev.tailrace.internal.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Changes to a folder that are whole, and on the disk when they return. */
public final class DurableFiles {
    private DurableFiles() {}

    public static void replace(Path file, Path draft, String text) throws IOException {
        try (FileOutputStream out = new FileOutputStream(draft.toFile())) {
            out.write(text.getBytes(UTF_8));
            out.getFD().sync();
        }
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        syncFolder(requireNonNull(file.getParent()));
    }

    static void delete(Path file) throws IOException {
        if (Files.deleteIfExists(file)) {
            syncFolder(requireNonNull(file.getParent()));
        }
    }

    /** Makes the names in the folder durable. */
    public static void syncFolder(Path folder) throws IOException {
        if (File.separatorChar == '/') { // Windows cannot open a folder
            try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
                channel.force(true);
            }
        }
    }
}
