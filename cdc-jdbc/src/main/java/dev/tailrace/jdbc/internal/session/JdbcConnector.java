package dev.tailrace.jdbc.internal.session;

import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.source.ConfiguredConnector;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.internal.source.SourceOptions;
import dev.tailrace.internal.source.SourceSession;
import dev.tailrace.jdbc.internal.cursor.Cursors;
import dev.tailrace.jdbc.internal.database.Address;
import java.util.List;

/** A configured source with no log. */
public record JdbcConnector(Address address, SourceOptions options, Schedule schedule, Cursors cursors)
        implements ConfiguredConnector {
    @Override
    public SourceSession connect(PipelineState state) {
        return new JdbcSession(this, state);
    }

    @Override
    public Connector reselect(List<String> added, List<String> removed) {
        return new JdbcConnector(address, options.reselect(added, removed), schedule, cursors);
    }

    @Override
    public boolean hasLog() {
        return false;
    }
}
