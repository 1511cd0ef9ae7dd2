package dev.tailrace.postgres;

import dev.tailrace.PipelineListener;
import dev.tailrace.Source;
import dev.tailrace.SourceBuilder;
import dev.tailrace.internal.selection.NameRules;
import dev.tailrace.internal.source.Connector;
import dev.tailrace.postgres.internal.PostgresConnector;
import dev.tailrace.postgres.internal.connection.Connections;
import dev.tailrace.postgres.internal.pgoutput.MessagePrefixes;
import dev.tailrace.postgres.internal.pgoutput.TransactionStreaming;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Captures tables of PostgreSQL 14 or later through logical replication, with no extension. */
public final class PostgresSource implements Source {
    private final PostgresConnector connector;

    private PostgresSource(PostgresConnector connector) {
        this.connector = connector;
    }

    /** Begins a source. TLS and other connection options go in the JDBC URL. */
    public static Builder builder(String url) {
        return new Builder(url);
    }

    @Override
    public Connector connector() {
        return connector;
    }

    @Override
    public String toString() {
        return "PostgresSource[" + connector.options().url() + "]";
    }

    /** The options of a PostgreSQL source. */
    public static final class Builder extends SourceBuilder<Builder> {
        private static final Pattern SLOT_NAME = Pattern.compile("[a-z0-9_]{1,63}");

        private @Nullable String slot;
        private @Nullable String publication;
        private boolean ephemeral;
        private MessagePrefixes messages = MessagePrefixes.NONE;
        private @Nullable Boolean transactionStreaming;

        private Builder(String url) {
            super(url, NameRules.POSTGRESQL);
            Connections.checkUrl(options().url());
        }

        /** Uses a {@code pgoutput} slot that an administrator made, and never drops it. Needs {@link #publication}. */
        public Builder slot(String name) {
            if (!SLOT_NAME.matcher(name).matches()) {
                throw new IllegalArgumentException(
                        "'" + name + "' is no slot name. One has up to 63 lower-case letters, digits and underscores.");
            }
            this.slot = name;
            return this;
        }

        /** Uses the publication of exactly this name, which an administrator made, and never alters or drops it. */
        public Builder publication(String name) {
            if (name.isEmpty()) {
                throw new IllegalArgumentException("The publication's name is empty.");
            }
            this.publication = name;
            return this;
        }

        /**
         * Follows changes from now on, through a temporary slot, with no snapshot and no checkpoint. Many instances of a
         * service can do so under one pipeline name. Each reconnect is a gap, which {@link PipelineListener#onGap()}
         * reports.
         */
        public Builder ephemeral() {
            this.ephemeral = true;
            return this;
        }

        /**
         * Whether the server sends a transaction that outgrows its {@code logical_decoding_work_mem} before the commit, to
         * wait in the pipeline's spool and not on the server's disk. The sink gets the same changes either way, and only
         * committed ones. If streaming or the spool fails, reading goes on without them. For an ephemeral source that
         * is a gap, so there it is off by default, and otherwise on.
         */
        public Builder transactionStreaming(boolean on) {
            this.transactionStreaming = on;
            return this;
        }

        /**
         * Also captures what {@code pg_logical_emit_message} writes under these prefixes, as inserts of {@link
         * dev.tailrace.Outbox#MESSAGE_TABLE}. The source then needs no table. A transaction's messages follow its rows.
         * This turns {@link #transactionStreaming} off.
         *
         * @param prefixes each exactly as it is emitted, or its beginning and a {@code *}
         */
        public Builder messages(String... prefixes) {
            for (String prefix : prefixes) {
                messages = messages.plus(prefix);
            }
            return this;
        }

        /**
         * The source with the options so far. It does not connect yet.
         *
         * @throws IllegalArgumentException if a slot is named for an ephemeral source, or without its publication,
         *     or if messages are asked for with {@code transactionStreaming(true)}
         */
        public PostgresSource build() {
            options().ofReplica().ifPresent(replica -> Connections.checkUrl(replica.url()));
            if (slot != null && ephemeral) {
                throw new IllegalArgumentException(
                        "An ephemeral source makes its own temporary slot. Remove slot(...).");
            } else if (slot != null && publication == null) {
                throw new IllegalArgumentException("Slot " + slot + " needs a publication that is older than it."
                        + " Name that too, with publication(...) or --publication.");
            } else if (!messages.isEmpty() && Boolean.TRUE.equals(transactionStreaming)) {
                throw new IllegalArgumentException("In a streamed transaction, PostgreSQL does not tell which messages"
                        + " were rolled back to a savepoint.\nFix: remove transactionStreaming(true).");
            }
            return new PostgresSource(new PostgresConnector(
                    options(),
                    slot,
                    publication,
                    ephemeral,
                    new TransactionStreaming(
                            Objects.requireNonNullElse(transactionStreaming, !ephemeral && messages.isEmpty())),
                    messages,
                    new ConcurrentHashMap<>()));
        }

        @Override
        protected Builder self() {
            return this;
        }
    }
}
