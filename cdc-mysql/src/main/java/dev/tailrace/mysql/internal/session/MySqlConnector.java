package dev.tailrace.mysql.internal.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tailrace.TableSchema;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.source.ConfiguredConnector;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.internal.source.Declarations;
import dev.tailrace.internal.source.SourceOptions;
import dev.tailrace.internal.source.SourceSession;
import dev.tailrace.mysql.internal.catalog.MySqlDeclarations;
import dev.tailrace.mysql.internal.charset.Charsets;
import dev.tailrace.mysql.internal.connection.Connections;
import dev.tailrace.mysql.internal.connection.Server;
import dev.tailrace.mysql.internal.log.LogContext;
import dev.tailrace.mysql.internal.log.XaCommits;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * The options of a MySQL or MariaDB source.
 *
 * @param serverId 0 to take one from the pipeline's id
 * @param snapshotLock how long to wait for a table lock, or null to take none
 */
public record MySqlConnector(
        SourceOptions options,
        long serverId,
        boolean acceptsCascades,
        @Nullable Duration snapshotLock) implements ConfiguredConnector {
    /** Ids that people give servers are small, and managed servers keep theirs below this. */
    private static final long OWN_IDS = 1L << 31;

    @Override
    public Connector reselect(List<String> added, List<String> removed) {
        return new MySqlConnector(options.reselect(added, removed), serverId, acceptsCascades, snapshotLock);
    }

    @Override
    public Declarations declarations(TableSchema schema) throws SQLException {
        try (Connections connections = new Connections(options)) {
            return MySqlDeclarations.of(connections, schema);
        }
    }

    @Override
    public SourceSession connect(PipelineState state) throws SQLException {
        Connections connections = new Connections(options);
        try {
            return new MySqlSession(context(connections, state), state, options, snapshotLock);
        } catch (SQLException | RuntimeException e) {
            connections.close();
            throw e;
        }
    }

    public LogContext context(Connections connections, PipelineState state) throws SQLException {
        Server server = connections.server();
        String database = connections.database();
        return new LogContext(
                connections,
                Charsets.of(connections.control(), server.mariaDb() && server.version() >= 101000),
                options.selection()
                        .in(database == null ? "" : server.fold(database))
                        .after(state),
                serverId != 0 ? serverId : idOf(state.pipelineId()),
                acceptsCascades,
                options.rowLimit(),
                new XaCommits());
    }

    static long idOf(String pipelineId) {
        CRC32 hash = new CRC32();
        hash.update(pipelineId.getBytes(UTF_8));
        return OWN_IDS | hash.getValue();
    }
}
