package dev.tailrace.postgres.internal.pgoutput;

import static java.util.Objects.requireNonNull;

import dev.tailrace.Position;
import dev.tailrace.ResumePoint;
import dev.tailrace.TableId;
import dev.tailrace.TailraceException;
import dev.tailrace.internal.source.LogEvents;
import dev.tailrace.internal.source.LogLostException;
import dev.tailrace.internal.source.RowLimit;
import dev.tailrace.internal.spool.Spool;
import dev.tailrace.postgres.internal.replication.ReplicationLink;
import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decodes {@code pgoutput}'s protocols 1 and 2. A streamed transaction waits in the spool, and from its commit on takes
 * the path of any other, so its changes get the same numbers either way.
 */
public final class PgOutputDecoder implements AutoCloseable {
    private static final int XLOG_HEADER_BYTES = 25;
    private static final int KEEPALIVE_BYTES = 18;

    /** What a transaction has in the spool. */
    @FunctionalInterface
    private interface Spooled {
        /** False after the last. */
        boolean reportNext(LogEvents events) throws SQLException, IOException;
    }

    /** A transaction that has committed and is still to be reported, and the end of its commit record. */
    private record Committed(Spooled rest, Position end) {}

    private final AnnouncedRelations relations;
    private final GeneratedValues generated;
    private final RowDecoder rows;
    private final LogicalMessages messages;
    private final Spool spool;
    private final CommitLog commitLog;
    private final Map<Integer, StreamedTransaction> streamed = new HashMap<>();

    private Position reached;
    private @Nullable Position commit;
    private @Nullable Position lastCommit;
    private boolean inTransaction;
    private boolean hasStreamed;
    private @Nullable StreamedTransaction inBlockOf;
    private @Nullable Committed replaying;
    private long xid;
    private long ordinal;
    private long messageCount;
    private long changeLsn;
    private long receipts;
    private long sentMicros;
    private long commitMicros;
    /** From an earlier reading, until this one has come to it. */
    private @Nullable Landmark expected;

    /** {@code control} is a connection to the server that sends the log. */
    public PgOutputDecoder(
            RelationBinder binder,
            Connection control,
            RowLimit limit,
            Spool spool,
            ResumePoint from,
            MessagePrefixes prefixes) {
        this(binder, new GeneratedValues(control), CommitLog.of(control), limit, spool, from, prefixes);
    }

    PgOutputDecoder(
            Relations binder,
            GeneratedValues generated,
            CommitLog commitLog,
            RowLimit limit,
            Spool spool,
            ResumePoint from,
            MessagePrefixes prefixes) {
        this.relations = new AnnouncedRelations(binder, generated);
        this.generated = generated;
        this.rows = new RowDecoder(generated, limit);
        this.messages = new LogicalMessages(prefixes, limit, spool);
        this.commitLog = commitLog;
        this.spool = spool;
        this.reached = from.position();
        this.expected = Landmark.of(from);
    }

    /** Every transaction below this is decoded. */
    Position reached() {
        return reached;
    }

    /** The position of the last transaction that had a change of a captured table. */
    @Nullable
    Position lastCommit() {
        return lastCommit;
    }

    /** What a later reading of the unfinished transaction must come to, if there is one. */
    @Nullable
    Landmark landmark() {
        return expected != null || !inTransaction || ordinal == 0
                ? expected
                : new Landmark(requireNonNull(commit).coordinate(0), ordinal, changeLsn);
    }

    boolean isBetweenTransactions() {
        return !inTransaction;
    }

    /** Between transactions, gets ready for a new reading from {@link #reached}, which sends the open ones again. */
    void startOver() {
        close();
        inBlockOf = null;
        hasStreamed = false;
    }

    boolean hasStreamed() {
        return hasStreamed;
    }

    /** When the server sent the last piece of a transaction, by its own clock. */
    long sentMicros() {
        return sentMicros;
    }

    /** How long after the commit that was. A transaction that is streamed is a backlog by itself. */
    long lagMicros() {
        return inBlockOf != null ? Long.MAX_VALUE : sentMicros - commitMicros;
    }

    /** Takes a message of the replication protocol, and says whether the server wants a reply. */
    boolean unwrap(Message message, LogEvents events) throws SQLException, IOException {
        int length = message.remaining();
        byte type = length == 0 ? 0 : message.get();
        if (type == 'w' && length > XLOG_HEADER_BYTES) {
            long lsn = message.getLong();
            message.skip(Long.BYTES);
            sentMicros = message.getLong();
            decode(lsn, message, events);
            return false;
        } else if (type == 'k' && length >= KEEPALIVE_BYTES) {
            passed(message.getLong(), events);
            commitMicros = inTransaction ? commitMicros : sentMicros; // no backlog to speak of
            message.skip(Long.BYTES);
            return message.get() != 0;
        }
        throw new TailraceException(
                "The server sent a replication message that is cut short or of an unknown type, after " + reached
                        + ".\nFix: start again. If it stays, check for a proxy in between.");
    }

    /**
     * The server has sent all that committed below this LSN. That says nothing while it is sending a committed
     * transaction. Open ones do not matter: it sends each from its start again to a reader that starts before its commit.
     */
    private void passed(long lsn, LogEvents events) {
        if (!inTransaction && Long.compareUnsigned(lsn, reached.coordinate(0)) > 0) {
            reached = Position.of(reached.epoch(), lsn);
            events.advance(reached);
        }
    }

    private void decode(long lsn, Message in, LogEvents events) throws SQLException, IOException {
        try {
            byte type = in.get();
            if (inTransaction) {
                decodeInTransaction(type, lsn, in, events);
            } else if (inBlockOf != null) {
                keep(type, lsn, in, inBlockOf);
            } else {
                decodeBetween(type, in, events);
            }
            in.skip(in.remaining());
        } catch (BufferUnderflowException
                | IndexOutOfBoundsException
                | IllegalArgumentException
                | ArithmeticException
                | DateTimeException e) {
            throw unreadable(e);
        }
    }

    private void decodeBetween(byte type, Message in, LogEvents events) throws SQLException, IOException {
        switch (type) {
            case 'B' -> begin(in.getLong(), in.getLong(), in.getInt(), events);
            case 'S' -> {
                inBlockOf = streamed.computeIfAbsent(in.getInt(), id -> new StreamedTransaction(id, spool.newBuffer()));
                hasStreamed = true;
            }
            case 'M' -> loneMessage(in, events);
            case 'c' -> commitStreamed(in, events);
            case 'A' -> abortStreamed(in.getInt(), in.getInt());
            case 'b', 'p', 'K', 'r' ->
                throw new LogLostException(
                        "The slot sends prepared transactions before their commit, which is not supported."
                                + " Make it anew without two_phase.");
            default -> throw outOfPlace(type);
        }
    }

    private void decodeInTransaction(byte type, long lsn, Message in, LogEvents events)
            throws SQLException, IOException {
        switch (type) {
            case 'I', 'U', 'D', 'T' -> change(type, lsn, in, events);
            case 'C' -> {
                in.skip(1 + Long.BYTES);
                Position end = Position.of(reached.epoch(), in.getLong());
                if (messages.holdsAny()) {
                    generated.flush();
                    lastCommit = commit;
                    replaying = new Committed(messages::reportNext, end);
                } else {
                    commit(end, events);
                }
            }
            case 'M' -> messages.hold(++messageCount, in);
            case 'R' -> relations.announce(RelationMessage.read(in.rest()), ++receipts);
            case 'A' -> abortStreamed(in.getInt(), in.getInt());
            case 'O', 'Y' -> {} // Origin and Type tell nothing that the catalog does not
            default -> throw outOfPlace(type);
        }
    }

    /**
     * A non-transactional message becomes a transaction of its own. The server names the end of its record, where the next
     * commit may begin, so its position lies just inside. The log has no time for it.
     */
    private void loneMessage(Message in, LogEvents events) throws SQLException, IOException {
        LogicalMessages.Heading heading = messages.heading(in, false);
        if (heading.isWanted()) {
            begin(heading.end() - Long.BYTES, sentMicros, 0, events);
            lastCommit = commit;
            LogicalMessages.report(heading, in, events);
            commit(Position.of(reached.epoch(), heading.end()), events);
        }
    }

    private void keep(byte type, long lsn, Message in, StreamedTransaction transaction) throws IOException {
        switch (type) {
            case 'I', 'U', 'D', 'T' -> transaction.addChange(type, lsn, in.getInt(), in);
            case 'R' -> transaction.addRelation(in.getInt(), ++receipts, in);
            case 'E' -> inBlockOf = null;
            case 'O', 'Y' -> {}
            default -> throw outOfPlace(type);
        }
    }

    /** 18 also reports the abort of transactions that it never streamed. */
    private void abortStreamed(int topXid, int subXid) {
        StreamedTransaction transaction = streamed.get(topXid);
        if (transaction != null && subXid == topXid) {
            streamed.remove(topXid);
            transaction.close();
        } else if (transaction != null) {
            transaction.rollBack(subXid);
        }
    }

    private void commitStreamed(Message in, LogEvents events) throws IOException {
        int topXid = in.getInt();
        in.skip(1);
        long lsn = in.getLong();
        Position end = Position.of(reached.epoch(), in.getLong());
        StreamedTransaction transaction = streamed.get(topXid);
        if (transaction == null) {
            throw new TransactionStreaming.Failure(
                    "Transaction " + Integer.toUnsignedString(topXid)
                            + " ended as a streamed one, but was never streamed.",
                    null);
        }
        begin(lsn, in.getLong(), topXid, events);
        StreamedTransaction.Replay replay = transaction.replay(commitLog);
        replaying = new Committed(to -> replay.next(relations, (type, at, body) -> change(type, at, body, to)), end);
    }

    /** Reports the next thing that a committed transaction has in the spool. False if there is no such transaction. */
    boolean replay(LogEvents events) throws SQLException, IOException {
        Committed transaction = replaying;
        if (transaction == null) {
            return false;
        }
        try {
            if (!transaction.rest().reportNext(events)) {
                replaying = null;
                streamed.remove((int) xid);
                commit(transaction.end(), events);
            }
            return true;
        } catch (BufferUnderflowException
                | IndexOutOfBoundsException
                | IllegalArgumentException
                | ArithmeticException
                | DateTimeException e) {
            throw unreadable(e);
        }
    }

    private static IllegalArgumentException outOfPlace(byte type) {
        return new IllegalArgumentException("message type " + type + " is unknown or out of place");
    }

    private LogLostException unreadable(RuntimeException cause) {
        return new LogLostException("The log has an unreadable message after " + reached + ".\n" + cause, cause);
    }

    private void begin(long lsn, long micros, int id, LogEvents events) {
        if (expected != null && Long.compareUnsigned(lsn, expected.commitLsn()) > 0) {
            expected = null; // nothing of that transaction is sent now, so nothing is skipped
        }
        commit = Position.of(reached.epoch(), lsn);
        Instant time = Instant.ofEpochSecond(
                micros / 1_000_000 + ReplicationLink.EPOCH_MICROS / 1_000_000, micros % 1_000_000 * 1000);
        commitMicros = micros;
        inTransaction = true;
        ordinal = 0;
        messageCount = 0;
        xid = Integer.toUnsignedLong(id);
        events.begin(commit, Long.toString(xid), time);
    }

    private void commit(Position end, LogEvents events) throws SQLException {
        if (expected != null && isIn(expected) && ordinal > 0) {
            throw expected.missed();
        }
        generated.flush();
        relations.commit();
        inTransaction = false;
        reached = end;
        events.commit(end);
    }

    private @Nullable Relation captured(int oid, LogEvents events) throws SQLException {
        Relation relation = relations.captured(oid, xid, events);
        if (relation != null) {
            lastCommit = commit;
        }
        return relation;
    }

    /** A streamed transaction with nothing in it can come first, though the earlier reading never had it. */
    private boolean isIn(Landmark landmark) {
        return landmark.commitLsn() == requireNonNull(commit).coordinate(0);
    }

    private void count(long lsn) {
        ordinal++;
        changeLsn = lsn;
        if (expected != null && expected.ordinal() == ordinal && isIn(expected)) {
            if (expected.changeLsn() != lsn) {
                throw expected.missed();
            }
            expected = null;
        }
    }

    private void change(byte type, long lsn, Message in, LogEvents events) throws SQLException, IOException {
        if (type == 'T') {
            truncate(lsn, in, events);
            return;
        }
        count(lsn);
        Relation relation = captured(in.getInt(), events);
        if (relation != null) {
            try {
                rows.decode(type, ordinal, relation, in, events);
            } catch (RowLimit.Refusal refusal) {
                events.oversized(relation.schema.table(), refusal);
            }
        }
    }

    private void truncate(long lsn, Message in, LogEvents events) throws SQLException, IOException {
        generated.flush();
        int count = in.getInt();
        in.get();
        Map<Long, @Nullable Relation> emptied = new LinkedHashMap<>();
        for (int i = 0; i < count; i++) {
            int oid = in.getInt();
            emptied.put(Integer.toUnsignedLong(oid), captured(oid, events));
        }
        Set<TableId> reported = new HashSet<>();
        for (Relation relation : emptied.values()) {
            count(lsn);
            if (relation == null || !reported.add(relation.schema.table())) {
                continue;
            }
            if (emptied.keySet().containsAll(relation.leaves)) {
                events.truncate(ordinal, relation.schema.table());
            } else {
                events.stale(relation.schema.table(), "some of its partitions were truncated");
            }
        }
    }

    /** Discards what is in the spool and not yet reported. */
    @Override
    public void close() {
        streamed.values().forEach(StreamedTransaction::close);
        streamed.clear();
        messages.close();
    }
}
