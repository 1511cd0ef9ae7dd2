package dev.tailrace;

import static java.util.Objects.requireNonNull;

import dev.tailrace.internal.jdbc.JdbcUrl;
import dev.tailrace.internal.selection.NamePattern;
import dev.tailrace.internal.selection.NameRules;
import dev.tailrace.internal.selection.TableSelection;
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

    /** For Tailrace's own source modules. */
    protected abstract B self();

    /** For Tailrace's own source modules. */
    protected final SourceOptions options() {
        return new SourceOptions(
                url, credentials, new TableSelection(tables, excludedTables, excludedColumns), networkTimeout);
    }
}
