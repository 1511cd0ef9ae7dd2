package dev.tailrace.oracle;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Source;
import dev.tailrace.SourceBuilder;
import dev.tailrace.internal.selection.NameRules;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.oracle.internal.mining.MiningOptions;
import dev.tailrace.oracle.internal.mining.Patience;
import dev.tailrace.oracle.internal.session.OracleConnector;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Captures tables of Oracle 19c or later from the redo log, through LogMiner. It creates and writes nothing on the server.
 *
 * <p><b>It has not yet been run against a real server,</b> only against a model of the documented views.
 */
public final class OracleSource implements Source {
    /** How the mining query names the captured tables, so that the rows of others stay on the server. */
    public enum TableFilter {
        /** Each by its name and its object ids. It is exact, and the query grows with the tables and their partitions. */
        LIST,
        /** By the beginning and the end that the names in a schema share. It is short, and may let other tables through. */
        PATTERN
    }

    private final OracleConnector connector;

    private OracleSource(OracleConnector connector) {
        this.connector = connector;
    }

    /**
     * Begins a source at a URL such as {@code jdbc:oracle:thin:user/password@//host:1521/service}. In a multitenant
     * database the service is that of the pluggable database, and the user is a common one. The user's own schema is the
     * default one.
     */
    public static Builder builder(String url) {
        return new Builder(url);
    }

    @Override
    public Connector connector() {
        return connector;
    }

    @Override
    public String toString() {
        return "OracleSource[" + connector.options().url() + "]";
    }

    /** The options of an {@link OracleSource}. A name without double quotes means its upper case. */
    public static final class Builder extends SourceBuilder<Builder> {
        private @Nullable TableFilter tableFilter;
        private boolean prePass;
        private Duration longTransaction = Duration.ofHours(1);
        private Duration pollInterval = Duration.ofMillis(500);
        private @Nullable ZoneId serverZone;

        private Builder(String url) {
            super(url, NameRules.ORACLE);
            if (!options().url().address().toLowerCase(Locale.ROOT).startsWith("jdbc:oracle:")) {
                throw new IllegalArgumentException("An Oracle source needs a URL like"
                        + " jdbc:oracle:thin:user/password@//host:1521/service, not "
                        + options().url());
            }
        }

        /** The default is {@code LIST} for up to 1,000 tables and 10,000 partitions, and {@code PATTERN} for more. */
        public Builder tableFilter(TableFilter filter) {
            this.tableFilter = requireNonNull(filter, "filter");
            return this;
        }

        /**
         * <b>Experimental.</b> Finds first which transactions touch the captured tables, so that the beginnings and
         * commits of all others stay on the server. The server then reads the redo twice, so it pays only over a slow
         * network, and where few of many transactions are captured. It needs {@link TableFilter#LIST}.
         */
        public Builder prePass(boolean on) {
            this.prePass = on;
            return this;
        }

        /**
         * A transaction that is open for longer raises the alert {@code LONG_TRANSACTION}, since the redo from its start
         * on must be kept. It is never dropped. The default is an hour.
         */
        public Builder longTransaction(Duration age) {
            if (age.compareTo(Duration.ofSeconds(1)) < 0 || age.compareTo(Duration.ofDays(365)) > 0) {
                throw new IllegalArgumentException("longTransaction must be between a second and 365 days, not " + age);
            }
            this.longTransaction = age;
            return this;
        }

        /**
         * The longest pause between two looks at the redo. A look that finds new redo has the server read the current log
         * file. The default is half a second.
         */
        public Builder pollInterval(Duration pause) {
            if (pause.compareTo(Duration.ofMillis(10)) < 0 || pause.compareTo(Duration.ofMinutes(1)) > 0) {
                throw new IllegalArgumentException(
                        "pollInterval must be between 10 milliseconds and a minute, not " + pause);
            }
            this.pollInterval = pause;
            return this;
        }

        /**
         * The time zone of the server's operating system, in which the redo has its commit times. The default is the
         * server's present offset, which is an hour off for redo from before a change to or from summer time.
         */
        public Builder serverZone(ZoneId zone) {
            this.serverZone = requireNonNull(zone, "zone");
            return this;
        }

        /**
         * The source with the options so far. It does not connect yet.
         *
         * @throws IllegalArgumentException if it has a snapshot replica, or the pre-pass with
         *     {@link TableFilter#PATTERN}
         */
        public OracleSource build() {
            if (prePass && tableFilter == TableFilter.PATTERN) {
                throw new IllegalArgumentException("The pre-pass needs the table filter LIST, not PATTERN.");
            } else if (options().replica() != null) {
                throw new IllegalArgumentException(
                        "An Oracle source reads its snapshots from the primary. Remove snapshotReplica.");
            }
            return new OracleSource(new OracleConnector(
                    options(),
                    new MiningOptions(
                            prePass ? TableFilter.LIST : tableFilter,
                            prePass,
                            longTransaction,
                            pollInterval,
                            serverZone,
                            MiningOptions.SILENCE),
                    Patience.atMost(Duration.ofDays(1))));
        }

        @Override
        protected Builder self() {
            return this;
        }
    }
}
