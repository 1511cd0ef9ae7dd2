package dev.tailrace.internal.spool;

import dev.tailrace.TailraceException;
import org.jspecify.annotations.Nullable;

/** The spool cannot keep open transactions. Nothing is lost, since the source has them too. */
public final class ScratchException extends TailraceException {
    private static final long serialVersionUID = 1L;

    ScratchException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
