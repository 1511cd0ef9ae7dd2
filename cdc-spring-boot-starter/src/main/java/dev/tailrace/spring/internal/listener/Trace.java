package dev.tailrace.spring.internal.listener;

import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** An exception's classes and stack traces without its messages, which may hold row values. */
public final class Trace extends Exception {
    private static final long serialVersionUID = 1;
    private static final int DEEPEST_CAUSE = 10;

    private Trace(Throwable original, @Nullable Trace cause) {
        super(
                original.getClass().getName()
                        + (original instanceof SQLException sql ? ", SQLSTATE " + sql.getSQLState() : ""),
                cause);
        setStackTrace(original.getStackTrace());
    }

    public static Trace of(Throwable thrown) {
        return of(thrown, DEEPEST_CAUSE);
    }

    private static Trace of(Throwable thrown, int causes) {
        Throwable cause = thrown.getCause();
        return new Trace(thrown, cause == null || causes == 0 ? null : of(cause, causes - 1));
    }
}
