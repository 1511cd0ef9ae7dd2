package dev.tailrace.cli.json;

import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.Sink;
import dev.tailrace.TailraceException;
import dev.tailrace.debezium.DebeziumFormat;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes one JSON line for each change. */
public final class JsonLinesSink implements Sink {
    private static final int BUFFER_BYTES = 1 << 19;

    private interface Lines {
        void write(Change change) throws IOException;
    }

    private final OutputStream out;
    private final @Nullable BackgroundSync sync;
    private final JsonOutput json;
    private final Lines lines;

    /** Makes the sink. A regular file is also forced to disk, since the checkpoint that follows it is. */
    public JsonLinesSink(OutputStream out, boolean isFile) {
        this(out, isFile, JsonLinesSink::ownLines);
    }

    /** Makes a sink that writes a line for each of Debezium's records instead. */
    public JsonLinesSink(OutputStream out, boolean isFile, DebeziumFormat format) {
        this(out, isFile, json -> new DebeziumJson(json, format)::writeLines);
    }

    private JsonLinesSink(OutputStream out, boolean isFile, Function<JsonOutput, Lines> form) {
        this.out = out;
        this.sync = isFile && out instanceof FileOutputStream file
                ? new BackgroundSync(() -> file.getFD().sync(), JsonLinesSink::cannotWrite)
                : null;
        this.json = new JsonOutput(out, BUFFER_BYTES);
        this.lines = form.apply(json);
    }

    private static Lines ownLines(JsonOutput json) {
        ChangeJson lines = new ChangeJson(json);
        return change -> {
            if (change.operation() != Operation.SNAPSHOT_BEGUN) {
                lines.writeLine(change);
            }
        };
    }

    @Override
    public void write(Batch batch) {
        try {
            for (Change change : batch) {
                writeLine(change);
            }
            json.drain();
            out.flush();
        } catch (IOException e) {
            throw cannotWrite(e);
        }
        if (sync != null) {
            sync.add(batch.acknowledgeLater());
        }
    }

    @Override
    public void flush() {
        if (sync != null) {
            sync.settle();
        }
    }

    /** Final: a closed pipe stays closed, and after a full disk another try would follow half a line. */
    private static TailraceException cannotWrite(IOException cause) {
        return new TailraceException(
                "Cannot write to stdout: " + cause.getMessage() + ". The checkpoint stays before these changes."
                        + "\nFix: run again with an output that takes them.",
                cause);
    }

    private void writeLine(Change change) throws IOException {
        try {
            lines.write(change);
        } catch (TailraceException unfit) {
            json.drain(); // the buffer may hold the end of an earlier line
            out.flush();
            throw unfit;
        }
        // Emptying the buffer between lines, before it runs over, means that a kill seldom cuts one.
        if (json.size() > BUFFER_BYTES / 2) {
            json.drain();
        }
    }
}
