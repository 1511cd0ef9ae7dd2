package dev.tailrace.postgres.internal.status;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tailrace.internal.checkpoint.TableState;
import dev.tailrace.internal.jdbc.Sql;
import dev.tailrace.internal.source.Backlog;
import dev.tailrace.postgres.internal.catalog.TableNotes;
import dev.tailrace.postgres.internal.connection.Connections;
import dev.tailrace.postgres.internal.connection.PgText;
import dev.tailrace.postgres.internal.pgoutput.MessagePrefixes;
import dev.tailrace.postgres.internal.replication.OwnNames;
import dev.tailrace.postgres.internal.replication.ReplicationLink;
import dev.tailrace.postgres.internal.replication.Slot;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Finds the first captured change in a slot by reading a temporary copy of it, which works whether or not the slot is in
 * use. The SQL functions for peeking would first put all of a transaction aside, however large.
 */
public final class SlotPeek {
    private static final int WAIT_MILLIS = 50;
    private static final long GONE_NANOS = TimeUnit.SECONDS.toNanos(2);
    /** The kind, two places in the log and a time, which precede a message of the plugin. */
    private static final int WRAPPER_BYTES = 25;

    /** The kind, the flags and a place in the log, which precede the prefix of a logical message. */
    private static final int MESSAGE_HEADER_BYTES = 10;

    /** One of each must stay free, or a pipeline that connects meanwhile would fail its preflight. */
    private static final String ROOM = """
            SELECT %s, least(current_setting('max_replication_slots')::int - (SELECT count(*) FROM pg_replication_slots),
                             current_setting('max_wal_senders')::int - (SELECT count(*) FROM pg_stat_replication)
                               - CASE WHEN (SELECT active FROM pg_replication_slots WHERE slot_name = ?) THEN 0 ELSE 1 END
                               - pg_is_in_recovery()::int) >= 2
            """.formatted(SlotHealth.END);

    private record Room(long end, boolean suffices) {}

    private final Connection control;
    private final Connections connections;
    private final Slot slot;
    private final Collection<TableState> tables;
    private final MessagePrefixes messages;
    private final Set<Long> uncaptured = new HashSet<>();
    private @Nullable Instant commitTime;

    public SlotPeek(
            Connection control,
            Connections connections,
            Slot slot,
            Collection<TableState> tables,
            MessagePrefixes messages) {
        this.messages = messages;
        this.control = control;
        this.connections = connections;
        this.slot = slot;
        this.tables = tables;
    }

    public Backlog after(long lsn, String publication, Duration limit) throws SQLException, IOException {
        long deadline = System.nanoTime() + limit.toNanos();
        Room room =
                Sql.one(control, ROOM, row -> new Room(PgText.lsn(row.getString(1)), row.getBoolean(2)), slot.name());
        if (Long.compareUnsigned(lsn, room.end()) >= 0) {
            return new Backlog.None();
        } else if (!room.suffices()) {
            return new Backlog.Unknown(
                    null, "reading beside the pipeline needs two spare max_replication_slots and max_wal_senders");
        }
        String copy = OwnNames.temporary();
        Connection replication = connections.replication();
        try {
            Sql.execute(
                    replication,
                    "SELECT pg_copy_logical_replication_slot(" + PgText.literal(slot.name()) + ", "
                            + PgText.literal(copy) + ", true)");
            return read(
                    new ReplicationLink(connections, replication, copy, publication, lsn, false, !messages.isEmpty()),
                    room.end(),
                    deadline);
        } finally {
            connections.release(replication);
            awaitGone(copy);
        }
    }

    private Backlog read(ReplicationLink link, long end, long deadline) throws SQLException, IOException {
        boolean inTransaction = false;
        while (System.nanoTime() - deadline < 0) {
            ByteBuffer next = link.next(WAIT_MILLIS);
            if (next == null) {
                link.sendStatus(0, 0, true); // the answer says how far the server has read
                LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
                continue;
            }
            ByteBuffer message = next.slice();
            long reached = 0;
            if (message.get(0) == 'k') {
                reached = message.getLong(1);
            } else if (message.get(WRAPPER_BYTES) == 'B') {
                inTransaction = true;
                reached = message.getLong(WRAPPER_BYTES + 1);
                commitTime = Instant.EPOCH.plus(
                        ReplicationLink.EPOCH_MICROS + message.getLong(WRAPPER_BYTES + 9), ChronoUnit.MICROS);
            } else if (message.get(WRAPPER_BYTES) == 'C') {
                inTransaction = false;
                reached = message.getLong(WRAPPER_BYTES + 10);
            } else if (message.get(WRAPPER_BYTES) == 'M') {
                if (isWanted(message.position(WRAPPER_BYTES))) {
                    return inTransaction
                            ? new Backlog.Since(requireNonNull(commitTime))
                            : new Backlog.Unknown(
                                    commitTime, "the oldest change is a non-transactional message, which has no time");
                }
            } else if (commitTime != null && changesCaptured(message.position(WRAPPER_BYTES))) {
                return new Backlog.Since(commitTime);
            }
            if (!inTransaction && Long.compareUnsigned(reached, end) >= 0) {
                return new Backlog.None();
            }
        }
        return new Backlog.Unknown(commitTime, "the read of the log reached its limit");
    }

    /** Has only the first piece of a logical message, so one whose prefix goes beyond that counts as wanted. */
    private boolean isWanted(ByteBuffer message) {
        int from = message.position() + MESSAGE_HEADER_BYTES;
        for (int end = from; end + Integer.BYTES < message.limit(); end++) {
            if (message.get(end) == 0) {
                return messages.wants(
                        UTF_8.decode(message.slice(from, end - from)).toString(), message.getInt(end + 1));
            }
        }
        return true;
    }

    private boolean changesCaptured(ByteBuffer message) throws SQLException {
        byte kind = message.get();
        int relations = kind == 'I' || kind == 'U' || kind == 'D' ? 1 : 0;
        if (kind == 'T') {
            relations = message.getInt();
            message.get(); // its options
        }
        for (; relations > 0 && message.remaining() >= Integer.BYTES; relations--) {
            if (isCaptured(Integer.toUnsignedLong(message.getInt()))) {
                return true;
            }
        }
        return false;
    }

    /** An administrator's publication may have other tables, and a partition may be newer than the checkpoint. */
    private boolean isCaptured(long relation) throws SQLException {
        if (!uncaptured.add(relation)) {
            return false;
        }
        List<Long> ancestors = Sql.list(
                control,
                "SELECT relid::oid::int8 FROM pg_partition_ancestors(?::oid)",
                row -> row.getLong(1),
                relation);
        return tables.stream()
                .map(TableState::notes)
                .anyMatch(notes -> TableNotes.areOf(notes, relation)
                        || TableNotes.leafOids(notes).contains(relation)
                        || ancestors.stream().anyMatch(ancestor -> TableNotes.areOf(notes, ancestor)));
    }

    /** The server drops the copy when it notices the cut. */
    private void awaitGone(String copy) throws SQLException {
        String query = "SELECT 1 FROM pg_replication_slots WHERE slot_name = ?";
        for (long start = System.nanoTime();
                Sql.first(control, query, row -> true, copy).isPresent() && System.nanoTime() - start < GONE_NANOS; ) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
        }
    }
}
