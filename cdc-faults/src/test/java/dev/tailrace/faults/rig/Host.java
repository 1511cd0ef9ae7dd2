package dev.tailrace.faults.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A real child process that runs {@link Subject}. */
public final class Host implements AutoCloseable {
    private static final int KILLED = 128 + 9;

    private final Process process;
    private final PrintStream orders;
    private final Map<String, Instance> instances = new ConcurrentHashMap<>();
    private final Instance self = newInstance();

    public Host() {
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--enable-native-access=ALL-UNNAMED",
                        "-Xmx96m",
                        "-XX:+UseSerialGC",
                        "-XX:MarkSweepDeadRatio=0", // else a collection leaves garbage in place, and counts it
                        "-XX:TieredStopAtLevel=1",
                        "-XX:-UsePerfData",
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=off",
                        "-Djava.util.logging.config.file=/dev/null", // a driver warns of each cut
                        "-cp",
                        System.getProperty("java.class.path"),
                        Subject.class.getName())
                .redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().put("LC_MESSAGES", "C");
        try {
            process = builder.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        orders = new PrintStream(process.getOutputStream(), true, UTF_8);
        Thread listener = new Thread(this::listen, "host-listener");
        listener.setDaemon(true);
        listener.start();
    }

    /** What the process holds, with its heap in bytes after a full collection. */
    public record Weight(long files, long heap) {}

    /** Returns at once. */
    public Instance start(Launch launch) {
        Instance instance = newInstance();
        instance.order("start " + launch.format());
        return instance;
    }

    public List<String> threads() {
        return List.of(self.ask("threads", "threads").split(",", -1));
    }

    public Weight weigh() {
        String[] figures = self.ask("weigh", "weight").split(" ", -1);
        return new Weight(Long.parseLong(figures[0]), Long.parseLong(figures[1]));
    }

    /** Sends {@code kill -9}. */
    public void kill() {
        assertThat(process.isAlive()).isTrue();
        close();
        assertThat(process.exitValue()).isEqualTo(KILLED);
    }

    @Override
    public void close() {
        process.toHandle().destroyForcibly();
        process.onExit().join();
        orders.close();
    }

    private synchronized Instance newInstance() {
        String id = Integer.toString(instances.size());
        Instance instance = new Instance(order -> orders.println(id + " " + order), () -> process.isAlive());
        instances.put(id, instance);
        return instance;
    }

    private void listen() {
        try (BufferedReader lines = process.inputReader(UTF_8)) {
            for (String line; (line = lines.readLine()) != null; ) {
                String[] words = line.split(" ", 2);
                Instance instance = instances.get(words[0]);
                if (instance == null) {
                    System.err.println(line); // the JVM's own words
                } else {
                    instance.hear(words[1]);
                }
            }
        } catch (IOException killed) {
            // There is no more to hear.
        }
    }
}
