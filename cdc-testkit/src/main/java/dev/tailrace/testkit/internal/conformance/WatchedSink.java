package dev.tailrace.testkit.internal.conformance;

import dev.tailrace.Batch;
import dev.tailrace.Checkpoint;
import dev.tailrace.CheckpointingSink;
import dev.tailrace.SinkContext;
import java.util.Optional;
import java.util.function.Consumer;

/** Shows a test each batch once the sink has written it. */
public record WatchedSink(CheckpointingSink sink, Consumer<Batch> afterWrite) implements CheckpointingSink {
    @Override
    public Optional<Checkpoint> loadCheckpoint(String pipeline) throws Exception {
        return sink.loadCheckpoint(pipeline);
    }

    @Override
    public void open(SinkContext context) throws Exception {
        sink.open(context);
    }

    @Override
    public void write(Batch batch) throws Exception {
        sink.write(batch);
        afterWrite.accept(batch);
    }

    @Override
    public void close() throws Exception {
        sink.close();
    }
}
