package dev.tailrace.postgres.internal.snapshot;

import static java.util.stream.Collectors.joining;

import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.source.SourceSession;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The transactions that are writing at one moment, which making a slot would wait for. */
public final class OpenWriters implements SourceSession.Obstacle {
    private static final Logger LOG = LoggerFactory.getLogger(OpenWriters.class);
    private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);
    private static final long WARNING_NANOS = TimeUnit.SECONDS.toNanos(2);

    // A view does not list the transactions that began after the last one ended.
    private static final String QUERY = """
            SELECT backend_xid::text::bigint, 'process ' || pid FROM pg_stat_activity WHERE backend_xid IS NOT NULL
            UNION ALL SELECT transaction::text::bigint, 'prepared transaction ' || transaction FROM pg_prepared_xacts
            """;

    private record Writer(long xid, String name) {}

    private final Connection control;
    private final long since = System.nanoTime();
    private final long newest;
    private long polled = since - POLL_NANOS;
    private boolean passed;
    private boolean warned;

    public OpenWriters(Connection control) throws SQLException {
        this.control = control;
        XidSnapshot now = XidSnapshot.current(control);
        this.newest =
                writers().stream().mapToLong(writer -> now.widen(writer.xid())).reduce(now.xmax() - 1, Math::max);
        this.passed = now.xmin() > newest;
    }

    private List<Writer> writers() throws SQLException {
        return Sql.list(control, QUERY, row -> new Writer(row.getLong(1), row.getString(2)));
    }

    @Override
    public boolean hasPassed() throws SQLException {
        if (passed || System.nanoTime() - polled < POLL_NANOS) {
            return passed;
        }
        XidSnapshot now = XidSnapshot.current(control);
        polled = System.nanoTime();
        passed = now.xmin() > newest;
        if (!passed && !warned && polled - since > WARNING_NANOS) {
            warned = true;
            String names = writers().stream()
                    .filter(writer -> now.widen(writer.xid()) <= newest)
                    .map(Writer::name)
                    .collect(joining(", "));
            LOG.warn(
                    "A snapshot waits for open transactions to end, while the log flows on: {}.",
                    names.isEmpty() ? "transaction " + now.xmin() : names);
        }
        return passed;
    }
}
