package dev.tailrace.mysql.internal.snapshot;

import dev.tailrace.Finding;
import dev.tailrace.PreflightException;
import dev.tailrace.TableId;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.source.SourceOptions;
import dev.tailrace.mysql.internal.binlog.Coordinates;
import dev.tailrace.mysql.internal.catalog.Catalog;
import dev.tailrace.mysql.internal.connection.Connections;
import dev.tailrace.mysql.internal.connection.Server;
import dev.tailrace.mysql.internal.gtid.GtidSet;
import dev.tailrace.mysql.internal.log.LogStatus;
import dev.tailrace.mysql.internal.log.Patience;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The server that chunks are read from in the source's place. It is first connected to when it is needed. */
public final class Replica {
    static final String WITHOUT = "remove --snapshot-replica (snapshotReplica in the API).";

    private static final Set<Integer> DENIED = Set.of(1142, 1143, 1227);

    private final SourceOptions options;
    private final Server source;
    private final String pipelineId;
    private volatile @Nullable Connections connections;
    private volatile boolean closed;

    /** Asks the source where its log ends. */
    @FunctionalInterface
    interface Head {
        Coordinates get() throws SQLException;
    }

    public Replica(SourceOptions options, Server source, String pipelineId) {
        this.options = options;
        this.source = source;
        this.pipelineId = pipelineId;
    }

    /** What keeps these tables from being read there. {@code status} is the source's. */
    public List<Finding> check(List<TableId> tables, LogStatus status) throws SQLException {
        return check(connections().control(), tables, status::head);
    }

    List<Finding> check(Connection connection, List<TableId> tables, Head sourceHead) throws SQLException {
        try {
            ReplicaChannel channel = channel(connection);
            // MariaDB names its source by a number that strangers may have too.
            if (channel == null || sourceHead.get().isBefore(channel.applied())) {
                return List.of(stranger());
            }
            return tables.stream()
                    .filter(channel::mayLeaveOut)
                    .map(table -> Finding.of(
                            "A filter of the snapshot's replica may leave out " + table + ".",
                            "replicate that table, or " + WITHOUT))
                    .toList();
        } catch (SQLException e) {
            if (!DENIED.contains(e.getErrorCode())) {
                throw e;
            }
            String account = Catalog.account(connection);
            return List.of(Finding.of(
                    account + " may not ask the snapshot's replica what it replicates.",
                    "GRANT " + (source.mariaDb() ? "SLAVE MONITOR" : "REPLICATION CLIENT") + " ON *.* TO " + account
                            + ";"));
        }
    }

    /** Ends the sessions that other instances of the pipeline have there. */
    public void takeOver() throws SQLException {
        connections().takeOver(pipelineId);
    }

    /**
     * Waits until all below the source's head is applied.
     *
     * @param executed the source's GTIDs as of that head or later; none if it has none
     */
    boolean await(Connection connection, Coordinates head, GtidSet executed) throws SQLException {
        Patience patience = Patience.endless();
        while (true) {
            ReplicaChannel channel = channel(connection);
            if (channel == null) {
                throw new PreflightException(List.of(stranger()));
            } else if (executed.isEmpty() ? !channel.applied().isBefore(head) : hasApplied(connection, executed)) {
                return true;
            }
            patience.pause("The replica at " + options.url()
                    + (channel.isRunning() ? " is behind the source." : " is not replicating. Fix: START REPLICA;"));
        }
    }

    /** MariaDB's file and offset mean little when it applies several domains side by side. */
    private boolean hasApplied(Connection connection, GtidSet executed) throws SQLException {
        String question = source.mariaDb()
                ? "SELECT MASTER_GTID_WAIT('" + executed.latestOfEachDomain() + "', 0) = 0"
                : "SELECT GTID_SUBSET('" + executed + "', @@global.gtid_executed)";
        return Sql.one(connection, question, row -> row.getBoolean(1));
    }

    private @Nullable ReplicaChannel channel(Connection connection) throws SQLException {
        Server server = connections().server();
        return server.mariaDb() == source.mariaDb() ? ReplicaChannel.from(source, connection, server) : null;
    }

    private Finding stranger() {
        return Finding.of(
                "The server at " + options.url() + " is no direct replica of the source.",
                "name one that is, or " + WITHOUT);
    }

    synchronized Connections connections() throws SQLException {
        Connections made = connections;
        if (made == null) {
            made = new Connections(options);
            connections = made;
            made.markOthers(pipelineId);
        }
        if (closed) {
            made.close();
        }
        return made;
    }

    /** From any thread. */
    public void abort() {
        closed = true;
        Connections made = connections;
        if (made != null) {
            made.abort();
        }
    }
}
