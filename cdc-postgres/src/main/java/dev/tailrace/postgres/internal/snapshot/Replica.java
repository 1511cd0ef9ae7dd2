package dev.tailrace.postgres.internal.snapshot;

import dev.tailrace.Finding;
import dev.tailrace.Position;
import dev.tailrace.PreflightException;
import dev.tailrace.RetryableException;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.jdbc.Failures;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.source.SourceOptions;
import dev.tailrace.postgres.internal.connection.Connections;
import dev.tailrace.postgres.internal.connection.PgText;
import dev.tailrace.postgres.internal.connection.Server;
import dev.tailrace.postgres.internal.replication.Timeline;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The physical standby that the user named for reading chunks. */
public final class Replica {
    private static final Logger LOG = LoggerFactory.getLogger(Replica.class);
    private static final String FIX =
            "name a physical standby of the source, with the same database, in snapshotReplica(...) or"
                    + " --snapshot-replica. Or leave that out.";

    private final SourceOptions options;
    private final Connections connections;
    private final Connections source;
    private final Server primary;
    private volatile boolean verified;

    public Replica(SourceOptions options, String pipeline, Connections source, Server primary) {
        this.options = options;
        this.connections = new Connections(options, pipeline).preferringStandby();
        this.source = source;
        this.primary = primary;
    }

    public Connections connections() {
        return connections;
    }

    /** Why it cannot stand in for the source. One that may be away is checked again by the first chunk that needs it. */
    public Optional<Finding> check(boolean mayBeAway) throws SQLException {
        try {
            return check();
        } catch (SQLException | TailraceException e) {
            if (!mayBeAway) {
                throw e;
            }
            LOG.warn("The snapshot's replica is out of reach. {}", Failures.headline(Failures.ofSource(e)));
            return Optional.empty();
        }
    }

    private Optional<Finding> check() throws SQLException {
        if (primary.standby()) { // the replica could be ahead of all that the log reader can reach
            return Optional.of(Finding.of(
                    "The source is itself a standby, so its snapshots cannot be read from another.",
                    "leave out snapshotReplica(...) or --snapshot-replica, or use the primary's URL as the source."));
        }
        Connection connection = connections.unpinned();
        try {
            Server found = Server.read(connection);
            if (found.pooled()) {
                return refusal("leads to a connection pooler or proxy");
            } else if (!found.identity().equals(primary.identity())) {
                return refusal("has " + found.identity() + ", but the source is " + primary.identity());
            } else if (!found.standby()) {
                return refusal("is no standby: it is the source itself, a copy of it, or was promoted");
            }
        } finally {
            connections.finish(connection);
        }
        int own = timeline(connections);
        int wanted = timeline(source);
        if (own < wanted) { // past the fork, its positions would mean other changes
            throw new RetryableException("The snapshot replica " + options.url() + " is on timeline " + own
                    + ", and the source on " + wanted + ".\nFix: have it follow the source, or " + FIX);
        }
        verified = own == wanted;
        return verified ? Optional.empty() : refusal("follows another primary, on timeline " + own);
    }

    private static int timeline(Connections server) throws SQLException {
        Connection replication = server.replication();
        try {
            return Timeline.current(replication).id();
        } finally {
            server.finish(replication);
        }
    }

    private Optional<Finding> refusal(String problem) {
        return Optional.of(Finding.of("The snapshot replica " + options.url() + " " + problem + ".", FIX));
    }

    Connection connect() throws SQLException {
        Optional<Finding> refusal = verified ? Optional.empty() : check();
        if (refusal.isPresent()) {
            throw new PreflightException(List.of(refusal.get()));
        }
        return connections.ordinary();
    }

    boolean hasReplayed(Connection connection, Position position) throws SQLException {
        long replayed = Sql.one(
                connection,
                "SELECT CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() END",
                row -> PgText.lsn(row.getString(1)));
        if (replayed == 0) {
            throw new RetryableException("The snapshot replica " + options.url() + " was promoted.\nFix: " + FIX);
        }
        return Long.compareUnsigned(replayed, position.coordinate(0)) >= 0;
    }
}
