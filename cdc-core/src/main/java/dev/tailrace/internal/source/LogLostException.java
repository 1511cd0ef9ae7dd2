package dev.tailrace.internal.source;

import dev.tailrace.TailraceException;

/** The log no longer holds all that follows the checkpoint, or cannot be read. The message says why; core adds the way on. */
public final class LogLostException extends TailraceException {
    private static final long serialVersionUID = 1;

    private boolean total;

    public LogLostException(String reason) {
        super(reason);
    }

    public LogLostException(String reason, Throwable cause) {
        super(reason, cause);
    }

    /** A loss that any later checkpoint of the pipeline has too, as when its slot is gone. */
    public static LogLostException total(String reason) {
        LogLostException lost = new LogLostException(reason);
        lost.total = true;
        return lost;
    }

    public boolean isTotal() {
        return total;
    }
}
