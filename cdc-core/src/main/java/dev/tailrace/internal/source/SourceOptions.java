package dev.tailrace.internal.source;

import dev.tailrace.Credentials;
import dev.tailrace.RetryableException;
import dev.tailrace.internal.jdbc.JdbcUrl;
import dev.tailrace.internal.selection.TableSelection;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What {@code SourceBuilder} collects. */
public record SourceOptions(
        JdbcUrl url, @Nullable Supplier<Credentials> credentials, TableSelection selection, Duration networkTimeout) {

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
