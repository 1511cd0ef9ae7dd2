package dev.tailrace.internal.sink;

import dev.tailrace.TailraceException;

/** A stop that user code has brought about, and that no change is to blame for. */
public final class Misuse extends TailraceException {
    private static final long serialVersionUID = 1;

    public Misuse(String message) {
        super(message);
    }
}
