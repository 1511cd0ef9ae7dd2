package dev.tailrace;

/**
 * A sink's later word on one batch. It may be given from any thread, and batches may be settled in any order. Tailrace
 * implements this; users do not.
 */
public interface Acknowledgement {
    /** The batch can no longer be lost. */
    void durable();

    /** The batch could not be written. This counts as if {@link Sink#write} had thrown the cause. */
    void failed(Exception cause);
}
