package dev.tailrace.mysql;

import dev.tailrace.Source;
import dev.tailrace.SourceBuilder;
import dev.tailrace.internal.selection.NameRules;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.mysql.internal.connection.DriverOptions;
import dev.tailrace.mysql.internal.session.MySqlConnector;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Captures tables of MySQL or MariaDB from the binary log. It creates nothing on the server. */
public final class MySqlSource implements Source {
    private final MySqlConnector connector;

    private MySqlSource(MySqlConnector connector) {
        this.connector = connector;
    }

    /** Begins a source at a {@code jdbc:mysql:} or {@code jdbc:mariadb:} URL. Its database is the default schema. */
    public static Builder builder(String url) {
        return new Builder(url);
    }

    @Override
    public Connector connector() {
        return connector;
    }

    @Override
    public String toString() {
        return "MySqlSource[" + connector.options().url() + "]";
    }

    /** The options of a {@link MySqlSource}. Names may be quoted with backticks or double quotes. */
    public static final class Builder extends SourceBuilder<Builder> {
        private static final long HIGHEST_ID = 0xFFFF_FFFFL;

        private long serverId;
        private boolean acceptCascadeDrift;
        private @Nullable Duration snapshotLock;

        private Builder(String url) {
            super(url, NameRules.MYSQL);
            DriverOptions.of(options().url(), options().networkTimeout());
        }

        /**
         * The id under which the log is read, which no replica or other reader of the server may have. The default
         * comes from the pipeline's own random id, and is the same at every start.
         */
        public Builder serverId(long id) {
            if (id < 1 || id > HIGHEST_ID) {
                throw new IllegalArgumentException("serverId must be between 1 and " + HIGHEST_ID + ", not " + id);
            }
            this.serverId = id;
            return this;
        }

        /**
         * Captures tables whose foreign keys cascade or set null. The log does not show the rows that those change, so
         * a copy drifts until the table is read again. By default such a table is refused.
         */
        public Builder acceptCascadeDrift(boolean accept) {
            this.acceptCascadeDrift = accept;
            return this;
        }

        /**
         * Lets a snapshot on MySQL lock a keyless table for a moment, if its writes never pause. Writers then wait for
         * the lock to be granted, up to this time, and for the view to open. By default no lock is taken.
         */
        public Builder snapshotLock(Duration timeout) {
            if (timeout.compareTo(Duration.ofSeconds(1)) < 0 || timeout.compareTo(Duration.ofMinutes(1)) > 0) {
                throw new IllegalArgumentException(
                        "snapshotLock must be between a second and a minute, not " + timeout);
            }
            this.snapshotLock = timeout;
            return this;
        }

        /** The source with the options so far. It does not connect yet. */
        public MySqlSource build() {
            options().ofReplica().ifPresent(replica -> DriverOptions.of(replica.url(), replica.networkTimeout()));
            return new MySqlSource(new MySqlConnector(options(), serverId, acceptCascadeDrift, snapshotLock));
        }

        @Override
        protected Builder self() {
            return this;
        }
    }
}
