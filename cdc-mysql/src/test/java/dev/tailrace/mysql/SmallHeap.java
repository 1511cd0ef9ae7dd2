package dev.tailrace.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tailrace.CheckpointStore;
import dev.tailrace.Pipeline;
import dev.tailrace.PipelineBuilder;
import dev.tailrace.RowChange;
import dev.tailrace.TailraceException;
import dev.tailrace.testkit.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** A JVM with little heap, which runs pipelines to a counting sink and prints how each ended. */
final class SmallHeap {
    private SmallHeap() {}

    /** Each run is a table, and after a space the place to start at, if any. Columns named hidden are excluded. */
    static String run(String heap, TestDatabase db, String... runs) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-Xmx" + heap,
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:TieredStopAtLevel=1",
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=off",
                "-cp",
                System.getProperty("java.class.path"),
                SmallHeap.class.getName(),
                db.url()));
        command.addAll(List.of(runs));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }

    public static void main(String[] arguments) throws InterruptedException {
        for (String run : List.of(arguments).subList(1, arguments.length)) {
            String[] parts = run.split(" ", 2);
            AtomicLong rows = new AtomicLong();
            PipelineBuilder builder = Pipeline.builder("small")
                    .source(MySqlSource.builder(arguments[0])
                            .tables(parts[0])
                            .excludeColumns("*.hidden")
                            .build())
                    .checkpoints(CheckpointStore.inMemory())
                    .sink(batch -> rows.addAndGet(batch.changes().stream()
                            .filter(RowChange.class::isInstance)
                            .count()));
            try (Pipeline pipeline = (parts.length == 2 ? builder.startAt(parts[1]) : builder).start()) {
                System.out.println(pipeline.awaitCaughtUp(Duration.ofMinutes(10)) ? rows + " rows" : "stuck");
            } catch (TailraceException e) {
                System.out.println(e.getMessage().replace('\n', ' '));
            }
        }
    }
}
