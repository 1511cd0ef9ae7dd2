package dev.tailrace.benchmarks;

import static java.util.Objects.requireNonNull;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.TimeUnit;

/** Writes a backlog once, and has Debezium and Tailrace drain it in turn. */
public final class Benchmark {
    private static final String USAGE = "usage: benchmarks/run postgres|mysql [--runs N] [--changes N]\n"
            + "Runs are 1 or more, and changes a multiple of " + Orders.ROUND + ".";

    private Benchmark() {}

    public static void main(String[] args) throws Exception {
        Map<String, Integer> options = new HashMap<>(Map.of("--runs", 3, "--changes", 1_000_000));
        boolean valid = args.length % 2 == 1;
        for (int i = 1; valid && i < args.length; i += 2) {
            valid = args[i + 1].matches("[1-9]\\d{0,8}") && options.put(args[i], Integer.valueOf(args[i + 1])) != null;
        }
        int changes = requireNonNull(options.get("--changes"));
        if (!valid || changes % Orders.ROUND != 0) {
            System.err.println(USAGE);
            System.exit(2);
        }
        try (Scratch scratch = new Scratch();
                Backlog backlog = backlog(args[0], scratch.folder())) {
            System.err.println("Writing " + changes + " changes...");
            backlog.write(changes);
            compare(backlog, scratch.folder(), changes, requireNonNull(options.get("--runs")));
        }
    }

    private static Backlog backlog(String database, Path folder) {
        return switch (database) {
            case "postgres" -> new PostgresBacklog(folder);
            case "mysql" -> new MySqlBacklog(folder);
            default -> throw new IllegalArgumentException(USAGE);
        };
    }

    private static void compare(Backlog backlog, Path folder, int changes, int runs) throws Exception {
        Report report = new Report(System.out);
        report.begin(backlog.server(), changes);
        for (int run = 1; run <= runs; run++) {
            Result debezium = drain(DebeziumDrain.class, backlog, folder, changes);
            report.add(run, "Debezium", debezium);
            Result tailrace = drain(TailraceDrain.class, backlog, folder, changes);
            report.add(run, "Tailrace", tailrace);
            if (!tailrace.delivered().equals(debezium.delivered())
                    || !tailrace.delivered().isMixOf(changes)) {
                throw new IllegalStateException("The changes are not the backlog's. Debezium: " + debezium.delivered()
                        + ". Tailrace: " + tailrace.delivered() + ".");
            }
            report.pair(debezium, tailrace);
        }
        report.end();
    }

    private static Result drain(Class<?> main, Backlog backlog, Path folder, int changes) throws Exception {
        Path state = Files.createTempDirectory(folder, "run");
        Properties settings = backlog.rewind(state);
        new Job(state, changes, settings).save();
        Process jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xms1g",
                        "-Xmx1g",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=error",
                        "-cp",
                        System.getProperty("java.class.path"),
                        main.getName(),
                        state.toString())
                .inheritIO()
                .start();
        try {
            // A drain that lost a change would wait for it forever.
            if (!jvm.waitFor(120 + changes / 2_000L, TimeUnit.SECONDS) || jvm.exitValue() != 0) {
                throw new IllegalStateException(main.getSimpleName() + " did not deliver the whole backlog.");
            }
        } finally {
            jvm.destroyForcibly().waitFor();
        }
        return Result.parse(Files.readString(Job.resultFile(state)));
    }
}
