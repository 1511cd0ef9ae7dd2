package dev.tailrace.internal.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.TailraceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Pieces as the files {@code PIPELINE.NAME.piece}. */
final class PieceFiles implements Pieces<IOException> {
    private static final long MAX_BYTES = 256L << 20;

    private final Path folder;
    private final String pipeline;

    PieceFiles(Path folder, String pipeline) {
        this.folder = folder;
        this.pipeline = pipeline;
    }

    /** A head or a piece; empty if there is no such file. */
    static Optional<String> read(Path file) throws IOException {
        try {
            if (Files.size(file) > MAX_BYTES) {
                throw new TailraceException("The checkpoint is damaged: it is larger than 256 MiB.");
            }
            return Optional.of(new String(Files.readAllBytes(file), UTF_8));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    @Override
    public List<String> names() throws IOException {
        Pattern ours = Pattern.compile(Pattern.quote(pipeline) + "[.](" + NAME + ")[.]piece");
        try (Stream<Path> files = Files.list(folder)) {
            return files.map(file -> ours.matcher(file.getFileName().toString()))
                    .filter(Matcher::matches)
                    .map(match -> match.group(1))
                    .toList();
        }
    }

    @Override
    public Optional<String> get(String name) throws IOException {
        return read(file(name));
    }

    @Override
    public void put(String name, String text) throws IOException {
        DurableFiles.replace(file(name), folder.resolve(pipeline + ".draft"), text);
    }

    @Override
    public void delete(String name) throws IOException {
        Files.deleteIfExists(file(name));
    }

    private Path file(String name) {
        return folder.resolve(pipeline + "." + name + ".piece");
    }
}
