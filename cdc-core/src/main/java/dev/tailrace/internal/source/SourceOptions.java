package dev.tailrace.internal.source;

import dev.tailrace.Credentials;
import dev.tailrace.RetryableException;
import dev.tailrace.internal.jdbc.JdbcUrl;
import dev.tailrace.internal.selection.NamePattern;
import dev.tailrace.internal.selection.NameRules;
import dev.tailrace.internal.selection.TableSelection;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What {@code SourceBuilder} collects.
 *
 * @param replica where keyed tables are read in a snapshot; null for the source itself
 */
public record SourceOptions(
        JdbcUrl url,
        @Nullable Supplier<Credentials> credentials,
        TableSelection selection,
        Duration networkTimeout,
        NameRules names,
        @Nullable JdbcUrl replica,
        RowLimit rowLimit) {
    public SourceOptions reselect(List<String> added, List<String> removed) {
        return with(url, selection.plus(patterns(added), patterns(removed)));
    }

    /** The options for connections to the replica, if there is one. */
    public Optional<SourceOptions> ofReplica() {
        return Optional.ofNullable(replica).map(address -> with(address, selection));
    }

    private SourceOptions with(JdbcUrl address, TableSelection selected) {
        return new SourceOptions(address, credentials, selected, networkTimeout, names, replica, rowLimit);
    }

    private List<NamePattern> patterns(List<String> tables) {
        return tables.stream().map(table -> NamePattern.table(table, names)).toList();
    }

    /** Whether another try after a refused login may have other credentials. */
    public boolean renewsCredentials() {
        return credentials != null && !(credentials instanceof FixedCredentials);
    }

    /** The URL for one new connection, with fresh credentials if there is a supplier. */
    public JdbcUrl urlToConnect() {
        if (credentials == null) {
            return url;
        }
        try {
            return url.withCredentials(credentials.get());
        } catch (RuntimeException e) {
            throw new RetryableException(
                    "The credentials supplier threw " + e.getClass().getName(), e);
        }
    }
}
