package dev.tailrace.testkit.internal.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds installed programs, and asks them short questions. */
public final class Programs {
    private Programs() {}

    /** What the command printed; empty if it is missing or failed. */
    public static Optional<String> output(List<String> command) {
        try {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            process.getOutputStream().close();
            try (InputStream out = process.getInputStream()) {
                String text = new String(out.readAllBytes(), UTF_8);
                return process.onExit().join().exitValue() == 0 ? Optional.of(text) : Optional.empty();
            }
        } catch (IOException missing) {
            return Optional.empty();
        }
    }

    public static Stream<Path> searchPath() {
        return Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .filter(folder -> !folder.isEmpty())
                .map(Path::of);
    }

    /** The {@code bin} folders of a folder's children whose names begin with the prefix, highest name first. */
    public static Stream<Path> binFolders(String parent, String prefix) {
        File[] children = new File(parent).listFiles((folder, name) -> name.startsWith(prefix));
        return Stream.ofNullable(children)
                .flatMap(Arrays::stream)
                .sorted(Comparator.reverseOrder())
                .map(child -> child.toPath().resolve("bin"));
    }
}
