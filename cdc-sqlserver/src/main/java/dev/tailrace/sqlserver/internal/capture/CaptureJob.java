package dev.tailrace.sqlserver.internal.capture;

import static java.util.stream.Collectors.joining;

import dev.tailrace.Alert;
import dev.tailrace.Finding;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.source.Pause;
import dev.tailrace.internal.source.SourceAlerts;
import dev.tailrace.sqlserver.internal.connection.Database;
import dev.tailrace.sqlserver.internal.connection.ServerErrors;
import dev.tailrace.sqlserver.internal.sql.Fixes;
import dev.tailrace.sqlserver.internal.sql.ServerSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Watches the server's job that copies commits from the log into the change tables, some seconds later. */
public final class CaptureJob {
    /** Twice the job's default pause. */
    private static final Duration FIRST_SCAN_WAIT = Duration.ofSeconds(10);

    private static final Duration FIRST_SCAN_WAIT_ON_AZURE = Duration.ofSeconds(40);

    private static final long FIRST_SCAN_POLL_MILLIS = 50;

    private final Connection connection;
    private final boolean onAzure;
    private final Duration timeout;
    private SourceAlerts alerts = SourceAlerts.NONE;
    private List<LogScan> scans = List.of();
    private boolean looked;

    /** When the job was last seen to do something; null if it has not been yet. */
    private @Nullable Long activeNanos;

    private boolean showsLogEnd = true;
    private @Nullable String drainedLogEnd;

    /** {@code timeout} is how long the job may be silent. */
    public CaptureJob(Connection connection, Database database, Duration timeout) {
        this.connection = connection;
        this.onAzure = database.onAzure();
        this.timeout = timeout;
    }

    public void useAlerts(SourceAlerts given) {
        alerts = given;
    }

    /** Begins to wait until all that is committed by now is in the change tables. */
    public Fence fence() throws SQLException {
        String logEnd = logEnd();
        boolean idle = logEnd != null && logEnd.equals(drainedLogEnd);
        return new Fence(this, connection, timeout, idle, () -> drainedLogEnd = logEnd);
    }

    private @Nullable String logEnd() throws SQLException {
        Optional<String> end = showsLogEnd
                ? ServerErrors.ifAllowed(connection, ServerSql.LOG_END, row -> Optional.ofNullable(row.getString(1)))
                : Optional.empty();
        showsLogEnd = end.isPresent();
        return end.orElse(null);
    }

    List<LogScan> look() throws SQLException {
        List<LogScan> now = LogScan.recent(connection);
        if (looked ? !now.equals(scans) : now.stream().anyMatch(scan -> scan.ended() == null && scan.errors() == 0)) {
            activeNanos = System.nanoTime();
        }
        looked = true;
        scans = now;
        return now;
    }

    /** Says what is wrong with the job, if anything is, and raises or clears the alert. */
    public Optional<Finding> check() throws SQLException {
        look();
        Optional<Finding> trouble = trouble();
        trouble.ifPresentOrElse(
                finding -> alerts.raise(Alert.Kind.CAPTURE_STOPPED, finding),
                () -> alerts.clear(Alert.Kind.CAPTURE_STOPPED));
        return trouble;
    }

    /** As {@link #check} with no alert, but a job that was created a moment ago gets the time to start. */
    public Optional<Finding> checkPatiently() throws SQLException {
        long deadline = System.nanoTime()
                + Math.min(timeout.toNanos(), (onAzure ? FIRST_SCAN_WAIT_ON_AZURE : FIRST_SCAN_WAIT).toNanos());
        while (true) {
            look();
            Optional<Finding> trouble = trouble();
            if (trouble.isEmpty() || System.nanoTime() - deadline > 0) {
                return trouble;
            }
            Pause.millis(FIRST_SCAN_POLL_MILLIS);
        }
    }

    /** When the last scan ended, as of the last check. */
    public Optional<LocalDateTime> lastScanEnd() {
        return lastEnded().map(LogScan::ended);
    }

    /** Whether the last scan, as of the last check, left nothing in the log. */
    public boolean wasDrained() {
        return lastEnded().filter(LogScan::foundNothing).isPresent();
    }

    private Optional<LogScan> lastEnded() {
        return scans.stream().filter(scan -> scan.ended() != null).reduce((earlier, later) -> later);
    }

    private Optional<Finding> trouble() throws SQLException {
        // A failed scan may have no end time, and the next try may be running.
        Optional<LogScan> over = scans.stream()
                .filter(scan -> scan.ended() != null || scan.errors() > 0)
                .reduce((earlier, later) -> later);
        if (over.filter(scan -> scan.errors() > 0).isPresent()) {
            return Optional.of(failing(over.orElseThrow()));
        } else if (activeNanos != null && System.nanoTime() - activeNanos < timeout.toNanos()) {
            return Optional.empty();
        }
        LocalDateTime ended = lastScanEnd().orElse(null);
        if (ended == null) {
            return Optional.of(stopped("has not scanned the log since the server started"));
        }
        Duration silence = Duration.between(ended, ServerTime.now(connection).local());
        return silence.abs().compareTo(timeout) > 0
                ? Optional.of(stopped("has not finished a scan of the log since " + ended + ", server time"))
                : Optional.empty();
    }

    /** The cause is followed by general errors, which only refer to it. */
    private Finding failing(LogScan scan) throws SQLException {
        String numbers = Sql.list(connection, ServerSql.ERRORS_OF_SCAN, row -> row.getString(1), scan.id()).stream()
                .distinct()
                .collect(joining(", then "));
        return Finding.of(
                "The capture job fails" + (numbers.isEmpty() ? "" : " with error " + numbers)
                        + ", so no changes arrive and the transaction log grows.",
                "remove the cause that " + Fixes.SHOW_CAPTURE_ERRORS + " shows"
                        + (onAzure ? "." : ", and run " + Fixes.START_CAPTURE));
    }

    private Finding stopped(String what) {
        String raise = "raise --capture-timeout (captureTimeout in the API).";
        return Finding.of(
                "The capture job " + what + ", so no changes arrive and the transaction log grows.",
                onAzure
                        ? "Azure SQL Database scans about every 20 s, and later when it is short of resources. Scale it up, or "
                                + raise
                        : "start SQL Server Agent, and run " + Fixes.START_CAPTURE
                                + " After a restore or a failover the job may be missing: " + Fixes.ADD_CAPTURE
                                + " If it is meant to pause that long, " + raise);
    }
}
