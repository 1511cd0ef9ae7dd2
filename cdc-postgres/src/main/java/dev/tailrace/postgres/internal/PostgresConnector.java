package dev.tailrace.postgres.internal;

import dev.tailrace.TableSchema;
import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.source.ConfiguredConnector;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.internal.source.Declarations;
import dev.tailrace.internal.source.SourceOptions;
import dev.tailrace.internal.source.SourceSession;
import dev.tailrace.postgres.internal.catalog.PgDeclarations;
import dev.tailrace.postgres.internal.connection.Connections;
import dev.tailrace.postgres.internal.pgoutput.MessagePrefixes;
import dev.tailrace.postgres.internal.pgoutput.TransactionStreaming;
import dev.tailrace.postgres.internal.replication.History;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A configured PostgreSQL source.
 *
 * @param slot an administrator's slot; null to make our own
 * @param publication an administrator's publication; null to make our own
 * @param lastRead by pipeline id, what earlier sessions of this source have read
 */
public record PostgresConnector(
        SourceOptions options,
        @Nullable String slot,
        @Nullable String publication,
        boolean isEphemeral,
        TransactionStreaming streaming,
        MessagePrefixes messages,
        Map<String, History.Read> lastRead)
        implements ConfiguredConnector {
    @Override
    public Connector reselect(List<String> added, List<String> removed) {
        return new PostgresConnector(
                options.reselect(added, removed), slot, publication, isEphemeral, streaming, messages, lastRead);
    }

    @Override
    public Declarations declarations(TableSchema schema) throws SQLException {
        try (Connections connections = new Connections(options, "catalog")) {
            return PgDeclarations.of(connections.ordinary(), schema);
        }
    }

    @Override
    public SourceSession connect(PipelineState state) throws SQLException {
        Connections connections = new Connections(options, state.pipelineName());
        try {
            return new PostgresSession(this, state, connections);
        } catch (SQLException | RuntimeException e) {
            connections.close();
            throw e;
        }
    }
}
