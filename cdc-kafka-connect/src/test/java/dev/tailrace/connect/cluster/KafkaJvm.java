package dev.tailrace.connect.cluster;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** A broker's or a worker's process. */
record KafkaJvm(Process process, Path log) {
    static KafkaJvm start(Installation installation, String role, Path folder, String properties) throws IOException {
        Path file = Files.writeString(Files.createDirectories(folder).resolve(role + ".properties"), properties);
        Path log = folder.resolve(role + ".log");
        ProcessBuilder builder = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx384m",
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-XX:-UsePerfData",
                        "-XX:+UnlockDiagnosticVMOptions",
                        "-XX:-BytecodeVerificationRemote", // most of their time goes to loading classes
                        "-Xmn128m",
                        "-Djava.io.tmpdir=" + folder,
                        "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                        "-Dorg.slf4j.simpleLogger.showDateTime=true",
                        "-Dorg.slf4j.simpleLogger.log.dev.tailrace=info",
                        KafkaMain.class.getName(),
                        role,
                        file.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("CLASSPATH", installation.kafkaClassPath());
        return new KafkaJvm(builder.start(), log);
    }

    /** With SIGKILL. */
    void kill() {
        process.destroyForcibly().onExit().join();
    }

    String lastWords() {
        String all = logged();
        return "\n--- " + log + "\n" + all.substring(Math.max(0, all.length() - 3_000));
    }

    /** It may end inside a character. */
    String logged() {
        try {
            return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
