package dev.tailrace;

import org.jspecify.annotations.Nullable;

/** A failure that may pass, such as a broken connection. A pipeline waits and tries again. */
public final class RetryableException extends TailraceException {
    private static final long serialVersionUID = 1;

    public RetryableException(String message) {
        super(message);
    }

    public RetryableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
