package dev.tailrace.testkit.internal.process;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A temporary folder and the one program at a time that runs in it, never as root. Neither outlives the JVM: a shell
 * that waits on a pipe from us clears both away, so even {@code kill -9} leaves nothing behind.
 */
public final class Sandbox implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Queue<ReservedPort> PORTS_FOR_GOOD = new ConcurrentLinkedQueue<>();
    private static final String JANITOR = """
            trap '' HUP INT TERM QUIT
            pid=
            while read -r line; do pid=$line; done
            if [ -n "$pid" ] && kill -s "$2" "$pid"; then
              tries=0
              while kill -0 "$pid" && [ $((tries += 1)) -lt 100 ]; do sleep 0.05; done
              [ "$tries" -lt 100 ] || kill -s KILL "$pid"
            fi
            rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }
            """;

    private final Path folder;
    private final Account account;
    private final Process janitor;
    private final Queue<ReservedPort> ports = new ConcurrentLinkedQueue<>();
    private final Thread onExit = new Thread(this::clear, "tailrace-testkit-exit");
    private volatile @Nullable Process running;

    /** Makes the folder. The signal is the one that ends the server and its children at once, such as {@code QUIT}. */
    public Sandbox(String prefix, String abortSignal) {
        try {
            folder = Files.createTempDirectory(prefix).toAbsolutePath();
            janitor = new ProcessBuilder("sh", "-c", JANITOR, "tailrace-janitor", folder.toString(), abortSignal)
                    .redirectOutput(Redirect.DISCARD)
                    .redirectError(Redirect.DISCARD)
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot make a folder for a throwaway server: " + e.getMessage(), e);
        }
        try {
            account = Account.unprivileged(folder);
            account.own(folder);
            Runtime.getRuntime().addShutdownHook(onExit);
        } catch (RuntimeException e) {
            clear();
            throw e;
        }
    }

    /** A loopback port with no listener. While this JVM lives, neither the system nor a sandbox gives it to another. */
    public static int freePort() {
        return reserve(PORTS_FOR_GOOD);
    }

    /** Like {@link #freePort}, but only until this is closed. */
    public int reservePort() {
        return reserve(ports);
    }

    private static int reserve(Queue<ReservedPort> holder) {
        ReservedPort port = ReservedPort.any();
        holder.add(port);
        return port.number();
    }

    public Path folder() {
        return folder;
    }

    /** Writes a file that only the server's account can read, as servers demand of keys. */
    public void write(Path file, byte[] content) {
        try {
            Files.write(file, content);
            Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        account.own(file);
    }

    /** Gives a file or folder to the server's account. */
    public void own(Path file) {
        account.own(file);
    }

    /** Runs a program to its end, and throws with its output if it fails. */
    public void run(List<String> command) {
        Process process = launch(command);
        awaitEnd(process);
        if (process.exitValue() != 0) {
            throw failure(command.get(0) + " exited with " + process.exitValue() + ".");
        }
    }

    /** Starts a server that stays in the foreground, and waits until it is ready. */
    public void serve(List<String> command, BooleanSupplier ready) {
        Process process = launch(command);
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!ready.getAsBoolean()) {
            if (hasEnded(process, Duration.ofMillis(20))) {
                throw failure(command.get(0) + " exited with " + process.exitValue() + ".");
            } else if (System.nanoTime() - deadline > 0) {
                throw failure(command.get(0) + " was not ready after " + PATIENCE.toSeconds() + " seconds.");
            }
        }
    }

    /** Sends the server a signal, such as {@code TERM}, and waits for it to end. */
    public void stop(String signal) {
        Process process = running;
        if (process != null && process.isAlive()) {
            Programs.output(List.of("sh", "-c", "kill -s \"$0\" \"$1\"", signal, Long.toString(process.pid())));
            awaitEnd(process);
        }
    }

    /** What the latest program has printed. */
    public String log() {
        try {
            return new String(Files.readAllBytes(folder.resolve("log")), UTF_8);
        } catch (IOException e) {
            return "";
        }
    }

    public boolean isClosed() {
        return !janitor.isAlive();
    }

    @Override
    public void close() {
        clear();
        try {
            Runtime.getRuntime().removeShutdownHook(onExit);
        } catch (IllegalStateException exiting) {
            // The hook is running or has run, and finds nothing to do.
        }
    }

    private Process launch(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(account.command(command))
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile());
        // The caller's PGPORT, locale and the like must not shape the server.
        builder.environment().keySet().retainAll(Set.of("PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"));
        builder.environment().put("LC_ALL", "C");
        try {
            Process process = builder.start();
            running = process;
            process.getOutputStream().close();
            watch(process);
            return process;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot run " + command.get(0) + ": " + e.getMessage(), e);
        }
    }

    private void watch(Process process) {
        tellJanitor(Long.toString(process.pid()));
        // An id is used again once its process is gone, so the janitor must forget it.
        var unused = process.onExit().thenRun(() -> forget(process));
    }

    private synchronized void forget(Process process) {
        if (process.equals(running)) {
            tellJanitor("");
        }
    }

    private synchronized void tellJanitor(String line) {
        try {
            janitor.getOutputStream().write((line + "\n").getBytes(US_ASCII));
            janitor.getOutputStream().flush();
        } catch (IOException closed) {
            Process late = running;
            if (late != null) {
                late.destroy();
            }
        }
    }

    private void clear() {
        try {
            janitor.getOutputStream().close();
        } catch (IOException gone) {
            // The janitor has ended already.
        }
        janitor.onExit().join();
        ports.forEach(ReservedPort::close);
    }

    private void awaitEnd(Process process) {
        if (!hasEnded(process, PATIENCE)) {
            throw failure("Process " + process.pid() + " did not end in " + PATIENCE.toSeconds() + " seconds.");
        }
    }

    private static boolean hasEnded(Process process, Duration wait) {
        try {
            return process.waitFor(wait.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for a throwaway server.", e);
        }
    }

    private IllegalStateException failure(String what) {
        String log = log().strip();
        return new IllegalStateException(what + "\n" + log.substring(Math.max(0, log.length() - 2000)));
    }

    /** Starts a server on a free port, and again on another if its log says {@code bindFailure}. */
    public void onFreePort(String bindFailure, IntConsumer start) {
        for (int attempt = 1; ; attempt++) {
            int port = reservePort();
            try {
                start.accept(port);
                return;
            } catch (IllegalStateException e) {
                // A program that asks for this very port knows nothing of our reservation.
                if (attempt == 5 || !log().contains(bindFailure)) {
                    throw e;
                }
            }
        }
    }
}
