package dev.tailrace.cli.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import dev.tailrace.Batch;
import dev.tailrace.Change;
import dev.tailrace.Operation;
import dev.tailrace.Sink;
import dev.tailrace.TailraceException;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Writes one JSON line for each change. */
public final class JsonLinesSink implements Sink {
    private static final int BUFFER_BYTES = 1 << 19;
    private static final JsonFactory JSON = new JsonFactoryBuilder()
            .rootValueSeparator((String) null)
            .disable(StreamWriteFeature.FLUSH_PASSED_TO_STREAM)
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER)
            .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
            .build();

    private final OutputStream out;
    private final boolean isFile;
    private final Buffer buffer;
    private final JsonGenerator json;
    private final ChangeJson changes;

    /** Makes the sink. A regular file is also forced to disk, since the checkpoint that follows it is. */
    public JsonLinesSink(OutputStream out, boolean isFile) throws IOException {
        this.out = out;
        this.isFile = isFile;
        this.buffer = new Buffer(out);
        this.json = JSON.createGenerator(buffer);
        this.changes = new ChangeJson(json);
    }

    @Override
    public void write(Batch batch) {
        try {
            for (Change change : batch) {
                if (change.operation() != Operation.SNAPSHOT_BEGUN) {
                    writeLine(change);
                }
            }
            buffer.flush();
            if (isFile && out instanceof FileOutputStream file) {
                file.getFD().sync();
            }
        } catch (IOException e) {
            // Final: a closed pipe stays closed, and after a full disk another try would follow half a line.
            throw new TailraceException(
                    "Cannot write to stdout: " + e.getMessage() + ". The checkpoint stays before these changes."
                            + "\nFix: run again with an output that takes them.",
                    e);
        }
    }

    private void writeLine(Change change) throws IOException {
        changes.write(change);
        json.writeRaw('\n');
        json.flush();
        // Emptying the buffer between lines, before it runs over, means that a kill seldom cuts one.
        if (buffer.size() > BUFFER_BYTES / 2) {
            buffer.flush();
        }
    }

    private static final class Buffer extends BufferedOutputStream {
        Buffer(OutputStream out) {
            super(out, BUFFER_BYTES);
        }

        int size() {
            return count;
        }
    }
}
