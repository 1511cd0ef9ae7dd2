package dev.tailrace.benchmarks;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;

/** What a drain's JVM is to do. It is handed over, and answered, through files in the state folder. */
record Job(Path state, int changes, Properties settings) {
    static final String URL = "benchmark.url";
    private static final String CHANGES = "benchmark.changes";
    private static final String FILE = "job.properties";

    static Job load(Path state) throws IOException {
        Properties settings = new Properties();
        try (InputStream in = Files.newInputStream(state.resolve(FILE))) {
            settings.load(in);
        }
        return new Job(state, Integer.parseInt(settings.getProperty(CHANGES)), settings);
    }

    static Path resultFile(Path state) {
        return state.resolve("result");
    }

    void save() throws IOException {
        Properties all = new Properties();
        all.putAll(settings);
        all.setProperty(CHANGES, Integer.toString(changes));
        try (OutputStream out = Files.newOutputStream(state.resolve(FILE))) {
            all.store(out, null);
        }
    }

    /** Hands the result back and ends the JVM, since shutting down is no part of the measure. */
    void finish(Result result) throws IOException {
        Files.writeString(resultFile(state), result.format());
        Runtime.getRuntime().halt(0);
    }
}
