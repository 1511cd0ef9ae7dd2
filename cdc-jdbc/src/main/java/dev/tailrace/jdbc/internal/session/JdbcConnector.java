package dev.tailrace.jdbc.internal.session;

import dev.tailrace.internal.checkpoint.PipelineState;
import dev.tailrace.internal.jdbc.JdbcUrl;
import dev.tailrace.internal.selection.NameRules;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.internal.source.SourceOptions;
import dev.tailrace.internal.source.SourceSession;
import dev.tailrace.jdbc.internal.cursor.Cursors;
import dev.tailrace.jdbc.internal.database.Address;
import java.util.List;
import java.util.Optional;

/** A configured source with no log. */
public record JdbcConnector(Address address, SourceOptions options, Schedule schedule, Cursors cursors)
        implements Connector {
    @Override
    public SourceSession connect(PipelineState state) {
        return new JdbcSession(this, state);
    }

    @Override
    public Optional<JdbcUrl> url() {
        return Optional.of(options.url());
    }

    @Override
    public NameRules names() {
        return options.names();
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
