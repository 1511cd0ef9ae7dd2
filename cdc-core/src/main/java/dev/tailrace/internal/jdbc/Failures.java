package dev.tailrace.internal.jdbc;

import dev.tailrace.RetryableException;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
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

    // MySQL files these under its general state: a full disk, a lock timeout, read-only in a failover, a killed or idle
    // session.
    private static final Set<Integer> PASSING_MYSQL_CODES = Set.of(1021, 1205, 1290, 1836, 3169, 4031);
    // MySQL gives these no SQLSTATE of their own: truncated data, no default, a wrong value, a failed check.
    private static final Set<Integer> MYSQL_ROW_ERRORS = Set.of(1265, 1364, 1366, 3819);
    // MySQL's limits on connections: the server's, every user's, and one account's.
    private static final Set<Integer> MYSQL_CONNECTION_LIMITS = Set.of(1040, 1203, 1226);
    private static final Set<Integer> MYSQL_SIGNALS = Set.of(1642, 1643, 1644);
    private static final String H2_FILE_IN_USE = "90020";

    private static final Pattern PASSWORD =
            Pattern.compile("(?i)((?:password|pwd|token)=)[^&;\\s]*|(://[^/:@\\s]*:)[^@\\s]*(?=@)");

    private Failures() {}

    /** Wraps a failure to connect, whose message may quote the URL. {@code what} reads like "the target". */
    public static TailraceException connecting(String what, SQLException cause) {
        String said = PASSWORD.matcher(String.valueOf(cause.getMessage())).replaceAll("$1$2***");
        Optional<String> unlock = fixForLock(cause);
        String fix = isMissingDriver(cause)
                ? "add the JDBC driver of " + what + " to the class path, and check how its URL begins."
                : unlock.orElse("check " + what + "'s URL and credentials, and that it is up.");
        String message = "Cannot connect to " + what + ": " + said + "\nFix: " + fix;
        Throwable shown = said.equals(cause.getMessage()) ? cause : null;
        return unlock.isPresent() || (isPassing(cause) && !isRejectedByDriver(cause) && !isMissingDriver(cause))
                ? new RetryableException(message, shown)
                : new TailraceException(message, shown);
    }

    /** Why a folder cannot be used, as a clause. */
    public static String ofFolder(Path folder, IOException cause) {
        return cause instanceof AccessDeniedException
                ? "permission is denied"
                : Files.isRegularFile(folder) ? "it is a file" : String.valueOf(cause.getMessage());
    }

    static boolean isMissingDriver(SQLException failure) {
        return String.valueOf(failure.getMessage()).startsWith("No suitable driver");
    }

    /** PostgreSQL's driver files a missing password under a failed connection. A pool that timed out may do better. */
    private static boolean isRejectedByDriver(SQLException failure) {
        return "08004".equals(failure.getSQLState())
                && failure.getErrorCode() == 0
                && !(failure instanceof SQLTransientException);
    }

    /** What to do if connecting failed because another process has the file, perhaps only for a query. */
    private static Optional<String> fixForLock(SQLException failure) {
        if (String.valueOf(failure.getMessage()).contains("Could not set lock on file")) {
            return Optional.of(
                    "close the other program, since DuckDB lets one process at a time open a file to write.");
        } else if (H2_FILE_IN_USE.equals(failure.getSQLState())) {
            return Optional.of("close the other program, or let both open the H2 file with ;AUTO_SERVER=TRUE.");
        }
        return isSqliteBusy(failure)
                ? Optional.of("end the other program's transaction on the SQLite file.")
                : Optional.empty();
    }

    private static boolean isSqliteBusy(SQLException failure) {
        return failure.getSQLState() == null
                && String.valueOf(failure.getMessage()).startsWith("[SQLITE_BUSY");
    }

    /** Whether the failure or a cause of it says that the server allows no more connections. */
    static boolean isConnectionLimit(@Nullable Throwable failure) {
        if (failure instanceof SQLException sql) {
            String state = String.valueOf(sql.getSQLState());
            if (state.equals("53300")
                    || hasNumber(sql, numbers -> numbers.connectionLimits)
                    || (Set.of("08004", "42000", "HY000").contains(state)
                            && MYSQL_CONNECTION_LIMITS.contains(sql.getErrorCode()))) {
                return true;
            }
        }
        return failure != null && isConnectionLimit(failure.getCause());
    }

    static boolean isRefusedLogin(SQLException failure) {
        return "28000".equals(failure.getSQLState()) || hasNumber(failure, numbers -> numbers.refusedLogins);
    }

    private static boolean hasNumber(SQLException failure, Function<ErrorNumbers, Set<Integer>> among) {
        return ErrorNumbers.of(failure).map(among).orElse(Set.of()).contains(failure.getErrorCode());
    }

    /** Wraps a failure to read rows. The server's words may quote a key, so they stay off the line that is logged. */
    public static TailraceException reading(TableId table, SQLException cause) {
        String message = "Cannot read " + table + " (SQLSTATE " + cause.getSQLState() + ", error "
                + cause.getErrorCode() + ").\n" + cause.getMessage();
        return isPassing(cause) ? new RetryableException(message, cause) : new TailraceException(message, cause);
    }

    public static boolean isMySqlRowError(SQLException failure) {
        return MYSQL_ROW_ERRORS.contains(failure.getErrorCode());
    }

    /** Whether a user's trigger or routine raised it with {@code SIGNAL}. */
    public static boolean isSignalled(SQLException failure) {
        return String.valueOf(failure.getSQLState()).startsWith("45") || MYSQL_SIGNALS.contains(failure.getErrorCode());
    }

    /** Wraps an SQL error. {@code doing} reads like "Cannot read public.orders". */
    public static TailraceException sql(String doing, SQLException cause) {
        String message = doing + ": " + cause.getMessage();
        return isPassing(cause) ? new RetryableException(message, cause) : new TailraceException(message, cause);
    }

    public static boolean isPassing(SQLException failure) {
        String state = failure.getSQLState();
        // MariaDB's driver calls each state that it does not know transient.
        return (failure instanceof SQLTransientException && !isSignalled(failure))
                || failure instanceof SQLRecoverableException
                || ("HY000".equals(state) && PASSING_MYSQL_CODES.contains(failure.getErrorCode()))
                || hasNumber(failure, numbers -> numbers.passing)
                || (state == null && "The connection is closed.".equals(failure.getMessage())) // mssql-jdbc
                || isSqliteBusy(failure)
                || isConnectionLimit(failure)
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
