package dev.tailrace.testkit;

import dev.tailrace.CheckpointStore;
import dev.tailrace.Sink;
import dev.tailrace.Source;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.testkit.internal.recording.RecordingReader;
import dev.tailrace.testkit.internal.script.Script;
import dev.tailrace.testkit.internal.script.ShortRun;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;

/**
 * A source that plays a file from {@link RecordingSink#saveTo}. A new pipeline gets the recorded changes with their
 * schemas, transactions and order keys, each snapshot in one piece, and may restart from any checkpoint. The whole file is held in memory.
 */
public final class Playback implements Source {
    private final Script script;
    private final CheckpointStore checkpoints = CheckpointStore.inMemory();

    private Playback(Script script) {
        this.script = script;
    }

    /**
     * Reads and checks the whole file.
     *
     * @throws TailraceException if it is missing, damaged or from a later release
     */
    public static Playback of(Path file) {
        try {
            return new Playback(RecordingReader.read(file.toString(), Files.readAllBytes(file)));
        } catch (IOException e) {
            throw new TailraceException(
                    "Cannot read the recording " + file.toAbsolutePath() + " ("
                            + e.getClass().getSimpleName() + ").\nFix: name a file that RecordingSink.saveTo wrote.",
                    e);
        }
    }

    /** Like {@link #of(Path)}, for a file on the class path, such as {@code orders.cdc} in the test resources. */
    public static Playback ofResource(String name) {
        ClassLoader loader = Objects.requireNonNullElse(
                Thread.currentThread().getContextClassLoader(), Playback.class.getClassLoader());
        try (InputStream in = loader.getResourceAsStream(name.replaceFirst("^/", ""))) {
            if (in == null) {
                throw new TailraceException("The class path has no recording " + name
                        + ".\nFix: give its path from the root of the test resources.");
            }
            return new Playback(RecordingReader.read(name, in.readAllBytes()));
        } catch (IOException e) {
            throw new TailraceException("Cannot read the recording " + name + ".", e);
        }
    }

    /** As {@link ScriptedSource#deliverTo}, so only the first call that succeeds delivers anything. */
    public void deliverTo(Sink sink) {
        ShortRun.caughtUp(ShortRun.builder("playback", this, checkpoints).sink(sink), ShortRun.PATIENCE)
                .close();
    }

    @Override
    public Connector connector() {
        return script;
    }
}
