package dev.tailrace.jdbc;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Source;
import dev.tailrace.SourceBuilder;
import dev.tailrace.internal.selection.NamePattern;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.internal.source.SourceOptions;
import dev.tailrace.jdbc.internal.cursor.Cursors;
import dev.tailrace.jdbc.internal.database.Address;
import dev.tailrace.jdbc.internal.session.JdbcConnector;
import dev.tailrace.jdbc.internal.session.Schedule;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;

/**
 * Any JDBC database as a source, for when its log cannot be used. It only runs queries, so it sees each row as it is
 * when it looks, and not each change. The driver is yours; PostgreSQL also needs {@code cdc-postgres}, and MySQL and
 * MariaDB {@code cdc-mysql}.
 */
public final class JdbcSource implements Source {
    /** How changes are found. A pipeline may go from one to another at any start. */
    public enum Capture {
        /** Asks for the rows whose cursor column has risen, and now and then compares all rows as {@link #DIFF} does. */
        POLL,
        /** Reads all rows, compares their hashes with those of the last look, and delivers the differences. */
        DIFF,
        /** Delivers all rows as a snapshot, which a {@code MergeSink} shows all at once. */
        RELOAD
    }

    private final JdbcConnector connector;

    private JdbcSource(JdbcConnector connector) {
        this.connector = connector;
    }

    /** Names are written as in that database's SQL. */
    public static Builder builder(String url, Capture capture) {
        return new Builder(Address.of(url), capture);
    }

    /** A connection is borrowed for each look. Names are written in the letter case that the catalog has. */
    public static Builder builder(DataSource dataSource, Capture capture) {
        return new Builder(Address.of(requireNonNull(dataSource, "dataSource")), capture);
    }

    @Override
    public Connector connector() {
        return connector;
    }

    @Override
    public String toString() {
        return "JdbcSource[" + connector.address() + ", " + connector.schedule().word() + "]";
    }

    /** The options of a source with no log. */
    public static final class Builder extends SourceBuilder<Builder> {
        private static final Duration LONGEST = Duration.ofDays(366);

        private final Address address;
        private final Capture capture;
        private final List<NamePattern> generalCursors = new ArrayList<>();
        private final List<NamePattern> tableCursors = new ArrayList<>();
        private Duration interval;
        private Duration reconcileEvery = Duration.ofHours(1);
        private Duration timeOverlap = Duration.ofMinutes(1);
        private long numberOverlap = 1_000;

        private Builder(Address address, Capture capture) {
            super(address.parsableUrl(), address.names());
            this.address = address;
            this.capture = requireNonNull(capture, "capture");
            this.interval = switch (capture) {
                case POLL -> Duration.ofSeconds(5);
                case DIFF -> Duration.ofMinutes(1);
                case RELOAD -> Duration.ofHours(1);
            };
        }

        /** The pause between two looks. The default is 5 seconds to poll, a minute to diff and an hour to reload. */
        public Builder interval(Duration pause) {
            interval = within("interval", pause, Duration.ofMillis(1));
            return this;
        }

        /**
         * For polling, a number, date or time that rises when a row is written, or PostgreSQL's {@code xmin}.
         *
         * @param column {@code table.column} or {@code schema.table.column}; a bare name serves all other tables
         */
        public Builder cursor(String column) {
            requirePoll("cursor");
            try {
                tableCursors.add(NamePattern.column(column, address.names()));
            } catch (IllegalArgumentException noTable) {
                try {
                    generalCursors.add(NamePattern.column("*.*." + column, address.names()));
                } catch (IllegalArgumentException noName) {
                    throw noTable;
                }
            }
            return this;
        }

        /** How far behind the latest date or time each poll begins, for late commits. The default is a minute. */
        public Builder overlap(Duration window) {
            requirePoll("overlap");
            timeOverlap = within("overlap", window, Duration.ZERO);
            return this;
        }

        /** As {@link #overlap(Duration)}, for cursors that are numbers. The default is 1,000. */
        public Builder overlap(long window) {
            requirePoll("overlap");
            if (window < 0) {
                throw new IllegalArgumentException("overlap must be 0 or more, not " + window);
            }
            numberOverlap = window;
            return this;
        }

        /** How often a poll compares all rows, to find what the cursor does not show. The default is hourly. */
        public Builder reconcileEvery(Duration period) {
            requirePoll("reconcileEvery");
            reconcileEvery = within("reconcileEvery", period, Duration.ZERO);
            return this;
        }

        /**
         * The source with the options so far. It does not connect yet.
         *
         * @throws IllegalArgumentException if polling has no cursor, a replica is named, or a {@code DataSource} is
         *     given credentials
         */
        public JdbcSource build() {
            SourceOptions options = options();
            if (options.replica() != null) {
                throw new IllegalArgumentException(
                        "A source with no log reads from one server.\nFix: give the replica's URL as the source's.");
            } else if (options.credentials() != null && address.dataSource() != null) {
                throw new IllegalArgumentException("A DataSource has its own credentials. Remove credentials(...).");
            } else if (capture == Capture.POLL && generalCursors.isEmpty() && tableCursors.isEmpty()) {
                throw new IllegalArgumentException("Polling needs a cursor column.\nFix: name one with --cursor"
                        + " (cursor in the API), such as updated_at or PostgreSQL's xmin. With none, use diff.");
            }
            return new JdbcSource(new JdbcConnector(
                    address,
                    options,
                    new Schedule(capture, interval, reconcileEvery, Clock.systemUTC()),
                    new Cursors(generalCursors, tableCursors, timeOverlap, numberOverlap)));
        }

        @Override
        protected Builder self() {
            return this;
        }

        private void requirePoll(String option) {
            if (capture != Capture.POLL) {
                throw new IllegalArgumentException(option + " must be left out, since it is only for poll.");
            }
        }

        private static Duration within(String option, Duration value, Duration least) {
            if (value.compareTo(least) < 0 || value.compareTo(LONGEST) > 0) {
                throw new IllegalArgumentException(option + " must be between " + least.toMillis() + " ms and a year.");
            }
            return value;
        }
    }
}
