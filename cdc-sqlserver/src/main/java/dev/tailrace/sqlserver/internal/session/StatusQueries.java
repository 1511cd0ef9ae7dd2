package dev.tailrace.sqlserver.internal.session;

import dev.tailrace.Alert;
import dev.tailrace.Finding;
import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.TableId;
import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.source.Backlog;
import dev.tailrace.internal.source.FirstChange;
import dev.tailrace.internal.source.LogLostException;
import dev.tailrace.internal.source.LogReader;
import dev.tailrace.internal.source.SourceReport;
import dev.tailrace.sqlserver.internal.capture.CaptureJob;
import dev.tailrace.sqlserver.internal.capture.Commit;
import dev.tailrace.sqlserver.internal.capture.Lsn;
import dev.tailrace.sqlserver.internal.capture.ServerTime;
import dev.tailrace.sqlserver.internal.connection.Database;
import dev.tailrace.sqlserver.internal.connection.ServerErrors;
import dev.tailrace.sqlserver.internal.log.Bookmark;
import dev.tailrace.sqlserver.internal.log.ChangeReader;
import dev.tailrace.sqlserver.internal.log.LogContext;
import dev.tailrace.sqlserver.internal.log.Resumption;
import dev.tailrace.sqlserver.internal.sql.Fixes;
import dev.tailrace.sqlserver.internal.sql.ServerSql;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Answers a status, on a session of its own. */
final class StatusQueries {
    private final LogContext context;
    private final Connection control;
    private final Duration captureTimeout;

    /** Why the change tables may lack commits that are more than seconds old; null if they do not. */
    private Backlog.@Nullable Unknown blind;

    StatusQueries(LogContext context, Duration captureTimeout) {
        this.context = context;
        this.control = context.control();
        this.captureTimeout = captureTimeout;
    }

    void report(Bookmark saved, Collection<TableState> tables, SourceReport report) throws SQLException {
        ServerTime now = ServerTime.now(control);
        report.now = now.instant();
        if (!Database.of(control).capturesChanges()) {
            throw LogLostException.total("Change data capture is no longer enabled for database "
                    + context.database().name() + ".");
        }
        ServerErrors.ifAllowed(control, ServerSql.LOG_REUSE_WAIT, row -> Optional.ofNullable(row.getString(1)))
                .ifPresent(reason -> report.facts.put("log_reuse_wait", reason));

        Optional<Commit> newest = Commit.newest(control);
        blind = reportJob(now, newest.map(commit -> commit.time().instant()).orElse(null), report);
        if (blind == null) {
            report.end = newest.map(Commit::lsn).orElse(Lsn.ZERO).positionAfter(saved.epoch());
        }
        reportRetention(saved, now, report);

        Resumption resumption = new Resumption(context);
        resumption.requireSameHistory(saved);
        resumption.requireKept(saved, tables);
    }

    private Backlog.@Nullable Unknown reportJob(ServerTime now, @Nullable Instant captured, SourceReport report)
            throws SQLException {
        CaptureJob job = context.job();
        Optional<Finding> trouble;
        try {
            trouble = job.check();
        } catch (SQLException e) {
            if (!ServerErrors.isDenied(e)) {
                throw e;
            }
            report.warnings.add(Finding.of(
                    "This user may not see whether the capture job runs.",
                    Fixes.grantDatabaseState(context.database().user())));
            return new Backlog.Unknown(captured, "the capture job cannot be seen");
        }

        Optional<Instant> scanned = job.lastScanEnd().map(time -> time.toInstant(now.offset()));
        report.facts.put("capture_job_running", trouble.isEmpty());
        scanned.ifPresent(time -> report.facts.put(
                "last_scan_age_seconds",
                Math.max(0, Duration.between(time, now.instant()).toSeconds())));
        if (trouble.isPresent()) {
            report.alerts.put(Alert.Kind.CAPTURE_STOPPED, trouble.get());
            return new Backlog.Unknown(
                    job.wasDrained() ? scanned.orElse(null) : captured, "the capture job is not running");
        }
        boolean behind = !job.wasDrained()
                && captured != null
                && captured.plus(captureTimeout).isBefore(now.instant());
        return behind ? new Backlog.Unknown(captured, "the capture job is behind the log") : null;
    }

    private void reportRetention(Bookmark saved, ServerTime now, SourceReport report) throws SQLException {
        Optional<Duration> retention = ServerErrors.ifAllowed(
                control,
                context.database().onAzure() ? ServerSql.RETENTION_MINUTES_ON_AZURE : ServerSql.RETENTION_MINUTES,
                row -> Optional.of(Duration.ofMinutes(row.getLong(1))));
        LocalDateTime committed = saved.committed();
        if (retention.isPresent()) {
            report.facts.put("cleanup_retention_seconds", retention.get().toSeconds());
            if (committed != null) {
                Duration left = retention.get().minus(Duration.between(committed, now.local()));
                report.retentionLeft = left.isNegative() ? Duration.ZERO : left;
            }
        }
    }

    Backlog backlog(ResumePoint saved, Map<TableId, TableState> tables, Duration limit)
            throws SQLException, IOException {
        Position end = Commit.newestLsn(control).positionAfter(saved.position().epoch());
        try (LogReader reader = new ChangeReader(context, saved, tables)) {
            Backlog found = FirstChange.read(reader, end, limit);
            return (found instanceof Backlog.None && blind != null) ? blind : found;
        }
    }
}
