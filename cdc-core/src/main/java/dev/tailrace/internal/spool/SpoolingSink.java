package dev.tailrace.internal.spool;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Batch;
import dev.tailrace.Checkpoint;
import dev.tailrace.CheckpointStore;
import dev.tailrace.CheckpointingSink;
import dev.tailrace.Sink;
import dev.tailrace.SinkContext;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.sink.Spread;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Stands between a pipeline and its sink, and takes batches onto disk while the sink fails. It has no thread: the
 * pipeline's own calls {@link #load} to begin each connect, and {@link #tend} between batches.
 *
 * <p>It is a {@link CheckpointingSink} whatever the real sink is, since it needs the empty batches too.
 */
public final class SpoolingSink implements CheckpointingSink, Spread.Teller {
    /** What stays the same from one connect to the next. */
    public record Setup(String pipeline, Sink sink, SpoolSpace space, int batchSize, long batchBytes, Outage outage) {}

    /**
     * What a pipeline lends to one connect.
     *
     * @param fromSink settles which checkpoint the real sink would go on from, with a new fencing token
     * @param withRequests folds what the user has asked for into a checkpoint
     * @param reconnect has the pipeline finish its batch and connect anew
     */
    public record Host(
            CheckpointStore.Lease lease,
            Supplier<PipelineState> fromSink,
            UnaryOperator<PipelineState> withRequests,
            Runnable reconnect) {}

    private final Setup setup;
    private final BooleanSupplier closing;
    private @Nullable Relay relay;
    private boolean evicts;
    private boolean lostBatches;

    public SpoolingSink(Setup setup, BooleanSupplier closing) {
        this.setup = setup;
        this.closing = closing;
    }

    public Sink real() {
        return setup.sink();
    }

    /** Returns the checkpoint to read the source from: the queue's last, or else the sink's, or else the stored one. */
    public PipelineState load(PipelineState stored, Host host) {
        relay = new Relay(setup, host, closing, stored, evicts);
        return relay.load(lostBatches);
    }

    /**
     * The store never gets a checkpoint that only the queue has. So if the queue is lost or ignored, the pipeline reads
     * that log again, or finds it gone and stops.
     */
    public CheckpointStore.Lease guard(CheckpointStore.Lease lease) {
        Relay current = relay();
        return new CheckpointStore.Lease() {
            @Override
            public void save(Checkpoint checkpoint) {
                current.saveHeld();
                current.saveIfFirstPlace(PipelineState.from(checkpoint));
            }

            @Override
            public void delete() {
                lease.delete();
            }

            @Override
            public void close() {
                lease.close();
            }
        };
    }

    /** Tries the sink again if that is due, and gives it some of the queue. */
    public void tend() throws Exception {
        relay().tend();
    }

    /** Gives the sink all of the queue, unless it is down or the pipeline is closed. */
    public void drain() throws Exception {
        relay().drain();
    }

    /** Whether the real sink lacks batches that were acknowledged to the pipeline. */
    public boolean isBehind() {
        return relay().isBehind();
    }

    /** Any thread may ask. */
    public boolean isSinkDown() {
        return setup.outage().isUnderWay();
    }

    @Override
    public Spread spread() {
        return Spread.of(real());
    }

    @Override
    public void evictEarlierWriter(String pipeline) {
        evicts = true;
    }

    @Override
    public Optional<Checkpoint> loadCheckpoint(String pipeline) throws Exception {
        return relay().loadAgain();
    }

    @Override
    public void open(SinkContext context) throws Exception {
        relay().open(context);
    }

    @Override
    public void write(Batch batch) throws Exception {
        relay().write(batch);
    }

    @Override
    public void flush() throws Exception {
        relay().flush();
    }

    @Override
    public void abort() throws Exception {
        real().abort();
    }

    @Override
    public void close() {
        Relay ending = relay;
        relay = null;
        if (ending != null) {
            ending.close();
            lostBatches = ending.needsRepeat();
        }
    }

    private Relay relay() {
        return requireNonNull(relay);
    }
}
