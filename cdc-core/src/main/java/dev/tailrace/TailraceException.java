package dev.tailrace;

import org.jspecify.annotations.Nullable;

/**
 * Stops a pipeline before its checkpoint passes the cause. The message says what was found and how to go on.
 *
 * <p>Only the first line is ever logged, so a row's key belongs on a later one.
 */
public class TailraceException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** By custom the message says what was found, and has a last line that begins with {@code Fix:}. */
    public TailraceException(String message) {
        super(message);
    }

    /** As {@link #TailraceException(String)}, with the failure behind it. */
    public TailraceException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
