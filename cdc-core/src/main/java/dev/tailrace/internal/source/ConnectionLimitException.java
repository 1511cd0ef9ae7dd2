package dev.tailrace.internal.source;

import dev.tailrace.TailraceException;

/** The server refused a chunk reader one more connection. Core goes on with fewer readers. */
public final class ConnectionLimitException extends TailraceException {
    private static final long serialVersionUID = 1;

    public ConnectionLimitException(Throwable cause) {
        super(
                "The server has no connection left for a reader of the snapshot.\nFix: raise the connection limit of the"
                        + " server or the user. A snapshot needs at least one connection more than the log does.",
                cause);
    }
}
