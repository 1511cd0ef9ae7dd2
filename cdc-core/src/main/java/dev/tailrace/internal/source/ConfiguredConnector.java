package dev.tailrace.internal.source;

import dev.tailrace.internal.jdbc.JdbcUrl;
import dev.tailrace.internal.selection.NameRules;
import java.util.Optional;

/** The connector of a source that a {@link dev.tailrace.SourceBuilder} built. */
public interface ConfiguredConnector extends Connector {
    SourceOptions options();

    @Override
    default Optional<JdbcUrl> url() {
        return Optional.of(options().url());
    }

    @Override
    default NameRules names() {
        return options().names();
    }
}
