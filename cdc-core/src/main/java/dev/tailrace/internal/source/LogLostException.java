package dev.tailrace.internal.source;

import dev.tailrace.TailraceException;

/** The log no longer holds all that follows the checkpoint, or cannot be read. The message says why; core adds the way on. */
public final class LogLostException extends TailraceException {
    private static final long serialVersionUID = 1;

    public LogLostException(String reason) {
        super(reason);
    }

    public LogLostException(String reason, Throwable cause) {
        super(reason, cause);
    }
}
