package dev.tailrace.sqlserver;

import dev.tailrace.Source;
import dev.tailrace.SourceBuilder;
import dev.tailrace.internal.jdbc.JdbcUrl;
import dev.tailrace.internal.selection.NameRules;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.sqlserver.internal.session.SqlServerConnector;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Captures tables of SQL Server from the change tables of its own change data capture, which must be enabled for them.
 * It creates and writes nothing on the server.
 *
 * <p><b>It has not yet run against a real server,</b> only against a model of one.
 */
public final class SqlServerSource implements Source {
    private final SqlServerConnector connector;

    private SqlServerSource(SqlServerConnector connector) {
        this.connector = connector;
    }

    /** Begins a source at a {@code jdbc:sqlserver:} URL, which names the database with {@code ;databaseName=}. */
    public static Builder builder(String url) {
        return new Builder(url);
    }

    @Override
    public Connector connector() {
        return connector;
    }

    @Override
    public String toString() {
        return "SqlServerSource[" + connector.options().url() + "]";
    }

    /**
     * The options of a {@link SqlServerSource}. Names are spelt as in the catalog, and may be quoted with brackets or
     * double quotes.
     */
    public static final class Builder extends SourceBuilder<Builder> {
        private static final String SCHEME = "jdbc:sqlserver:";

        private Duration captureTimeout = Duration.ofMinutes(1);
        private @Nullable Duration snapshotLock;
        private boolean acceptForeignCodePages;

        private Builder(String url) {
            super(url, NameRules.SQL_SERVER);
            checkUrl(options().url());
        }

        private static void checkUrl(JdbcUrl url) {
            if (!url.address().regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
                throw new IllegalArgumentException(
                        "A SQL Server source needs a URL like " + SCHEME + "//host:1433;databaseName=shop, not " + url);
            }
        }

        /**
         * How long the server's capture job may be silent before it counts as stopped, and how long a running pipeline
         * waits for the capture instance that must follow an added column. The default is a minute.
         */
        public Builder captureTimeout(Duration timeout) {
            this.captureTimeout = between("captureTimeout", timeout, Duration.ofDays(1), "a day");
            return this;
        }

        /**
         * Lets a snapshot lock the tables that have no key for a moment, if their writes never pause. Writers then wait
         * for the lock to be granted, up to this time, and for the view to open. By default no lock is waited for or held.
         */
        public Builder snapshotLock(Duration timeout) {
            this.snapshotLock = between("snapshotLock", timeout, Duration.ofMinutes(1), "a minute");
            return this;
        }

        /**
         * Captures {@code char}, {@code varchar} and {@code text} columns whose code page is not the database's. The
         * capture job may garble their characters outside ASCII, so by default such a column is refused.
         */
        public Builder acceptForeignCodePages(boolean accept) {
            this.acceptForeignCodePages = accept;
            return this;
        }

        /** The source with the options so far. It does not connect yet. */
        public SqlServerSource build() {
            options().ofReplica().ifPresent(replica -> checkUrl(replica.url()));
            return new SqlServerSource(
                    new SqlServerConnector(options(), captureTimeout, snapshotLock, acceptForeignCodePages));
        }

        @Override
        protected Builder self() {
            return this;
        }

        private static Duration between(String option, Duration value, Duration most, String mostInWords) {
            if (value.compareTo(Duration.ofSeconds(1)) < 0 || value.compareTo(most) > 0) {
                throw new IllegalArgumentException(
                        option + " must be between a second and " + mostInWords + ", not " + value);
            }
            return value;
        }
    }
}
