package dev.tailrace.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs the command line as a process of its own, in one folder and in the C locale. */
final class Cdc implements AutoCloseable {
    private final Path folder;
    private final Map<String, String> environment = new HashMap<>(Map.of("LC_ALL", "C"));
    private final List<Process> started = new ArrayList<>();

    Cdc(Path folder) {
        this.folder = folder;
    }

    record Result(int exit, String out, String err) {
        Result assertSuccess() {
            assertThat(exit).as(err).isZero();
            return this;
        }

        /** One message with these words, no data and no stack trace. */
        void assertRefusal(int code, String... words) {
            assertThat(err).contains(words).doesNotContain("\tat ", "Unexpected failure", "Trying again");
            assertThat(err.lines()).doesNotHaveDuplicates().hasSizeLessThan(6);
            assertThat(exit).as(err).isEqualTo(code);
            assertThat(out).isEmpty();
        }
    }

    record Running(Process process, Path out, Path err) {
        Result finish() throws Exception {
            return new Result(process.waitFor(), read(out), read(err));
        }

        void awaitOut(String text) throws Exception {
            await(out, text);
        }

        void awaitErr(String text) throws Exception {
            await(err, text);
        }

        private void await(Path file, String text) throws Exception {
            for (boolean alive = true;
                    !read(file).contains(text);
                    alive = !process.waitFor(20, TimeUnit.MILLISECONDS)) {
                assertThat(alive)
                        .as("running until it prints %s, but said: %s", text, read(err))
                        .isTrue();
            }
        }

        private static String read(Path file) throws IOException {
            return new String(Files.readAllBytes(file), UTF_8);
        }
    }

    static String[] on(TestDatabase source, String command, String... more) {
        return Stream.concat(Stream.of(command, "--source", source.url(), "--table", "items"), Arrays.stream(more))
                .toArray(String[]::new);
    }

    Cdc with(String variable, String value) {
        environment.put(variable, value);
        return this;
    }

    Result run(String... arguments) throws Exception {
        return start(arguments).finish();
    }

    Running start(String... arguments) throws IOException {
        return startAppending(Files.createTempFile(folder, "out", ".txt"), arguments);
    }

    Running startAppending(Path out, String... arguments) throws IOException {
        return start(true, out, arguments);
    }

    /** Leaves stdout as a pipe for the caller to read or close. */
    Running startPiped(String... arguments) throws IOException {
        return start(false, Files.createTempFile(folder, "out", ".txt"), arguments);
    }

    private Running start(boolean toFile, Path out, String... arguments) throws IOException {
        Path temporary = Files.createDirectories(folder.resolve("tmp"));
        List<String> command = new ArrayList<>(PreparedJvm.command());
        command.addAll(List.of("-Djava.io.tmpdir=" + temporary, Main.class.getName()));
        command.addAll(List.of(arguments));

        Path err = Files.createTempFile(folder, "err", ".txt");
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(folder.toFile()).redirectError(err.toFile());
        if (toFile) {
            builder.redirectOutput(ProcessBuilder.Redirect.appendTo(out.toFile()));
        }
        builder.environment().keySet().removeIf(name -> name.endsWith("PASSWORD") || name.endsWith("_OPTIONS"));
        builder.environment().putAll(environment);
        Process process = builder.start();
        started.add(process);
        return new Running(process, out, err);
    }

    @Override
    public void close() {
        started.forEach(process -> process.destroyForcibly().onExit().join());
    }
}
