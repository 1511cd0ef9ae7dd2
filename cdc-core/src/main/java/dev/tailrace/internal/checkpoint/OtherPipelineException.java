package dev.tailrace.internal.checkpoint;

import dev.tailrace.TailraceException;

/** Refuses a start whose source or sink does not go with the state of its name. That pipeline has not failed by it. */
public final class OtherPipelineException extends TailraceException {
    private static final long serialVersionUID = 1;

    public OtherPipelineException(String message) {
        super(message);
    }
}
