package dev.tailrace;

import static java.util.Objects.requireNonNull;

import dev.tailrace.internal.jdbc.JdbcUrl;
import dev.tailrace.internal.selection.NamePattern;
import dev.tailrace.internal.selection.NameRules;
import dev.tailrace.internal.selection.TableSelection;
import dev.tailrace.internal.source.RowLimit;
import dev.tailrace.internal.source.SourceOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The options that every source has.
 *
 * <p>Names are written as in the source's SQL: {@code orders}, {@code sales.orders}, {@code "Odd Schema"."Lines"}.
 * Outside quotes, {@code *} matches any run of characters.
 */
public abstract class SourceBuilder<B extends SourceBuilder<B>> {
    private final JdbcUrl url;
    private final NameRules rules;
    private final List<NamePattern> tables = new ArrayList<>();
    private final List<NamePattern> excludedTables = new ArrayList<>();
    private final List<NamePattern> excludedColumns = new ArrayList<>();
    private @Nullable Supplier<Credentials> credentials;
    private Duration networkTimeout = Duration.ofSeconds(90);
    private @Nullable JdbcUrl replica;
    private RowLimit rowLimit = RowLimit.byDefault();

    /** For Tailrace's own source modules. */
    protected SourceBuilder(String url, NameRules rules) {
        this.url = JdbcUrl.parse(url);
        this.rules = rules;
    }

    /** Adds tables to capture, by name or pattern. Each must match at least one table. */
    public B tables(String... names) {
        Arrays.stream(names).map(name -> NamePattern.table(name, rules)).forEach(tables::add);
        return self();
    }

    /** Leaves out tables that {@link #tables} would match. */
    public B excludeTables(String... names) {
        Arrays.stream(names).map(name -> NamePattern.table(name, rules)).forEach(excludedTables::add);
        return self();
    }

    /** Leaves out columns, as {@code table.column} or {@code schema.table.column}. Each must match at least one. */
    public B excludeColumns(String... names) {
        Arrays.stream(names).map(name -> NamePattern.column(name, rules)).forEach(excludedColumns::add);
        return self();
    }

    /** Asked before each new connection, so it can hand out tokens that expire. It overrides the URL's. */
    public B credentials(Supplier<Credentials> credentials) {
        this.credentials = requireNonNull(credentials, "credentials");
        return self();
    }

    /** How long the server may be silent before the connection counts as broken. The default is 90 seconds. */
    public B networkTimeout(Duration timeout) {
        if (timeout.compareTo(Duration.ofSeconds(1)) < 0 || timeout.compareTo(Duration.ofDays(1)) > 0) {
            throw new IllegalArgumentException("networkTimeout must be between a second and a day, not " + timeout);
        }
        this.networkTimeout = timeout;
        return self();
    }

    /**
     * Reads the snapshots of keyed tables from this replica of the source. Each chunk waits until the replica has
     * caught up with what the log has delivered.
     */
    public B snapshotReplica(String url) {
        this.replica = JdbcUrl.parse(url);
        return self();
    }

    /**
     * A larger row stops the pipeline, which names its table and key. The default is 400 MB, or an eighth of a smaller
     * heap.
     */
    public B maxRowBytes(long bytes) {
        if (bytes < 1 || bytes > RowLimit.MOST_BYTES) {
            throw new IllegalArgumentException(
                    "maxRowBytes must be between 1 and " + RowLimit.MOST_BYTES + ", not " + bytes);
        }
        this.rowLimit = new RowLimit(bytes);
        return self();
    }

    /** For Tailrace's own source modules. */
    protected abstract B self();

    /** For Tailrace's own source modules. */
    protected final SourceOptions options() {
        return new SourceOptions(
                url,
                credentials,
                new TableSelection(tables, excludedTables, excludedColumns),
                networkTimeout,
                rules,
                replica,
                rowLimit);
    }
}
