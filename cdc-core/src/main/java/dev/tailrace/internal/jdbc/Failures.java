package dev.tailrace.internal.jdbc;

import dev.tailrace.RetryableException;
import dev.tailrace.TailraceException;
import java.io.IOException;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sorts failures into passing and final, and words them for people. */
public final class Failures {
    private static final Logger LOG = LoggerFactory.getLogger(Failures.class);

    // Classes: connection, rollback, out of resources, operator intervention, system error.
    private static final Set<String> PASSING_CLASSES = Set.of("08", "40", "53", "57", "58");
    // Lock timeout, object in use, a standby not yet promoted, idle timeouts, and MySQL's killed query.
    private static final Set<String> PASSING_STATES = Set.of("55P03", "55006", "25006", "25P03", "25P04", "70100");

    private Failures() {}

    /** Wraps an SQL error. {@code doing} reads like "Cannot read public.orders". */
    public static TailraceException sql(String doing, SQLException cause) {
        String message = doing + ": " + cause.getMessage();
        return isPassing(cause) ? new RetryableException(message, cause) : new TailraceException(message, cause);
    }

    public static boolean isPassing(SQLException failure) {
        String state = failure.getSQLState();
        return failure instanceof SQLTransientException
                || failure instanceof SQLRecoverableException
                || (state != null
                        && state.length() == 5
                        && (PASSING_STATES.contains(state) || PASSING_CLASSES.contains(state.substring(0, 2))));
    }

    /** Sorts what user code threw. Its message may hold row values, so it stays off the line that is logged. */
    public static TailraceException ofSink(Throwable failure) {
        if (failure instanceof TailraceException sorted) {
            return sorted;
        }
        String message = "The sink or a listener threw " + failure.getClass().getName()
                + (failure.getMessage() == null ? "" : "\n" + failure.getMessage());
        boolean passing = failure instanceof SQLException sql ? isPassing(sql) : failure instanceof Exception;
        return passing ? new RetryableException(message, failure) : new TailraceException(message, failure);
    }

    /** Sorts what a source or store threw. Anything that it did not sort itself is final. */
    public static TailraceException ofSource(Throwable failure) {
        if (failure instanceof TailraceException sorted) {
            return sorted;
        } else if (failure instanceof SQLException sql) {
            return sql("The source failed", sql);
        } else if (failure instanceof IOException) {
            return new RetryableException("The connection to the source failed: " + failure.getMessage(), failure);
        }
        return new TailraceException(
                "Reading the source failed with " + failure.getClass().getName()
                        + (failure.getMessage() == null ? "" : "\n" + failure.getMessage()),
                failure);
    }

    /** The part of a failure that may be logged. */
    public static String headline(TailraceException failure) {
        return failure.getMessage().lines().findFirst().orElse("");
    }

    /** For clean-up after which nothing depends on the resource. */
    public static void closeQuietly(@Nullable AutoCloseable resource) {
        try {
            if (resource != null) {
                resource.close();
            }
        } catch (Exception e) {
            LOG.debug("Closing failed with {}", e.getClass().getName());
        }
    }
}
