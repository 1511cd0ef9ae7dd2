package dev.tailrace.internal.source;

import dev.tailrace.RetryableException;

/** Waits between two looks at the server. */
public final class Pause {
    private Pause() {}

    public static void millis(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RetryableException("The wait for the source was interrupted.", e);
        }
    }
}
