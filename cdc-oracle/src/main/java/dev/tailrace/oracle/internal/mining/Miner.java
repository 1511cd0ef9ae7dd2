package dev.tailrace.oracle.internal.mining;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tailrace.RetryableException;
import dev.tailrace.internal.source.LogLostException;
import dev.tailrace.internal.source.Pause;
import dev.tailrace.oracle.internal.connection.Connections;
import dev.tailrace.oracle.internal.connection.Ora;
import dev.tailrace.oracle.internal.logfile.LogFile;
import dev.tailrace.oracle.internal.logfile.LogSet;
import dev.tailrace.oracle.internal.logfile.RedoThread;
import dev.tailrace.oracle.internal.logfile.UnusableLogException;
import dev.tailrace.oracle.internal.sql.MiningSql;
import dev.tailrace.oracle.internal.sql.Query;
import dev.tailrace.oracle.internal.transaction.MinedRow;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Mines one window after another: it chooses each one's end and files, starts a session and gives its rows. */
final class Miner {
    private static final Logger LOG = LoggerFactory.getLogger(Miner.class);

    /** LogMiner cannot put a change together whose first pieces lie before the session, so that begins this much sooner. */
    private static final long OVERLAP_SCNS = 2_000;

    /** With more captured or open transactions in a window, a pre-pass saves too little to name them all. */
    private static final int MOST_NAMED = 512;

    /** The last four bytes of an XID where LogMiner has not seen the beginning. The end may then have any others. */
    private static final long NO_COUNT = 0xFFFF_FFFFL;

    private static final int MOST_TRIES = 5;
    private static final long FIRST_PAUSE_MILLIS = 50;

    /** A window's files, from the start of its session on. */
    record Plan(List<LogFile> files, long sessionAfter, long upTo) {}

    private final MiningContext context;
    private final WindowSize size = new WindowSize();
    private @Nullable MiningSession session;

    /** Files up to this SCN are gone from the disk, and were only wanted for the overlap. */
    private long unusableUpTo;

    private long failedAt = -1;
    private int failures;
    private long serverNanos;

    Miner(MiningContext context) {
        this.context = context;
    }

    /**
     * @param restart below the first row of each open transaction
     * @param after above which the rows are wanted
     * @param mined up to which they are known already
     */
    Plan plan(List<RedoThread> threads, long restart, long after, long mined, long reach) throws SQLException {
        long wish = Math.min(after, Math.max(unusableUpTo, Math.min(restart, after) - OVERLAP_SCNS));
        LogSet listed = context.logFiles().list(threads, wish);
        long upTo = size.end(listed.ends(Math.min(restart, after)), mined, reach);
        LogSet logs = context.logFiles().requireWhole(listed, after, upTo);
        long sessionAfter = logs.reachBack(wish, after);
        return new Plan(logs.holding(sessionAfter, upTo), sessionAfter, upTo);
    }

    /** @param open the transactions that a pre-pass must not leave out, or null for none to be made */
    void open(Plan plan, long after, Query tables, @Nullable Set<Long> open) throws SQLException {
        serverNanos = 0;
        timed(() -> {
            Connections connections = context.connections();
            connections.redo().setNetworkTimeout(Runnable::run, (int) timeout().toMillis());
            MiningSession started = new MiningSession(context, plan.files(), plan.sessionAfter(), plan.upTo());
            session = started;
            MiningSql.Stretch stretch = context.stretch(after, plan.upTo());
            List<Long> xids = new ArrayList<>();
            if (open != null && open.size() <= MOST_NAMED) {
                xids.addAll(started.transactions(MiningSql.touching(stretch, tables), MOST_NAMED + 1));
            }
            xids.addAll(open == null ? Set.of() : open);
            if (open == null
                    || xids.size() > MOST_NAMED
                    || xids.stream().anyMatch(xid -> (xid & NO_COUNT) == NO_COUNT)) {
                started.query(MiningSql.contents(stretch, tables));
            } else if (!xids.isEmpty()) {
                started.query(MiningSql.contentsOf(stretch, tables, spellings(xids)));
            }
            return null;
        });
    }

    /** Null once the window is done. */
    @Nullable
    MinedRow next(MiningSession.Naming naming) throws SQLException {
        MiningSession current = requireNonNull(session);
        MinedRow row = timed(() -> current.next(naming));
        if (row == null) {
            current.finish();
            session = null;
            size.took(serverNanos);
            if (serverNanos < context.connections().networkTimeout().toNanos()) {
                context.patience().wasNotNeeded();
            }
        }
        return row;
    }

    /** How long the server took for the last window. */
    long serverNanos() {
        return serverNanos;
    }

    /**
     * Returns if the window is worth another try, and throws otherwise.
     *
     * @param after above which the window's rows were wanted
     */
    void recover(SQLException failure, long after) throws SQLException {
        context.connections().cutRedo();
        session = null;
        UnusableLogException unusable = failure instanceof UnusableLogException log ? log : null;
        if (unusable != null && unusable.file().next() <= after + 1) {
            unusableUpTo = unusable.file().next() - 1;
            return;
        } else if (unusable == null && !Ora.DAMAGED_LOG.is(failure) && !Ora.MINING_DISTURBED.is(failure)) {
            throw failure;
        }
        failures = after > failedAt ? 1 : failures + 1;
        failedAt = Math.max(failedAt, after);
        String said = String.valueOf(failure.getMessage()).lines().limit(3).collect(joining(" "));
        if (failures < MOST_TRIES) {
            LOG.debug("The redo above SCN {} is mined again. {}", after, said);
            size.shrink();
            Pause.millis(FIRST_PAUSE_MILLIS << (failures - 1));
        } else if (unusable != null) {
            throw unusable.asLostLog(after);
        } else if (Ora.DAMAGED_LOG.is(failure)) {
            throw new LogLostException(
                    "LogMiner cannot read the redo above SCN " + after + ": " + said
                            + "\nIf a backup has a sound copy of that log, restore it and start again.",
                    failure);
        } else {
            throw new RetryableException("LogMiner keeps failing above SCN " + after + ": " + said, failure);
        }
    }

    void close() {
        if (session != null) {
            context.connections().cutRedo(); // closing the result could wait for the server
            session = null;
        }
    }

    /** Each also as LogMiner gives it without its count. They are a power of two, so that the server has few statements. */
    private static List<String> spellings(List<Long> xids) {
        List<String> all = new ArrayList<>(xids.stream()
                .flatMap(xid -> Stream.of(xid, xid | NO_COUNT))
                .distinct()
                .map(HexFormat.of().withUpperCase()::toHexDigits)
                .toList());
        while (Integer.bitCount(all.size()) > 1) {
            all.add(all.get(0));
        }
        return all;
    }

    private Duration timeout() {
        return context.patience().timeout(context.connections().networkTimeout());
    }

    @FunctionalInterface
    private interface Call {
        @Nullable
        MinedRow make() throws SQLException;
    }

    private @Nullable MinedRow timed(Call call) throws SQLException {
        long start = System.nanoTime();
        try {
            return call.make();
        } catch (SQLException e) {
            // Drivers word a timeout in several ways, and their timers are not exact.
            if (System.nanoTime() - start >= timeout().toNanos() * 9 / 10) {
                context.patience().ranOut();
                throw new RetryableException(
                        "LogMiner or the network was silent for too long. The next try waits "
                                + timeout().toSeconds() + " seconds.",
                        e);
            }
            throw e;
        } finally {
            serverNanos += System.nanoTime() - start;
        }
    }
}
