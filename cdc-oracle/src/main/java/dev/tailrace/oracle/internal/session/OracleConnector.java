package dev.tailrace.oracle.internal.session;

import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.source.ConfiguredConnector;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.internal.source.SourceOptions;
import dev.tailrace.internal.source.SourceSession;
import dev.tailrace.oracle.internal.connection.Connections;
import dev.tailrace.oracle.internal.mining.MiningOptions;
import dev.tailrace.oracle.internal.mining.Patience;
import java.sql.SQLException;
import java.util.List;

/** The options of an Oracle source, and what its connections have learnt of the server's pace. */
public record OracleConnector(SourceOptions options, MiningOptions mining, Patience patience)
        implements ConfiguredConnector {
    @Override
    public Connector reselect(List<String> added, List<String> removed) {
        return new OracleConnector(options.reselect(added, removed), mining, patience);
    }

    @Override
    public SourceSession connect(PipelineState state) throws SQLException {
        return new OracleSession(this, new Connections(options), state);
    }
}
