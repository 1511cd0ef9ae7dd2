package dev.tailrace.oracle.internal.logfile;

import static java.util.Objects.requireNonNullElse;

import dev.tailrace.internal.source.Pause;
import dev.tailrace.oracle.internal.connection.Connections;
import dev.tailrace.oracle.internal.connection.Ora;
import dev.tailrace.oracle.internal.sql.MiningSql;
import dev.tailrace.oracle.internal.sql.ServerSql;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;

/** Lists the log files of one incarnation of the database. */
public final class LogFiles {
    private static final BigDecimal OPEN_END = BigDecimal.valueOf(LogFile.OPEN_END);
    private static final long[] PAUSES_MILLIS = {100, 300, 900};

    private final Connections connections;
    private final long incarnation;

    public LogFiles(Connections connections, long incarnation) {
        this.connections = connections;
        this.incarnation = incarnation;
    }

    /** At least the files that reach past the SCN. */
    public LogSet list(List<RedoThread> threads, long after) throws SQLException {
        // A log is archived before it is reused, so in this order none slips between the two queries.
        List<LogFile> records = new ArrayList<>(online());
        ServerSql.archivedLogs(incarnation, after).forEach(connections.redo(), row -> {
            String name = row.getString(7);
            boolean available = name != null && "A".equals(row.getString(8));
            records.add(file(row, available ? List.of(name) : List.of(), List.of()));
        });
        return new LogSet(threads, records);
    }

    public LogSet listAll() throws SQLException {
        return list(RedoThread.read(connections.redo()), 0);
    }

    /**
     * Returns the set, or a newer one, with all redo above the one SCN and up to the other.
     *
     * @throws LogLostException if a sequence stays missing
     */
    public LogSet requireWhole(LogSet listed, long after, long upTo) throws SQLException {
        LogSet logs = listed;
        for (int looks = 0; ; looks++) {
            LogSet.Gap gap = logs.gap(after, upTo).orElse(null);
            if (gap == null) {
                return logs;
            } else if (looks > PAUSES_MILLIS.length || (looks > 0 && gap.deleted())) {
                throw gap.asLostLog(after);
            } else if (looks > 0) {
                Pause.millis(PAUSES_MILLIS[looks - 1]);
            }
            logs = listAll(); // an older record can show that a thread had no redo there
        }
    }

    /** Adds the best copy that can be opened to the next mining session, and returns its path. */
    public String add(LogFile file) throws SQLException {
        for (Iterator<String> copies = file.copies().iterator(); ; ) {
            String path = copies.next();
            try {
                MiningSql.addLog(path).run(connections.redo());
                return path;
            } catch (SQLException e) {
                if (!Ora.UNUSABLE_LOG.is(e)) {
                    throw e;
                } else if (!copies.hasNext()) {
                    throw new UnusableLogException(file, e);
                }
            }
        }
    }

    /**
     * Opens the oldest of the files. The server does not know of archives that were removed behind its back.
     *
     * @throws LogLostException if it is gone
     */
    public void requireOldestOnDisk(List<LogFile> files, long after) throws SQLException {
        LogFile oldest =
                files.stream().min(Comparator.comparingLong(LogFile::next)).orElse(null);
        if (oldest == null || !oldest.members().isEmpty()) {
            return;
        }
        try {
            add(oldest);
            MiningSql.end().run(connections.redo());
        } catch (UnusableLogException e) {
            throw e.asLostLog(after);
        } catch (SQLException e) {
            if (!Ora.NO_MINING_SESSION.is(e)) {
                throw e;
            }
            connections.cutRedo(); // it may still have the file in its list
        }
    }

    /** One record for each member. */
    public List<LogFile> online() throws SQLException {
        return ServerSql.onlineLogs().list(connections.redo(), row -> file(row, List.of(), List.of(row.getString(7))));
    }

    /** The current log ends at the highest SCN that there is, which no long holds since release 12.2. */
    private static long next(ResultSet row) throws SQLException {
        BigDecimal next = row.getBigDecimal(4);
        return next == null ? LogFile.OPEN_END : next.min(OPEN_END).longValue();
    }

    private static LogFile file(ResultSet row, List<String> archives, List<String> members) throws SQLException {
        return new LogFile(
                row.getInt(1),
                row.getLong(2),
                row.getLong(3),
                next(row),
                requireNonNullElse(row.getObject(5, LocalDateTime.class), LocalDateTime.MAX),
                row.getLong(6),
                archives,
                members);
    }
}
