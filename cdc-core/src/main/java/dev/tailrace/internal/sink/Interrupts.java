package dev.tailrace.internal.sink;

/** Code that cannot throw when it is interrupted returns instead, perhaps with its work undone. */
public final class Interrupts {
    private Interrupts() {}

    /** For just after a sink has returned, so that what it was given does not count as written. */
    static void requireNone() throws InterruptedException {
        requireNone("The sink");
    }

    /** The same for a part of a sink, which the message names. */
    public static void requireNone(Object callee) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException(callee + " was interrupted.");
        }
    }
}
