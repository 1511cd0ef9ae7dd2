package dev.tailrace;

import org.jspecify.annotations.Nullable;

/** A failure that may pass, such as a broken connection. A pipeline waits and tries again. */
public final class RetryableException extends TailraceException {
    private static final long serialVersionUID = 1;

    /** Only the message's first line is logged, so keep row values off it. */
    public RetryableException(String message) {
        super(message);
    }

    /** As {@link #RetryableException(String)}, with the failure behind it. */
    public RetryableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
