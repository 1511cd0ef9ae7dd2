package dev.tailrace.testkit.internal.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.testkit.internal.process.Sandbox;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fills new data folders. Tailrace's own build starts dozens of MySQL servers, and has each copy the first one's. */
public record DataTemplates(@Nullable Path folder) {
    /** A server makes these if they are missing: its UUID and keys, which must be its own, and empty work files. */
    private static final Pattern LEFT_OUT = Pattern.compile("auto\\.cnf|.*\\.pem|.*\\.dblwr|#ib_redo\\d+_tmp");

    /** With no folder, unless the build names one. */
    public static DataTemplates configured() {
        String named = System.getProperty("tailrace.testkit.templates", "");
        return new DataTemplates(named.isEmpty() ? null : Path.of(named));
    }

    public void fill(Path data, MySqlBinaries binaries, List<String> options, Sandbox sandbox) {
        List<String> all = new ArrayList<>(options);
        all.add("--tmpdir=" + sandbox.folder());
        List<String> initialize = binaries.initialize(data, all);
        if (folder == null || binaries.mariaDb()) { // MariaDB's installer is about as quick as a copy
            sandbox.run(initialize);
            return;
        }
        Path template = folder.resolve(name(binaries.server().toFile(), options));
        try {
            if (Files.isDirectory(template)) {
                copy(template, data, sandbox::own);
            } else {
                sandbox.run(initialize);
                publish(data, template);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot use the template " + template + ".\nFix: delete it.", e);
        }
    }

    private static String name(File server, List<String> options) {
        String origin = server + " " + server.length() + " " + server.lastModified() + " " + options;
        return UUID.nameUUIDFromBytes(origin.getBytes(UTF_8)).toString();
    }

    /** Other JVMs see a whole template or none. */
    private static void publish(Path data, Path template) throws IOException {
        Path draft = Files.createDirectories(template.resolveSibling("draft-" + UUID.randomUUID()));
        copy(data, draft, file -> {});
        try {
            Files.move(draft, template, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            if (!Files.isDirectory(template)) {
                throw e;
            }
            for (Path file :
                    walk(draft).stream().sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file); // another was first
            }
        }
    }

    private static void copy(Path from, Path to, Consumer<Path> afterEach) throws IOException {
        for (Path file : walk(from)) {
            if (!LEFT_OUT.matcher(file.toFile().getName()).matches()) {
                Path copy = to.resolve(from.relativize(file));
                afterEach.accept(Files.isDirectory(file) ? Files.createDirectories(copy) : Files.copy(file, copy));
            }
        }
    }

    private static List<Path> walk(Path root) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            return files.toList();
        }
    }
}
