package dev.tailrace.internal.checkpoint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps each request as {@code NAME.TURN.ID.request}. A turn is above all that wait, so no clock orders them. */
final class RequestFiles {
    private static final long MAX_BYTES = 16L << 20;
    private static final String DRAFT = "-draft";
    private static final Pattern NAME = Pattern.compile("(.+)\\.(\\d{1,18})\\.([\\w-]+)\\.request(" + DRAFT + ")?");
    private static final String ASK_AGAIN = "delete the file, and ask again.";

    private record Entry(Path file, long turn, String id, boolean isDraft) {}

    private final Path folder;
    private final IgnoredRequests ignored = new IgnoredRequests();

    RequestFiles(Path folder) {
        this.folder = folder;
    }

    void post(String pipeline, Request request) throws IOException {
        Files.createDirectories(folder);
        long turn = 1 + entries(pipeline).stream().mapToLong(Entry::turn).max().orElse(0);
        String name = pipeline + "." + turn + "." + request.id() + ".request";
        Path draft = folder.resolve(name + DRAFT);
        try {
            DurableFiles.replace(folder.resolve(name), draft, RequestFormat.format(pipeline, request));
        } finally {
            Files.deleteIfExists(draft);
        }
    }

    List<Request> requests(String pipeline) throws IOException {
        return entries(pipeline).stream()
                .filter(entry -> !entry.isDraft())
                .flatMap(entry -> read(pipeline, entry).stream())
                .toList();
    }

    private Optional<Request> read(String pipeline, Entry entry) {
        try {
            if (Files.size(entry.file()) > MAX_BYTES || !Files.isRegularFile(entry.file())) {
                throw new IllegalArgumentException("it is not a file of a request's size");
            }
            String text = new String(Files.readAllBytes(entry.file()), UTF_8);
            return Optional.of(RequestFormat.parse(pipeline, entry.id(), text));
        } catch (NoSuchFileException justRemoved) {
            return Optional.empty();
        } catch (IOException e) {
            ignored.warnOnce(entry.file().toString(), "it cannot be read", "let the pipeline's user read it.");
        } catch (IllegalArgumentException e) {
            ignored.warnOnce(entry.file().toString(), e.getMessage(), ASK_AGAIN);
        }
        return Optional.empty();
    }

    void remove(String pipeline, Request request) throws IOException {
        for (Entry entry : entries(pipeline)) {
            if (entry.id().equals(request.id())) {
                DurableFiles.delete(entry.file());
            }
        }
    }

    void clear(String pipeline) throws IOException {
        for (Entry entry : entries(pipeline)) {
            if (!Files.isDirectory(entry.file())) {
                DurableFiles.delete(entry.file());
            }
        }
    }

    private List<Entry> entries(String pipeline) throws IOException {
        List<Entry> entries = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder)) {
            for (Path file : files) {
                Matcher name = NAME.matcher(file.getFileName().toString());
                if (name.matches() && name.group(1).equals(pipeline)) {
                    entries.add(new Entry(file, Long.parseLong(name.group(2)), name.group(3), name.group(4) != null));
                }
            }
        } catch (NoSuchFileException noFolderYet) {
            return List.of();
        } catch (DirectoryIteratorException e) {
            throw new IOException(e.getMessage(), e);
        }
        entries.sort(Comparator.comparingLong(Entry::turn).thenComparing(Entry::id));
        return entries;
    }
}
