package dev.tailrace;

import static java.util.Objects.requireNonNull;

import dev.tailrace.internal.filter.Condition;
import dev.tailrace.internal.filter.HashSecret;
import dev.tailrace.internal.filter.Mask;
import dev.tailrace.internal.filter.Rules;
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
    private final List<Rules.Where> filters = new ArrayList<>();
    private final List<Mask> masks = new ArrayList<>();
    private boolean pushDown;
    private @Nullable Supplier<Credentials> credentials;
    private Duration networkTimeout = Duration.ofSeconds(90);
    private @Nullable JdbcUrl replica;
    private RowLimit rowLimit = RowLimit.byDefault();

    /**
     * For Tailrace's own source modules.
     *
     * @hidden
     */
    @SuppressWarnings("InvalidBlockTag") // Javadoc takes it on a constructor, and on 17 fails on NameRules without it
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

    /**
     * Captures only the rows for which a condition is true, such as {@code region = 'eu' AND total >= 100}. A row that
     * stops matching arrives as a delete, and one that starts to as an insert. All conditions of a table must hold.
     *
     * <p>A condition compares columns with literals, by the six comparisons, {@code IN}, {@code BETWEEN} and
     * {@code IS NULL}, joined with {@code AND}, {@code OR} and {@code NOT}. Text is compared exactly, whatever its collation.
     *
     * @param table a name or pattern
     */
    public B where(String table, String condition) {
        filters.add(new Rules.Where(NamePattern.table(table, rules), Condition.parse(condition, rules)));
        return self();
    }

    /**
     * Replaces a column's text with {@code ****}, and values of other types with null, before any sink sees them. It is
     * named as for {@link #excludeColumns}, and cannot be part of the key.
     */
    public B mask(String column) {
        masks.add(new Mask(NamePattern.column(column, rules), null, null));
        return self();
    }

    /** As {@link #mask(String)}, but every value other than null becomes this text of up to 64 characters. */
    public B mask(String column, String replacement) {
        masks.add(new Mask(NamePattern.column(column, rules), requireNonNull(replacement, "replacement"), null));
        return self();
    }

    /**
     * As {@link #mask(String)}, but every value other than null becomes the HMAC-SHA-256 of its {@link Row#getString text},
     * in hex. Equal values stay equal, so the columns can still be joined.
     *
     * @param secret the key, of at least 16 characters
     */
    public B hash(String secret, String... columns) {
        if (columns.length == 0) {
            throw new IllegalArgumentException("hash(secret, columns...) was given no column.");
        }
        HashSecret key = new HashSecret(requireNonNull(secret, "secret"));
        Arrays.stream(columns)
                .map(name -> new Mask(NamePattern.column(name, rules), null, key))
                .forEach(masks::add);
        return self();
    }

    /**
     * Has the server keep filtered rows and excluded columns out of the log that it sends, where that is safe. The sink
     * gets the same changes. On PostgreSQL, later DDL on such a table can need this to be turned off first.
     */
    public B pushDown() {
        pushDown = true;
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
     * heap. The size is that on the wire, where PostgreSQL's bytea counts double.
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
                new TableSelection(tables, excludedTables, excludedColumns)
                        .with(new Rules(filters, masks, pushDown, "")),
                networkTimeout,
                rules,
                replica,
                rowLimit);
    }
}
