package dev.tailrace.internal.pipeline;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Acknowledgement;
import dev.tailrace.internal.checkpoint.PipelineState;
import java.util.function.Consumer;

/** Whether one batch is durable. It outlives the batch's rows. */
final class Receipt implements Acknowledgement {
    private final PipelineState checkpoint;
    private volatile boolean durable;
    private volatile Consumer<Exception> onFailure = cause -> {};

    Receipt(PipelineState checkpoint) {
        this.checkpoint = checkpoint;
    }

    PipelineState checkpoint() {
        return checkpoint;
    }

    boolean isDurable() {
        return durable;
    }

    void onFailure(Consumer<Exception> handler) {
        onFailure = handler;
    }

    @Override
    public void durable() {
        durable = true;
    }

    @Override
    public void failed(Exception cause) {
        onFailure.accept(requireNonNull(cause, "cause"));
    }
}
