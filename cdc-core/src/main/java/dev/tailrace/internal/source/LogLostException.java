package dev.tailrace.internal.source;

import dev.tailrace.TailraceException;

/** The log no longer holds all that follows the checkpoint. The message says why; core adds the way on. */
public final class LogLostException extends TailraceException {
    private static final long serialVersionUID = 1;

    public LogLostException(String reason) {
        super(reason);
    }
}
