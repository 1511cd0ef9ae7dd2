package dev.tailrace.internal.sink;

import dev.tailrace.Checkpoint;
import dev.tailrace.CheckpointingSink;
import dev.tailrace.internal.checkpoint.PipelineState;
import java.util.Optional;

/** One of the ways to ask a sink for its checkpoint. */
@FunctionalInterface
public interface CheckpointQuestion {
    Optional<Checkpoint> ask(CheckpointingSink keeper) throws Exception;

    default Optional<PipelineState> stateOf(CheckpointingSink keeper) throws Exception {
        return ask(keeper).map(PipelineState::from);
    }
}
